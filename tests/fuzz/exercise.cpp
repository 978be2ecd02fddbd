#include "exercise.h"

#include "emberbox/converters/export.h"
#include "emberbox/frame_builder.h"
#include "support/support.h"

namespace emberbox::fuzz {

WorldLimits SmallWorld() { return {.particles = 400, .emitters = 100, .events_per_step = 50}; }

void Draw(const EffectWorld& world, std::uint32_t choice, const Player* wearer) {
  ebx_view view = ebx_default_view();
  ebx_view_look_at(&view, {2, 3, 6}, {0, 0, 0});
  view.ready_made_models = view.ready_made_particles = (choice & 1) != 0;
  view.depth_ranges = (choice & 2) != 0;
  std::vector<ModelDraw> models;
  if (wearer != nullptr && wearer->model() != nullptr)
    models.push_back({wearer->model(), wearer->pose()->bones, wearer->pose()->materials});
  FrameBuilder().Build(view, models, world);
  static_cast<void>(world.Hash());
}

void Play(const Asset& asset, std::uint32_t choice) {
  static const std::vector<Simd> kSimd = test::SupportedSimd();
  PlayerOptions options{.seed = choice,
                        .stage = StageOptions{.ground = true, .blocks = true, .water = true},
                        .limits = SmallWorld(),
                        .shader_weather = (choice & 4) != 0,
                        .simd = kSimd[(choice >> 3) % kSimd.size()]};
  if (asset.model && !asset.model->clips().empty())
    options.clip = asset.model->clips()[(choice >> 8) % asset.model->clips().size()].name;
  Diagnostics ignored;
  std::optional<Player> player = Player::Create(asset, options, ignored);
  if (!player) return;
  for (const double time : {0.61, 0.1}) {
    player->Seek(time);
    Draw(player->world(), choice, &*player);
    static_cast<void>(player->LiveBounds());
  }
}

void Export(const converters::OpenedAsset& opened, const std::filesystem::path& folder,
            std::uint32_t choice) {
  std::vector<const converters::FileFormat*> formats;
  for (const converters::FileFormat& format : converters::AllFormats()) {
    if (format.writable() &&
        format.Holds(opened.asset->model ? AssetKind::kModel : AssetKind::kEffect))
      formats.push_back(&format);
  }
  const converters::FileFormat& format = *formats[choice % formats.size()];
  Diagnostics ignored;
  static_cast<void>(PrepareExport(
      opened, folder / ("exported" + std::string(format.extension)),
      {.format = &format, .player = {.limits = SmallWorld()}, .duration = 0.5}, ignored));
}

}  // namespace emberbox::fuzz
