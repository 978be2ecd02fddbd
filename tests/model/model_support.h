#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emberbox/animator.h"
#include "support/support.h"

namespace emberbox::test {

struct Compiled {
  ModelPtr model;
  std::string problems;
};

/// Compiles `text` as if it were the file `path`.
Compiled TryModel(std::string_view text, const std::filesystem::path& path = "test.json");

/// The same, for a model that must have no problems. It throws if there is no model.
ModelPtr MakeModel(std::string_view text, const std::filesystem::path& path = "test.json");

/// An instance, and ways to look at its pose by name. Unknown names throw.
class Actor {
 public:
  explicit Actor(const ModelPtr& model, std::uint64_t seed = 0) : instance(model, seed) {}
  explicit Actor(std::string_view text) : Actor(MakeModel(text)) {}

  Actor& Set(std::initializer_list<std::pair<std::string_view, float>> values);
  Actor& Play(std::string_view clip, const PlayOptions& options = {});
  Actor& Seek(double time);
  /// The names of the events that were passed, each followed by a space.
  std::string Advance(double seconds);

  const ModelPose& Pose();
  PartPose Part(std::string_view name);
  /// Where a point of a part is, in model space.
  Vec3 Point(std::string_view part, const Vec3& point);
  /// The faces that are drawn.
  std::vector<Face> Faces(std::string_view part);
  /// u1, v1, u2, v2 in texels of the first face that is drawn on that side.
  Vec4 Texels(std::string_view part, Side side);

  [[nodiscard]] const Model& model() const { return *instance.model(); }

  ModelInstance instance;
  Animator animator;

 private:
  ModelPose pose_;
};

::testing::AssertionResult Near(const Vec3& actual, const Vec3& expected, float tolerance = 1e-3F);

}  // namespace emberbox::test
