#include <stdexcept>

#include "contender.h"
#include "emberbox/asset.h"
#include "emberbox/effect_world.h"

namespace emberbox::bench {
namespace {

class EmberboxFountain final : public Contender {
 public:
  explicit EmberboxFountain(const Workload& workload) {
    Diagnostics diagnostics;
    const std::optional<Asset> asset = LoadAsset(EMBERBOX_DATA "/fountain.fx.json", diagnostics);
    if (!asset) throw std::runtime_error(diagnostics.ToString());
    const std::array<ParamValue, 1> params{
        {{asset->effect->FindParam("live").value(), static_cast<float>(workload.particles)}}};
    for (int i = 0; i < workload.emitters; ++i) {
      world_.Spawn(asset->effect, {.placement = {{3.0 * i, 0, 0}},
                                   .seed = static_cast<std::uint64_t>(i),
                                   .params = params});
    }
    world_.Advance(kStep / 2);  // Frames fall between steps, so drawing has to interpolate.
  }

  void Step() override { world_.Advance(kStep); }
  std::size_t Draw() override { return world_.Draw({.eye = {0, 2, 10}}, list_); }

 private:
  EffectWorld world_;
  ParticleDrawList list_;
};

}  // namespace

std::unique_ptr<Contender> MakeEmberboxFountain(const Workload& workload) {
  return std::make_unique<EmberboxFountain>(workload);
}

}  // namespace emberbox::bench
