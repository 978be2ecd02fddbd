// Boxes and meshes.

#include <fmt/core.h>

#include <algorithm>

#include "compile/build.h"
#include "emberbox/internal/limits.h"
#include "mesh_builder.h"
#include "vector_math.h"

namespace emberbox::model {
namespace {

constexpr std::size_t kMaxFaces = 6 * limits::kBoxes;
constexpr std::array<const char*, 6> kSideNames = {"left",   "right", "top",
                                                   "bottom", "front", "back"};

using Pair = std::array<Number, 2>;

/// What a box or a mesh takes from where it stands.
struct Inherited {
  Site site;
  std::uint32_t part = 0;
  ShapeKind kind = ShapeKind::kBox;
  Allowed allowed;
  Pair tex_offs;
  std::optional<Pair> tex_size;
  Number mirror;
  std::uint32_t material = 0;
  std::uint32_t layer = kNoIndex;
  bool copy = false;  ///< A layer's copy of a part's box.
};

class ShapeCompiler {
 public:
  explicit ShapeCompiler(Build& build) : build_(build), geometry_(build.tables.geometry) {}

  void Run() {
    for (std::uint32_t part = 0; part < build_.parts.size(); ++part) {
      geometry_.bones.push_back({part});
    }
    for (std::uint32_t part = 0; part < build_.parts.size() && !build_.refused; ++part) {
      const Record record = build_.parts[part].record();
      const Inherited from = InheritedFrom(part);
      std::uint32_t index = 0;
      for (const Record& box : record.Children("boxes")) AddBox(box, from, index++);
      index = 0;
      for (const Record& mesh : record.Children("meshes")) AddMesh(mesh, from, index++);
    }
    for (Unit& unit : build_.units) {
      for (const JsonMember& layer : unit.file()["layers"].members()) AddLayer(unit, layer.key);
      AddAttached(unit.file().Children("skinBoxes"), Outside(unit, ShapeKind::kSkinBox));
    }
    builder_.Finish(build_.tables.materials, geometry_);
  }

 private:
  Pair TexOffs(const Record& record, const Site& site) {
    const Json* value = &record["texOffs"];
    if (value->is_string()) {
      const auto index = site.unit->map_tex.Require(*value, "mapTex entry", build_.diagnostics);
      if (!index) return {};
      value = &site.unit->definition.fields["mapTex"].members()[*index].value;
    }
    const Site field = site.Within("texOffs");
    return {build_.ShapeNumber(*value, field, 0), build_.ShapeNumber(*value, field, 1)};
  }

  std::optional<Pair> TexSize(const Record& record, const Site& site) {
    if (!record.Has("texSize")) return std::nullopt;
    Pair size;
    build_.ShapeNumbers(record, "texSize", site, size);
    if (std::min(size[0].value, size[1].value) <= 0) {
      build_.diagnostics.Error(record["texSize"].span(), R"("texSize" must be more than 0)");
    }
    return size;
  }

  std::uint32_t Material(const Json& name, const Unit& unit, std::uint32_t otherwise) {
    if (name.is_null()) return otherwise;
    return unit.materials.Require(name, "material", build_.diagnostics).value_or(otherwise);
  }

  static Inherited Outside(Unit& unit, ShapeKind kind) {
    return {.site = unit.site(),
            .kind = kind,
            .allowed = unit.allowed,
            .material = *unit.materials.Find("default")};
  }

  Inherited InheritedFrom(std::uint32_t part) {
    const PartSource& source = build_.parts[part];
    const Record record = source.record();
    Inherited from = Outside(*source.unit, ShapeKind::kBox);
    from.site = source.site();
    from.part = part;
    from.allowed = source.allowed;
    from.tex_offs = TexOffs(record, from.site);
    from.tex_size = TexSize(record, from.site);
    from.mirror = build_.ShapeNumber(record["mirror"], from.site.Within("mirror"));
    from.material = Material(record["material"], *source.unit, from.material);
    return from;
  }

  void AddLayer(Unit& unit, const std::string& name) {
    const std::uint32_t layer = *unit.layers.Find(name);
    const Record& record = build_.layers[layer];
    Inherited own = Outside(unit, ShapeKind::kLayerBox);
    own.layer = layer;
    own.allowed |= ReadAllowed(record["allow"], build_.diagnostics);
    for (const Json& part_name : record["parts"].items()) {
      for (const std::uint32_t part : build_.RequireParts(unit, part_name)) {
        if (!build_.Repeat(*build_.parts[part].fields)) return;
        Inherited from = InheritedFrom(part);
        from.kind = own.kind;
        from.layer = layer;
        from.allowed |= own.allowed;
        from.copy = true;
        std::uint32_t index = 0;
        for (const Record& box : build_.parts[part].record().Children("boxes")) {
          if (!box.Has("layer")) AddBox(box, from, index);
          ++index;
        }
      }
    }
    AddAttached(record.Children("boxes"), own);
  }

  void AddAttached(const std::vector<Record>& boxes, Inherited from) {
    Unit& unit = *from.site.unit;
    for (std::uint32_t index = 0; index < boxes.size(); ++index) {
      const Record& box = boxes[index];
      for (const std::uint32_t part : build_.RequireParts(unit, box["part"])) {
        const PartSource& source = build_.parts[part];
        if (!source.locals.empty() && !build_.Repeat(box.json())) return;
        from.part = part;
        from.site = Site{&unit, source.locals, source.key}.Within("attached");
        AddBox(box, from, index);
      }
    }
  }

  /// Registers the shape, and settles its layer, material and bone. False past the limits.
  bool Begin(const Record& record, Inherited& from, std::uint32_t index, std::uint32_t& bone) {
    if (geometry_.shapes.size() == limits::kBoxes) {
      build_.Refuse(record.span(), fmt::format("a model has at most {} boxes", limits::kBoxes));
    }
    if (build_.refused) return false;
    const Unit& unit = *from.site.unit;
    if (record.Has("layer")) {
      from.layer =
          unit.layers.Require(record["layer"], "layer", build_.diagnostics).value_or(kNoIndex);
    }
    if (from.copy) from.material = Material(record["material"], unit, from.material);
    if (from.layer != kNoIndex) {
      from.material = Material(build_.layers[from.layer]["material"], unit, from.material);
    }
    if (!from.copy) from.material = Material(record["material"], unit, from.material);

    Bone wanted{from.part, from.layer, 0, from.kind == ShapeKind::kSkinBox};
    for (const Json& name : record.json()["hiddenBy"].items()) {
      if (const auto layer = unit.layers.Require(name, "layer", build_.diagnostics)) {
        wanted.hidden_by |= 1U << *layer;
      }
    }
    bone = from.part;
    if (wanted.layer != kNoIndex || wanted.hidden_by != 0 || wanted.skin_box != 0) {
      const auto [place, added] =
          bones_.try_emplace({wanted.part, wanted.layer, wanted.hidden_by, wanted.skin_box},
                             static_cast<std::uint32_t>(geometry_.bones.size()));
      if (added) geometry_.bones.push_back(wanted);
      bone = place->second;
    }
    geometry_.shapes.push_back({from.kind, from.part, index, {}});
    build_.shapes.push_back(
        {record.span(), from.allowed | ReadAllowed(record["allow"], build_.diagnostics)});
    return true;
  }

  [[nodiscard]] Pair TexSizeFor(const Inherited& from, std::uint32_t material) const {
    return from.tex_size.value_or(build_.tables.materials[material].tex_size);
  }

  void ReadFaces(const Record& record, const Inherited& from, BoxRecord& box) {
    const Json& faces = record["faces"];
    const bool recoloured = from.copy && build_.layers[from.layer].Has("material");
    for (std::size_t side = 0; side < 6; ++side) {
      BoxFace& face = box.faces[side];
      face.material = from.material;
      const Json& given = faces[kSideNames[side]];
      if (!faces.is_null() && given.is_null()) face.mapping = BoxFace::kAbsent;
      if (const Json& uv = given.is_array() ? given : given["uv"]; !uv.is_null()) {
        face.mapping = BoxFace::kRectangle;
        for (std::size_t i = 0; i < 4; ++i) {
          box.numbers[BoxRecord::kRectangles + 4 * side + i] =
              build_.ShapeNumber(uv, from.site.Within(side), i);
        }
      }
      const int rotation = given["rotation"].integer();
      if (rotation % 90 != 0) {
        build_.diagnostics.Error(given["rotation"].span(), R"("rotation" takes a multiple of 90)");
      }
      face.turns = (rotation / 90 + 4) % 4;
      if (!recoloured) face.material = Material(given["material"], *from.site.unit, face.material);
      std::ranges::copy(TexSizeFor(from, face.material),
                        &box.numbers[BoxRecord::kTexSizes + 2 * side]);
      if (face.mapping == BoxFace::kUnwrapped) build_.shapes.back().unwrapped[side] = true;
    }
  }

  void AddBox(const Record& record, Inherited from, std::uint32_t index) {
    BoxRecord box;
    box.shape = static_cast<std::uint32_t>(geometry_.shapes.size());
    if (!Begin(record, from, index, box.bone)) return;
    const Site& site = from.site = from.site.Within(index);
    const auto read = [&](const char* name, std::size_t first, std::size_t count) {
      build_.ShapeNumbers(record, name, site, std::span(box.numbers).subspan(first, count));
    };
    read("origin", BoxRecord::kOrigin, 3);
    read("size", BoxRecord::kSize, 3);
    read("grow", BoxRecord::kGrow, 3);
    read("rot", BoxRecord::kRot, 3);
    read("pivot", BoxRecord::kPivot, 3);
    read("faceMask", BoxRecord::kFaceMask, 1);
    read("humanoid", BoxRecord::kHumanoid, 1);
    read("floorUv", BoxRecord::kFloorUv, 1);
    read("visible", BoxRecord::kVisible, 1);
    if (record.json().Has("offset")) read("offset", BoxRecord::kOffset, 3);
    box.centred = record.Has("pivot") ? 0 : 1;
    box.numbers[BoxRecord::kMirror] = from.mirror;
    if (record.Has("mirror")) read("mirror", BoxRecord::kMirror, 1);
    std::ranges::copy(record.Has("texOffs") ? TexOffs(record, site) : from.tex_offs,
                      &box.numbers[BoxRecord::kTexOffs]);
    if (record.Has("texSize")) from.tex_size = TexSize(record, site);
    if (from.layer != kNoIndex) {
      box.numbers[BoxRecord::kLayerGrow] =
          build_.ShapeNumber(build_.layers[from.layer]["grow"], site.Within("layer"));
    }
    ReadFaces(record, from, box);

    build_.shapes.back().thin =
        std::ranges::any_of(std::span(box.numbers).subspan(BoxRecord::kSize, 3),
                            [](const Number& size) { return size.value > 0 && size.value < 1; });
    geometry_.shapes.back().frame = builder_.AddBox(box);
    if (build_.keeps_all_boxes || std::ranges::any_of(box.numbers, &Number::varies)) {
      build_.tables.boxes.push_back(box);
    }
  }

  void AddPolygon(const Json& polygon, std::span<const Vec3> points, const Inherited& from,
                  std::uint32_t bone) {
    const auto indices = polygon["vertices"].items();
    for (const char* list : {"uvs", "normals"}) {
      if (polygon.Has(list) && polygon[list].items().size() != indices.size()) {
        return build_.diagnostics.Error(
            polygon[list].span(), fmt::format("this face has {} corners, and needs as many {}",
                                              indices.size(), Quote(list)));
      }
    }
    const std::uint32_t material = Material(polygon["material"], *from.site.unit, from.material);
    const Pair size = TexSizeFor(from, material);
    std::array<ModelVertex, 4> corners{};
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto vertex = static_cast<std::size_t>(indices[i].integer());
      if (vertex >= points.size()) {
        return build_.diagnostics.Error(
            indices[i].span(), fmt::format("there is no vertex {}: the mesh has {}, counted from 0",
                                           vertex, points.size()));
      }
      const Json& uv = polygon["uvs"][i];
      corners[i] = {points[vertex],
                    Normalize(ReadPoint(polygon["normals"][i])),
                    {uv[0].real() / size[0].value, uv[1].real() / size[1].value}};
    }
    const auto shape = static_cast<std::uint32_t>(geometry_.shapes.size() - 1);
    builder_.AddFace({0, 0, Side::kNone, bone, material, shape}, {corners.data(), indices.size()});
    if (builder_.face_count() > kMaxFaces) {
      build_.Refuse(polygon.span(), fmt::format("a model has at most {} faces", kMaxFaces));
    }
  }

  static Vec3 ReadPoint(const Json& point) {
    return {point[0].real(), point[1].real(), point[2].real()};
  }

  void AddMesh(const Record& record, Inherited from, std::uint32_t index) {
    from.kind = ShapeKind::kMesh;
    std::uint32_t bone = 0;
    if (!Begin(record, from, index, bone) || !record["visible"].boolean()) return;
    std::vector<Vec3> points;
    Bounds bounds;
    for (const Json& vertex : record["vertices"].items()) {
      const auto at = [&](std::size_t axis) { return build_.ShapeNumber(vertex, {}, axis).value; };
      bounds.Include(points.emplace_back(Vec3{at(0), at(1), at(2)}));
    }
    for (std::size_t axis = 0; axis < 3 && !bounds.empty(); ++axis) {
      Vec4& row = geometry_.shapes.back().frame.rows[axis];
      row[axis] = bounds.max[axis] - bounds.min[axis];
      row[3] = bounds.min[axis];
    }
    for (const Json& polygon : record["faces"].items()) {
      if (!build_.refused) AddPolygon(polygon, points, from, bone);
    }
  }

  Build& build_;
  Geometry<Owned>& geometry_;
  MeshBuilder builder_;
  std::map<std::array<std::uint32_t, 4>, std::uint32_t> bones_;
};

}  // namespace

void CompileShapes(Build& build) { ShapeCompiler(build).Run(); }

}  // namespace emberbox::model
