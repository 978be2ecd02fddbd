// Attached effects on their way to Blockbench and Bedrock, and back.

#include <cmath>

#include "cli/program.h"
#include "converters/converter_support.h"

namespace emberbox::test {
namespace {

/// One particle that stands still, `reach` metres ahead of the emitter and one above it.
constexpr std::string_view kDot = R"({"params": {"reach": 2}, "emitters": [{"name": "dot",
  "spawn": {"bursts": [{"count": 1}]}, "shape": {"offset": [0, 1, "v.reach"]},
  "init": {"lifetime": 9, "size": 0.001}}]})";

class WornEffects : public Program, public ::testing::WithParamInterface<std::string> {
 protected:
  /// Converts a model whose hand is 1 m up and turned 90 degrees, so that it points along -X.
  Opened RoundTrip(const std::string& attachment, const std::string& events = "") {
    folder_.Write("dot.fx.json", kDot);
    ours_ = Open(folder_.Write("in.model.json", R"({"parts": [{"name": "arm", "pos": [0, 8, 0],
      "boxes": [{"size": [1, 1, 1]}], "locators": [{"name": "hand", "rot": [0, 90, 0]}]}],
      "animations": {"animation.c": {"length": 2, "events": [)" +
                                                    events + R"(]}},
      "effects": {"puff": {"effect": "dot.fx.json", )" +
                                                    attachment + "}}}"));
    said_ = Export(ours_, folder_ / ("out/m" + GetParam()));
    return Open(folder_ / ("out/m" + GetParam()));
  }

  static ::testing::AssertionResult HasOneParticleAt(const Opened& opened, std::string_view clip,
                                                     const Vec3& place) {
    const Player player = opened.Play({.clip = std::string(clip)}, 1);
    const std::vector<ParticleState> particles = player.world().Particles();
    if (particles.size() != 1) {
      return ::testing::AssertionFailure() << particles.size() << " particles\n" << opened.problems;
    }
    const auto [x, y, z] = particles[0].position;
    return ::testing::AssertionResult(std::hypot(x - place[0], y - place[1], z - place[2]) < 1e-3)
           << x << ", " << y << ", " << z;
  }

  Opened ours_;
  std::string said_;
};

TEST_P(WornEffects, AnEventKeepsItsTimePlaceAndParams) {
  const Opened back =
      RoundTrip(R"("pos": [0, 0, -16], "params": {"reach": 3})",
                R"({"time": 0.5, "type": "particle", "name": "puff", "locator": "hand"})");
  EXPECT_FALSE(Contains(said_, "effect \"puff\""));
  EXPECT_TRUE(Exists("out/m.puff.particle.json"));
  EXPECT_TRUE(HasOneParticleAt(ours_, "animation.c", {-4, 2, 0}));
  EXPECT_TRUE(HasOneParticleAt(back, "animation.c", {-4, 2, 0}));
  EXPECT_EQ(back.model().clips()[0].events[0].time, 0.5);

  // Now it is as they have it, so a second trip needs no further locator.
  Export(back, folder_ / ("again/m" + GetParam()));
  const Opened again = Open(folder_ / ("again/m" + GetParam()));
  EXPECT_EQ(again.model().locators().size(), 2);
  EXPECT_TRUE(HasOneParticleAt(again, "animation.c", {-4, 2, 0}));
}

TEST_P(WornEffects, OneThatAlwaysPlaysGetsAClip) {
  const Opened back = RoundTrip(R"("part": "arm", "rot": [-90, 0, 0])");
  EXPECT_TRUE(Contains(said_, "\"effects\" will play only when asked"));
  EXPECT_TRUE(HasOneParticleAt(ours_, "", {0, 3, -1}));
  EXPECT_TRUE(HasOneParticleAt(back, back.model().clips()[1].name, {0, 3, -1}));
}

TEST_P(WornEffects, WhatAKeyCannotSayIsNamed) {
  const Opened back = RoundTrip(R"("clip": "animation.c", "from": 0.25, "to": 1, "scale": 2,
                                   "when": "q.wet", "params": {"reach": "q.speed"})");
  EXPECT_EQ(back.model().clips()[0].events[0].time, 0.25);
  for (const char* loss : {"its \"when\"", "the time at which it stops", "its scale",
                           "param \"reach\" is set only as it starts"}) {
    EXPECT_TRUE(Contains(said_, loss));
  }
}

INSTANTIATE_TEST_SUITE_P(Tools, WornEffects, ::testing::Values(".bbmodel", ".geo.json"),
                         [](const auto& tool) {
                           return tool.index == 0 ? "Blockbench" : "Bedrock";
                         });

}  // namespace
}  // namespace emberbox::test
