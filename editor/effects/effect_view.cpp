#include "effects/effect_view.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "emberbox/internal/image.h"

namespace emberbox::editor {
namespace {

constexpr double kPixelsOfAQuad = 300;  // What setting one up costs, however small it is.

}  // namespace

WorldLimits EffectView::Budget() const {
  return WorldLimits::Preset(budget).value_or(WorldLimits{.particles = custom_budget});
}

void ShowOverdraw(ParticleDrawList& list) {
  static const Texture kWhite = MakeTexture("white", 1, 1, {255, 255, 255, 255});
  constexpr std::array<std::uint8_t, 4> kLayer{43, 16, 4, 255};
  for (ParticleInstance& quad : list.instances) quad.color = kLayer;
  for (StripVertex& vertex : list.vertices) vertex.color = kLayer;
  for (ParticleBatch& batch : list.batches) {
    if (batch.kind == BatchKind::kModels) continue;
    batch.texture = &kWhite;
    batch.blend = ParticleBlend::kAdd;
    for (std::size_t c = 0; c < 4; ++c)
      batch.weather.color[c] = static_cast<float>(kLayer[c]) / 255;
  }
}

double ThinOut(ParticleDrawList& list, const Camera& camera, int width, int height, double most) {
  const double view = static_cast<double>(width) * height;
  const double slope = 2 * std::tan(camera.field_of_view * std::numbers::pi / 360);
  const Vec3 forward = camera.forward();
  double pixels = 0;
  for (const ParticleBatch& batch : list.batches) {
    if (batch.kind == BatchKind::kStrip || batch.kind == BatchKind::kWeather) {
      pixels += kPixelsOfAQuad * batch.count;
      continue;
    }
    for (const ParticleInstance& quad :
         std::span(list.instances).subspan(batch.first, batch.count)) {
      const double depth = quad.position[0] * forward[0] + quad.position[1] * forward[1] +
                           quad.position[2] * forward[2];
      const double scale = height / (camera.orthographic ? camera.height : slope * depth);
      const double area = quad.size[0] * scale * quad.size[1] * scale;
      pixels += kPixelsOfAQuad + (scale > 0 && area > 0 ? std::min(area, view) : 0);
    }
  }
  if (pixels <= most) return 1;
  const double share = most / pixels;
  for (ParticleBatch& batch : list.batches) {
    const auto kept = static_cast<std::uint32_t>(std::ceil(batch.count * share));
    // Evenly through the batch, or only the oldest or the furthest would be left.
    for (std::uint32_t i = 0; i < kept && batch.kind == BatchKind::kQuads; ++i) {
      const std::size_t from = batch.first + std::size_t{i} * batch.count / kept;
      list.instances[batch.first + i] = list.instances[from];
      if (batch.has_uvs) list.uvs[batch.first + i] = list.uvs[from];
      if (batch.has_axes) list.axes[batch.first + i] = list.axes[from];
    }
    batch.count = kept;
  }
  return share;
}

}  // namespace emberbox::editor
