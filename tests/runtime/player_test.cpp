#include "emberbox/player.h"

#include "support/support.h"

namespace emberbox::test {
namespace {

std::optional<Player> Play(const char* name, const PlayerOptions& options,
                           Diagnostics& diagnostics) {
  return Player::Create(LoadAsset(SourcePath("tests/data") / name, diagnostics).value(), options,
                        diagnostics);
}

TEST(Player, SeekingFromEitherSideGivesTheStateOfPlaying) {
  Diagnostics diagnostics;
  const PlayerOptions options{
      .stage = StageOptions{true, true, true, 9, 1, StageOptions::Motion::kCircle}};
  Player playing = Play("everything.fx.json", options, diagnostics).value();
  std::vector<std::uint64_t> hashes;
  for (int frame = 0; frame <= 700; ++frame) {
    playing.Seek(frame * 0.07);
    hashes.push_back(playing.world().Hash());
  }
  Player seeking = Play("everything.fx.json", options, diagnostics).value();
  for (const int frame : {700, 3, 0, 460, 459, 461, 64, 699}) {
    seeking.Seek(frame * 0.07);
    EXPECT_EQ(seeking.world().Hash(), hashes[frame]) << frame;
  }
  EXPECT_NE(hashes[459], hashes[460]);
}

TEST(Player, ApproachingInPiecesGivesTheStateOfOneSeek) {
  Diagnostics diagnostics;
  Player whole = Play("fountain.fx.json", {}, diagnostics).value();
  whole.Seek(1.01);
  Player pieces = Play("fountain.fx.json", {}, diagnostics).value();
  int calls = 1;
  while (!pieces.Approach(1.01, [] { return true; })) {
    EXPECT_DOUBLE_EQ(pieces.time(), calls / 60.0);
    ++calls;
  }
  EXPECT_EQ(calls, 60);
  EXPECT_EQ(pieces.world().Hash(), whole.world().Hash());
}

TEST(Player, APathGoesThroughItsPointsWithZLeading) {
  const EmitterPath square{{{1, 0, 0}, {0, 2, 1}, {-1, 0, 0}, {0, 2, -1}}, 8};
  EXPECT_EQ(square.At(2).position, (Position{0, 2, 1}));
  EXPECT_EQ(square.At(12).position, (Position{-1, 0, 0}));
  // Midway, Catmull-Rom weighs the four nearest points -1, 9, 9 and -1 sixteenths.
  EXPECT_EQ(square.At(1).position, (Position{10 / 16.0, 1, 10 / 16.0}));
  EXPECT_EQ(square.At(2).rotation[0][2], -1);

  Diagnostics diagnostics;
  Player moved = Play("fountain.fx.json", {.path = {{{50, 0, 0}}}}, diagnostics).value();
  moved.Seek(0.1);
  EXPECT_NEAR(moved.world().Particles().at(0).position[0], 50, 1);
}

TEST(Player, PlaysAsAGameDoes) {
  Diagnostics diagnostics;
  Player player =
      Play("fountain.fx.json", {.seed = 4, .settings = {{"v.live", "300"}}}, diagnostics).value();
  player.Seek(2.345);
  EffectWorld world;
  const std::array<ParamValue, 1> params{{{0, 300}}};
  world.Spawn(player.asset().effect, {.seed = 4, .params = params});
  world.Advance(2.345);
  EXPECT_EQ(player.world().Hash(), world.Hash());
}

TEST(Player, NamesWhatItCannotApply) {
  Diagnostics diagnostics;
  EXPECT_FALSE(Play("boar.model.json",
                    {.clip = "trott", .settings = {{"legsise", "1"}, {"g", "x"}}}, diagnostics));
  EXPECT_EQ(diagnostics.ToString(),
            "error: there is no clip \"trott\"; did you mean \"trot\"?\n"
            "error: there is no param or input \"legsise\"; did you mean \"legSize\"?\n"
            "error: \"g\" takes a number, true or false, not \"x\"\n");
}

TEST(Stage, IsWhatTheManualSays) {
  const Stage stage({.ground = true, .blocks = true, .water = true, .light = 4});
  const std::vector<Position> points{{0, -1, 0},   {0, 0.1, 0}, {1.6, -1, 0},
                                     {0, -2.1, 0}, {2, 0.9, 0}, {-2, 1.5, 1}};
  std::vector<std::uint8_t> inside(points.size());
  stage.FindMedium("water", points, inside);
  EXPECT_EQ(inside, (std::vector<std::uint8_t>{1, 0, 0, 0, 0, 0}));
  stage.FindMedium("solid", points, inside);
  EXPECT_EQ(inside, (std::vector<std::uint8_t>{0, 0, 1, 1, 1, 0}));
  std::vector<LightLevel> levels(points.size());
  stage.FindLight(points, levels);
  EXPECT_EQ(levels.back().sky, 4);
  EXPECT_EQ(levels.back().block, 12);
  EXPECT_EQ(stage.FindTile({0})->texture, nullptr);
  EXPECT_TRUE(stage.FindTile({6})->translucent);
  EXPECT_NE(stage.scenery(), nullptr);
  EXPECT_EQ(Stage({}).scenery(), nullptr);
  EXPECT_EQ(Stage({.height = 2, .motion = StageOptions::Motion::kCircle}).EmitterAt(1).position,
            (Position{1.25, 2, 0}));
}

}  // namespace
}  // namespace emberbox::test
