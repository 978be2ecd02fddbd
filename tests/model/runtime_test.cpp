// What a game relies on: the same bits everywhere, no allocation, and safety from bad bytes.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "emberbox/internal/model_io.h"
#include "emberbox/internal/random.h"
#include "model_support.h"
#include "support/allocation_counter.h"

namespace emberbox::test {
namespace {

/// Uses every table of the compiled form.
constexpr const char* kCreature = R"j({
    "params": {"tall": 4, "lean": "v.tall * 2"}, "inputs": {"pace": {"max": 3, "default": 1}},
    "variables": {"phase": "math.random(0, 360)", "tired": 0},
    "update": "v.tired = v.tired + q.pace * q.delta_time;",
    "mapTex": {"limb": [0, 16]}, "young": {"head": ["body"]},
    "materials": {"glow": {"blend": "additive", "frames": 3}},
    "skins": {"long": {"params": {"tall": 7}}},
    "layers": {"aura": {"parts": ["body"], "grow": 1, "material": "glow", "visible": "q.pace > 1"}},
    "parts": [{"name": "body", "rot": ["v.lean", 0, 0], "boxes": [{"size": [4, "v.tall", 4]}],
      "locators": [{"name": "mouth"}], "children": [
      {"name": "tail", "repeat": {"count": 3, "chain": true}, "pos": [0, 9, 0], "texOffs": "limb",
       "boxes": [{"size": [2, 2, 2], "faceMask": 3}]}]}],
    "animations": {
      "wave": {"auto": true, "loop": true, "length": 2, "clock": "q.anim_time + q.delta_time * q.pace",
        "events": [{"time": 1, "name": "beat", "locator": "mouth", "script": "v.tired = 0;"}],
        "parts": {"tail": {"rot": ["math.sin(q.anim_time * 180 + v.phase) * 30", "v.tired", "math.random(0, 1)"]}}},
      "leap": {"loop": "hold", "parts": {"body": {
        "pos": [{"time": 0, "value": 0, "interpolation": "catmullRom"}, {"time": 1, "value": [1, -9, 3]}],
        "scale": [{"time": 0, "value": 1, "easing": "out_elastic"}, {"time": 2, "value": 0.3}]}}},
      "rest": {"blend": "replace", "parts": {"body": {"rot": [-10, 5, 0]}, "tail1": {"visible": false}}}}})j";

std::vector<ModelInstance> MakeCrowd(const ModelPtr& model, std::uint32_t count,
                                     Animator& animator) {
  std::vector<ModelInstance> crowd;
  for (std::uint32_t i = 0; i < count; ++i) {
    ModelInstance& one = crowd.emplace_back(model, i);
    const auto draw = [&](std::uint32_t site) {
      return random::Uniform(random::Hash(i, 0), random::Mix(site));
    };
    for (std::uint32_t s = 0; s < model->settings().size(); ++s) {
      if (!model->settings()[s].structural && draw(s) < 0.4F) one.Set(s, draw(s + 100) * 2);
    }
    for (std::uint32_t clip = 0; clip < model->clips().size(); ++clip) {
      if (i % 2 == 1 && draw(clip + 200) < 0.5F)
        one.Play(clip, {.weight = draw(clip + 300), .fade = 0.5});
    }
    if (i % 3 == 0) one.SetAnimOverrides(random::Mix(i));
    animator.Advance(one, draw(400) * 1.5);
  }
  return crowd;
}

struct CrowdPose {
  explicit CrowdPose(const std::vector<ModelInstance>& crowd) {
    const Model& model = *crowd[0].model();
    for (const ModelInstance& one : crowd) instances.push_back(&one);
    parts.resize(crowd.size() * model.parts().size());
    matrices.resize(parts.size());
    bones.resize(crowd.size() * model.bones().size());
    materials.resize(crowd.size() * model.materials().size());
  }
  PoseOutput output() { return {parts, matrices, bones, materials}; }

  std::vector<const ModelInstance*> instances;
  std::vector<PartPose> parts;
  std::vector<Affine> matrices;
  std::vector<Affine> bones;
  std::vector<MaterialPose> materials;
};

template <typename T>
bool SameBits(const std::vector<T>& all, std::size_t index, const std::vector<T>& one) {
  return std::ranges::equal(std::as_bytes(std::span(all).subspan(index * one.size(), one.size())),
                            std::as_bytes(std::span(one)));
}

TEST(Crowds, PoseAsTheyDoOneByOneOnEveryInstructionSet) {
  for (const char* text : {kCreature, R"({"extends": "emberbox:humanoid"})"}) {
    const ModelPtr model = MakeModel(text);
    Animator scalar(Simd::kScalar);
    const auto reference = MakeCrowd(model, 131, scalar);
    for (const Simd simd : SupportedSimd()) {
      SCOPED_TRACE(SimdName(simd));
      Animator animator(simd);
      const auto crowd = MakeCrowd(model, 131, animator);
      CrowdPose all(crowd);
      ASSERT_TRUE(animator.Pose(all.instances, all.output()));
      ModelPose one;
      for (std::size_t i = 0; i < crowd.size(); ++i) {
        scalar.Pose(reference[i], one);
        ASSERT_TRUE(SameBits(all.matrices, i, one.matrices) && SameBits(all.bones, i, one.bones) &&
                    SameBits(all.materials, i, one.materials))
            << i;
        ASSERT_TRUE(
            std::equal(one.parts.begin(), one.parts.end(), &all.parts[i * one.parts.size()]));
      }
      EXPECT_NE(all.matrices.front(), all.matrices[model->parts().size()]);
    }
  }
}

TEST(Crowds, MustShareAModelAndFitTheOutput) {
  Animator animator;
  auto crowd = MakeCrowd(MakeModel(kCreature), 2, animator);
  CrowdPose all(crowd);
  EXPECT_TRUE(animator.Pose(all.instances, {.bones = all.bones}));
  EXPECT_FALSE(animator.Pose(all.instances, {.bones = std::span(all.bones).subspan(1)}));
  crowd[1].Set("tall", 5);
  EXPECT_FALSE(animator.Pose(all.instances, all.output()));
}

TEST(Crowds, PlayAdvanceAndPoseWithoutAllocating) {
  Animator animator;
  auto crowd = MakeCrowd(MakeModel(kCreature), 200, animator);
  CrowdPose all(crowd);
  ModelPose one;
  animator.Pose(crowd[0], one);
  std::vector<FiredEvent> events;
  events.reserve(1000);

  const std::size_t before = AllocationCount();
  for (ModelInstance& instance : crowd) {
    instance.Set("pace", 2);
    instance.Play(1, {.fade = 0.2F, .cross_fade = true});
    animator.Advance(instance, 1, &events);
  }
  animator.Pose(all.instances, all.output());
  animator.Seek(crowd[1], 0.5);
  animator.Pose(crowd[1], one);
  EXPECT_EQ(AllocationCount(), before);
  EXPECT_GE(events.size(), 100U);
}

TEST(Instances, ACopyIsACheckpoint) {
  Actor actor(kCreature);
  actor.Play("leap", {.fade = 1}).Advance(0.4);
  const ModelInstance saved = actor.instance;
  actor.Advance(1);
  const auto later = actor.Pose().bones;
  actor.instance = saved;
  EXPECT_NE(actor.Pose().bones, later);
  actor.Advance(1);
  EXPECT_EQ(actor.Pose().bones, later);
}

Bytes BytesOf(const Model& model) {
  const ByteView bytes = ModelBytes(model);
  return {bytes.begin(), bytes.end()};
}

TEST(Instances, SurviveNonsenseTimesAndOverflow) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Actor actor(R"({"parts": [{"name": "a"}], "animations": {"wave": {
      "length": 1, "loop": true, "events": [{"time": 0.5, "name": "half"}],
      "parts": {"a": {"pos": ["q.anim_time", "math.exp(q.life_time) ", 0]}}}}})");
  actor.Play("wave").Advance(0.25);
  for (const double seconds : {std::nan(""), -1.0, -kInfinity}) actor.Advance(seconds);
  EXPECT_EQ(actor.Part("a").pos[0], 0.25F);
  for (const double seconds : {1e6, 1e300, kInfinity}) {
    actor.Advance(seconds);
    for (const float value : actor.Point("a", {1, 1, 1})) EXPECT_TRUE(std::isfinite(value));
  }
  EXPECT_EQ(actor.Seek(0.25).Part("a").pos[0], 0.25F);
}

TEST(Bytes, DoNotDependOnThePathAndOpenAnywhere) {
  const ModelPtr model = MakeModel(kCreature, "one.json");
  Bytes bytes = BytesOf(*model);
  EXPECT_EQ(BytesOf(*MakeModel(kCreature, "elsewhere/two.json")), bytes);

  bytes.insert(bytes.begin(), 0);
  const auto opened = OpenModel({ByteView(bytes).subspan(1), nullptr}, {});
  ASSERT_TRUE(opened) << opened.error();
  EXPECT_EQ(Actor(*opened, 7).Play("leap").Seek(0.7).Pose().bones,
            Actor(model, 7).Play("leap").Seek(0.7).Pose().bones);
}

TEST(Bytes, NeedTheirTextures) {
  const ModelPtr model = MakeModel(R"({"extends": "emberbox:humanoid"})");
  const std::vector<TexturePtr> textures(model->textures().begin(), model->textures().end());
  EXPECT_TRUE(OpenModel(Blob::Own(BytesOf(*model)), textures));
  EXPECT_FALSE(OpenModel(Blob::Own(BytesOf(*model)), {textures[0]}));
}

/// Does all that a game might. Returns whether the model could be opened.
bool Exercise(Bytes bytes, Animator& animator) {
  const auto model = OpenModel(Blob::Own(std::move(bytes)), {});
  if (!model) return false;
  ModelInstance instance(*model);
  instance.SetSkin(0);
  for (std::uint32_t clip = 0; clip < (*model)->clips().size(); ++clip)
    instance.Play(clip, {.speed = 30});
  std::vector<FiredEvent> events;
  animator.Advance(instance, 0.04, &events);
  ModelPose pose;
  animator.Pose(instance, pose);
  for (const Locator& locator : pose.model->locators()) (void)LocatorMatrix(locator, pose.matrices);
  (void)PosedBounds(*pose.model, pose.bones);
  (void)RandomBoxPoint(*pose.model, pose.bones, 1);
  (void)RandomSurfacePoint(*pose.model, pose.bones, 1);
  for (const std::uint32_t index : (*model)->indices()) {
    if (index >= (*model)->vertices().size()) ADD_FAILURE() << "an index is out of range";
  }
  for (const Affine& bone : pose.bones) {
    if (!std::isfinite(bone.rows[1][3])) ADD_FAILURE() << "a matrix is not finite";
  }
  return true;
}

TEST(Bytes, ThatAreDamagedAreRefusedOrHarmless) {
  const Bytes good = BytesOf(*MakeModel(kCreature));
  Animator animator;
  ASSERT_TRUE(Exercise(good, animator));
  for (std::size_t size = 0; size + 8 < good.size(); size += 7) {
    EXPECT_FALSE(Exercise({good.data(), good.data() + size}, animator)) << size;
  }
  std::size_t refused = 0;
  for (std::uint32_t at = 0; at + 4 <= good.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &good[at], 4);
    for (const std::uint32_t bad :
         {word + 1, word ^ 1U << random::Mix(at) % 32, 0x7f7f'ffffU, ~0U}) {
      Bytes bytes = good;
      std::memcpy(&bytes[at], &bad, 4);
      refused += Exercise(std::move(bytes), animator) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, good.size() / 4);
}

}  // namespace
}  // namespace emberbox::test
