// Writes a Blockbench 5 project in the Generic Model format, which takes meshes and many textures.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "bbmodel/animation_writer.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/shapes.h"
#include "writers.h"

namespace emberbox::converters {
namespace bbmodel {
namespace {

using editable::Bone;
using editable::Figure;

/// Each level of the outliner is an object and a list.
constexpr int kDeepestOutliner = limits::kJsonDepth / 2 - 2;

std::string DataUrl(ByteView png) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = "data:image/png;base64,";
  for (std::size_t at = 0; at < png.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, png.size() - at);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= std::uint32_t{png[at + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      url += i <= count ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return url;
}

/// Blockbench sorts the corners of a quad, which keeps only a convex one as it is.
bool IsConvex(std::span<const Point> corners) {
  const auto turn = [&](std::size_t i) {
    return Cross(Subtract(corners[(i + 1) % 4], corners[i % 4]),
                 Subtract(corners[(i + 2) % 4], corners[(i + 1) % 4]));
  };
  return Dot(turn(0), turn(1)) > 0 && Dot(turn(1), turn(2)) > 0 && Dot(turn(2), turn(3)) > 0 &&
         Dot(turn(3), turn(0)) > 0;
}

class ProjectWriter {
 public:
  ProjectWriter(const Figure& figure, ExportJob& job)
      : figure_(figure), model_(figure.model()), job_(job), ids_(job.asset().name) {}

  Json Write() {
    AddTextures();
    const std::vector<std::string> groups = AddGroups();
    Json project;
    project.Set("meta", Json::Object{{"format_version", "5.0", {}},
                                     {"model_format", "free", {}},
                                     {"box_uv", false, {}}});
    project.Set("name", LastPathStep(job_.asset().name));
    const Vec2& size = model_.materials()[0].tex_size;
    project.Set("resolution", Json::Object{{"width", size[0], {}}, {"height", size[1], {}}});
    project.Set("elements", std::move(elements_));
    project.Set("groups", std::move(groups_));
    project.Set("outliner", std::move(outliner_));
    project.Set("textures", std::move(textures_));
    project.Set("animations", WriteAnimations(figure_, groups, ids_, job_));
    return project;
  }

 private:
  void AddTextures() {
    for (std::uint32_t i = 0; i < model_.materials().size(); ++i) {
      const Material& material = model_.materials()[i];
      const TexturePtr image = figure_.Image(i);
      texture_of_.push_back(image ? Json(textures_.size()) : Json(false));
      if (image) AddTexture(*image, i == 0 ? image->name : std::string(material.name), i);
      if (material.wrap) {
        job_.Warning(fmt::format("material {} scrolls, but stands still in Blockbench",
                                 Quote(material.name)));
      }
    }
    for (const Skin& skin : model_.skins()) {
      for (std::uint32_t i = 0; i < skin.textures.size(); ++i) {
        if (skin.textures[i] == kNoIndex) continue;
        const TexturePtr& image = model_.textures()[skin.textures[i]];
        if (image->placeholder || image == figure_.outline.instance.texture(i)) continue;
        AddTexture(*image, std::string(skin.name), i);
      }
    }
  }

  void AddTexture(const Texture& image, const std::string& name, std::uint32_t index) {
    const Material& material = model_.materials()[index];
    Json texture;
    texture.Set("name", texture_names_.Claim(SafeWord(name)) + ".png");
    texture.Set("id", std::to_string(textures_.size()));
    texture.Set("width", image.width);
    texture.Set("height", image.height);
    texture.Set("uv_width", material.tex_size[0]);
    texture.Set("uv_height", material.tex_size[1]);
    texture.Set("render_mode", material.blend == ModelBlend::kAdditive ? "additive"
                               : material.emissive                     ? "emissive"
                                                                       : "default");
    texture.Set("render_sides", material.double_sided ? "double" : "front");
    if (const float seconds = figure_.outline.frame_times[index];
        material.frames > 1 && seconds > 0) {
      texture.Set("fps", Tidy(1.0 / seconds));
    }
    texture.Set("internal", true);
    texture.Set("saved", false);
    texture.Set("uuid", ids_.Next());
    texture.Set("source", DataUrl(EncodePng(image)));
    textures_.push_back(std::move(texture));
  }

  /// Returns the uuid of each bone.
  std::vector<std::string> AddGroups() {
    std::vector<std::string> uuids;
    std::vector<Json::Array> contents;
    for (const Bone& bone : figure_.bones) {
      const bool within_hidden = bone.parent != kNoIndex && !figure_.bones[bone.parent].shown;
      Json group = Node(bone.name, bone.shown || within_hidden, bone.shown);
      group.Set("origin", TidyList(ToModelPoint(bone.pivot)));
      group.Set("rotation", TidyList(ToModelAngles(bone.rot)));
      uuids.push_back(group["uuid"].string());
      groups_.push_back(std::move(group));

      const std::size_t first = elements_.size();
      for (const editable::Cube& cube : bone.cubes) AddCube(cube, bone);
      for (const editable::Mesh& mesh : bone.meshes) AddMesh(mesh, bone);
      for (const editable::Marker& locator : bone.locators) AddLocator(locator, bone);
      contents.emplace_back();
      for (std::size_t i = elements_.size(); i-- > first;) {
        contents.back().push_back(elements_[i]["uuid"]);
      }
    }
    Nest(uuids, std::move(contents));
    return uuids;
  }

  /// Children come after their parents, so going backwards finds each group complete.
  void Nest(std::span<const std::string> uuids, std::vector<Json::Array> elements) {
    std::vector<Json::Array> children(uuids.size());
    for (std::size_t i = uuids.size(); i-- > 0;) {
      std::ranges::move(elements[i], std::back_inserter(children[i]));
      std::ranges::reverse(children[i]);
      Json entry;
      entry.Set("uuid", uuids[i]);
      entry.Set("isOpen", false);
      entry.Set("children", std::move(children[i]));
      const std::uint32_t parent = figure_.bones[i].parent;
      (parent == kNoIndex ? outliner_ : children[parent]).push_back(std::move(entry));
    }
    std::ranges::reverse(outliner_);
  }

  Json Node(std::string_view name, bool exported, bool in_view) {
    Json node;
    node.Set("name", name);
    node.Set("uuid", ids_.Next());
    node.Set("export", exported);
    node.Set("visibility", exported && in_view);
    return node;
  }

  /// From a material's units to those of its texture, or with none the project's.
  [[nodiscard]] double ToTexture(float value, std::size_t axis, std::uint32_t material) const {
    if (texture_of_[material].is_number()) return value;
    return double{value} * model_.materials()[0].tex_size[axis] /
           model_.materials()[material].tex_size[axis];
  }

  [[nodiscard]] Json CubeFace(const std::optional<outline::Face>& face, Side side) const {
    Numbers<4> uv{};
    for (std::size_t i = 0; face && i < 4; ++i) {
      uv[i] = ToTexture(face->rectangle[i], i % 2, face->material);
    }
    std::uint32_t turns = face ? face->turns : 0;
    if (side == Side::kMinusY) uv = {uv[2], uv[3], uv[0], uv[1]};
    if (side == Side::kPlusY) {
      std::swap(uv[0], uv[2]);
      turns = (4 - turns) % 4;
    }
    Json out;
    out.Set("uv", TidyList(uv));
    if (turns != 0) out.Set("rotation", 90 * turns);
    out.Set("texture", face ? texture_of_[face->material] : Json());
    return out;
  }

  void AddCube(const editable::Cube& cube, const Bone& bone) {
    const auto keeps_units = [&](const std::optional<outline::Face>& face) {
      return !face ||
             (ToTexture(1, 0, face->material) == 1 && ToTexture(1, 1, face->material) == 1);
    };
    const bool box_uv = cube.tex_offs && std::ranges::all_of(cube.faces, keeps_units);
    const Point high = Add(cube.low, cube.size);
    Point from = ToModelPoint({high[0], high[1], cube.low[2]});
    // Rounded first, so that a whole size stays whole and the unwrap keeps its texels.
    for (double& value : from) value = Tidy(value);
    Json out = Node(cube.name, cube.shown, bone.shown);
    out.Set("type", "cube");
    out.Set("from", TidyList(from));
    out.Set("to", TidyList(Add(from, cube.size)));
    out.Set("origin", TidyList(ToModelPoint(cube.pivot)));
    SetUnlessZero(out, "rotation", ToModelAngles(cube.rot));
    if (cube.inflate != 0) out.Set("inflate", Tidy(cube.inflate));
    out.Set("box_uv", box_uv);
    out.Set("autouv", 0);
    if (box_uv) out.Set("uv_offset", *cube.tex_offs);
    if (box_uv && cube.mirror) out.Set("mirror_uv", true);
    Json faces;
    for (std::size_t side = 0; side < 6; ++side) {
      faces.Set(kSides[side].theirs, CubeFace(cube.faces[side], static_cast<Side>(side)));
    }
    out.Set("faces", std::move(faces));
    elements_.push_back(std::move(out));
  }

  void AddMesh(const editable::Mesh& mesh, const Bone& bone) {
    std::map<Point, std::string> ids;
    Json::Object vertices;
    Json::Object faces;
    bool smooth = false;
    for (const Face* face : mesh.faces) {
      const auto corners = model_.vertices().subspan(face->first_vertex, face->corners);
      std::vector<Point> points;
      for (const ModelVertex& corner : corners) {
        points.push_back(
            Subtract(ToModelPoint(bone.Place(corner.position)), ToModelPoint(bone.pivot)));
        const auto [id, is_new] = ids.try_emplace(points.back(), fmt::format("v{}", ids.size()));
        if (is_new) vertices.push_back({id->second, TidyList(points.back()), {}});
        smooth |= corner.normal != corners[0].normal;
      }
      const auto add = [&](std::initializer_list<std::size_t> which) {
        Json polygon = Json::Object{{"uv", {}, {}}, {"vertices", {}, {}}};
        for (const std::size_t i : which) {
          const Vec2& size = model_.materials()[face->material].tex_size;
          const Numbers<2> uv{ToTexture(corners[i].uv[0] * size[0], 0, face->material),
                              ToTexture(corners[i].uv[1] * size[1], 1, face->material)};
          polygon.Find("uv")->Set(ids[points[i]], TidyList(uv));
          polygon.Find("vertices")->Push(ids[points[i]]);
        }
        polygon.Set("texture", texture_of_[face->material]);
        faces.push_back({fmt::format("f{}", faces.size()), std::move(polygon), {}});
      };
      if (points.size() == 4 && IsConvex(points)) {
        add({0, 1, 2, 3});
        continue;
      }
      for (std::size_t i = 2; i < points.size(); ++i) add({0, i - 1, i});
    }
    Json out = Node(mesh.name, mesh.shown, bone.shown);
    out.Set("type", "mesh");
    out.Set("origin", TidyList(ToModelPoint(bone.pivot)));
    out.Set("rotation", Vec3{});
    if (smooth) out.Set("shading", "smooth");
    out.Set("vertices", std::move(vertices));
    out.Set("faces", std::move(faces));
    elements_.push_back(std::move(out));
  }

  void AddLocator(const editable::Marker& locator, const Bone& bone) {
    Json out = Node(locator.name, true, bone.shown);
    out.Set("type", "locator");
    out.Set("position", TidyList(ToModelPoint(locator.pos)));
    out.Set("rotation", TidyList(ToModelAngles(locator.rot)));
    elements_.push_back(std::move(out));
  }

  const Figure& figure_;
  const Model& model_;
  ExportJob& job_;
  Uuids ids_;
  UniqueNames texture_names_;
  std::vector<Json> texture_of_;  // By material: an index, or false.
  Json::Array textures_;
  Json::Array elements_;
  Json::Array groups_;
  Json::Array outliner_;
};

bool CheckDepth(const Figure& figure, ExportJob& job) {
  std::vector<int> depths;
  for (const Bone& bone : figure.bones) {
    depths.push_back(bone.parent == kNoIndex ? 1 : depths[bone.parent] + 1);
    if (depths.back() <= kDeepestOutliner) continue;
    job.Error(fmt::format("part {} is too deep for a project, whose groups nest at most {} deep",
                          Quote(bone.name), kDeepestOutliner));
    return false;
  }
  return true;
}

}  // namespace
}  // namespace bbmodel

void WriteBbmodel(ExportJob& job) {
  const std::optional<editable::Figure> figure = editable::MakeFigure(job, "Blockbench");
  if (!figure || !bbmodel::CheckDepth(*figure, job)) return;
  job.SetContent(ToBytes(WriteJson(bbmodel::ProjectWriter(*figure, job).Write())));
}

}  // namespace emberbox::converters
