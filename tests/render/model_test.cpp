#include <string>

#include "emberbox/animator.h"
#include "render_support.h"

namespace emberbox::test {
namespace {

/// A cube of a metre around the origin. Each face shows the whole texture.
constexpr std::string_view kCube = R"({"origin": [-8, 16, -8], "size": [16, 16, 16], "faces": {
    "front": [0, 0, 2, 2], "back": [0, 0, 2, 2], "left": [0, 0, 2, 2], "right": [0, 0, 2, 2],
    "top": [0, 0, 2, 2], "bottom": [0, 0, 2, 2]}})";
/// A square of a metre in the XY plane, with a front alone.
constexpr std::string_view kSquare =
    R"({"origin": [-8, 16, 0], "size": [16, 16, 0], "faces": {"front": [0, 0, 2, 2]}})";

ModelPtr Make(std::string_view boxes, std::string_view material = "", std::string_view more = "") {
  return LoadText(R"({"texSize": [2, 2], "materials": {"default": {)" + std::string(material) +
                  "}" + std::string(more) + R"(}, "parts": [{"name": "p", "boxes": [)" +
                  std::string(boxes) + "]}]}")
      .model;
}

struct Creature {
  Creature(const ModelPtr& model, const TexturePtr& texture, double time = 0) : instance(model) {
    instance.SetTexture(0, texture);
    Animator animator;
    animator.Seek(instance, time);
    animator.Pose(instance, pose);
  }

  [[nodiscard]] ModelDraw At(const Position& position = {}) const {
    return {.instance = &instance,
            .bones = pose.bones,
            .materials = pose.materials,
            .placement = {position}};
  }

  ModelInstance instance;
  ModelPose pose;
};

Camera Looking(double yaw, double pitch, bool orthographic = false) {
  return OrbitCamera{.target = {}, .yaw = yaw, .pitch = pitch, .orthographic = orthographic}
      .ToCamera();
}

class ModelTest : public GameTest {
 protected:
  Picture Finish(const std::vector<ModelDraw>& draws) {
    renderer_->DrawModels(draws);
    return Read();
  }
  Picture Draw(const Creature& creature, const Camera& camera = kFront) {
    Begin(camera);
    return Finish({creature.At()});
  }

  TexturePtr quarters_ = MakeImage(2, {kRed, kGreen, kBlue, kWhite});
};

TEST_F(ModelTest, FrontFacesPlusZWithItsTextureUpright) {
  const Picture picture = Draw({Make(kSquare, R"("doubleSided": false)"), quarters_});
  EXPECT_EQ(ExtentOf(picture, kBlack), (Extent{16, 16, 48, 48}));
  EXPECT_EQ(At(picture, 24, 24), kRed);
  EXPECT_EQ(At(picture, 40, 24), kGreen);
  EXPECT_EQ(At(picture, 24, 40), kBlue);
  EXPECT_EQ(CountOf(picture, kWhite), 16 * 16);
}

TEST_F(ModelTest, OnlyADoubleSidedFaceShowsFromBehind) {
  const Camera behind = Looking(180, 0);
  EXPECT_EQ(CountOf(Draw({Make(kSquare, R"("doubleSided": false)"), quarters_}, behind), kBlack),
            kSide * kSide);
  EXPECT_EQ(At(Draw({Make(kSquare), quarters_}, behind), 24, 24), kGreen);
}

TEST_F(ModelTest, EachMaterialFollowsItsEquation) {
  constexpr Vec4 kBehind{0.2F, 0.4F, 0.1F, 1};
  constexpr Vec3 kPaint{1, 0.8F, 0.9F};
  constexpr Vec4 kTint{0.9F, 1, 0.5F, 0.8F};
  constexpr Vec3 kLight{0.5F, 0.75F, 1};
  for (const std::string blend : {"opaque", "cutout", "translucent", "additive"}) {
    for (const bool emissive : {false, true}) {
      for (const Color& texel : {Color{200, 150, 250, 140}, Color{200, 150, 250, 8}}) {
        const Creature creature(
            Make(kSquare, R"("color": [1, 0.8, 0.9, 1], "blend": ")" + blend +
                              R"(", "emissive": )" + (emissive ? "true" : "false")),
            MakeImage(1, {texel}));
        ModelDraw draw = creature.At();
        draw.tint = kTint;
        draw.light = kLight;
        Begin(kFront, kBehind, {.positive = {0, 0, 0.7F}});
        const float a = static_cast<float>(texel[3]) / 255 * kTint[3];
        Vec4 expected = kBehind;
        for (int c = 0; c < 3; ++c) {
          const float s = static_cast<float>(texel[c]) / 255 * kPaint[c] * kTint[c] *
                          (emissive ? 1 : kLight[c] * 0.7F);
          if (blend == "opaque" || (blend == "cutout" && a >= 0.05F)) expected[c] = s;
          if (blend == "translucent") expected[c] = s * a + kBehind[c] * (1 - a);
          if (blend == "additive") expected[c] = s * a + kBehind[c];
        }
        EXPECT_TRUE(IsNear(At(Finish({draw}), 32, 32), expected))
            << blend << " " << emissive << " " << a;
      }
    }
  }
}

TEST_F(ModelTest, FacesAreShadedByTheirDirectionInTheWorld) {
  const Creature cube(Make(kCube), nullptr);
  const FaceShading shading{.positive = {0.1F, 0.2F, 0.3F}, .negative = {0.4F, 0.5F, 0.6F}};
  const auto grey = [&](double yaw, double pitch, const ModelDraw& draw) {
    Begin(Looking(yaw, pitch), {0, 0, 0, 1}, shading);
    return At(Finish({draw}), 32, 32)[0] / 255.0;
  };
  EXPECT_NEAR(grey(90, 0, cube.At()), 0.1, 0.005);
  EXPECT_NEAR(grey(0, 90, cube.At()), 0.2, 0.005);
  EXPECT_NEAR(grey(0, 0, cube.At()), 0.3, 0.005);
  EXPECT_NEAR(grey(-90, 0, cube.At()), 0.4, 0.005);
  EXPECT_NEAR(grey(0, -90, cube.At()), 0.5, 0.005);
  EXPECT_NEAR(grey(180, 0, cube.At()), 0.6, 0.005);

  ModelDraw turned = cube.At();  // Its front now points along (0.6, 0, 0.8).
  turned.placement.rotation = {{{0.8F, 0, 0.6F}, {0, 1, 0}, {-0.6F, 0, 0.8F}}};
  EXPECT_NEAR(grey(37, 0, turned), 0.36 * 0.1 + 0.64 * 0.3, 0.005);
}

TEST_F(ModelTest, StripShowsOneFrameAtATime) {
  const ModelPtr model = Make(kSquare, R"("frames": 3, "frameTime": 0.5)");
  const TexturePtr strip = MakeImage(1, {kRed, kGreen, kBlue});
  EXPECT_EQ(CountOf(Draw({model, strip, 0.1}), kRed), 32 * 32);
  EXPECT_EQ(CountOf(Draw({model, strip, 0.6}), kGreen), 32 * 32);
  EXPECT_EQ(CountOf(Draw({model, strip, 1.1}), kBlue), 32 * 32);
}

TEST_F(ModelTest, APlaneShowsOnlyTheFaceThatLooksAtTheCamera) {
  const Creature plane(Make(R"({"origin": [-8, 16, 0], "size": [16, 16, 0], "rot": [3, 0, 11],
      "faces": {"front": [0, 0, 1, 1], "back": [1, 0, 2, 1]}})"),
                       quarters_);
  for (const bool orthographic : {false, true}) {
    for (int yaw = -77; yaw <= 77; yaw += 14) {
      const Picture front = Draw(plane, Looking(yaw, 25, orthographic));
      const Picture back = Draw(plane, Looking(yaw + 180, 25, orthographic));
      EXPECT_GT(CountOf(front, kRed), 50) << yaw;
      EXPECT_EQ(CountOf(front, kGreen), 0) << yaw;
      EXPECT_GT(CountOf(back, kGreen), 50) << yaw;
      EXPECT_EQ(CountOf(back, kRed), 0) << yaw;
    }
  }
}

TEST_F(ModelTest, NoTexelBleedsAcrossAFaceEdgeUnderMultisampling) {
  const Creature cube(Make(R"({"origin": [-8, 16, -8], "size": [16, 16, 16], "faces": {
      "front": [0, 0, 1, 1], "left": [0, 0, 1, 1], "top": [0, 0, 1, 1]}})"),
                      quarters_);
  Begin(Looking(33, 21), {0, 0, 0, 1}, kNoShading, 4);
  const Picture picture = Finish({cube.At()});
  EXPECT_GT(CountOf(picture, kRed), 500);
  EXPECT_LT(CountOf(picture, kRed) + CountOf(picture, kBlack), kSide * kSide - 30);  // Soft edges.
  for (std::size_t i = 0; i < picture.rgba.size(); i += 4) {
    ASSERT_EQ(picture.rgba[i + 1] + picture.rgba[i + 2], 0) << "pixel " << i / 4;
  }
}

TEST_F(ModelTest, ACrowdTakesOneCallForEachModelAndMaterial) {
  const Creature plain(Make(kSquare), nullptr);
  const Creature glowing(
      Make(std::string(kSquare) +
               R"(, {"origin": [-8, 16, -1], "size": [16, 16, 0], "material": "glow"})",
           "", R"(, "glow": {"blend": "additive", "color": [0, 0, 1, 1]})"),
      nullptr);
  std::vector<ModelDraw> crowd;
  for (int i = 0; i < 32 * 32; ++i) {
    const int row = i / 32;
    ModelDraw draw =
        (i % 2 == 0 ? plain : glowing).At({(i % 32 - 15.5) / 16, (15.5 - row) / 16, 0});
    draw.placement.rotation = {{{1 / 16.0F, 0, 0}, {0, 1 / 16.0F, 0}, {0, 0, 1}}};
    draw.light = {static_cast<float>(i % 32) / 31, static_cast<float>(row) / 31, 0};
    crowd.push_back(draw);
  }
  Begin();
  const Picture picture = Finish(crowd);
  EXPECT_EQ(renderer_->stats().draw_calls, 3U);
  for (int i = 0; i < 32 * 32; ++i) {
    ASSERT_TRUE(
        IsNear(At(picture, i % 32 * 2, i / 32 * 2), {crowd[i].light[0], crowd[i].light[1], 0, 1}))
        << i;
  }
}

TEST_F(ModelTest, TranslucentInstancesAreDrawnFromBackToFrontAfterSolidOnes) {
  const Creature glass(Make(kSquare, R"("blend": "translucent")"), nullptr);
  const Creature wall(Make(kSquare), MakeImage(1, {kBlue}));
  std::vector<ModelDraw> draws{glass.At({0, 0, 2}), glass.At({0, 0, 1}), wall.At()};
  draws[0].tint = {1, 0, 0, 0.5F};
  draws[1].tint = {0, 1, 0, 0.5F};
  Begin();
  EXPECT_TRUE(IsNear(At(Finish(draws), 32, 32), {0.5F, 0.25F, 0.25F, 1}));
}

TEST_F(ModelTest, NothingJittersTenThousandKilometresFromTheOrigin) {
  const Creature cube(Make(kCube), quarters_);
  const auto draw = [&](double offset) {
    Camera camera = Looking(33, 21);
    camera.eye = {offset + 1.875, 1.5, 3.125 - offset};
    Begin(camera);
    return Finish({cube.At({offset + 0.015625, 0.25, -offset})});
  };
  const Picture near = draw(0);
  EXPECT_GT(CountOf(near, kRed), 100);
  EXPECT_EQ(draw(1e7).rgba, near.rgba);
}

TEST_F(ModelTest, GpuCopiesLastExactlyAsLongAsTheirAssets) {
  {
    const Creature cube(Make(kCube), MakeImage(1, {kRed}));
    Draw(cube);
    EXPECT_EQ(renderer_->stats().uploads, 2U);
    Draw(cube);
    EXPECT_EQ(renderer_->stats().uploads, 0U);
  }
  Begin();
  EXPECT_EQ(renderer_->stats().meshes + renderer_->stats().textures, 0U);

  // Within one frame, each model is free to take the address of the one before.
  for (int i = 0; i < 4; ++i) {
    const Creature bar(
        Make(R"({"size": [8, 8, 1], "origin": [)" + std::to_string(i * 8 - 16) + ", 24, 0]}"),
        nullptr);
    const ModelDraw draw = bar.At();
    renderer_->DrawModels({&draw, 1});
  }
  EXPECT_EQ(CountOf(Read(), kWhite), 64 * 16);
}

TEST_F(ModelTest, WhateverStateTheGameLeavesMakesNoDifference) {
  const Creature cube(Make(kCube), quarters_);
  const Picture clean = Draw(cube);
  Begin();
  for (const GLenum capability : {GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD}) {
    Gl<PFNGLENABLEPROC>("glEnable")(capability);
  }
  Gl<PFNGLSCISSORPROC>("glScissor")(0, 0, 1, 1);
  Gl<PFNGLVIEWPORTPROC>("glViewport")(0, 0, 1, 1);
  Gl<PFNGLDEPTHFUNCPROC>("glDepthFunc")(GL_NEVER);
  Gl<PFNGLCOLORMASKPROC>("glColorMask")(0, 0, 0, 0);
  Gl<PFNGLBINDTEXTUREPROC>("glBindTexture")(GL_TEXTURE_2D, 0);
  Gl<PFNGLACTIVETEXTUREPROC>("glActiveTexture")(GL_TEXTURE5);
  Gl<PFNGLUSEPROGRAMPROC>("glUseProgram")(0);
  EXPECT_EQ(CountOf(clean, kRed), 16 * 16);
  EXPECT_EQ(Finish({cube.At()}).rgba, clean.rgba);
}

TEST_F(ModelTest, LinesHaveTheirWidthAndHideBehindSolids) {
  const Creature wall(Make(kSquare), nullptr);
  const Line line{{-2, 0, -1}, {2, 0, -1}, {1, 0, 0, 1}, {1, 0, 0, 1}, 4};
  for (const bool on_top : {false, true}) {
    const ModelDraw draw = wall.At();
    Begin();
    renderer_->DrawModels({&draw, 1});
    renderer_->DrawLines({&line, 1}, on_top);
    EXPECT_EQ(CountOf(Read(), kRed), (on_top ? 64 : 32) * 4);
  }
}

TEST(RendererTest, SaysWhyItCannotStart) {
  std::string error;
  EXPECT_FALSE(Renderer::Create([](const char*) { return nullptr; }, error));
  EXPECT_NE(error.find("OpenGL 3.3"), std::string::npos) << error;
}

}  // namespace
}  // namespace emberbox::test
