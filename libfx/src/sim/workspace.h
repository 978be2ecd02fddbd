#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "light.h"
#include "sim/collider.h"
#include "sim/crew.h"
#include "sim/index_list.h"
#include "sim/state.h"

namespace emberbox::fx {

/// An action that fired, waiting for the end of the step.
struct Event {
  const stored::Action* action = nullptr;
  std::uint32_t group = 0;
  std::uint32_t system = 0;
  std::uint32_t row = 0;
  /// Instance serial, emitter, birth index, and the order in which it was found.
  std::array<std::uint64_t, 4> order{};
  std::uint32_t count = 0;
  std::uint32_t depth = 0;
  std::uint32_t seed = 0;
  Position position{};
  Vec3 velocity{};
  float inherit = 0;
  Arguments arguments{};
};

/// Scratch memory. Nothing in it outlasts a call, so a copy starts empty.
struct Workspace {
  explicit Workspace(Simd simd) : machine(simd) {}
  Workspace(const Workspace& other) : machine(other.simd()) {}
  Workspace& operator=(const Workspace& other) = delete;

  [[nodiscard]] Simd simd() const { return machine.simd(); }

  vm::Machine machine;
  Columns scratch;
  Columns gathered;
  Columns shading;  ///< The draw program's results that are not in `scratch`.
  /// How many lanes of each of those columns are known to equal its first.
  std::array<std::size_t, look::kCount> filled{};
  std::array<Surface, vm::kBlock> surfaces;
  std::array<BoundSlots, kJobCount> bound;  ///< A helper's, which cannot share the pool's.
  std::vector<vm::Binding> row_bindings;
  Collider collider;
  std::array<Position, vm::kBlock> points{};
  std::array<Position, vm::kBlock> departures{};
  std::array<LightLevel, vm::kBlock> levels{};
  std::array<std::uint32_t, vm::kBlock + 1> lanes{};  ///< FindNonZero writes one too many.
  IndexList doomed;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> looping;
  std::vector<std::uint32_t> signalled;
  std::vector<std::uint32_t> excess;  ///< All 0 between uses.
};

/// What emitters use of their world.
struct Environment {
  explicit Environment(Simd simd) : work(simd) {}

  [[nodiscard]] const Host& host() const {
    static const Host kAir;
    return game != nullptr ? *game : kAir;
  }

  const Host* game = nullptr;
  bool is_helper = false;  ///< It belongs to one part of a crew.
  std::pmr::memory_resource* memory = nullptr;
  WorldLimits limits;
  LightCurve light_curve = kDefaultLightCurve;
  bool shader_weather = true;
  std::optional<Position> viewer;
  double draw_lead = 0;
  std::size_t particles = 0;
  std::uint64_t dropped_particles = 0;
  std::uint64_t dropped_events = 0;
  std::size_t events_left = 0;  ///< In this step.
  std::vector<Event> events;
  mutable Workspace work;
  mutable Crew crew;
};

}  // namespace emberbox::fx
