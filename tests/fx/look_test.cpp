// Colours, sprites, light and draw data.

#include <cmath>
#include <map>

#include "emberbox/internal/image.h"
#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

/// Effects beside two textures: a.png, 32 by 100, and b.png.
class Look : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_.Write(
        "a.png",
        AsText(EncodePng(MakeTexture("a", 32, 100, Bytes(std::size_t{32} * 100 * 4, 255)))));
    folder_.Write("b.png", AsText(EncodePng(MakeTexture("b", 2, 2, Bytes(16, 255)))));
  }

  EffectPtr With(const std::string& look, int count = 1, const std::string& file_fields = "") {
    return MakeEffect(
        OneEmitter(R"("spawn": {"bursts": [{"count": )" + std::to_string(count) + R"(}]},
                                    "init": {"lifetime": 2, "velocity": [0, 0, 3]}, "look": {)" +
                       look + "}",
                   file_fields),
        folder_ / "test.fx.json");
  }
  Vec4 Uv(const std::string& look, double time) {
    return Playing(With(R"("texture": "a.png", )" + look)).First(time).uv;
  }
  Vec4 Color(const std::string& color, double time) {
    return Playing(With(R"("color": )" + color)).First(time).color;
  }

  TempFolder folder_;
};

ParticleDrawList Draw(const EffectWorld& world, const View& view = {.interpolate = false}) {
  ParticleDrawList list;
  world.Draw(view, list);
  return list;
}

TEST_F(Look, ColoursInEveryForm) {
  EXPECT_TRUE(IsNear(Color(R"("#ff8000")", 0), {1, 128 / 255.0, 0, 1}));
  EXPECT_TRUE(IsNear(Color(R"("#00000033")", 0), {0, 0, 0, 0.2}));
  EXPECT_TRUE(IsNear(Color(R"([0.1, "v.particle_age", 7])", 0.5), {0.1, 0.5, 1, 1}));
  EXPECT_TRUE(IsNear(Color(R"({"gradient": [[0.2, "#ff0000"], [0.7, [0, 1, 0, 0.5]]]})", 0.9),
                     {0.5, 0.5, 0, 0.75}));
  EXPECT_TRUE(
      IsNear(Color(R"({"gradient": ["#000000", "#ffffff", "#ff0000"]})", 1.5), {1, 0.5, 0.5, 1}));
  EXPECT_TRUE(IsNear(Color(R"({"fadeIn": [1, 1, 0, 0.8]})", 0.5), {1, 1, 0, 0.2}));
  EXPECT_TRUE(IsNear(Color(R"({"fadeOut": [1, 1, 0, 0.8]})", 0.5), {1, 1, 0, 0.6}));
  EXPECT_TRUE(
      AreUniform(Playing(With(R"("color": {"min": "#000000", "max": "#00ff00"})", 1000)).At(0),
                 [](P p) { return p.color[1]; }));
}

TEST_F(Look, TheColourTableCanBeSwappedWhilePlaying) {
  Playing playing(With(R"("color": {"entry": "note", "index": "v.particle_index"})", 3,
                       R"("colors": {"note": ["#ff0000", "#00ff00"]})"));
  EXPECT_TRUE(IsNear(playing.At(0)[0].color, {1, 0, 0, 1}));
  EXPECT_TRUE(IsNear(playing.At(0)[2].color, {0, 1, 0, 1}));
  const std::uint64_t hash = playing.world.Hash();
  playing.world.SetColors({{"note.1", {0, 0, 1, 1}}});
  EXPECT_TRUE(IsNear(playing.At(0)[0].color, {1, 0, 0, 1}));
  EXPECT_TRUE(IsNear(playing.At(0)[1].color, {0, 0, 1, 1}));
  EXPECT_EQ(playing.world.Hash(), hash);
}

TEST_F(Look, SlotsCountAcrossASixteenBySixteenSheet) {
  EXPECT_TRUE(IsNear(Uv(R"("slot": 113)", 0), {1 / 16.0, 7 / 16.0, 2 / 16.0, 8 / 16.0}));
  for (int tick = 0; tick < 40; ++tick) {
    const int slot = 128 + 7 - tick * 8 / 40;  // The console's frames, backwards.
    EXPECT_EQ(Uv(R"("slot": 128, "frames": {"count": 8, "reverse": true})", tick / 20.0)[0] * 16,
              slot % 16)
        << tick;
  }
}

TEST_F(Look, FramesOfGridsStripsAndSteps) {
  EXPECT_TRUE(IsNear(Uv(R"("frames": {"grid": [4, 2]})", 1.3), {0.25, 0.5, 0.5, 1}));
  EXPECT_TRUE(IsNear(Uv(R"("frames": {"grid": [4, 2], "fps": 10})", 1.1), {0.75, 0, 1, 0.5}));
  EXPECT_TRUE(IsNear(Uv(R"("frames": {"grid": [4, 2], "fps": 10, "loop": false})", 1.1),
                     {0.75, 0.5, 1, 1}));
  EXPECT_TRUE(IsNear(Uv(R"("frames": {"grid": [4, 2], "index": -3})", 0), {0, 0, 0.25, 0.5}));
  // Frames of 2:1 are 16 px high, so 100 px hold six, and the rest is never shown.
  EXPECT_TRUE(
      IsNear(Uv(R"("frames": {"strip": [2, 1], "duration": 0.6})", 0.55), {0, 0.8, 1, 0.96}));
  EXPECT_TRUE(
      IsNear(Uv(R"("frames": {"strip": [2, 1], "duration": 0.6})", 0.75), {0, 0.16, 1, 0.32}));
  EXPECT_TRUE(IsNear(Uv(R"("frames": {"strip": [2, 1], "loops": 2})", 1.5), {0, 0.48, 1, 0.64}));
  EXPECT_TRUE(IsNear(
      Uv(R"("texSize": [128, 128], "rect": [56, 0, 8, 8], "frames": {"step": [-8, 0], "count": 8})",
         0.5),
      {40 / 128.0, 0, 48 / 128.0, 8 / 128.0}));
  EXPECT_TRUE(IsNear(Uv(R"("rect": [8, 10, 16, 50])", 0), {0.25, 0.1, 0.75, 0.6}));
}

TEST_F(Look, APoolGivesEachParticleOneSpriteByWeight) {
  Playing playing(With(R"("texture": "a.png", "sprites": [{"weight": 3, "scale": [2, 1]},
      {"texture": "b.png", "blend": "cutout", "alpha": {"curve": "fadeOut"}}])",
                       1000));
  playing.At(0.5);
  const ParticleDrawList list = Draw(playing.world);
  ASSERT_EQ(list.batches.size(), 2);
  const ParticleBatch& b = list.batches[0];
  const ParticleBatch& a = list.batches[1];
  EXPECT_EQ(a.texture->name + b.texture->name, "ab");
  EXPECT_EQ(b.blend, ParticleBlend::kCutout);
  EXPECT_EQ(a.count + b.count, 1000);
  EXPECT_NEAR(a.count, 750, 45);
  for (std::size_t i = a.first; i < a.first + a.count; ++i)
    ASSERT_TRUE(IsNear(list.instances[i].size, {2, 1}));
  for (std::size_t i = b.first; i < b.first + b.count; ++i)
    ASSERT_EQ(list.instances[i].color[3], 191);
}

struct TileHost : Host {
  [[nodiscard]] std::optional<Tile> FindTile(const TileId& tile) const override {
    if (tile.id == 0) return Tile();
    return Tile{&atlas, {0.5F, 0, 0.75F, 0.25F}, {1, 0.5F, 1, 1}, tile.data == 1};
  }
  void FindLight(std::span<const Position> points, std::span<LightLevel> levels) const override {
    for (std::size_t i = 0; i < points.size(); ++i)
      levels[i] = {sky, static_cast<float>(points[i][2])};
  }
  Texture atlas = MakePlaceholder("atlas");
  float sky = 0;
};

TEST_F(Look, TilesComeFromTheHostWithARandomPatch) {
  const TileHost host;
  const EffectPtr effect =
      With(R"("tile": {"id": "v.id", "data": "v.data"}, "patch": 0.25, "texture": "b.png")", 1000,
           R"("params": {"id": 5, "data": 0})");
  Playing playing(effect, &host);
  EXPECT_TRUE(AreUniform(playing.At(0), [](P p) { return (p.uv[0] - 0.5) / (0.25 * 0.75); }));
  EXPECT_NEAR(playing.First(0).uv[3] - playing.First(0).uv[1], 0.0625, 1e-6);
  EXPECT_TRUE(IsNear(playing.First(0).color, {1, 0.5, 1, 1}));
  EXPECT_EQ(Draw(playing.world).batches.at(0).texture, &host.atlas);
  EXPECT_EQ(Draw(playing.world).batches.at(0).blend, ParticleBlend::kCutout);
  playing.world.SetParam(playing.handle, 1, 1);
  EXPECT_EQ(Draw(playing.world).batches.at(0).blend, ParticleBlend::kAlpha);
  playing.world.SetParam(playing.handle, 0, 0);
  EXPECT_TRUE(Draw(playing.world).batches.empty());
  EXPECT_EQ(Draw(Playing(effect).world).batches.at(0).texture->name, "b");
}

TEST_F(Look, LightFollowsLuantisCurveWithGlowAdded) {
  TileHost host;
  const auto brightness = [&](const std::string& light, double time = 0) {
    return Playing(With(R"("light": )" + light), &host).First(time).color[0];
  };
  for (int level = 1; level < 15; ++level) {
    host.sky = static_cast<float>(level - 1);
    const double x = level / 15.0;
    const double expected =
        1.5 * x * x - 0.5 * x * x * x + 0.2 * std::exp(-0.5 * std::pow((x - 0.5) / 0.2, 2));
    EXPECT_NEAR(brightness(R"({"glow": 1})"), expected, 1 / 255.0) << level;
  }
  EXPECT_EQ(brightness(R"({"glow": 16})"), 1);
  host.sky = 0;
  EXPECT_EQ(brightness("{}"), 0);
  EXPECT_EQ(brightness(R"({"lit": false})"), 1);
  // After a second it is in block light 3. The console's flame: brightness × life + (1 - life).
  EXPECT_NEAR(brightness(R"({"emissive": "1 - v.particle_life"})", 1), 30 / 255.0 * 0.5 + 0.5,
              1e-4);
}

TEST_F(Look, AGameCanApplyLightItself) {
  TileHost host;
  host.sky = 5;
  Playing playing(With(R"("light": {"glow": 3, "emissive": 0.2}, "size": "v.particle_light")"),
                  &host);
  const ParticleInstance instance = Draw(playing.world, {.apply_light = false}).instances[0];
  EXPECT_TRUE(IsNear(instance.light, {85, 51, 51, 0}));
  EXPECT_TRUE(IsNear(instance.color, {255, 255, 255, 255}));
  EXPECT_EQ(instance.size[0], 5);
  std::array<float, 16> curve{};
  curve[8] = 0.5F;
  playing.world.SetLightCurve(curve);
  EXPECT_EQ(Draw(playing.world).instances[0].color[0], 153);
}

TEST_F(Look, EachFacingGivesItsAxes) {
  // The particle is at the origin, moving along +Z. The camera is above it and rolled.
  const View view{.eye = {3, 4, 0}, .right = {0, 0.6F, -0.8F}, .up = {0, 0.8F, 0.6F}};
  const std::map<std::string, std::array<std::vector<double>, 2>> expected{
      {"view", {{{0, 0.6, -0.8}, {0, 0.8, 0.6}}}},
      {"viewUpright", {{{0, 0, -1}, {0, 1, 0}}}},
      {"lookAt", {{{0, 0, -1}, {-0.8, 0.6, 0}}}},
      {"lookAtUpright", {{{0, 0, -1}, {0, 1, 0}}}},
      {"lookAtDirection", {{{0, 0, 1}, {0.8, -0.6, 0}}}},
      {"directionX", {{{0, 0, 1}, {0, 1, 0}}}},
      {"directionY", {{{1, 0, 0}, {0, 0, 1}}}},
      {"directionZ", {{{1, 0, 0}, {0, 1, 0}}}},
      {"emitterXY", {{{1, 0, 0}, {0, 1, 0}}}},
      {"emitterXZ", {{{1, 0, 0}, {0, 0, -1}}}},
      {"emitterYZ", {{{0, 0, -1}, {0, 1, 0}}}}};
  for (const auto& [facing, axes] : expected) {
    const ParticleDrawList list = Draw(Playing(With(R"("facing": ")" + facing + "\"")).world, view);
    const ParticleAxes found = list.batches.at(0).has_axes ? list.axes[0] : list.batches[0].axes;
    EXPECT_TRUE(IsNear(found.right, axes[0])) << facing;
    EXPECT_TRUE(IsNear(found.up, axes[1])) << facing;
  }
}

TEST_F(Look, EachViewSeesItsOwnDistanceAndNoneChangesTheWorld) {
  Playing playing(With(R"("size": {"curve": [[0, 0], [10, 1]], "input": "distance"})"));
  const std::uint64_t hash = playing.world.Hash();
  EXPECT_FLOAT_EQ(Draw(playing.world, {.eye = {3, 4, 0}}).instances[0].size[0], 0.5);
  EXPECT_FLOAT_EQ(Draw(playing.world, {.eye = {0, 0, 2}}).instances[0].size[0], 0.2F);
  EXPECT_EQ(playing.world.Hash(), hash);
}

TEST_F(Look, WithNoTextureItIsADiscAndInvisibleItIsNothing) {
  const Texture& disc = *Draw(Playing(With("")).world).batches.at(0).texture;
  double covered = 0;
  for (std::size_t i = 3; i < disc.rgba.size(); i += 4) covered += disc.rgba[i] / 255.0;
  EXPECT_NEAR(covered / disc.width / disc.height, std::atan(1.0), 0.005);
  Playing hidden(With(R"("visible": false)"));
  EXPECT_EQ(hidden.At(0).size(), 1);
  EXPECT_TRUE(Draw(hidden.world).batches.empty());
  EXPECT_EQ(Playing(With(R"("size": "1 - v.particle_age")")).First(1.5).size[0], 0);
}

TEST(DrawData, LiesBetweenTheLastTwoSteps) {
  for (const char* motion : {"{}", R"({"damping": 1, "spinDrag": 0})"}) {
    Playing playing(
        MakeEmitter(R"("spawn": {"bursts": [{}]}, "init": {"velocity": [10, 0, 0], "spin": 100},
        "look": {"size": "v.particle_age"}, "motion": )" +
                        std::string(motion),
                    R"("tickRate": 20)"));
    playing.At(0.02);
    EXPECT_EQ(Draw(playing.world, {}).instances[0].position[0], 0);
    playing.At(0.1125);
    const ParticleInstance between = Draw(playing.world, {}).instances[0];
    EXPECT_NEAR(between.position[0], 0.625, 1e-5);
    EXPECT_NEAR(between.angle, 6.25, 1e-4);
    EXPECT_NEAR(between.size[0], 0.0625, 1e-6);
    EXPECT_NEAR(Draw(playing.world).instances[0].position[0], 1, 1e-5);
  }
}

TEST(DrawData, IsTheSameTenThousandKilometresOut) {
  const EffectPtr effect = MakeEmitter(R"("spawn": {"rate": 100}, "init": {"speed": 0.01})");
  Playing home(effect);
  Playing away(effect, nullptr, {.placement = {{1e7, 0, -1e7}}});
  home.At(0.777);
  away.At(0.777);
  const ParticleDrawList near = Draw(home.world, {.eye = {0.25, 1, 2}});
  const ParticleDrawList far = Draw(away.world, {.eye = {1e7 + 0.25, 1, -1e7 + 2}});
  ASSERT_EQ(near.batches.at(0).count, 76);
  for (std::size_t i = 0; i < 76; ++i)
    EXPECT_EQ(near.instances[i].position, far.instances[i].position);
}

TEST(DrawData, StaysPreciseAfterTheEmitterHasTravelledFar) {
  Playing playing(
      MakeEmitter(R"("spawn": {"bursts": [{"time": 10}]}, "shape": {"offset": [0.001, 0, 0]})"));
  playing.world.Move(playing.handle, {{1e7, 0, 0}});
  playing.At(9);
  playing.At(10);
  EXPECT_NEAR(Draw(playing.world, {.eye = {1e7, 0, 0}}).instances[0].position[0], 0.001, 2e-5);
}

TEST(DrawData, BatchesComeInBlendOrderAndStayInsideTheCallersBuffer) {
  std::string emitters;
  for (const char* blend : {"add", "premultiplied", "alpha", "multiply", "cutout"}) {
    emitters += R"({"spawn": {"bursts": [{"count": 7}]}, "look": {"blend": ")" +
                std::string(blend) + R"("}},)";
  }
  Playing playing(MakeEffect(R"({"emitters": [)" + emitters + "]}"));
  std::vector<ParticleBlend> order;
  for (const ParticleBatch& batch : Draw(playing.world).batches) order.push_back(batch.blend);
  using enum ParticleBlend;
  EXPECT_EQ(order, (std::vector{kCutout, kMultiply, kAlpha, kPremultiplied, kAdd}));

  ParticleDrawList list{AlignedVector<ParticleInstance>(40), std::vector<Vec4>(40),
                        std::vector<ParticleAxes>(40)};
  EXPECT_EQ(playing.world.Draw({}, {std::span(list.instances).first(10), list.uvs, list.axes},
                               list.batches),
            10);
  EXPECT_EQ(list.instances[9].size[0], 1);
  EXPECT_EQ(list.instances[10].size[0], 0);
}

}  // namespace
}  // namespace emberbox::test
