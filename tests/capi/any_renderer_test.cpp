// A renderer that follows the docs draws what `emberbox render` does.

#include <fmt/core.h>

#include <map>

#include "cli/program.h"
#include "emberbox/emberbox.h"
#include "emberbox/internal/image.h"
#include "pictures/shot.h"
#include "plain_renderer.h"

namespace emberbox::test {
namespace {

struct Tally {
  int pixels = 0;
  int wrong = 0;
};

class AnyRenderer : public Program {
 protected:
  /// The view that the command chooses for this file.
  static ebx_view ViewOf(const std::filesystem::path& file, double time, bool orthographic) {
    Diagnostics diagnostics;
    pictures::Shot shot(
        "", Player::Create(LoadAsset(file, diagnostics).value(), {}, diagnostics).value(), {}, {});
    shot.Plan({time}, {.angles = {{"", 25, 30, orthographic}}}, true);
    const Camera camera = shot.camera(0).ToCamera();
    ebx_view view = ebx_default_view();
    view.eye = {camera.eye[0], camera.eye[1], camera.eye[2]};
    view.right = {camera.right[0], camera.right[1], camera.right[2]};
    view.up = {camera.up[0], camera.up[1], camera.up[2]};
    view.orthographic = camera.orthographic;
    view.field_of_view = camera.field_of_view;
    view.height = camera.height;
    view.near_plane = camera.near_plane;
    view.far_plane = camera.far_plane;
    view.ready_made_models = view.ready_made_particles = true;
    return view;
  }

  /// For each emitter or material, and under "" the background, how far the pictures differ.
  std::map<std::string, Tally> Compare(const std::filesystem::path& file, double time, int side,
                                       bool orthographic = false) {
    Succeed(
        fmt::format("emberbox render {} -o out.png --time {} --size {}x{} --antialias 1 "
                    "--yaw 25 --pitch 30 --background '#6699cc' {}",
                    ShellWord(file), time, side, side, orthographic ? "--ortho" : ""));
    const Texture expected = DecodeImage(AsBytes(Read("out.png")), "").value();

    ebx_context_def quiet = ebx_default_context_def();
    quiet.log = [](void*, ebx_severity severity, const char* text) {
      EXPECT_EQ(severity, EBX_WARNING) << text;
    };
    const std::unique_ptr<ebx_context, decltype(&ebx_context_destroy)> context(
        ebx_context_create(&quiet), ebx_context_destroy);
    const ebx_asset asset = ebx_pack_asset(ebx_pack_open(context.get(), file.c_str()), 0);
    const ebx_world world = ebx_world_create(context.get(), nullptr);
    if (ebx_asset_describe(asset)->kind == EBX_ASSET_MODEL) {
      ebx_model_create(world, asset, nullptr);
    } else {
      ebx_effect_create(world, asset, nullptr);
    }
    ebx_world_step(world, time);
    const ebx_view view = ViewOf(file, time, orthographic);
    PlainRenderer renderer(side, {0.4F, 0.6F, 0.8F, 1});
    renderer.Draw(*ebx_world_draw(world, &view));

    std::map<std::string, Tally> tallies;
    const std::uint8_t* theirs = expected.rgba.data();
    for (const PlainRenderer::Pixel& pixel : renderer.pixels()) {
      Tally& tally = tallies[pixel.batch != nullptr ? pixel.batch->name : ""];
      bool wrong = false;
      for (int c = 0; c < 3; ++c)
        wrong |= std::abs(pixel.color[c] * 255 - static_cast<float>(theirs[c])) > 3.5F;
      ++tally.pixels;
      tally.wrong += wrong ? 1 : 0;
      theirs += 4;
    }
    return tallies;
  }

  /// A pixel whose centre lies on the edge of a triangle or a texel may go either way.
  static void ExpectMatch(const std::map<std::string, Tally>& tallies, int least_pixels) {
    for (const auto& [name, tally] : tallies) {
      EXPECT_GE(tally.pixels, least_pixels) << name;
      EXPECT_LE(tally.wrong, name.empty() ? 20 : 2 + tally.pixels / 100) << name;
    }
  }

  /// No turn or mirror of it looks the same, and it has every kind of alpha.
  void WriteSprite() const {
    const Bytes texels{250, 40,  40, 255, 40,  250, 40,  200, 40, 40, 250, 90, 9,  9,   9,   255,
                       250, 250, 40, 255, 200, 200, 200, 230, 0,  0,  0,   0,  90, 250, 250, 255};
    folder_.Write("sprite.png", AsText(EncodePng(MakeTexture("", 4, 2, texels))));
  }
};

TEST_F(AnyRenderer, MatchesTheCommandForEveryFacingAndBlend) {
  constexpr std::array kFacings{
      "view",       "viewUpright", "lookAt",          "lookAtUpright", "directionX", "directionY",
      "directionZ", "emitterXY",   "lookAtDirection", "emitterXZ",     "emitterYZ"};
  constexpr std::array kBlends{"opaque",        "cutout",   "multiply", "alpha",
                               "premultiplied", "subtract", "screen",   "add"};
  std::string emitters;
  for (std::size_t f = 0; f < kFacings.size(); ++f) {
    for (std::size_t b = 0; b < kBlends.size(); ++b) {
      emitters += fmt::format(
          R"({{"name": "{0} {1}", "spawn": {{"bursts": [{{"count": 1}}]}},
          "shape": {{"offset": [{2}, {3}, 0]}}, "init": {{"size": [0.8, 0.6], "angle": 20, "spin": 30}},
          "look": {{"facing": "{0}", "blend": "{1}", "direction": [0.8, 0.5, 0.05], "color": "#ffe0c0e6",
          "texture": "sprite.png", "rect": [0, 0, 3, 2], "filter": "{4}"}}}},)",
          kFacings[f], kBlends[b], f, 1.2 * static_cast<double>(b),
          (f + b) % 3 == 0 ? "linear" : "nearest");
    }
  }
  WriteSprite();
  const auto file = folder_.Write("all.fx.json", R"({"emitters": [)" + emitters + "]}");
  for (const bool orthographic : {false, true}) {
    const auto tallies = Compare(file, 0.26, 600, orthographic);
    EXPECT_EQ(tallies.size(), kFacings.size() * kBlends.size() + 1);
    ExpectMatch(tallies, 30);
  }
}

TEST_F(AnyRenderer, MatchesItForModelsStripsWeatherAndModelParticles) {
  WriteSprite();
  folder_.Write("brick.model.json", R"({"texture": "sprite.png", "texSize": [32, 16],
      "parts": [{"name": "p", "boxes": [{"origin": [-4, 16, -4], "size": [8, 8, 8]}]}]})");
  folder_.Write("many.fx.json", R"({"emitters": [
      {"name": "ribbon", "spawn": {"rate": 20}, "shape": {"offset": [1, 0, 0]},
       "init": {"velocity": [0, 2, 0], "size": 0.3}, "look": {"ribbon": {}, "texture": "sprite.png"}},
      {"name": "trail", "spawn": {"rate": 5}, "shape": {"offset": [-1, 0, 0]},
       "init": {"velocity": [0, 2, 1], "size": 0.2}, "look": {"trail": {}, "blend": "add"}},
      {"name": "bricks", "spawn": {"rate": 4}, "init": {"velocity": [0, 3, 0], "size": 0.6, "spin": 90},
       "look": {"model": "brick.model.json"}},
      {"name": "mist", "spawn": {"rate": 8}, "shape": {"offset": [0, 0.4, -1]},
       "init": {"velocity": [0, 0, 3], "size": 0.4}, "look": {"color": "#ff000080"}},
      {"name": "snow", "weather": {"count": 2000, "size": 0.06, "sway": 0.3}},
      {"name": "rain", "weather": {"count": 2000, "size": [0.4, 0.03], "streak": true}}]})");
  const auto file = folder_.Write("scene.model.json", R"({
      "materials": {"glass": {"blend": "translucent", "color": "#40ff8080", "doubleSided": false},
                    "lamp": {"blend": "additive", "emissive": true, "color": "#804000"}},
      "parts": [{"name": "p", "pos": [0, 24, 0], "boxes": [
        {"origin": [-8, -16, -2], "size": [16, 16, 4], "material": "glass"},
        {"origin": [-9, 2, 0], "size": [18, 4, 0], "material": "lamp"}]}],
      "effects": {"many": {"effect": "many.fx.json"}}})");
  const auto tallies = Compare(file, 0.76, 300);
  EXPECT_EQ(tallies.size(), 9U);
  ExpectMatch(tallies, 30);
  ExpectMatch(Compare(SourcePath("samples/models/wolf.model.json"), 0.3, 200), 30);
}

}  // namespace
}  // namespace emberbox::test
