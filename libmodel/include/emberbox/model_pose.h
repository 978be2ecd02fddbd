#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/geometry.h"
#include "emberbox/model.h"

namespace emberbox {

/// Relative to the parent, in model space: the rest pose plus animation, with angles unwrapped.
struct PartPose {
  Vec3 pos{};
  Vec3 rot{};
  Vec3 scale{1, 1, 1};
  bool visible = true;         ///< Its own boxes are drawn.
  bool branch_visible = true;  ///< Neither it nor an ancestor is hidden, so children may be drawn.

  friend bool operator==(const PartPose&, const PartPose&) = default;
};

/// Sample the texture at uv * uv_scale + uv_offset, and multiply by `color` (sRGB, straight alpha).
struct MaterialPose {
  Vec2 uv_offset{};
  Vec2 uv_scale{1, 1};
  Vec4 color{1, 1, 1, 1};

  friend bool operator==(const MaterialPose&, const MaterialPose&) = default;
};

/// The matrix of a bone that is not drawn. It collapses every triangle to a point.
inline constexpr Affine kHiddenBone{{}};

/// Where poses are written, one instance after another. An empty span is skipped, with its work.
struct PoseOutput {
  std::span<PartPose> parts;
  /// For each part: from the part to model space.
  std::span<Affine> matrices;
  /// For each bone: from ModelVertex::position to world space, with the model standing at the
  /// origin, or kHiddenBone. With `materials`, this is all that drawing needs.
  std::span<Affine> bones;
  std::span<MaterialPose> materials;
  /// What drives the attached effects: see Attachment::first_signal.
  std::span<float> signals;
};

/// A point on or in a posed model, in world space.
struct ModelPoint {
  Vec3 position{};
  Vec3 normal{};  ///< Like `uv` and `material`, only for a point on the surface.
  Vec2 uv{};
  std::uint32_t material = 0;
  std::uint32_t shape = 0;
};

/// All of one instance's pose; see PoseOutput. Posing into it again allocates nothing.
struct EMBERBOX_API ModelPose {
  ModelPtr model;
  std::vector<PartPose> parts;
  std::vector<Affine> matrices;
  std::vector<Affine> bones;
  std::vector<MaterialPose> materials;
  std::vector<float> signals;

  [[nodiscard]] bool IsDrawn(const Face& face) const { return bones[face.bone] != kHiddenBone; }
};

/// From a locator's frame (metres, +Y up, +Z forward) to world space. To have it carry a model or
/// an effect, multiply the carrier's own transform by this. `matrices` is one instance's.
[[nodiscard]] EMBERBOX_API Affine LocatorMatrix(const Locator& locator,
                                                std::span<const Affine> matrices);

/// The same for a part's own pivot.
[[nodiscard]] EMBERBOX_API Affine PartFrame(const Affine& matrix);

/// The exact bounds, in world space, of what is drawn. `bones` is one instance's.
[[nodiscard]] EMBERBOX_API Bounds PosedBounds(const Model& model, std::span<const Affine> bones);

/// A point inside one of the boxes that are drawn, each as likely as the next. The same `key` gives
/// the same point. Nothing if no box is drawn.
[[nodiscard]] EMBERBOX_API std::optional<ModelPoint> RandomBoxPoint(const Model& model,
                                                                    std::span<const Affine> bones,
                                                                    std::uint32_t key);

/// A point spread evenly over the drawn surface of the model, or of one part.
[[nodiscard]] EMBERBOX_API std::optional<ModelPoint> RandomSurfacePoint(
    const Model& model, std::span<const Affine> bones, std::uint32_t key,
    std::uint32_t part = kNoIndex);

}  // namespace emberbox
