#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/model_support.h"

namespace emberbox::test {

using NameSet = std::set<std::string>;

/// Splits at spaces, and counts through a range: "head leg{0..2}" is head, leg0, leg1 and leg2.
NameSet NamesIn(std::string_view list);

/// What one input does.
struct Motion {
  std::string_view input;
  float value = 1;
  /// Exactly the parts whose own pose or drawn faces change, as for NamesIn. A part that is only
  /// carried along by its parent is not one of them.
  std::string_view moves;
  /// Settings that hold both before and after, such as the speed that a stride needs.
  std::vector<std::pair<std::string_view, float>> given{};  // NOLINT(*-redundant-member-init)
};

/// What a shipped rig must be.
struct Rig {
  std::string_view name;
  std::string_view parts;  ///< All of them, as for NamesIn.
  /// One or more for each input but `young`, which must make the rig smaller.
  std::vector<Motion> motions;
  bool stands = true;  ///< At rest its lowest point is on the ground, young or not.
};

/// The rig samples/models/NAME.model.json at time 0. It must load without a warning.
Actor LoadRig(std::string_view name);

/// The bounds of what is drawn, in metres with the ground at y = 0.
Bounds ExtentOf(Actor& actor);

/// The parts whose own pose or drawn faces differ between two actors of one rig.
NameSet ChangedParts(Actor& before, Actor& after);

/// Checks each rig of a table:
///
///     INSTANTIATE_TEST_SUITE_P(Beasts, RigTest, ::testing::ValuesIn(Rigs()), RigName);
class RigTest : public ::testing::TestWithParam<Rig> {};

std::string RigName(const ::testing::TestParamInfo<Rig>& info);
void PrintTo(const Rig& rig, std::ostream* out);

}  // namespace emberbox::test
