#include <algorithm>
#include <cmath>
#include <utility>

#include "bbmodel/elements.h"

namespace emberbox::converters::bbmodel {
namespace {

constexpr int kAllFaces = 63;

/// For each side, its material, or nothing if it is not drawn.
using SideMaterials = std::array<std::optional<std::string>, 6>;

class CubeImporter {
 public:
  CubeImporter(const Json& cube, const Project& project)
      : cube_(cube),
        project_(project),
        read_(project.read),
        box_(ObjectAt(cube)),
        box_uv_(read_.Flag(cube, "box_uv", project.box_uv)) {}

  Json Import(const Point& pivot, Materials& materials) {
    const std::string name = read_.Text(cube_, "name");
    if (!name.empty() && name != "cube") box_.Set("name", name);
    const bool inside_out = WriteShape(pivot);
    SideMaterials sides;
    for (std::size_t i = 0; i < kSides.size(); ++i) {
      sides[i] = materials.ForFace(cube_["faces"][kSides[i].theirs], inside_out);
    }
    if (box_uv_) {
      WriteBoxUv(std::move(sides));
    } else {
      WriteFaces(sides);
    }
    return std::move(box_);
  }

 private:
  /// Returns whether the box is inside out.
  bool WriteShape(const Point& pivot) {
    if (!cube_.Has("from") || !cube_.Has("to")) {
      project_.context.diagnostics().Error(cube_.span(), R"(a cube needs "from" and "to")");
    }
    const Point from = read_.Triple(cube_, "from");
    const Point to = read_.Triple(cube_, "to");
    const Point size = Subtract(to, from);
    const Point centre = ToModelPoint(read_.Triple(cube_, "origin"));
    const Point angles = ToModelAngles(read_.Triple(cube_, "rotation"));
    const Point stretch = read_.Triple(cube_, "stretch", {1, 1, 1});
    const Point rescale = read_.Flag(cube_, "rescale") ? Rescale(angles) : Point{1, 1, 1};
    const double inflate = read_.Number(cube_, "inflate");

    // Stretching goes into `grow`, which leaves the unwrap as it is.
    Point origin = ToModelPoint({to[0], to[1], from[2]});
    Point grow{};
    double volume = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double half = size[axis] / 2;
      origin[axis] += (origin[axis] + half - centre[axis]) * (rescale[axis] - 1);
      grow[axis] = Tidy((half + inflate) * stretch[axis] * rescale[axis] - half);
      volume *= size[axis];
    }
    box_.Set("origin", TidyList(Subtract(origin, pivot)));
    box_.Set("size", TidyList(box_uv_ ? KeepFloors(size) : size));
    SetGrow(box_, grow);
    SetUnlessZero(box_, "rot", angles);
    if (box_.Has("rot")) box_.Set("pivot", TidyList(Subtract(centre, pivot)));
    fractional_ = std::ranges::any_of(size, [](double s) { return Tidy(s) != std::round(s); });
    return volume < 0;
  }

  void WriteBoxUv(SideMaterials sides) {
    SetUnlessZero(box_, "texOffs", read_.Vector<2>(cube_["uv_offset"], "uv_offset"));
    const bool unshaded_means_mirror = project_.OlderThan(4, 5) && project_.box_uv;
    if (read_.Flag(cube_, "mirror_uv",
                   unshaded_means_mirror && !read_.Flag(cube_, "shade", true))) {
      box_.Set("mirror", true);
      std::swap(sides[0], sides[1]);  // We name these two by their rectangles, not their places.
    }
    if (project_.format == "modded_entity" && fractional_) box_.Set("floorUv", false);
    const std::string common = WriteMaterial(sides);
    int mask = 0;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (sides[i] && *sides[i] != common) return WriteFaceList(sides, common);
      mask |= sides[i] ? 1 << i : 0;
    }
    if (mask != kAllFaces) box_.Set("faceMask", mask);
  }

  void WriteFaces(SideMaterials& sides) {
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (!cube_["faces"][kSides[i].theirs].is_object()) sides[i].reset();
    }
    WriteFaceList(sides, WriteMaterial(sides));
  }

  /// Gives the box the material that most of its faces have, and returns that.
  std::string WriteMaterial(const SideMaterials& sides) {
    const auto* const most = std::ranges::max_element(sides, {}, [&](const auto& material) {
      return material ? std::ranges::count(sides, material) : 0;
    });
    std::string name = most->value_or(std::string(Materials::kDefault));
    if (name != Materials::kDefault) box_.Set("material", name);
    return name;
  }

  void WriteFaceList(const SideMaterials& sides, const std::string& common) {
    Json faces = Json::Object();
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (!sides[i]) continue;
      const Json& theirs = cube_["faces"][kSides[i].theirs];
      Json face = ObjectAt(theirs);
      if (!box_uv_) {
        SetFaceUv(face, kSides[i].ours, read_.Vector<4>(theirs["uv"], "uv"),
                  read_.Number(theirs, "rotation"));
      }
      if (*sides[i] != common) face.Set("material", *sides[i]);
      AddFace(faces, kSides[i].ours, face);
    }
    SetFaces(box_, std::move(faces));
  }

  const Json& cube_;
  const Project& project_;
  const FieldReader& read_;
  Json box_;
  bool box_uv_;
  bool fractional_ = false;
};

}  // namespace

Json ImportCube(const Json& cube, const Point& pivot, const Project& project,
                Materials& materials) {
  return CubeImporter(cube, project).Import(pivot, materials);
}

}  // namespace emberbox::converters::bbmodel
