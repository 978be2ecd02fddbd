#include <gtest/gtest.h>

#include "emberbox/animator.h"
#include "emberbox/asset.h"
#include "emberbox/effect_world.h"
#include "emberbox/pack.h"

namespace emberbox {
namespace {

const std::filesystem::path kData = EMBERBOX_DATA;

std::uint64_t HashAfterASecond(const EffectPtr& effect, Simd simd) {
  EffectWorld world(simd);
  world.Spawn(effect);
  world.Advance(1);
  ParticleDrawList list;
  EXPECT_EQ(world.Draw({}, list), 6666);  // None has died yet.
  return world.Hash();
}

// format1.ebpack holds the two files below as pack format 1 stored them. It is never made again.
TEST(SharedLibrary, PlaysAFormat1PackAsItPlaysTheJson) {
  Diagnostics diagnostics;
  const Pack pack = Pack::Open(kData / "format1.ebpack", diagnostics).value();
  const EffectPtr packed = pack.Load("fountain", diagnostics).value().effect;
  const EffectPtr loaded = LoadAsset(kData / "fountain.fx.json", diagnostics).value().effect;
  EXPECT_EQ(HashAfterASecond(packed, DefaultSimd()), HashAfterASecond(loaded, Simd::kScalar));

  ModelInstance boar(pack.Load("boar", diagnostics).value().model);
  boar.Play(boar.model()->FindClip("trot").value());
  Animator animator;
  ModelPose pose;
  animator.Seek(boar, 0.5);
  animator.Pose(boar, pose);
  EXPECT_EQ(pose.parts[boar.model()->FindPart("leg0").value()].rot[0], -40);  // 40 cos 180°
  EXPECT_EQ(diagnostics.ToString(), "");
}

TEST(SharedLibrary, FindsTheShippedAssetsBesideItself) {
  Diagnostics diagnostics;
  const auto asset =
      LoadAssetFromText(R"({"extends": "emberbox:humanoid"})", "hero.model.json", diagnostics);
  ASSERT_TRUE(asset) << diagnostics.ToString();
  EXPECT_TRUE(asset->model->FindPart("arm0"));
}

}  // namespace
}  // namespace emberbox
