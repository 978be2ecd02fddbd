#include "render_support.h"

namespace emberbox::test {
namespace {

class SceneTest : public GameTest {
 protected:
  /// Draws an effect at `time` among `models`.
  Picture Draw(std::string_view effect, double time, std::span<const ModelDraw> models = {}) {
    Player player = Play(effect);
    player.Seek(time);
    ParticleDrawList list;
    player.world().Draw(kFront.ToView(), list);
    Begin();
    renderer_->Draw(models, list);
    return Read();
  }
};

TEST_F(SceneTest, ParticlesBlendBehindAndBeforeATranslucentModel) {
  const Player pane = Play(
      R"({"materials": {"default": {"blend": "translucent", "doubleSided": false, "color": [0, 1, 0, 0.5]}},
      "parts": [{"name": "a", "pos": [0, 24, 0], "boxes": [{"origin": [-8, -8, -1], "size": [16, 16, 2]}]}]})");
  const std::array models{ModelDraw{pane.model(), pane.pose()->bones, pane.pose()->materials}};
  const Picture picture = Draw(R"({"emitters": [{"spawn": {"bursts": [{"count": 2}]},
      "shape": {"offset": [0, 0, "v.particle_index ? -1 : 1"]},
      "look": {"blend": "alpha", "color": ["v.particle_index", 0, "1 - v.particle_index", 0.5]}}]})",
                               0, models);
  // Red, then green, then blue, each hiding half of what is behind it.
  EXPECT_TRUE(IsNear(At(picture, 32, 32), {0.125F, 0.25F, 0.5F, 1}));
}

TEST_F(SceneTest, ARibbonCoversTheBandBetweenItsParticles) {
  const Picture picture = Draw(R"({"emitters": [{"spawn": {"bursts": [{"count": 3}]},
      "shape": {"offset": ["v.particle_index / 2 - 0.5", 0, 0]}, "init": {"size": 0.5},
      "look": {"ribbon": {}, "blend": "opaque"}}]})",
                               0);
  EXPECT_EQ(ExtentOf(picture, kBlack), (Extent{16, 24, 48, 40}));
  EXPECT_EQ(CountOf(picture, kWhite), 32 * 16);
}

TEST_F(SceneTest, WeatherFillsTheViewAtItsDensityInOneCall) {
  // Half are ahead of the eye, and a quarter of those in view: 100, each of two pixels a side.
  const Picture picture = Draw(R"({"emitters": [{"look": {"blend": "opaque"},
      "weather": {"area": [4, 4, 4], "count": 800, "size": 0.0625}}]})",
                               1);
  EXPECT_EQ(renderer_->stats().draw_calls, 1);
  EXPECT_NEAR(kSide * kSide - CountOf(picture, kBlack), 400, 120);
}

}  // namespace
}  // namespace emberbox::test
