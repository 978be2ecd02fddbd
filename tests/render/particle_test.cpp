#include <functional>
#include <utility>

#include "render_support.h"

namespace emberbox::test {
namespace {

class ParticleTest : public GameTest {
 protected:
  /// Adds a batch of one quad, a metre wide, that faces kFront from `z`.
  ParticleBatch& Add(ParticleBlend blend, const Color& color, float z = 0) {
    list_.batches.push_back({.first = static_cast<std::uint32_t>(list_.instances.size()),
                             .count = 1,
                             .texture = texture_.get(),
                             .blend = blend,
                             .axes = {{1, 0, 0}, {0, 1, 0}}});
    list_.instances.push_back({.position = {0, 0, z - 5}, .size = {1, 1}, .color = color});
    return list_.batches.back();
  }

  Picture Draw(const Vec4& background = {0, 0, 0, 1}) {
    Begin(kFront, background);
    renderer_->DrawParticles(list_);
    return Read();
  }

  TexturePtr texture_ = MakeImage(1, {kWhite});
  ParticleDrawList list_;
};

TEST_F(ParticleTest, EachBlendFollowsItsEquationWhateverTheDestinationAlpha) {
  using Equation = std::function<float(float s, float a, float d)>;
  const std::pair<ParticleBlend, Equation> equations[] = {
      {ParticleBlend::kOpaque, [](float s, float, float) { return s; }},
      {ParticleBlend::kCutout, [](float s, float a, float d) { return a >= 0.5F ? s : d; }},
      {ParticleBlend::kMultiply, [](float s, float a, float d) { return s * d + d * (1 - a); }},
      {ParticleBlend::kAlpha, [](float s, float a, float d) { return s * a + d * (1 - a); }},
      {ParticleBlend::kPremultiplied, [](float s, float a, float d) { return s + d * (1 - a); }},
      {ParticleBlend::kSubtract, [](float s, float a, float d) { return d - s * a; }},
      {ParticleBlend::kScreen, [](float s, float, float d) { return s + d * (1 - s); }},
      {ParticleBlend::kAdd, [](float s, float a, float d) { return s * a + d; }}};
  constexpr Color kTexel{230, 200, 128, 240};
  texture_ = MakeImage(1, {kTexel});
  for (const auto& [blend, equation] : equations) {
    for (const Color& color : {Color{220, 90, 60, 200}, Color{100, 220, 250, 60}}) {
      for (const Vec4& behind : {Vec4{0.4F, 0.6F, 0.2F, 1}, Vec4{0.4F, 0.6F, 0.2F, 0}}) {
        list_ = {};
        Add(blend, color);
        const Color actual = At(Draw(behind), 32, 32);
        const auto source = [&](int c) {
          return static_cast<float>(kTexel[c] * color[c]) / 255 / 255;
        };
        Vec4 expected{0, 0, 0, static_cast<float>(actual[3]) / 255};
        for (int c = 0; c < 3; ++c) expected[c] = equation(source(c), source(3), behind[c]);
        EXPECT_TRUE(IsNear(actual, expected)) << "blend " << static_cast<int>(blend);
        if (behind[3] == 1) {
          EXPECT_EQ(actual[3], 255) << "blend " << static_cast<int>(blend);
        }
      }
    }
  }
}

TEST_F(ParticleTest, AlphaOnAClearBackgroundIsWhatIsHidden) {
  const auto alpha = [&](ParticleBlend blend, const Color& color) {
    list_ = {};
    Add(blend, color);
    return At(Draw({}), 32, 32)[3];
  };
  EXPECT_EQ(alpha(ParticleBlend::kCutout, {9, 9, 9, 200}), 255);
  EXPECT_NEAR(alpha(ParticleBlend::kAlpha, {9, 9, 9, 100}), 100, 1);
  EXPECT_EQ(alpha(ParticleBlend::kAdd, kWhite), 0);
  EXPECT_EQ(alpha(ParticleBlend::kMultiply, kWhite), 0);
  EXPECT_NEAR(alpha(ParticleBlend::kMultiply, {55, 55, 55, 255}), 200, 1);
}

TEST_F(ParticleTest, OnlySolidBlendsWriteDepth) {
  for (int blend = 0; blend <= static_cast<int>(ParticleBlend::kAdd); ++blend) {
    list_ = {};
    Add(static_cast<ParticleBlend>(blend), kRed, 1);
    Begin();
    renderer_->DrawParticles(list_);
    list_ = {};
    Add(ParticleBlend::kOpaque, kGreen, 0);
    renderer_->DrawParticles(list_);
    EXPECT_EQ(At(Read(), 32, 32), blend < 2 ? kRed : kGreen) << "blend " << blend;
  }
}

TEST_F(ParticleTest, SpriteIsUprightAndTurnsAnticlockwise) {
  texture_ = MakeImage(2, {kRed, kGreen, kBlue, kWhite});
  Add(ParticleBlend::kOpaque, kWhite);
  list_.instances[0].size = {1.5F, 1};
  const Picture upright = Draw();
  EXPECT_EQ(ExtentOf(upright, kBlack), (Extent{8, 16, 56, 48}));
  EXPECT_EQ(At(upright, 24, 24), kRed);
  EXPECT_EQ(At(upright, 40, 24), kGreen);
  EXPECT_EQ(At(upright, 24, 40), kBlue);

  list_.instances[0].angle = 90 + 3600;
  const Picture turned = Draw();
  EXPECT_EQ(ExtentOf(turned, kBlack), (Extent{16, 8, 48, 56}));
  EXPECT_EQ(At(turned, 24, 40), kRed);
  EXPECT_EQ(At(turned, 24, 24), kGreen);
}

TEST_F(ParticleTest, EachParticleMayHaveItsOwnSpriteAndAxes) {
  texture_ = MakeImage(2, {kRed, kGreen, kBlue, kWhite});
  Add(ParticleBlend::kOpaque, kWhite).uv = {0, 0.5F, 0.5F, 1};
  list_.instances[0].position[0] = -0.5F;
  ParticleBatch& own = Add(ParticleBlend::kOpaque, kWhite);
  own.has_uvs = own.has_axes = true;
  list_.instances[1].position[0] = 0.5F;
  list_.uvs = {{}, {0, 0, 1, 0.5F}};
  list_.axes = {{}, {{-1, 0, 0}, {0, 1, 0}}};  // Seen from behind.
  for (int frame = 0; frame < 2; ++frame) {
    const Picture picture = Draw();
    EXPECT_EQ(CountOf(picture, kBlue), 32 * 32);
    EXPECT_EQ(At(picture, 40, 32), kGreen);
    EXPECT_EQ(At(picture, 56, 32), kRed);
  }
}

TEST_F(ParticleTest, SmoothSpriteTakesNothingFromItsNeighbours) {
  texture_ = MakeImage(4, {kRed, kGreen, kBlue, kRed});
  ParticleBatch& batch = Add(ParticleBlend::kOpaque, kWhite);
  batch.smooth = true;
  batch.uv = {0.25F, 0, 0.75F, 1};
  const Picture picture = Draw();
  for (int x = 16; x < 48; ++x) EXPECT_EQ(At(picture, x, 32)[0], 0) << x;
  EXPECT_TRUE(IsNear(At(picture, 32, 32), {0, 15 / 32.0F, 17 / 32.0F, 1}));
}

TEST_F(ParticleTest, WrappedSpriteRepeats) {
  texture_ = MakeImage(2, {kRed, kGreen});
  ParticleBatch& batch = Add(ParticleBlend::kOpaque, kWhite);
  batch.uv = {0, 0, 2, 1};
  EXPECT_EQ(At(Draw(), 36, 32), kGreen);
  batch.wrap = true;
  EXPECT_EQ(At(Draw(), 36, 32), kRed);
}

TEST_F(ParticleTest, ABatchIsOneCall) {
  Add(ParticleBlend::kCutout, kRed);
  Add(ParticleBlend::kAdd, {0, 1, 0, 255}, 1).count = 200;
  list_.instances.resize(201, list_.instances.back());
  EXPECT_EQ(At(Draw(), 32, 32), (Color{255, 200, 0, 255}));
  EXPECT_EQ(renderer_->stats().draw_calls, 2U);

  Begin();
  renderer_->DrawParticles(list_, DrawPass::kSolid);
  EXPECT_EQ(At(Read(), 32, 32), kRed);
}

TEST_F(ParticleTest, ABatchOutsideItsStreamsIsReportedAndLeftOut) {
  Add(ParticleBlend::kAlpha, kRed).count = 2;
  Begin();
  renderer_->DrawParticles(list_);
  EXPECT_NE(renderer_->error(), "");
  EXPECT_EQ(renderer_->stats().draw_calls, 0U);
}

TEST_F(ParticleTest, NewPixelsAtAnOldAddressAreNotMistakenForTheOld) {
  Color memory = kRed;
  Texture texture{.width = 1, .height = 1, .rgba = memory, .storage = std::make_shared<int>()};
  Add(ParticleBlend::kOpaque, kWhite).texture = &texture;
  EXPECT_EQ(At(Draw(), 32, 32), kRed);
  Draw();
  EXPECT_EQ(renderer_->stats().uploads, 0U);

  Begin();  // The swap comes within a frame, after the cache has been swept.
  memory = kGreen;
  texture.storage = std::make_shared<int>();
  renderer_->DrawParticles(list_);
  EXPECT_EQ(At(Read(), 32, 32), kGreen);

  texture.storage.reset();
  for (const Color& color : {kBlue, kWhite}) {
    memory = color;
    EXPECT_EQ(At(Draw(), 32, 32), color);
  }
}

TEST_F(ParticleTest, FacesThePerspectiveCameraAndDoesNotJitterFarFromTheOrigin) {
  const Asset effect =
      LoadText(R"({"emitters": [{"name": "one", "spawn": {"bursts": [{"count": 1}]},
      "init": {"size": 1}, "look": {"blend": "opaque"}}]})");
  const auto draw = [&](double offset) {
    EffectWorld world;
    world.Spawn(effect.effect, {.placement = {.position = {offset + 0.1, 0.3, -offset}}});
    world.Advance(0);
    // At 2 m with a right angle of view, a metre is a quarter of the picture.
    const Camera camera = OrbitCamera{.target = {offset + 0.1, 0.3, -offset},
                                      .yaw = 70,
                                      .pitch = 40,
                                      .distance = 2,
                                      .field_of_view = 90}
                              .ToCamera();
    world.Draw(camera.ToView(), list_);
    Begin(camera, {0, 0, 1, 1});
    renderer_->DrawParticles(list_);
    return Read();
  };
  const Picture near = draw(0);
  EXPECT_EQ(ExtentOf(near, kBlue), (Extent{24, 24, 40, 40}));
  EXPECT_EQ(draw(1e7).rgba, near.rgba);
}

}  // namespace
}  // namespace emberbox::test
