#include "emberbox/framing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "emberbox/preview.h"
#include "render_support.h"

namespace emberbox::test {
namespace {

constexpr std::string_view kTower =
    R"({"parts": [{"name": "p", "boxes": [{"origin": [10, -24, -4], "size": [8, 48, 20]}]}],
  "animations": {"hop": {"length": 1.25, "loop": true, "parts": {"p": {"pos": [0, "-q.anim_time * 16", 0]}}}}})";

TEST(OrbitCameraTest, YawAndPitchPlaceTheEye) {
  const Camera camera =
      OrbitCamera{.target = {1, 2, 3}, .yaw = 90, .pitch = 30, .distance = 2}.ToCamera();
  EXPECT_NEAR(camera.eye[0], 1 + std::numbers::sqrt3, 1e-6);
  EXPECT_NEAR(camera.eye[1], 3, 1e-6);
  EXPECT_NEAR(camera.eye[2], 3, 1e-6);
  EXPECT_NEAR(camera.right[2], -1, 1e-6);
}

TEST(OrbitCameraTest, OrbitsPansAndZooms) {
  OrbitCamera camera{.target = {}, .yaw = 0, .pitch = 0, .distance = 1, .field_of_view = 90};
  camera.Pan(0.5, 0.25);  // The view is 2 m high.
  EXPECT_NEAR(camera.target[0], 1, 1e-6);
  EXPECT_NEAR(camera.target[1], 0.5, 1e-6);
  camera.Zoom(4);
  EXPECT_EQ(camera.distance, 0.25);
  camera.Orbit(370, 200);
  EXPECT_EQ(camera.yaw, 10);
  EXPECT_EQ(camera.pitch, 90);
}

TEST(OrbitCameraTest, FramesBounds) {
  OrbitCamera camera{.yaw = 0, .pitch = 0, .orthographic = true};
  camera.Frame({.min = {1, 0, 0}, .max = {9, 1, 1}}, 2);
  EXPECT_NEAR(camera.target[0], 5, 1e-6);
  EXPECT_NEAR(camera.ViewHeight(), 4 / FitOptions{}.fill, 1e-6);
}

TEST(TimingTest, AModelLastsAsLongAsItsClip) {
  Player hopping = Play(kTower, {.clip = "hop"});
  EXPECT_EQ(SurveyTiming(hopping).duration, 1.25);
  Player still = Play(kTower);
  EXPECT_FALSE(SurveyTiming(still).ends);
}

TEST(TimingTest, AnEffectIsPlayedToFindItsEndAndItsBestInstant) {
  Player burst =
      Play(R"({"emitters": [{"name": "e", "spawn": {"bursts": [{"count": 9, "time": 0.5}]},
      "init": {"lifetime": 1}, "look": {"size": {"curve": [[0, 0], [0.5, 1], [1, 0]]}}}]})");
  const Timing once = SurveyTiming(burst);
  EXPECT_TRUE(once.ends);
  EXPECT_NEAR(once.duration, 1.5, 0.11);
  EXPECT_NEAR(once.telling, 1, 0.06);

  Player stream =
      Play(R"({"preview": {"time": 4.5}, "emitters": [{"name": "e", "spawn": {"rate": 9}}]})");
  const Timing endless = SurveyTiming(stream);
  EXPECT_FALSE(endless.ends);
  EXPECT_EQ(endless.telling, 4.5);
  EXPECT_GE(endless.duration, 4.5);
}

TEST(SilhouetteTest, AQuadTakesTheRoomThatItsFacingNeeds) {
  const auto height = [](const std::string& facing) {
    Silhouette silhouette;
    silhouette.Add(Play(R"({"emitters": [{"name": "e", "spawn": {"bursts": [{"count": 1}]},
        "init": {"size": 2}, "look": {)" +
                        facing + "}}]}"));
    return silhouette.Fit({.yaw = 0, .pitch = 30, .orthographic = true}, {.aspect = 9, .fill = 1})
        .ViewHeight();
  };
  EXPECT_NEAR(height(""), 2, 1e-5);
  EXPECT_NEAR(height(R"("facing": "emitterXZ")"), 1, 1e-5);  // 2 sin 30.
}

class PreviewTest : public GameTest {
 protected:
  Picture Draw(const Player& player, const OrbitCamera& camera, PreviewOptions options = {}) {
    std::string error;
    if (!preview_) preview_ = Preview::Create(context_->loader(), error);
    options.width = 150;
    options.height = 100;
    EXPECT_TRUE(preview_->Draw(&player, camera, options)) << preview_->error();
    return {options.width, options.height, preview_->Read()};
  }

  static constexpr Color kSlate{72, 80, 96, 255};
  std::unique_ptr<Preview> preview_;
};

TEST_F(PreviewTest, AFitIsTightAndCentredFromAnySide) {
  const Player player = Play(kTower);
  Silhouette silhouette;
  silhouette.Add(player);
  for (const OrbitCamera& from :
       {OrbitCamera{}, {.yaw = 100, .pitch = 75}, {.yaw = -50, .orthographic = true}}) {
    const Extent box =
        ExtentOf(Draw(player, silhouette.Fit(from, {.aspect = 1.5, .fill = 0.8})), kSlate);
    EXPECT_NEAR(std::max((box.right - box.left) / 150.0, (box.bottom - box.top) / 100.0), 0.8,
                0.025);
    EXPECT_NEAR(box.left, 150 - box.right, 2);
    EXPECT_NEAR(box.top, 100 - box.bottom, 2);
  }
}

TEST_F(PreviewTest, OneCameraSeesAWholeClip) {
  Player player = Play(kTower, {.clip = "hop"});
  Silhouette span;
  span.AddSpan(player, 1.25);
  const OrbitCamera camera = span.Fit({}, {.aspect = 1.5});
  player.Seek(0);
  EXPECT_NEAR(ExtentOf(Draw(player, camera), kSlate).bottom, 94, 2);
  player.Seek(1.2);
  EXPECT_NEAR(ExtentOf(Draw(player, camera), kSlate).top, 6, 2);
}

TEST_F(PreviewTest, AntialiasingAveragesCoverageWithStraightAlpha) {
  // A metre is 16 px, and the right edge falls halfway across a pixel.
  const Player player = Play(R"({"materials": {"default": {"color": "#ff8000"}},
      "parts": [{"name": "p", "boxes": [{"origin": [0, 0, 0], "size": [10.5, 24, 1]}]}]})");
  const OrbitCamera camera{.target = {},
                           .yaw = 0,
                           .pitch = 0,
                           .distance = 3.125,
                           .field_of_view = 90,
                           .orthographic = true};
  for (const int antialias : {2, 4}) {
    const Picture picture =
        Draw(player, camera, {.background = {}, .antialias = antialias, .shading = false});
    EXPECT_EQ(At(picture, 84, 40), (Color{255, 128, 0, 255}));
    EXPECT_TRUE(IsNear(At(picture, 85, 40), {1, 0.5F, 0, 0.5F}));
    EXPECT_EQ(At(picture, 86, 40), Color{});
  }
}

TEST_F(PreviewTest, ParticlesShowInsideThePool) {
  for (const std::string blend : {"cutout", "alpha"}) {
    const Player player =
        Play(R"({"emitters": [{"name": "e", "spawn": {"bursts": [{"count": 1}]},
        "init": {"size": 0.3}, "look": {"color": "#ff0000", "blend": ")" +
                 blend + R"("}}]})",
             {.stage = StageOptions{.ground = true, .water = true, .height = 0.3F}});
    const OrbitCamera camera{.target = {0, 0.3, 0}, .pitch = 50};
    EXPECT_TRUE(IsNear(At(Draw(player, camera), 75, 50), {1, 0, 0, 1}, 30)) << blend;
    EXPECT_LT(CountOf(Draw(player, camera), kSlate), 150 * 100 / 2);
    EXPECT_GT(CountOf(Draw(player, camera, {.scenery = false}), kSlate), 150 * 100 * 9 / 10);
  }
}

}  // namespace
}  // namespace emberbox::test
