// Ours, to Blockbench or Bedrock, and back: the same shapes and colours in the same poses.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "converters/converter_support.h"
#include "emberbox/animator.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/random.h"

namespace emberbox::test {
namespace {

/// What is seen at `uv`, as two numbers. An atlas moves UVs, but not this.
Vec2 ColorAt(const Texture* image, const MaterialPose& material, const Vec2& uv) {
  Vec4 color = material.color;
  for (std::size_t c = 0; c < 4 && image != nullptr && !image->placeholder; ++c) {
    const auto pixel = [&](std::size_t axis, std::uint32_t size) {
      const float place = uv[axis] * material.uv_scale[axis] * static_cast<float>(size);
      return static_cast<std::size_t>(
          std::clamp<float>(place + 0.003F, 0, static_cast<float>(size - 1)));
    };
    const std::size_t at = pixel(1, image->height) * image->width + pixel(0, image->width);
    color[c] *= static_cast<float>(image->rgba[4 * at + c]) / 255;
  }
  return {color[0] + 3 * color[1], color[2] + 3 * color[3]};
}

/// With no clip but `clip`. In place of its UV, a corner has the colour just inside it.
Corners Look(const Opened& opened, std::uint32_t clip, double time) {
  ModelInstance instance(opened.asset->model);
  for (std::uint32_t i = 0; i < opened.model().clips().size(); ++i) instance.Stop(i);
  Animator animator;
  ModelPose rest;
  animator.Pose(instance, rest);
  instance.Play(clip);
  animator.Advance(instance, time);
  ModelPose pose;
  animator.Pose(instance, pose);
  Corners corners;
  for (const Face& face : pose.model->faces()) {
    if (!pose.IsDrawn(face)) continue;
    const auto vertices = pose.model->vertices().subspan(face.first_vertex, face.corners);
    Corners polygon;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const auto inside = [&](std::size_t axis) {
        return std::lerp(vertices[i].uv[axis], vertices[(i + 2) % vertices.size()].uv[axis],
                         0.0137F);
      };
      polygon.push_back(
          {pose.matrices[pose.model->bones()[face.bone].part].Point(vertices[i].position),
           ColorAt(instance.texture(face.material).get(), rest.materials[face.material],
                   {inside(0), inside(1)})});
    }
    AddFace(polygon, corners);
  }
  return corners;
}

/// Models of every feature that both tools can show, if only by baking.
class RandomModel {
 public:
  explicit RandomModel(std::uint32_t seed) : key_(seed) {}

  std::string Text() {
    std::vector<std::string> parts;
    std::vector<std::string> moved;
    for (int i = 0; i < 4; ++i) {
      const std::string parent = i > 0 && Below(4) > 0 ? fmt::format("p{}", Below(i)) : "";
      parts.push_back(
          Fill(R"({"name": "p@", "parent": "@", "pos": @, "rot": @, "scale": @, "boxes": [@, @]})",
               {std::to_string(i), parent, Three(4), Three(90),
                Pick({"1", "1", "1", "0.5", "[-1, 1, 1]"}), Box(), Box()}));
      moved.push_back(Fill(R"("p@": {"pos": @, "rot": @, "scale": @})",
                           {std::to_string(i), Channel(3), Channel(60),
                            Pick({"1", "[1, 1.25, 0.75]", R"("1 + q.anim_time / 4")"})}));
    }
    return Fill(
        R"({"texture": "a.png", "texSize": [64, 32], "scale": @, "yOffset": @, "params": {"size": 1.5},
      "variables": {"wave": "math.sin(q.anim_time * 200) * v.size"},
      "materials": {"b": {"texture": "b.png", "texSize": [48, 40]}}, "parts": [@],
      "animations": {"c": {"length": 1.5, "loop": @, "axes": "@", "parts": {@}}}})",
        {Pick({"1", "1", "0.75"}), Number(2), Join(parts), Pick({"true", "false", "\"hold\""}),
         Pick({"model", "bedrock", "blockbench"}), Join(moved)});
  }

  std::string Png(std::uint32_t width, std::uint32_t height) {
    Bytes rgba(std::size_t{4} * width * height);
    for (std::uint8_t& byte : rgba) byte = static_cast<std::uint8_t>(Below(256));
    return std::string(AsText(EncodePng(MakeTexture("", width, height, rgba))));
  }

 private:
  /// Lists are evaluated in order, unlike arguments, so a seed means the same to every compiler.
  static std::string Fill(std::string text, std::initializer_list<std::string> values) {
    for (const std::string& value : values) text.replace(text.find('@'), 1, value);
    return text;
  }
  static std::string Join(const std::vector<std::string>& items) {
    return fmt::format("{}", fmt::join(items, ", "));
  }

  int Below(int count) { return static_cast<int>(random::Hash(key_, ++draws_) % count); }
  std::string Whole(int count) { return std::to_string(Below(count)); }
  std::string Pick(std::initializer_list<std::string> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }
  std::string Number(int reach) {
    return fmt::format("{}", (Below(20 * reach) - 10 * reach) / 10.0);
  }
  std::string Three(int reach) {
    return Fill("[@, @, @]", {Number(reach), Number(reach), Number(reach)});
  }
  std::string Side() { return Pick({"1", "2", "3", "5", "2.5", "4"}); }

  std::string Face() {
    return Fill(R"({"uv": [@, @, @, @], "rotation": @, "material": "@"})",
                {Pick({"1", "30"}), Pick({"2", "25"}), Pick({"7", "20.5"}), Pick({"9", "16"}),
                 Pick({"0", "90", "180", "270"}), Pick({"default", "b"})});
  }

  std::string Box() {
    return Fill(
        R"({"origin": @, "size": [@, @, @], "texOffs": [@, @], "mirror": @, "grow": @, @, @})",
        {Three(3), Side(), Side(), Side(), Whole(20), Whole(20), Whole(2),
         Pick({"0", "0.25", "[0.5, 0, 0.25]"}),
         Pick({R"("rot": [0, 0, 0])", R"("rot": )" + Three(90),
               Fill(R"("rot": @, "pivot": @)", {Three(90), Three(3)})}),
         Pick({R"("name": "plain")", R"("material": "b")", R"("humanoid": true)",
               R"("floorUv": false)", R"("texSize": [128, 64])", R"("faceMask": )" + Whole(64),
               Fill(R"("faces": {"left": @, "top": @, "bottom": @, "back": {}})",
                    {Face(), Face(), Face()})})});
  }

  std::string Value(int reach) {
    return Pick({Three(reach), Three(reach), Three(reach),
                 R"(["v.wave", "-v.size + q.anim_time", "t.a = q.anim_time; return t.a - 1;"])",
                 R"(["this / 8", "1 - this / 4", 0])"});
  }

  std::string Channel(int reach) {
    if (Below(3) == 0) return Value(reach);
    const std::string curve = Pick(
        {R"("interpolation": "linear")", R"("interpolation": "step")",
         R"("interpolation": "catmullRom")", R"("easing": "in_out_sine")",
         Fill(R"("interpolation": "bezier", "rightValue": @, "leftTime": -0.2)", {Three(reach)})});
    std::vector<std::string> keys;
    for (const char* time : {"0", "0.4", "0.9", "1.5"}) {
      keys.push_back(
          Fill(R"({"time": @, @, @})",
               {time,
                Below(4) == 0 ? Fill(R"("pre": @, "post": @)", {Value(reach), Value(reach)})
                              : R"("value": )" + Value(reach),
                Pick({curve, curve, curve, R"("interpolation": "linear")"})}));
    }
    return "[" + Join(keys) + "]";
  }

  std::uint32_t key_;
  std::uint32_t draws_ = 0;
};

class RoundTrip : public ::testing::TestWithParam<const char*> {
 protected:
  /// Compares the rest pose, and each clip but those that were said to lose something.
  void Check(const Opened& ours) {
    const TempFolder folder;
    const std::string said = Export(ours, folder / GetParam());
    const Opened back = Open(folder / GetParam());
    ASSERT_EQ(back.model().clips().size(),
              ours.model().clips().size() + (Contains(said, "\"effects\" will play") ? 1 : 0));
    if (Contains(said, "shears") || Contains(said, "the meshes of")) return;
    EXPECT_TRUE(SameCorners(Look(ours, kNoIndex, 0), Look(back, kNoIndex, 0), {.uv = kColor}));
    if (Contains(said, "the rest pose of")) return;
    for (std::uint32_t i = 0; i < ours.model().clips().size(); ++i) {
      const Clip& clip = ours.model().clips()[i];
      if (LosesSomething(said, clip)) continue;
      ++clips_;
      for (const double share : {0.013, 0.41, 0.87}) {
        const double time = share * (clip.length > 0 ? clip.length : 2);
        EXPECT_TRUE(SameCorners(Look(ours, i, time), Look(back, i, time), {kBaked, kColor}))
            << clip.name << " at " << time << "\n"
            << said;
      }
    }
  }

  static bool LosesSomething(std::string_view said, const Clip& clip) {
    const std::string start = fmt::format("clip \"{}\":", clip.name);
    for (std::size_t at = said.find(start); at != std::string::npos;
         at = said.find(start, at + 1)) {
      const std::string_view line = said.substr(at, said.find('\n', at) - at);
      if (line.ends_with("left out") && !Contains(line, "its layer") && !Contains(line, "locator"))
        return true;
    }
    return false;
  }

  /// Pixels: baking's 0.05 degrees at each joint, added up along the dragon's tail.
  static constexpr float kBaked = 0.15F;
  static constexpr float kColor = 0.01F;
  int clips_ = 0;
};

TEST_P(RoundTrip, KeepsRandomModels) {
  constexpr int kModels = 40;
  for (int seed = 0; seed < kModels; ++seed) {
    RandomModel random(seed);
    const TempFolder folder;
    folder.Write("a.png", random.Png(64, 32));
    folder.Write("b.png", random.Png(96, 80));
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Check(Open(folder.Write("a.model.json", random.Text())));
  }
  EXPECT_EQ(clips_, kModels);
}

TEST_P(RoundTrip, KeepsTheSamples) {
  for (const converters::AssetSource& source : converters::ShippedAssets()) {
    if (source.format->kind != AssetKind::kModel) continue;
    SCOPED_TRACE(source.name);
    Check(Open(source.path));
  }
  EXPECT_GT(clips_, 100);
}

TEST_P(RoundTrip, KeepsTheProjectsOfTheCorpus) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(*CorpusFolder() / "models")) {
    if (entry.path().extension() != ".bbmodel") continue;
    SCOPED_TRACE(entry.path());
    if (const Opened project = Open(entry.path()); project.asset) Check(project);
  }
  EXPECT_GT(clips_, 10);
}

INSTANTIATE_TEST_SUITE_P(Tools, RoundTrip, ::testing::Values("out.bbmodel", "out.geo.json"),
                         [](const auto& tool) {
                           return tool.index == 0 ? "Blockbench" : "Bedrock";
                         });

}  // namespace
}  // namespace emberbox::test
