// Each fuzz target on its kept inputs, and on changed seeds. A failure is a crash, a
// hang or a sanitizer's report.

#include <algorithm>

#include "mutator.h"
#include "targets.h"

namespace emberbox::fuzz {
namespace {

using Replay = ::testing::TestWithParam<std::string>;

TEST_P(Replay, SurvivesItsFindingsAndAShortRun) {
  const Target target(GetParam());
  std::vector<std::string> sound = target.Seeds();
  std::erase_if(sound, [&](const std::string& seed) { return !target.Run(seed); });
  ASSERT_FALSE(sound.empty());

  const int tries = CaseCount(150);
  Mutator mutator(sound);
  int opened = 0;
  for (int i = 0; i < tries; ++i) {
    const std::string& seed = sound[mutator.Below(sound.size())];
    const std::optional<std::string> changed = mutator.ChangeValues(seed);
    const std::string input = changed && i % 5 != 0 ? *changed : mutator.ChangeBytes(seed);
    if (!target.Run(input)) continue;
    if (++opened % 4 == 0) sound.push_back(input);  // Later cases stray further.
  }
  // The run reaches both the players and the refusals.
  EXPECT_GT(opened, 0);
  EXPECT_LT(opened, tries);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, ::testing::ValuesIn(Target::Names()), [](const auto& each) {
  std::string name = each.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace emberbox::fuzz
