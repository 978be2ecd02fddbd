#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/aligned_vector.h"
#include "emberbox/api.h"
#include "emberbox/effect.h"
#include "emberbox/geometry.h"
#include "emberbox/texture.h"

namespace emberbox {

/// One camera's look at a world. Drawing never changes the world, so it may have any number.
struct View {
  Position eye{};
  /// Unit vectors in world space. The camera looks along up × right.
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  bool orthographic = false;
  /// Draws between the last two steps, so that motion is smooth at any frame rate. Otherwise it
  /// draws the last step exactly.
  bool interpolate = true;
  /// Multiplies colours by the world's light. Turn it off to use ParticleInstance::light instead.
  bool apply_light = true;
};

/// One quad. With (x, y) each -0.5 or 0.5, a corner lies at
///
///     p = (x * size[0], y * size[1]), turned anticlockwise by `angle`
///     position + p.x * axes.right + p.y * axes.up
///
/// and the corner (-0.5, 0.5) has the texture coordinates (u0, v0). Both sides are drawn.
struct ParticleInstance {
  Vec3 position;  ///< From View::eye, along the world's axes.
  float angle;    ///< Degrees.
  Vec2 size;
  std::array<std::uint8_t, 4> color;  ///< sRGB, with straight alpha.
  /// Sky level, block level with glow added, and self-illumination, each from 0 to 255; then 0.
  std::array<std::uint8_t, 4> light;
};
static_assert(sizeof(ParticleInstance) == 32);

struct ParticleAxes {
  Vec3 right;
  Vec3 up;
};

/// A corner of a triangle strip. Separate ribbons are joined by triangles of no area.
struct StripVertex {
  Vec3 position;  ///< From View::eye.
  std::array<std::uint8_t, 4> color;
  Vec2 uv;
};

/// Rain or snow that has no state: a vertex shader places drop i of ParticleBatch::count at
///
///     (fract(h + offsets[i % 4]) - 0.5) * area
///
/// from the eye, where h is any three fixed random numbers from 0 to 1 for that drop. The offsets
/// carry the fall and the camera's own movement, so the drops keep their places in the world.
struct WeatherDraw {
  Vec3 area{};
  std::array<Vec3, 4> offsets{};
  Vec3 velocity{};
  Vec2 size{};
  Vec4 color{};
  float sway = 0;        ///< Metres from side to side,
  float sway_phase = 0;  ///< and how far through that swing, from 0 to 1.
  bool streak = false;   ///< The quad's width lies along the velocity, rolled towards the eye.
};

enum class BatchKind : std::uint8_t {
  kQuads,    ///< Of `instances`, and of `uvs` and `axes` where the batch has them.
  kStrip,    ///< One triangle strip of `vertices`.
  kModels,   ///< `model` at each of `instances` and `axes`: see ParticlePlacement.
  kWeather,  ///< `count` drops, from no stream.
};

/// What one call draws: entries [first, first + count) of each stream that it uses.
struct ParticleBatch {
  BatchKind kind = BatchKind::kQuads;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  const Texture* texture = nullptr;  ///< Never null: an emitter with no texture draws a disc.
  ParticleBlend blend = ParticleBlend::kAlpha;
  bool smooth = false;    ///< Filter the texture linearly, not by the nearest texel.
  bool wrap = false;      ///< The texture repeats; otherwise coordinates are clamped.
  bool lit = false;       ///< It takes the world's light.
  bool has_uvs = false;   ///< Each particle has its own `uv`, in that stream.
  bool has_axes = false;  ///< Each particle has its own `axes`, in that stream.
  Vec4 uv{0, 0, 1, 1};    ///< u0, v0, u1, v1, from the top left.
  ParticleAxes axes{};
  std::string_view emitter;
  std::string_view layer;
  std::string_view tag;  ///< For the game's own renderer.
  const std::shared_ptr<const Model>* model = nullptr;
  WeatherDraw weather;
};

/// The matrix, from the eye, of a particle that is a model. The model stands on the particle, is
/// scaled by its width, faces out of the quad that it replaces and turns about its own up.
[[nodiscard]] EMBERBOX_API Affine ParticlePlacement(const ParticleInstance& instance,
                                                    const ParticleAxes& axes);

/// The caller's memory for draw data, such as mapped GPU buffers. Each stream needs room for
/// EffectWorld::particle_count() entries; particles that do not fit in all three are left out.
/// `instances` is quickest to write if it starts on a cache line.
struct ParticleStreams {
  std::span<ParticleInstance> instances;
  std::span<Vec4> uvs;
  std::span<ParticleAxes> axes;
  std::span<StripVertex> vertices;  ///< Room for EffectWorld::strip_vertex_count().
};

/// Draw data in memory of its own. Drawing into it again allocates only if it must grow. What it
/// points at lasts until the world next changes.
struct ParticleDrawList {
  AlignedVector<ParticleInstance> instances;  ///< These three may be longer than the batches need.
  std::vector<Vec4> uvs;
  std::vector<ParticleAxes> axes;
  std::vector<ParticleBatch> batches;  ///< In the order to draw them.
  std::vector<StripVertex> vertices;
};

}  // namespace emberbox
