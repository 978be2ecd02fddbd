#include "draw_plan.h"

#include <algorithm>
#include <bit>

#include "emberbox/internal/image.h"

namespace emberbox::fx {
namespace {

/// White inside and clear black outside, which is round under every blend mode.
Texture MakeDisc() {
  constexpr int kSide = 128;
  Bytes rgba;
  for (int y = 1 - kSide; y < kSide; y += 2) {
    for (int x = 1 - kSide; x < kSide; x += 2) {
      rgba.insert(rgba.end(), 4, x * x + y * y <= kSide * kSide ? 255 : 0);
    }
  }
  return MakeTexture("disc", kSide, kSide, std::move(rgba));
}

const Texture& Disc() {
  static const Texture kDisc = MakeDisc();
  return kDisc;
}

Surface SurfaceOf(const EffectData& effect, const stored::Material& material) {
  return {material.texture() >= 0 ? effect.textures[material.texture()].get() : &Disc(),
          static_cast<ParticleBlend>(material.blend()), material.smooth(), material.wrap()};
}

std::optional<vm::RecordLayout> InstanceLayout(std::span<const stored::Port> ports,
                                               const vm::Program& draw) {
  static_assert(look::kUv + 1 == vm::RecordLayout::kFields);
  vm::RecordLayout layout;
  for (std::size_t name = 0; name < look::kUv; ++name) {
    const std::int32_t column = ports[name].column();
    vm::RecordLayout::Field& field = layout.fields[name];
    field.bits = std::bit_cast<std::uint32_t>(ports[name].value());
    if (column < 0) continue;
    const auto slot = std::ranges::find(draw.slots, SlotId(Table::kScratch, column), &vm::Slot::id);
    if (slot == draw.slots.end() || !slot->written || slot->read) return std::nullopt;
    field.slot = static_cast<std::uint32_t>(slot - draw.slots.begin());
    field.also_in_slot =
        std::ranges::count(ports.subspan(look::kUv), column, &stored::Port::column) > 0;
  }
  layout.fields[look::kUv].bits = kFullLight;
  return layout;
}

const Sprite* SpriteOf(const EffectData& effect, const stored::Material& material) {
  if (material.texture() < 0) return nullptr;
  const std::optional<Sprite>& sprite = effect.sprites[material.texture()];
  return sprite ? &*sprite : nullptr;
}

}  // namespace

void PlanDrawing(const EffectData& effect, EmitterData& emitter) {
  const stored::Look& look = *emitter.stored->look();
  DrawPlan& plan = emitter.plan;
  plan.ports = Items(look.ports());
  for (const stored::Material* material : *look.materials()) {
    plan.from_host |= material->tile() || material->from_surface();
    const Sprite* const sprite = SpriteOf(effect, *material);
    plan.in_atlas |= sprite != nullptr;
    plan.materials.push_back({SurfaceOf(effect, *material), sprite, material->tile(),
                              material->tile_decides_blend(), material->from_surface()});
  }
  const std::span<const stored::Port> uv = plan.ports.subspan(look::kUv, 4);
  const bool is_ribbon = look.form() == stored::Form::Ribbon;
  const bool is_model = look.form() == stored::Form::Model;
  plan.visible = look.visible();
  plan.sorted = look.sorted();
  plan.upright = look.facing() == stored::Facing::Upright;
  plan.has_quads = !is_ribbon && (look.trail() == nullptr || look.trail()->head());
  // The most for its particles that a ribbon takes is when it breaks into pairs.
  plan.strip_vertices =
      (is_ribbon ? 3 : 0) + (look.trail() != nullptr ? 2 * look.trail()->points() + 4 : 0);

  ParticleBatch& batch = plan.batch;
  batch.kind = is_model ? BatchKind::kModels : BatchKind::kQuads;
  batch.lit = look.lit();
  batch.has_uvs = plan.from_host || (plan.in_atlas && plan.materials.size() > 1) ||
                  std::ranges::any_of(uv, [](const stored::Port& p) { return p.column() >= 0; });
  batch.has_axes = look.facing() == stored::Facing::PerParticle;
  const Sprite* const sprite = plan.materials[0].sprite;
  for (std::size_t c = 0; c < 4 && !batch.has_uvs; ++c)
    batch.uv[c] = sprite != nullptr ? sprite->Map(c % 2, uv[c].value()) : uv[c].value();
  batch.layer = TextOf(emitter.stored->layer());
  batch.tag = TextOf(look.tag());
  batch.model = is_model ? &effect.models[look.model()] : nullptr;

  if (!batch.lit && plan.strip_vertices == 0)
    emitter.draw.program.record = InstanceLayout(plan.ports, emitter.draw.program);
}

}  // namespace emberbox::fx
