#include "rig_support.h"

#include <algorithm>
#include <sstream>

#include "shipped.h"

namespace emberbox::test {
namespace {

/// Late enough that motions which an input only strengthens are under way.
constexpr double kMoment = 0.37;
constexpr float kGroundTolerance = 0.1F / 16;

Actor Prepared(const Actor& rest, const Motion& motion) {
  Actor actor(rest.instance.model());
  for (const auto& setting : motion.given) actor.Set({setting});
  return actor;
}

TEST_P(RigTest, HasItsParts) {
  const Actor actor = LoadRig(GetParam().name);
  NameSet parts;
  for (const Part& part : actor.model().parts()) parts.emplace(part.name);
  EXPECT_EQ(parts, NamesIn(GetParam().parts));
  EXPECT_NE(actor.model().description(), "");
}

TEST_P(RigTest, EachInputMovesItsParts) {
  const Actor rest = LoadRig(GetParam().name);
  NameSet tried;
  for (const Motion& motion : GetParam().motions) {
    Actor before = Prepared(rest, motion);
    Actor after = Prepared(rest, motion);
    after.Set({{motion.input, motion.value}});
    EXPECT_EQ(ChangedParts(before.Seek(kMoment), after.Seek(kMoment)), NamesIn(motion.moves))
        << motion.input << " = " << motion.value;
    tried.emplace(motion.input);
  }
  for (const Setting& setting : rest.model().settings()) {
    // The runtime, not the rig, supplies texture_aspect.
    if (setting.kind != SettingKind::kInput || setting.name == "texture_aspect") continue;
    EXPECT_TRUE(setting.declared) << setting.name;
    EXPECT_TRUE(setting.name == "young" || tried.contains(std::string(setting.name)))
        << "the table lacks " << setting.name;
  }
}

TEST_P(RigTest, StandsOnTheGroundAtEveryAge) {
  Actor actor = LoadRig(GetParam().name);
  const Bounds adult = ExtentOf(actor);
  const bool has_young = actor.instance.Set("young", 1);
  const Bounds young = ExtentOf(actor);
  EXPECT_EQ(young.max[1] < adult.max[1], has_young);
  if (!GetParam().stands) return;
  EXPECT_NEAR(adult.min[1], 0, kGroundTolerance);
  EXPECT_NEAR(young.min[1], 0, kGroundTolerance);
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RigTest);

}  // namespace

NameSet NamesIn(std::string_view list) {
  NameSet names;
  std::istringstream words{std::string(list)};
  for (std::string word; words >> word;) {
    const std::size_t open = word.find('{');
    if (open == std::string::npos) {
      names.insert(word);
      continue;
    }
    const int last = std::stoi(word.substr(word.find("..") + 2));
    for (int i = std::stoi(word.substr(open + 1)); i <= last; ++i) {
      names.insert(word.substr(0, open) + std::to_string(i) + word.substr(word.find('}') + 1));
    }
  }
  return names;
}

Actor LoadRig(std::string_view name) {
  return Actor(LoadSample("models/" + std::string(name) + ".model.json").model);
}

Bounds ExtentOf(Actor& actor) { return PosedBounds(actor.model(), actor.Pose().bones); }

NameSet ChangedParts(Actor& before, Actor& after) {
  NameSet changed;
  for (const Part& part : before.model().parts()) {
    if (before.Part(part.name) != after.Part(part.name) ||
        !std::ranges::equal(before.Faces(part.name), after.Faces(part.name), {},
                            &Face::first_vertex, &Face::first_vertex)) {
      changed.emplace(part.name);
    }
  }
  return changed;
}

std::string RigName(const ::testing::TestParamInfo<Rig>& info) {
  return std::string(info.param.name);
}

void PrintTo(const Rig& rig, std::ostream* out) { *out << rig.name; }

}  // namespace emberbox::test
