// Writes Bedrock geometry, with its animations and its texture beside it.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bedrock/animation_writer.h"
#include "bedrock/atlas.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/shapes.h"
#include "writers.h"

namespace emberbox::converters {
namespace bedrock {
namespace {

using editable::Bone;
using editable::Cube;
using editable::Figure;
using editable::ListOf;

Json Place(const Point& point) { return TidyList(Point{point[0], 24 - point[1], point[2]}); }

class GeometryWriter {
 public:
  GeometryWriter(const Figure& figure, const Atlas& atlas) : figure_(figure), atlas_(atlas) {}

  Json Write(const std::string& name) {
    Json::Array bones;
    for (const Bone& bone : figure_.bones) bones.push_back(WriteBone(bone));
    Json geometry;
    geometry.Set("description", Describe(name));
    geometry.Set("bones", std::move(bones));
    Json file;
    file.Set("format_version", turns_faces_ ? "1.21.0" : "1.12.0");
    file.Set("minecraft:geometry", Json::Array(1, geometry));
    return file;
  }

 private:
  /// The game culls by the visible bounds, which are in blocks and get room for clips to move in.
  [[nodiscard]] Json Describe(const std::string& name) const {
    Bounds bounds = PosedBounds(figure_.model(), figure_.rest.bones);
    bounds.Include({});
    const float reach = std::max({-bounds.min[0], bounds.max[0], -bounds.min[2], bounds.max[2]});
    const float low = std::floor(2 * bounds.min[1] - 1) / 2;
    const float high = std::ceil(2 * bounds.max[1] + 1) / 2;
    Json description;
    description.Set("identifier", "geometry." + name);
    description.Set("texture_width", atlas_.size[0]);
    description.Set("texture_height", atlas_.size[1]);
    description.Set("visible_bounds_width", std::ceil(2 * reach + 1));
    description.Set("visible_bounds_height", high - low);
    description.Set("visible_bounds_offset", Vec3{0, (low + high) / 2, 0});
    return description;
  }

  Json WriteBone(const Bone& bone) {
    Json out;
    out.Set("name", bone.name);
    if (bone.parent != kNoIndex) out.Set("parent", figure_.bones[bone.parent].name);
    out.Set("pivot", Place(bone.pivot));
    SetUnlessZero(out, "rotation", bone.rot);
    Json cubes;
    for (const Cube& cube : bone.cubes) {
      if (bone.shown && cube.shown) cubes.Push(WriteCube(cube));
    }
    if (!cubes.is_null()) out.Set("cubes", std::move(cubes));
    Json locators;
    for (const editable::Marker& locator : bone.locators) {
      Json turned = Json::Object{{"offset", Place(locator.pos), {}}};
      SetUnlessZero(turned, "rotation", locator.rot);
      Append(locators, locator.name, turned.Has("rotation") ? turned : turned["offset"]);
    }
    if (!locators.is_null()) out.Set("locators", std::move(locators));
    return out;
  }

  Json WriteCube(const Cube& cube) {
    Json out;
    out.Set("origin", Place(Add(cube.low, {0, cube.size[1], 0})));
    out.Set("size", TidyList(cube.size));
    if (cube.inflate != 0) out.Set("inflate", Tidy(cube.inflate));
    if (cube.rot != Point{}) out.Set("pivot", Place(cube.pivot));
    SetUnlessZero(out, "rotation", cube.rot);
    const auto is_usual = [&](const std::optional<outline::Face>& face) {
      return face && atlas_.tops[face->material] == atlas_.tops[cube.faces[0]->material];
    };
    if (cube.tex_offs && std::ranges::all_of(cube.faces, is_usual)) {
      const auto [u, v] = *cube.tex_offs;
      out.Set("uv", Vec2{u, v + atlas_.tops[cube.faces[0]->material]});
      if (cube.mirror) out.Set("mirror", true);
      return out;
    }
    Json faces = Json::Object();
    for (std::size_t side = 0; side < 6; ++side) {
      if (!cube.faces[side]) continue;
      faces.Set(kSides[side].theirs, WriteFace(*cube.faces[side], static_cast<Side>(side)));
    }
    out.Set("uv", std::move(faces));
    return out;
  }

  Json WriteFace(outline::Face face, Side side) {
    auto& [u1, v1, u2, v2] = face.rectangle;
    if (side == Side::kPlusY) {
      // Their corners are ours reflected, which also reverses the sense of a turn.
      std::swap(v1, v2);
      face.turns = (4 - face.turns) % 4;
    }
    Json out;
    out.Set("uv", TidyList(Numbers<2>{u1, double{v1} + atlas_.tops[face.material]}));
    out.Set("uv_size", TidyList(Numbers<2>{double{u2} - u1, double{v2} - v1}));
    if (face.turns != 0) out.Set("uv_rotation", 90 * face.turns);
    turns_faces_ |= face.turns != 0;
    return out;
  }

  const Figure& figure_;
  const Atlas& atlas_;
  bool turns_faces_ = false;
};

/// For each material, whether a cube that is written has it. Warns of the shapes that are not.
std::vector<bool> SurveyShapes(const Figure& figure, ExportJob& job) {
  std::vector<bool> used(figure.model().materials().size());
  std::vector<std::string> hidden;
  std::vector<std::string> meshes;
  for (const Bone& bone : figure.bones) {
    if (!bone.meshes.empty()) meshes.push_back(bone.name);
    for (const Cube& cube : bone.cubes) {
      if (!bone.shown || !cube.shown) {
        if (hidden.empty() || hidden.back() != bone.name) hidden.push_back(bone.name);
        continue;
      }
      for (const std::optional<outline::Face>& face : cube.faces) {
        if (face) used[face->material] = true;
      }
    }
  }
  if (!meshes.empty()) {
    job.Warning(
        fmt::format("Bedrock has only cubes, so the meshes of {} are left out", ListOf(meshes)));
  }
  if (!hidden.empty()) {
    job.Warning(
        fmt::format("the hidden boxes of {} are left out; --set may show them", ListOf(hidden)));
  }
  return used;
}

void WarnOfLooks(const Figure& figure, const std::vector<bool>& used, ExportJob& job) {
  for (std::size_t i = 0; i < used.size(); ++i) {
    const Material& material = figure.model().materials()[i];
    for (const auto& [has, feature] :
         {std::pair(material.emissive, "glow"),
          std::pair(material.blend > ModelBlend::kCutout, "blending"),
          std::pair(material.frames > 1 || material.wrap, "moving texture")}) {
      if (!used[i] || !has) continue;
      job.Warning(
          fmt::format("the {} of material {} is left out; in Bedrock the entity file gives it",
                      feature, Quote(material.name)));
    }
  }
  std::vector<std::string> skins;
  for (const Skin& skin : figure.model().skins()) skins.emplace_back(skin.name);
  if (!skins.empty() && figure.original.skin() == kNoIndex) {
    job.Warning(
        fmt::format("the skins {} are left out; --set skin=NAME writes one", ListOf(skins)));
  }
}

void AttachTexture(const TexturePtr& image, ExportJob& job) {
  // The input's own file, if it lies in that place, has the same pixels in other bytes.
  const Result<Bytes> there = ReadFile(job.Sibling(".png"));
  const Result<Texture> old = there ? DecodeImage(*there, "") : Failure("");
  if (old && old->width == image->width && std::ranges::equal(old->rgba, image->rgba)) return;
  job.AttachSibling(".png", EncodePng(*image));
}

}  // namespace
}  // namespace bedrock

void WriteBedrockGeometry(ExportJob& job) {
  using namespace bedrock;
  const std::optional<Figure> figure = editable::MakeFigure(job, "Bedrock");
  if (!figure) return;
  const std::vector<bool> used = SurveyShapes(*figure, job);
  WarnOfLooks(*figure, used, job);
  const Result<Atlas> atlas = MakeAtlas(*figure, used);
  if (!atlas) return job.Error(atlas.error());
  if (atlas->image) AttachTexture(atlas->image, job);
  if (!figure->model().clips().empty() || !figure->effect_keys.empty()) {
    job.AttachSibling(".animation.json", ToBytes(WriteJson(WriteAnimations(*figure, job))));
  }
  job.SetContent(ToBytes(WriteJson(GeometryWriter(*figure, *atlas).Write(ShortIdentifier(job)))));
}

void WriteBedrockAnimations(ExportJob& job) {
  if (const std::optional<editable::Figure> figure = editable::MakeFigure(job, "Bedrock")) {
    job.SetContent(ToBytes(WriteJson(bedrock::WriteAnimations(*figure, job))));
  }
}

}  // namespace emberbox::converters
