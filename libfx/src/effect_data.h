#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "effect_generated.h"
#include "emberbox/effect.h"
#include "emberbox/internal/effect_sprites.h"
#include "emberbox/internal/program.h"
#include "emberbox/internal/result.h"
#include "emberbox/particle_draw.h"
#include "slots.h"

/// An opened effect. Tables are read in place from its verified bytes; programs are unpacked.
namespace emberbox::fx {

namespace stored = fb::fx;

/// A stored list of structs, which may be absent.
template <typename T>
std::span<const T> Items(const flatbuffers::Vector<const T*>* list) {
  if (list == nullptr) return {};
  return {reinterpret_cast<const T*>(list->Data()), list->size()};
}

inline std::string_view TextOf(const flatbuffers::String* text) {
  return text != nullptr ? text->string_view() : std::string_view();
}

struct Routine {
  vm::Program program;
  bool reads_light = false;
  /// Slots are in the order of their tables. Those of each end here.
  std::array<std::uint32_t, static_cast<std::size_t>(Table::kWorld) + 1> table_ends{};
};

using ActionList = std::vector<const stored::Action*>;

/// What a batch's particles have in common, beyond their emitter.
struct Surface {
  const Texture* texture = nullptr;  ///< Null for particles that are not drawn.
  ParticleBlend blend = ParticleBlend::kAlpha;
  bool smooth = false;
  bool wrap = false;

  friend bool operator==(const Surface&, const Surface&) = default;
};

struct MaterialPlan {
  Surface surface;
  const Sprite* sprite;  ///< Where its image lies in an atlas, if it does.
  bool tile;
  bool tile_decides_blend;
  bool from_surface;
};

/// What every draw of an emitter would otherwise work out from its look.
struct DrawPlan {
  bool visible = false;
  bool has_quads = false;
  bool sorted = false;
  bool upright = false;
  bool from_host = false;  ///< Some material takes its texture from the host.
  bool in_atlas = false;
  std::size_t strip_vertices = 0;  ///< The most for each particle.
  std::span<const stored::Port> ports;
  std::vector<MaterialPlan> materials;
  ParticleBatch batch;  ///< All but its range, surface and axes.
};

struct EmitterData {
  const stored::Emitter* stored = nullptr;
  std::string_view name;  ///< As in EmitterInfo.
  std::uint32_t name_hash = 0;
  std::uint32_t arguments = 0;  ///< How many passed values the birth program reads.
  bool reads_surface = false;
  Routine begin, tick, signal, birth, step, settle, draw;
  ActionList signal_actions, birth_actions, step_actions;
  DrawPlan plan;
};

struct SystemData {
  const stored::System* stored = nullptr;
  double tick_rate = 0;
  bool has_weather = false;
  std::vector<EffectParam> params;
  std::vector<EmitterData> emitters;

  [[nodiscard]] std::uint32_t color_count() const {
    return stored->colors() != nullptr ? stored->colors()->size() : 0;
  }
};

struct EffectData {
  Blob bytes;
  const stored::Effect* stored = nullptr;
  std::vector<TexturePtr> textures;
  std::vector<std::optional<Sprite>> sprites;  ///< One for each of `textures`.
  std::vector<std::shared_ptr<const Model>> models;
  std::vector<SystemData> systems;  ///< The effect itself, then its children.
  std::vector<EmitterInfo> emitters;
  EffectPreview preview;
};

}  // namespace emberbox::fx
