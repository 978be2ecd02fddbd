#include "sim/shading.h"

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

float LightBits(float sky, float block, float emissive) {
  const auto byte = [](float share) {
    return static_cast<std::uint8_t>(ToCount(share * 255 + 0.5F, 255));
  };
  return std::bit_cast<float>(
      std::array<std::uint8_t, 4>{byte(sky / 15), byte(block / 15), byte(emissive), 0});
}

/// Sets what the draw program reads of the view. It must come before the program's slots are bound.
const System& Aim(const System& system, const View& view, float lag) {
  system.uniforms[world::kLag] = lag;
  std::ranges::copy(view.right, &system.uniforms[world::kViewRight]);
  std::ranges::copy(view.up, &system.uniforms[world::kViewUp]);
  system.uniforms[world::kOrthographic] = view.orthographic ? 1 : 0;
  for (const std::uint32_t row : system.live) {
    const Instance& instance = system.instances[row];
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      // Local particles are where their emitter is now, not where it was at the last step.
      system.values[instance::kDrawAnchor + axis][row] =
          static_cast<float>(instance.anchor[axis] - view.eye[axis]);
      system.values[instance::kDrawOrigin + axis][row] =
          static_cast<float>(instance.target.position[axis] - view.eye[axis]);
    }
  }
  return system;
}

}  // namespace

Shader::Shader(const Environment& environment, const System& system, const Pool& pool,
               const View& view, float lag)
    : environment_(environment),
      system_(Aim(system, view, lag)),
      pool_(pool),
      look_(*pool.stored->look()),
      apply_light_(view.apply_light),
      runner_(environment, system, pool, pool.data->draw),
      light_(LightBits(15, 15, 1)) {
  bool tiles = false;
  for (const stored::Material* material : *look_.materials()) tiles |= material->tile();
  one_surface_ = !tiles && look_.materials()->size() == 1;
  surfaces_[0] = SurfaceOf(*look_.materials()->Get(0));
  has_uvs_ =
      tiles || std::ranges::any_of(Items(look_.ports()).subspan(look::kUv, 4),
                                   [](const stored::Port& port) { return port.column() >= 0; });
}

Surface Shader::SurfaceOf(const stored::Material& material) const {
  static const Texture kDisc = MakeDisc();
  return {material.texture() >= 0 ? system_.effect->textures[material.texture()].get() : &kDisc,
          static_cast<ParticleBlend>(material.blend()), material.smooth(), material.wrap()};
}

/// A colour or texture coordinate in memory where it can be changed, since ports may share theirs.
float* Shader::Own(std::size_t name, const Block& block) {
  float* lanes = owned_[name - look::kColor].data();
  if (results_[name].values == lanes) return lanes;
  for (std::size_t i = 0; i < vm::Padded(block.count); ++i) lanes[i] = results_[name][i];
  results_[name] = Lanes(lanes);
  return lanes;
}

void Shader::PickSurfaces(const Block& block) {
  std::optional<TileId> asked;
  std::optional<Tile> tile;
  for (std::size_t i = 0; i < block.count; ++i) {
    const stored::Material& material = *look_.materials()->Get(
        ToCount(results_[look::kMaterial][i], look_.materials()->size() - 1));
    surfaces_[i] = SurfaceOf(material);
    if (!material.tile()) continue;
    const auto part = [&](std::size_t which, std::size_t most) {
      return static_cast<std::int32_t>(ToCount(results_[look::kTile + which][i], most));
    };
    const TileId id{part(0, 1 << 24), part(1, 1 << 24), part(2, 5)};
    if (asked != id) tile = environment_.host().FindTile(id);
    asked = id;
    if (material.tile_decides_blend()) {
      surfaces_[i].blend =
          tile && tile->translucent ? ParticleBlend::kAlpha : ParticleBlend::kCutout;
    }
    if (!tile) continue;
    surfaces_[i].texture = tile->texture;
    for (std::size_t c = 0; c < 4; ++c) {
      Own(look::kColor + c, block)[i] *= tile->tint[c];
      float& coordinate = Own(look::kUv + c, block)[i];
      coordinate = tile->uv[c % 2] + (tile->uv[c % 2 + 2] - tile->uv[c % 2]) * coordinate;
    }
  }
}

void Shader::ApplyLight(const Block& block) {
  if (!pool_.data->draw.reads_light) LightBlock(environment_, system_, pool_, block);
  const Columns& scratch = environment_.work.scratch;
  const std::array<float*, 3> rgb{Own(look::kColor, block), Own(look::kColor + 1, block),
                                  Own(look::kColor + 2, block)};
  float* bits = owned_.back().data();
  light_ = Lanes(bits);
  for (std::size_t i = 0; i < block.count; ++i) {
    const float sky = scratch[scratch::kSky][i];
    const float lamp = scratch[scratch::kBlockLight][i];
    const float glow = results_[look::kGlow][i];
    const float emissive = results_[look::kEmissive][i];
    bits[i] = LightBits(sky, lamp + glow, emissive);
    if (!apply_light_) continue;
    const float lit = SampleLightCurve(environment_.light_curve, std::max(sky, lamp) + glow);
    for (float* channel : rgb) channel[i] *= lit + (1 - lit) * emissive;
  }
}

void Shader::Shade(const Block& block) {
  runner_.Run(block);
  const std::span<const stored::Port> ports = Items(look_.ports());
  for (std::size_t name = 0; name < look::kCount; ++name)
    results_[name] = Lanes(environment_.work.scratch, ports[name]);
  if (!one_surface_) PickSurfaces(block);
  if (look_.lit()) ApplyLight(block);
}

}  // namespace emberbox::fx
