#pragma once

#include <cstddef>
#include <cstdint>

/// The columns that an emitter's programs share with the code that runs them. Each table starts
/// with the fixed columns below, and the compiler adds what an emitter needs. Packs store these
/// numbers, so a new fixed column needs a new pack version.
namespace emberbox::fx {

enum class Table : std::uint32_t {
  kParticle,  ///< A row for each particle.
  kScratch,   ///< A row for each particle of the block in hand; lost afterwards.
  kEmitter,   ///< A row for each instance, one table for each emitter.
  kInstance,  ///< A row for each instance, shared by the effect's emitters.
  kWorld,     ///< One row.
};

constexpr std::uint32_t SlotId(Table table, std::uint32_t column) {
  return static_cast<std::uint32_t>(table) << 24 | column;
}
constexpr Table TableOf(std::uint32_t slot) { return static_cast<Table>(slot >> 24); }
constexpr std::uint32_t ColumnOf(std::uint32_t slot) { return slot & 0xff'ffffU; }

/// How many values one action can hand on.
inline constexpr std::uint32_t kMaxArguments = 8;
inline constexpr std::uint32_t kMaxEventDepth = 8;
inline constexpr std::size_t kMaxEmitters = 1024;  ///< In an effect, with its children.
inline constexpr float kMaxTickRate = 1000;
inline constexpr float kMaxPrewarm = 60;
inline constexpr std::uint32_t kMaxTrailPoints = 16;

/// Places are floats measured from the instance's anchor, a double that stays near the emitter. An
/// emitter in local space measures them in its own frame instead.
namespace particle {
enum : std::uint32_t {
  kOwner,  ///< Integer bits: the instance's row.
  kIndex,  ///< Integer bits: how many that instance's emitter bore before it.
  kTicks,  ///< Age in steps, which adds up exactly where seconds would not.
  kLifetime,
  kPosition,
  kVelocity = kPosition + 3,
  kFixed = kVelocity + 3,
  kMost = 128,
};
}

namespace scratch {
enum : std::uint32_t {
  // What a birth starts from.
  kPartial,  ///< The share of the step that is left.
  kOrigin,
  kBaseVelocity = kOrigin + 3,
  kDepth = kBaseVelocity + 3,
  kArguments,
  // The host's answers.
  kSky = kArguments + kMaxArguments,
  kBlockLight,
  kNormal,  ///< Of the surface that was hit: -1, 0 or 1 on each axis.
  kInside = kNormal + 3,
  kOutside,
  // A point of the surface that the effect is attached to.
  kSurfacePosition,
  kSurfaceNormal = kSurfacePosition + 3,
  kSurfaceColor = kSurfaceNormal + 3,
  kSurfaceUv = kSurfaceColor + 4,
  kSurfaceTexel = kSurfaceUv + 2,  ///< The size of one, in texture coordinates.
  kFixed = kSurfaceTexel + 2,
  kMost = 4096,
};
}

namespace emitter {
enum : std::uint32_t {
  kSelected,  ///< The rows that this run of a program may change.
  kKey,       ///< Integer bits, as are the next two.
  kLoopKey,
  kStepKey,
  kAge,
  kDuration,  ///< 0 if it is endless.
  kLoop,
  kFixed,
  kMost = 4096,
};
}

namespace instance {
enum : std::uint32_t {
  kRotation,  ///< Nine, row by row.
  kPosition = kRotation + 9,
  kVelocity = kPosition + 3,
  kAddedVelocity = kVelocity + 3,
  kPower = kAddedVelocity + 3,
  kScale,
  kTint,
  kBox = kTint + 4,
  // From the eye, while drawing.
  kDrawAnchor = kBox + 3,
  kDrawOrigin = kDrawAnchor + 3,
  kDrawRotation = kDrawOrigin + 3,
  kParams = kDrawRotation + 9,
  kMostParams = 1024,
};
}

namespace world {
enum : std::uint32_t {
  kLag,  ///< How many steps, from 0 to 1, the picture is behind the state.
  kViewRight,
  kViewUp = kViewRight + 3,
  kOrthographic = kViewUp + 3,
  kColors,  ///< Four for each entry of the colour table.
  kMostColors = 4096,
};
}

/// The results of the draw program.
namespace look {
enum : std::uint32_t {
  kPosition,
  kAngle = kPosition + 3,
  kSize,
  kColor = kSize + 2,
  kUv = kColor + 4,
  kAxes = kUv + 4,
  kGlow = kAxes + 6,
  kEmissive,
  kMaterial,
  kAlong,  ///< From 0 to 1 along a ribbon.
  kTile,   ///< Id, data and face.
  kCount = kTile + 3,
};
}

/// What a shader needs to draw weather.
namespace weather {
enum : std::uint32_t {
  kDrops,
  kVelocity,
  kSize = kVelocity + 3,
  kColor = kSize + 2,
  kCount = kColor + 4
};
}

}  // namespace emberbox::fx
