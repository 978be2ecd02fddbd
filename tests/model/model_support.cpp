#include "model_support.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "emberbox/internal/model_io.h"

namespace emberbox::test {

Compiled TryModel(std::string_view text, const std::filesystem::path& path) {
  Diagnostics diagnostics;
  LoadContext context({.shipped = SourcePath("samples")}, diagnostics);
  ModelPtr model = CompileModel(ParseText(context, text, path), context);
  return {std::move(model), diagnostics.ToString()};
}

ModelPtr MakeModel(std::string_view text, const std::filesystem::path& path) {
  const Compiled compiled = TryModel(text, path);
  if (!compiled.model) throw std::runtime_error(compiled.problems);
  EXPECT_EQ(compiled.problems, "");
  return compiled.model;
}

Actor& Actor::Set(std::initializer_list<std::pair<std::string_view, float>> values) {
  for (const auto& [name, value] : values) EXPECT_TRUE(instance.Set(name, value)) << name;
  return *this;
}

Actor& Actor::Play(std::string_view clip, const PlayOptions& options) {
  EXPECT_TRUE(instance.Play(model().FindClip(clip).value(), options));
  return *this;
}

Actor& Actor::Seek(double time) {
  animator.Seek(instance, time);
  return *this;
}

std::string Actor::Advance(double seconds) {
  std::vector<FiredEvent> events;
  animator.Advance(instance, seconds, &events);
  std::string names;
  for (const FiredEvent& fired : events) {
    names.append(model().clips()[fired.clip].events[fired.event].name).push_back(' ');
  }
  return names;
}

const ModelPose& Actor::Pose() {
  animator.Pose(instance, pose_);
  return pose_;
}

PartPose Actor::Part(std::string_view name) { return Pose().parts[model().FindPart(name).value()]; }

Vec3 Actor::Point(std::string_view part, const Vec3& point) {
  return Pose().matrices[model().FindPart(part).value()].Point(point);
}

std::vector<Face> Actor::Faces(std::string_view part) {
  const std::uint32_t index = model().FindPart(part).value();
  const ModelPose& pose = Pose();
  std::vector<Face> faces;
  for (const Face& face : model().faces()) {
    if (model().bones()[face.bone].part == index && pose.IsDrawn(face)) faces.push_back(face);
  }
  return faces;
}

Vec4 Actor::Texels(std::string_view part, Side side) {
  for (const Face& face : Faces(part)) {
    if (face.side != side) continue;
    const Vec2 size = model().materials()[face.material].tex_size;
    Bounds bounds;
    for (const ModelVertex& vertex : model().vertices().subspan(face.first_vertex, face.corners)) {
      bounds.Include({vertex.uv[0] * size[0], vertex.uv[1] * size[1], 0});
    }
    return {bounds.min[0], bounds.min[1], bounds.max[0], bounds.max[1]};
  }
  throw std::runtime_error("that face is not drawn");
}

::testing::AssertionResult Near(const Vec3& actual, const Vec3& expected, float tolerance) {
  const auto close = [&](float a, float b) { return std::abs(a - b) <= tolerance; };
  if (std::ranges::equal(actual, expected, close)) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << ::testing::PrintToString(actual) << " is not near "
                                       << ::testing::PrintToString(expected);
}

}  // namespace emberbox::test
