#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/model_outline.h"
#include "emberbox/model_pose.h"
#include "export_job.h"
#include "points.h"

/// A model as Blockbench and Bedrock think of one. Places are in model space, but absolute, and as
/// they are before any bone has turned. Bones have no scale, so a part's is in its geometry.
namespace emberbox::converters::editable {

struct Cube {
  std::string name;
  bool shown = true;
  Point low{};
  Point size{};
  double inflate = 0;
  Point rot{};
  Point pivot{};
  std::array<std::optional<outline::Face>, 6> faces;
  std::optional<Vec2> tex_offs;  ///< If box UV gives the same `faces`.
  bool mirror = false;
};

struct Mesh {
  std::string name;
  bool shown = true;
  std::vector<const Face*> faces;
};

struct Marker {
  std::string name;
  Point pos{};
  Point rot{};
};

struct Bone {
  std::string name;  ///< Unique in any letter case.
  std::uint32_t parent = kNoIndex;
  bool shown = true;  ///< Neither it nor an ancestor is hidden.
  Point pivot{};
  Point rot{};
  Vec3 scale{1, 1, 1};  ///< With its ancestors'.
  /// What the part's own position and angles have been multiplied by.
  std::array<Vec3, 2> factors{};
  std::vector<Cube> cubes;
  std::vector<Mesh> meshes;
  std::vector<Marker> locators;

  /// Where a point of the part lies.
  [[nodiscard]] Point Place(const Vec3& point) const;
  /// With a place and angles in the part's frame.
  void AddLocator(std::string_view locator, const Vec3& place, const Vec3& angles);
};

struct EffectKey {
  std::uint32_t clip = kNoIndex;  ///< With none, the effect plays all the time.
  float time = 0;
  std::string effect;
  std::string locator;
  std::string script;  ///< Sets the effect's variables.
};

struct Figure {
  ModelInstance original;
  outline::Outline outline;
  ModelPose rest;           ///< With no clip, not even an automatic one.
  std::vector<Bone> bones;  ///< One for each part.
  std::vector<EffectKey> effect_keys;

  [[nodiscard]] const Model& model() const { return *rest.model; }
  /// A material's image, with its colour multiplied in. Null if it is plain white or missing.
  [[nodiscard]] TexturePtr Image(std::uint32_t material) const;
};

/// The job's model with its settings applied. `format` is for warnings. Nothing after an error.
[[nodiscard]] std::optional<Figure> MakeFigure(ExportJob& job, std::string_view format);

/// `"a", "b" and 7 more`, for a warning.
[[nodiscard]] std::string ListOf(std::span<const std::string> names);

}  // namespace emberbox::converters::editable
