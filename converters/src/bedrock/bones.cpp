#include "bedrock/bones.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/part_tree.h"
#include "import/shapes.h"

namespace emberbox::converters::bedrock {
namespace {

/// Bedrock has Y up, and the ground at 0.
Point FromBedrock(const Point& p) { return {p[0], 24 - p[1], p[2]}; }

class BoneImporter {
 public:
  BoneImporter(const Geometry& geometry, const Numbers<2>& texture_size, Diagnostics& diagnostics)
      : bones_(geometry.bones),
        texture_size_(texture_size),
        diagnostics_(diagnostics),
        read_(diagnostics),
        parts_(bones_.size()) {}

  void Import(Json& model) {
    LinkParents();
    for (const Json& bone : bones_) part_names_.Expect(bone["name"].string());
    for (std::size_t i = 0; i < bones_.size(); ++i) AddBone(i);
    Json materials;
    for (auto& [name, material] : materials_) Append(materials, name, std::move(material));
    if (!materials.is_null()) model.Set("materials", std::move(materials));
    model.Set("parts", NestParts(std::move(parts_)));
  }

 private:
  void LinkParents() {
    std::map<std::string, std::size_t> indices;
    for (std::size_t i = 0; i < bones_.size(); ++i) {
      indices.try_emplace(ToLower(read_.Text(bones_[i], "name")), i);
    }
    for (std::size_t i = 0; i < bones_.size(); ++i) {
      const std::string parent = read_.Text(bones_[i], "parent");
      // A few of the game's own files give a top bone itself as its parent.
      if (parent.empty() || ToLower(parent) == ToLower(bones_[i]["name"].string())) continue;
      if (const auto found = indices.find(ToLower(parent)); found != indices.end()) {
        parts_[i].parent = found->second;
      } else {
        diagnostics_.Warning(bones_[i]["parent"].span(),
                             fmt::format("there is no bone {}, so {} has no parent", Quote(parent),
                                         Quote(bones_[i]["name"].string())));
      }
    }
    BreakCycles();
  }

  void BreakCycles() {
    std::vector<std::optional<std::size_t>> reached_from(bones_.size());
    for (std::size_t start = 0; start < bones_.size(); ++start) {
      std::optional<std::size_t> at = start;
      for (; at && !reached_from[*at]; at = parts_[*at].parent) reached_from[*at] = start;
      if (!at || reached_from[*at] != start) continue;
      diagnostics_.Error(
          bones_[*at]["parent"].span(),
          fmt::format("bone {} is its own ancestor", Quote(bones_[*at]["name"].string())));
      parts_[*at].parent.reset();
    }
  }

  [[nodiscard]] Point PivotOf(const Json& bone) const {
    return FromBedrock(read_.Triple(bone, "pivot"));
  }

  void AddBone(std::size_t index) {
    const Json& bone = bones_[index];
    const std::string given = read_.Text(bone, "name");
    const std::string name = part_names_.Claim(given.empty() ? "bone" : given);
    const std::optional<std::size_t> parent = parts_[index].parent;
    Json part = ObjectAt(bone);
    part.Set("name", name);
    SetUnlessZero(part, "pos",
                  Subtract(PivotOf(bone), parent ? PivotOf(bones_[*parent]) : Point{}));
    SetUnlessZero(part, "rot", read_.Triple(bone, "rotation"));

    // The bind pose turns the bone's own shapes, and neither its children nor its animation.
    const Point bind = read_.Triple(bone, "bind_pose_rotation");
    const auto is_turned = [&](const Json& cube) {
      return read_.Triple(cube, "rotation") != Point{};
    };
    if (bind != Point{} &&
        (bone.Has("poly_mesh") || std::ranges::any_of(bone["cubes"].items(), is_turned))) {
      Json holder = ObjectAt(bone);
      holder.Set("name", part_names_.Claim(name + "_bind_pose"));
      holder.Set("rot", TidyList(bind));
      AddShapes(bone, {}, holder);
      parts_.push_back({std::move(holder), index});
    } else {
      AddShapes(bone, bind, part);
    }
    AddLocators(bone, part);
    for (const char* key : {"binding", "texture_meshes"}) {
      if (bone[key].string().empty() && bone[key].items().empty()) continue;
      diagnostics_.Warning(bone[key].span(),
                           fmt::format("bone {}: \"{}\" is left out", Quote(given), key));
    }
    parts_[index].part = std::move(part);
  }

  void AddShapes(const Json& bone, const Point& bind, Json& part) {
    if (read_.Flag(bone, "neverRender")) part.Set("hideBoxes", true);
    Json boxes;
    for (const Json& cube : read_.List(bone, "cubes")) {
      if (read_.IsObject(cube, "each cube")) boxes.Push(ImportCube(cube, bone, bind));
    }
    if (!boxes.is_null()) part.Set("boxes", std::move(boxes));
    const Json& mesh = bone["poly_mesh"];
    if (!mesh.is_null() && read_.IsObject(mesh, "a poly_mesh")) {
      part.Set("meshes", Json::Array{ImportMesh(mesh, PivotOf(bone))});
    }
  }

  Json ImportCube(const Json& cube, const Json& bone, const Point& bind) {
    const Point pivot = PivotOf(bone);
    const Point size = read_.Triple(cube, "size");
    const Point corner = FromBedrock(Add(read_.Triple(cube, "origin"), {0, size[1], 0}));
    Json box = ObjectAt(cube);
    box.Set("origin", TidyList(Subtract(corner, pivot)));
    box.Set("size", TidyList(KeepFloors(size)));
    const double inflate = read_.Number(cube, "inflate", read_.Number(bone, "inflate"));
    SetGrow(box, {inflate, inflate, inflate});
    SetUnlessZero(box, "rot", Add(read_.Triple(cube, "rotation"), bind));
    if (box.Has("rot") && (bind != Point{} || cube.Has("pivot"))) {
      box.Set("pivot", TidyList(bind != Point{} ? Point{} : Subtract(PivotOf(cube), pivot)));
    }
    // An inside-out cube is an outline, which would hide what it surrounds if both sides showed.
    if (size[0] * size[1] * size[2] < 0) {
      materials_["outline"].Set("doubleSided", false);
      box.Set("material", "outline");
    }
    if (cube["uv"].is_object()) {
      AddFaces(cube["uv"], size, box);
    } else {
      SetUnlessZero(box, "texOffs", read_.Vector<2>(cube["uv"], "uv"));
      if (read_.Flag(cube, "mirror", read_.Flag(bone, "mirror"))) box.Set("mirror", true);
    }
    return box;
  }

  void AddFaces(const Json& uvs, const Point& size, Json& box) {
    Json faces;
    for (std::size_t i = 0; i < kSides.size(); ++i) {
      const Json& theirs = uvs[kSides[i].theirs];
      if (theirs.is_null() || !read_.IsObject(theirs, "a face")) continue;
      const std::size_t axis = i / 2;
      const Numbers<2> start = read_.Vector<2>(theirs["uv"], "uv");
      const Numbers<2> extent = read_.Vector<2>(theirs["uv_size"], "uv_size",
                                                {size[axis == 0 ? 2 : 0], size[axis == 1 ? 2 : 1]});
      Numbers<4> uv{start[0], start[1], start[0] + extent[0], start[1] + extent[1]};
      if (axis == 1) uv = {uv[2], uv[3], uv[0], uv[1]};  // As Blockbench has them.
      Json face = ObjectAt(theirs);
      SetFaceUv(face, kSides[i].ours, uv, read_.Number(theirs, "uv_rotation"));
      const std::string instance = read_.Text(theirs, "material_instance");
      if (!instance.empty() && instance != "*") {
        materials_.try_emplace(ToLower(instance), Json::Object());
        face.Set("material", ToLower(instance));
      }
      AddFace(faces, kSides[i].ours, face);
    }
    SetFaces(box, std::move(faces));
  }

  /// What the corners of a poly_mesh choose from, in our space.
  struct MeshLists {
    std::vector<Point> positions;
    std::vector<Point> normals;
    std::vector<Numbers<2>> uvs;
  };

  [[nodiscard]] MeshLists ReadLists(const Json& mesh, const Point& pivot) const {
    MeshLists lists;
    for (const Json& item : read_.List(mesh, "positions")) {
      lists.positions.push_back(Subtract(FromBedrock(read_.Vector<3>(item, "positions")), pivot));
    }
    for (const Json& item : read_.List(mesh, "normals")) {
      const Point normal = read_.Vector<3>(item, "normals");
      lists.normals.push_back({normal[0], -normal[1], normal[2]});
    }
    const Numbers<2> scale = read_.Flag(mesh, "normalized_uvs") ? texture_size_ : Numbers<2>{1, 1};
    for (const Json& item : read_.List(mesh, "uvs")) {
      const Numbers<2> uv = read_.Vector<2>(item, "uvs");
      lists.uvs.push_back({uv[0] * scale[0], texture_size_[1] - uv[1] * scale[1]});  // V runs up.
    }
    return lists;
  }

  /// `indices` are of a position, a normal and a UV. Nothing after an error.
  [[nodiscard]] std::optional<Json> ImportPolygon(std::span<const Point> indices,
                                                  const MeshLists& lists, const Span& place) const {
    const auto fits = [](double index, std::size_t count) {
      return index >= 0 && index < static_cast<double>(count);
    };
    std::vector<PolygonCorner> corners;
    Point normal{};
    for (const auto& [p, n, t] : indices) {
      if (!fits(p, lists.positions.size()) ||
          !(lists.normals.empty() || fits(n, lists.normals.size())) ||
          !(lists.uvs.empty() || fits(t, lists.uvs.size()))) {
        diagnostics_.Error(place, "this polygon names a position, normal or UV that is not there");
        return std::nullopt;
      }
      PolygonCorner corner{static_cast<std::size_t>(p)};
      if (!lists.normals.empty()) corner.normal = lists.normals[static_cast<std::size_t>(n)];
      if (!lists.uvs.empty()) corner.uv = lists.uvs[static_cast<std::size_t>(t)];
      // Exporters write a triangle as a quad with one corner twice.
      if (corners.size() == 3 &&
          std::ranges::count(corners, corner.vertex, &PolygonCorner::vertex) > 0) {
        continue;
      }
      corners.push_back(corner);
      normal = Add(normal, corner.normal);
    }
    // Bedrock's space is left-handed, and exporters differ on the winding.
    if (Dot(normal, AreaVector(corners, lists.positions)) <= 0) std::ranges::reverse(corners);
    return MakePolygon(corners, lists.positions, !lists.uvs.empty()).At(place);
  }

  [[nodiscard]] Json ImportMesh(const Json& mesh, const Point& pivot) const {
    const MeshLists lists = ReadLists(mesh, pivot);
    Json::Array faces;
    std::vector<Point> indices;
    const auto add = [&](const Json& place) {
      if (indices.size() != 3 && indices.size() != 4) {
        diagnostics_.Error(place.span(), "a polygon has 3 or 4 corners");
      } else if (std::optional<Json> polygon = ImportPolygon(indices, lists, place.span())) {
        faces.push_back(std::move(*polygon));
      }
      indices.clear();
    };
    const Json& polys = mesh["polys"];
    if (polys.string() == "tri_list" || polys.string() == "quad_list") {
      for (std::size_t i = 0; i < lists.positions.size(); ++i) {
        indices.emplace_back().fill(static_cast<double>(i));
        if (indices.size() == (polys.string() == "tri_list" ? 3 : 4)) add(polys);
      }
      if (!indices.empty()) diagnostics_.Error(polys.span(), "the last polygon is not whole");
    } else {
      for (const Json& polygon : read_.List(mesh, "polys")) {
        for (const Json& corner : polygon.items())
          indices.push_back(read_.Vector<3>(corner, "polys"));
        add(polygon);
      }
    }
    Json::Array vertices;
    for (const Point& position : lists.positions) vertices.push_back(TidyList(position));
    Json out = ObjectAt(mesh);
    out.Set("vertices", std::move(vertices));
    out.Set("faces", std::move(faces));
    return out;
  }

  void AddLocators(const Json& bone, Json& part) {
    constexpr std::string_view kNullObject = "_null_";  // Blockbench's mark for an IK target.
    Json locators;
    for (const auto& [key, theirs, place] : read_.Map(bone, "locators")) {
      const std::string name = key.substr(key.starts_with(kNullObject) ? kNullObject.size() : 0);
      const Point offset = read_.Vector<3>(theirs.is_object() ? theirs["offset"] : theirs, key);
      Json& locator = locators.Push(ObjectAt(theirs));
      locator.Set("name", locator_names_.Claim(name.empty() ? "locator" : name));
      SetUnlessZero(locator, "pos", Subtract(FromBedrock(offset), PivotOf(bone)));
      SetUnlessZero(locator, "rot", read_.Triple(theirs, "rotation"));
      if (theirs["ignore_inherited_scale"].boolean()) {
        diagnostics_.Warning(
            place, fmt::format("locator {}: \"ignore_inherited_scale\" is left out", Quote(key)));
      }
    }
    if (!locators.is_null()) part.Set("locators", std::move(locators));
  }

  std::span<const Json> bones_;
  Numbers<2> texture_size_;
  Diagnostics& diagnostics_;
  FieldReader read_;
  std::vector<FlatPart> parts_;  // One for each bone, and then those that hold bind poses.
  std::map<std::string, Json> materials_;
  UniqueNames part_names_;
  UniqueNames locator_names_;
};

}  // namespace

void ImportBones(const Geometry& geometry, const Numbers<2>& texture_size, Json& model,
                 Diagnostics& diagnostics) {
  BoneImporter(geometry, texture_size, diagnostics).Import(model);
}

}  // namespace emberbox::converters::bedrock
