// Our glTF, as Blender plays it.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/program.h"
#include "converters/converter_support.h"

namespace emberbox::test {
namespace {

/// Nested turns, a stretched and a mirrored part, a curve, a fast wheel, and a part that comes and
/// goes.
constexpr std::string_view kCrane = R"json({"scale": 0.8,
  "materials": {"red": {"color": "#ff0000"}},
  "parts": [
    {"name": "base", "pos": [1, 20, 2], "rot": [0, 25, 0], "boxes": [{"origin": [-4, 0, -3], "size": [8, 4, 5]}],
     "children": [
       {"name": "arm", "pos": [1, -1, 0], "rot": [10, 20, 30], "scale": [1, 1.5, 1],
        "boxes": [{"origin": [-1, -8, -1], "size": [2, 8, 3], "material": "red"}],
        "locators": [{"name": "tip", "pos": [0, -8, 0]}],
        "children": [{"name": "hook", "pos": [0, -8, 1], "boxes": [{"size": [1, 3, 2], "rot": [0, 0, 15]}]}]},
       {"name": "flag", "pos": [-3, 0, 0], "scale": [-1, 1, 1], "boxes": [{"size": [3, 1, 2]}]}]},
    {"name": "wheel", "pos": [6, 21, 0], "boxes": [{"origin": [0, -3, -3], "size": [1, 6, 6]}]}],
  "animations": {
    "another": {"length": 1, "parts": {"base": {"pos": [0, "q.anim_time", 0]}}},
    "lift": {"length": 2, "loop": true, "parts": {
      "arm": {"rot": ["40 * math.sin(q.anim_time * 180)", 0, 0]},
      "base": {"pos": [{"time": 0, "value": 0, "interpolation": "catmullRom"}, {"time": 1, "value": [3, -2, 5]},
                       {"time": 2, "value": 0}], "scale": "1 + q.anim_time / 8"},
      "hook": {"visible": [{"time": 0, "value": 1}, {"time": 1, "value": 0}, {"time": 1.5, "value": 1}]},
      "wheel": {"rot": [{"time": 0, "value": 0}, {"time": 2, "value": [720, 0, 0]}]}}}}})json";

/// Where each vertex is in world space. A hidden part has shrunk to its pivot.
std::vector<Vec3> OurPoints(const Player& player) {
  const ModelPose& pose = *player.pose();
  std::vector<Vec3> points;
  for (const ModelVertex& vertex : pose.model->vertices()) {
    const Affine& matrix = pose.matrices[pose.model->bones()[vertex.bone].part];
    const bool hidden = pose.bones[vertex.bone] == kHiddenBone;
    const auto [x, y, z] = matrix.Point(hidden ? Vec3{} : vertex.position);
    points.push_back({x / 16, (24 - y) / 16, -z / 16});
  }
  return points;
}

/// The furthest that a point of `from` is from all of `to`, in pixels.
float Gap(const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
  float furthest = 0;
  for (const Vec3& a : from) {
    float nearest = 1e9F;
    for (const Vec3& b : to)
      nearest = std::min(nearest, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
    furthest = std::max(furthest, nearest);
  }
  return 16 * furthest;
}

using Blender = Program;

TEST_F(Blender, PosesARigidAndASkinnedExportAsWeDo) {
  if (Run("command -v blender").status != 0) GTEST_SKIP() << "install blender and python3-numpy";
  const Opened crane = Open(folder_.Write("crane.model.json", kCrane));
  Succeed("emberbox convert crane.model.json -o rigid.glb");
  Succeed("emberbox convert crane.model.json -o skinned.glb --skinned");
  constexpr std::array kTimes{0.0, 0.113, 0.52, 0.871, 1.25, 1.77};
  const Json results = SucceedWithJson(fmt::format(
      "HOME=$PWD blender -b --factory-startup --python-exit-code 1 --python {} -- out.json lift {} "
      "rigid.glb skinned.glb >&2 && cat out.json",
      ShellWord(SourcePath("tests/model_export/posed_vertices.py")), fmt::join(kTimes, ",")));

  EXPECT_EQ(results["rigid.glb"]["armatures"].integer(-1), 0);
  EXPECT_EQ(results["rigid.glb"]["meshes"].integer(), 5);
  EXPECT_EQ(results["skinned.glb"]["armatures"].integer(), 1);
  EXPECT_EQ(results["skinned.glb"]["meshes"].integer(), 1);
  for (const char* file : {"rigid.glb", "skinned.glb"}) {
    for (std::size_t i = 0; i < kTimes.size(); ++i) {
      std::vector<Vec3> theirs;
      for (const Json& point : results[file]["poses"][i].items()) {
        theirs.push_back({point[0].real(), point[1].real(), point[2].real()});
      }
      const std::vector<Vec3> ours = OurPoints(crane.Play({.clip = "lift"}, kTimes[i]));
      EXPECT_LT(std::max(Gap(ours, theirs), Gap(theirs, ours)), 0.02F)
          << file << " at " << kTimes[i];
    }
  }
}

}  // namespace
}  // namespace emberbox::test
