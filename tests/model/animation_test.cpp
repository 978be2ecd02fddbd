#include <cmath>
#include <numbers>

#include "model_support.h"

namespace emberbox::test {
namespace {

/// A part "a", at rest at x = 1 and turned by 20 about X, with these clips.
Actor WithClips(const std::string& clips, const std::string& file = "") {
  return Actor("{" + file + R"("parts": [{"name": "a", "pos": [1, 0, 0], "rot": [20, 0, 0]}],
                "animations": {)" +
               clips + "}}");
}

/// An automatic clip that gives "a" these keys for its position.
Actor WithKeys(const std::string& keys, const std::string& clip = R"("loop": "hold")") {
  return WithClips(R"("c": {"auto": true, )" + clip + R"(, "parts": {"a": {"pos": [)" + keys +
                   "]}}}");
}

float YAt(Actor& actor, double time) { return actor.Seek(time).Part("a").pos[1]; }

double CatmullRom(double p0, double p1, double p2, double p3, double t) {
  return 0.5 * (2 * p1 + (p2 - p0) * t + (2 * p0 - 5 * p1 + 4 * p2 - p3) * t * t +
                (3 * p1 - p0 - 3 * p2 + p3) * t * t * t);
}

double Bezier(double p0, double p1, double p2, double p3, double s) {
  const double r = 1 - s;
  return r * r * r * p0 + 3 * r * r * s * p1 + 3 * r * s * s * p2 + s * s * s * p3;
}

TEST(Keys, LinearAddsToTheRestPoseAndHoldsItsEnds) {
  Actor actor = WithKeys(R"({"time": 3, "value": [0, 0, 0]}, {"time": 1, "value": [2, "8", 4]})");
  EXPECT_EQ(actor.Seek(0).Part("a").pos, (Vec3{3, 8, 4}));
  EXPECT_EQ(actor.Seek(1.5).Part("a").pos, (Vec3{2.5, 6, 3}));
  EXPECT_EQ(actor.Seek(9).Part("a").pos, (Vec3{1, 0, 0}));
}

TEST(Keys, StepHoldsUntilTheNextKey) {
  Actor actor = WithKeys(R"({"time": 0, "value": 1, "interpolation": "step"},
                            {"time": 0.3, "value": 5}, {"time": 1.3, "value": 7})");
  EXPECT_EQ(YAt(actor, 0.2999), 1);
  EXPECT_EQ(YAt(actor, 0.3), 5);
  EXPECT_NEAR(YAt(actor, 0.8), 6, 1e-5);
  const Track& track = actor.model().clips()[0].tracks[0];
  EXPECT_TRUE(track.linear && !track.stepped);
  ASSERT_EQ(track.keys.size(), 3U);
  EXPECT_TRUE(!track.keys[0].jumps && track.keys[1].jumps && !track.keys[2].jumps);
}

TEST(Keys, PreAndPostMakeAJump) {
  for (const std::string jump : {R"({"time": 1, "pre": 4, "post": -4})",
                                 R"({"time": 1, "value": 4}, {"time": 1, "value": -4})"}) {
    Actor actor = WithKeys(R"({"time": 0, "value": 0}, )" + jump + R"(, {"time": 2, "value": 0})");
    EXPECT_EQ(YAt(actor, 0.75), 3);
    EXPECT_EQ(YAt(actor, 1), -4);
    EXPECT_EQ(YAt(actor, 1.25), -3);
  }
}

TEST(Keys, CatmullRomIsUniformAndWrapsOnLoops) {
  const std::string keys = R"({"time": 0, "value": 0}, {"time": 1, "value": 10},
                              {"time": 3, "value": -4}, {"time": 4, "value": 0})";
  Actor open = WithKeys(keys, R"("interpolation": "catmullRom")");
  Actor closed = WithKeys(keys, R"("interpolation": "catmullRom", "loop": true)");
  for (const double t : {0.1, 0.5, 0.8}) {
    EXPECT_NEAR(YAt(open, t), CatmullRom(0, 0, 10, -4, t), 1e-4);
    EXPECT_NEAR(YAt(open, 1 + 2 * t), CatmullRom(0, 10, -4, 0, t), 1e-4);
    EXPECT_NEAR(YAt(open, 3 + t), CatmullRom(10, -4, 0, 0, t), 1e-4);
    EXPECT_NEAR(YAt(closed, t), CatmullRom(-4, 0, 10, -4, t), 1e-4);
    EXPECT_NEAR(YAt(closed, 7 + t), CatmullRom(10, -4, 0, 10, t), 1e-4);
  }
}

TEST(Keys, BezierFollowsItsHandles) {
  for (const auto& [right, left] : {std::pair(0.1, -0.1), {1.5, -0.2}, {0.0, 0.0}, {2.0, -1.8}}) {
    Actor actor = WithKeys(
        R"({"time": 1, "value": 0, "interpolation": "bezier", "rightValue": 30, "rightTime": )" +
        std::to_string(right) +
        R"(}, {"time": 3, "value": 90, "leftValue": [0, 15, 0], "leftTime": )" +
        std::to_string(left) + "}");
    for (int i = 0; i <= 50; ++i) {
      const double s = i / 50.0;
      EXPECT_NEAR(YAt(actor, Bezier(1, 1 + right, 3 + left, 3, s)), Bezier(0, 30, 105, 90, s),
                  0.003)
          << right << " " << s;
    }
  }
}

TEST(Keys, EasingsMixWithOtherKinds) {
  Actor actor = WithKeys(R"({"time": 0, "value": 2, "easing": "in_quad"},
      {"time": 2, "value": 10, "easing": "out_sine"}, {"time": 3, "value": 0, "interpolation": "step"},
      {"time": 4, "value": 6}, {"time": 5, "value": 8, "interpolation": "catmullRom"})");
  EXPECT_NEAR(YAt(actor, 0.5), 2 + 8 * 0.25 * 0.25, 1e-4);
  EXPECT_NEAR(YAt(actor, 2.4), 10 - 10 * std::sin(0.4 * std::numbers::pi / 2), 1e-4);
  EXPECT_EQ(YAt(actor, 3.9), 0);
  EXPECT_NEAR(YAt(actor, 4.3), CatmullRom(0, 6, 8, 8, 0.3), 1e-4);
  EXPECT_EQ(YAt(actor, 6), 8);
}

TEST(Keys, ValuesMayBeExpressions) {
  Actor actor =
      WithKeys(R"({"time": 0, "value": 0}, {"time": 1, "value": ["-this", "q.height", 0]})");
  EXPECT_EQ(actor.Set({{"height", 12}}).Seek(0.25).Part("a").pos, (Vec3{0.75, 3, 0}));
  EXPECT_FALSE(actor.model().clips()[0].tracks[0].linear);
}

constexpr const char* kRamp = R"({"time": 0, "value": 0}, {"time": 2, "value": 8})";

TEST(Clip, PlaysOnceHoldsOrLoops) {
  Actor once = WithKeys(kRamp, R"("loop": false)");
  Actor hold = WithKeys(kRamp, R"("loop": "hold")");
  Actor loop = WithKeys(kRamp, R"("loop": true)");
  EXPECT_EQ(YAt(once, 2), 8);
  EXPECT_TRUE(once.instance.IsPlaying(0));
  EXPECT_EQ(YAt(once, 2.5), 0);
  EXPECT_FALSE(once.instance.IsPlaying(0));
  EXPECT_EQ(YAt(hold, 2.5), 8);
  EXPECT_EQ(YAt(loop, 2), 0);
  EXPECT_EQ(YAt(loop, 1e6 + 0.5), 2);
  loop.instance.Scrub(0, 2);
  EXPECT_EQ(loop.Part("a").pos[1], 8);
}

TEST(Clip, ALengthThatNoFloatHoldsStillWrapsOnTime) {
  Actor actor = WithKeys(kRamp, R"("loop": true, "length": 0.1)");
  EXPECT_EQ(YAt(actor, 0.3), 0);
}

TEST(Clip, WaitsAtTheStartAndBetweenLoops) {
  Actor actor = WithKeys(R"({"time": 0, "value": 4}, {"time": 2, "value": 8})",
                         R"("loop": true, "startDelay": 1, "loopDelay": 0.5)");
  EXPECT_EQ(YAt(actor, 0.9), 0);
  EXPECT_EQ(YAt(actor, 2), 6);
  EXPECT_EQ(YAt(actor, 3.4), 8);
  EXPECT_EQ(YAt(actor, 4), 5);
}

TEST(Clip, ItsLengthMayBeAParam) {
  Actor actor = WithClips(R"("c": {"auto": true, "loop": true, "length": "v.period",
      "parts": {"a": {"pos": [0, "q.anim_time / q.anim_length", 0]}}})",
                          R"("params": {"period": 2},)");
  EXPECT_EQ(YAt(actor, 5), 0.5);
  EXPECT_EQ(YAt(actor.Set({{"period", 4}}), 5), 0.25);
}

TEST(Clip, AClockFollowsAnInputOrBuildsOnItself) {
  Actor follows = WithKeys(kRamp, R"("loop": true, "clock": "q.distance / 2")");
  EXPECT_EQ(follows.Set({{"distance", 5}}).Part("a").pos[1], 2);
  EXPECT_EQ(follows.Set({{"distance", -1}}).Part("a").pos[1], 6);

  Actor builds = WithKeys(kRamp, R"("loop": true, "clock": "q.anim_time + q.delta_time * q.pace")");
  EXPECT_NEAR(YAt(builds.Set({{"pace", 3}}), 0.905), (0.905 * 3 - 2) * 4, 1e-3);
  builds.Seek(0.5).Set({{"pace", 0.5}}).Advance(0.5);
  EXPECT_NEAR(builds.Part("a").pos[1], 1.75 * 4, 1e-3);
}

TEST(Blend, ThisIsTheChannelSoFar) {
  Actor actor =
      WithClips(R"("asked": {"parts": {"a": {"rot": ["this", 0, 0], "scale": [2, 1, 0.1]}}},
      "first": {"auto": true, "parts": {"a": {"rot": [5, 0, 0], "scale": 3}}},
      "level": {"layer": 1, "parts": {"a": {"rot": ["90 - this", 0, 0]}}})");
  EXPECT_EQ(actor.Play("asked").Part("a").rot[0], 50);
  EXPECT_EQ(actor.Part("a").scale, (Vec3{6, 3, 3 * 0.1F}));
  EXPECT_EQ(actor.Play("level").Part("a").rot[0], 90);
}

TEST(Blend, WeightsMultiplyAndReplaceUndoesEarlierClips) {
  Actor actor = WithClips(R"(
      "add": {"weight": "q.amount", "parts": {"a": {"rot": [40, 0, 0], "scale": 3, "visible": false}}},
      "over": {"blend": "replace", "parts": {"a": {"rot": [-10, 0, 0]}}})");
  actor.Set({{"amount", 0.5}}).Play("add", {.weight = 0.5});
  EXPECT_EQ(actor.Part("a"), (PartPose{{1, 0, 0}, {30, 0, 0}, {1.5, 1.5, 1.5}}));
  EXPECT_FALSE(actor.Set({{"amount", 2}}).Part("a").visible);
  EXPECT_EQ(actor.Play("over").Part("a").rot[0], 10);
  EXPECT_EQ(actor.Play("over", {.weight = 0.5}).Part("a").rot[0], 35);
}

TEST(Blend, ACrossFadeStaysInItsLayer) {
  Actor actor = WithClips(R"("x": {"parts": {"a": {"pos": [8, 0, 0]}}},
                             "y": {"parts": {"a": {"pos": [0, 8, 0]}}},
                             "z": {"layer": 1, "parts": {"a": {"pos": [0, 0, 8]}}})");
  actor.Play("x").Play("z").Advance(3);
  actor.Play("y", {.fade = 2, .cross_fade = true}).Advance(0.5);
  EXPECT_EQ(actor.Part("a").pos, (Vec3{7, 2, 8}));
  // Going back part of the way through carries on from the weights as they are.
  actor.Play("x", {.fade = 1, .cross_fade = true}).Advance(0.5);
  EXPECT_EQ(actor.Part("a").pos, (Vec3{8, 1, 8}));
  actor.Advance(1);
  EXPECT_EQ(actor.Part("a").pos, (Vec3{9, 0, 8}));
  EXPECT_FALSE(actor.instance.IsPlaying(*actor.model().FindClip("y")));
}

TEST(Blend, OtherToolsAxesAreNegatedWithThis) {
  const auto posed = [](const std::string& axes) {
    return WithClips(R"("c": {"auto": true, "axes": ")" + axes + R"(", "parts": {"a":
        {"pos": [1, 2, 3], "rot": ["t.x = 5 - this; return t.x;", 2, 3]}}})")
        .Part("a");
  };
  EXPECT_EQ(posed("bedrock"), (PartPose{{2, -2, 3}, {5, 2, 3}}));
  EXPECT_EQ(posed("blockbench"), (PartPose{{0, -2, 3}, {-5, -2, 3}}));
}

TEST(Blend, VisibilityTakesKeys) {
  Actor actor = WithClips(R"("blink": {"auto": true, "loop": true, "length": 1, "parts": {"a":
      {"visible": [{"time": 0, "value": true}, {"time": 0.75, "value": false}]}}})");
  EXPECT_TRUE(actor.Seek(0.7).Part("a").visible);
  EXPECT_FALSE(actor.Seek(1.8).Part("a").visible);
  EXPECT_TRUE(actor.model().clips()[0].tracks[0].stepped);
}

constexpr const char* kShowX = R"("c": {"auto": true, "parts": {"a": {"pos": [0, "v.x", 0]}}})";

TEST(Variables, UpdateRunsInFixedStepsHoweverTimeIsCut) {
  const std::string file = R"j("tickRate": 10, "variables": {"x": 1, "step": "q.gain * 2"},
                              "update": "v.x = v.x + v.step + math.random(0, 0.01);",)j";
  Actor whole = WithClips(kShowX, file);
  Actor cut = WithClips(kShowX, file);
  whole.Set({{"gain", 1}}).Advance(1.05);
  cut.Set({{"gain", 1}});
  for (int i = 0; i < 35; ++i) cut.Advance(0.03);
  const float x = whole.Part("a").pos[1];
  EXPECT_TRUE(x > 21 && x < 21.1) << x;
  EXPECT_EQ(cut.Part("a").pos[1], x);
  EXPECT_EQ(YAt(cut, 0), 1);
  EXPECT_EQ(YAt(cut, 1.05), x);
  EXPECT_GT(YAt(cut, 1e30), x);
}

TEST(Variables, PrepareLastsForOnePose) {
  Actor actor = WithClips(kShowX, R"("prepare": "v.x = (v.x ?? 3) + q.life_time;",)");
  EXPECT_EQ(YAt(actor, 2), 5);
  actor.Advance(1);
  EXPECT_EQ(actor.Part("a").pos[1], 6);
}

TEST(Variables, ARandomFormulaIsDrawnOnceForEachSeed) {
  const ModelPtr model =
      WithClips(kShowX, R"j("variables": {"x": "math.random(0, 1)"},)j").instance.model();
  Actor one(model, 1);
  Actor same(model, 1);
  Actor other(model, 2);
  EXPECT_EQ(YAt(one, 0), YAt(same, 7));
  EXPECT_NE(YAt(one, 0), YAt(other, 0));
}

TEST(Events, ArriveOnceEachAndInOrder) {
  Actor actor = WithClips(R"(
      "walk": {"loop": true, "length": 1, "events": [{"time": 0.6, "name": "right"}, {"time": 0, "name": "left"}]},
      "bark": {"events": [{"time": 0.1, "name": "woof", "type": "sound"}]})");
  EXPECT_EQ(actor.Play("walk").Play("bark").Advance(0.1), "left woof ");
  EXPECT_EQ(actor.Advance(0.1), "");
  EXPECT_EQ(actor.Play("bark", {.speed = 0.1F}).Advance(2), "right left woof right left ");
  EXPECT_EQ(actor.Seek(0.7).Advance(0.4), "left ");
  actor.instance.Stop(0, 5);
  EXPECT_EQ(actor.Advance(1), "woof ");
}

TEST(Events, FollowAClockAndStayQuietAtNoWeight) {
  Actor actor =
      WithClips(R"("walk": {"auto": true, "loop": true, "length": 2, "clock": "q.distance",
      "weight": "q.speed", "events": [{"time": 1, "name": "step"}]})");
  EXPECT_EQ(actor.Set({{"speed", 1}, {"distance", 100.5}}).Advance(0.1), "");
  EXPECT_EQ(actor.Set({{"distance", 103.5}}).Advance(0.1), "step step ");
  EXPECT_EQ(actor.Set({{"speed", 0}, {"distance", 110}}).Advance(0.1), "");
}

TEST(Events, ScriptsSetVariablesThatLast) {
  Actor actor = WithClips(std::string(kShowX) + R"(, "count": {"auto": true, "loop": true,
      "length": 1, "events": [{"time": 0.5, "script": "v.x = v.x + 1;"}]})");
  EXPECT_EQ(YAt(actor, 0.4), 0);
  EXPECT_EQ(YAt(actor, 3.5), 4);
}

}  // namespace
}  // namespace emberbox::test
