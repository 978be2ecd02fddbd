#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "emberbox/model_pose.h"
#include "viewport/lens.h"

namespace emberbox::editor {

/// Where a ray meets a posed model.
struct Hit {
  std::uint32_t face = 0;   ///< In the pose's Model::faces(), which gives its side and material.
  std::uint32_t shape = 0;  ///< In Model::shapes(), which says which box or mesh it is.
  std::uint32_t part = 0;
  Point point{0};
  Point normal{0};  ///< A unit vector, towards the ray's origin.
  Vec2 uv{};        ///< As ModelVertex::uv.
  double distance = 0;
};

/// Casts rays at the faces that one pose draws. Making one takes a pass over the faces; a ray then
/// visits only those of the boxes that it comes near.
class Picker {
 public:
  /// `pose` must outlive it, unchanged.
  explicit Picker(const ModelPose& pose);

  /// The nearest hit that `accept` takes, if given. Transparent texels are hit like any other, and
  /// the back of a face is hit if its material draws it.
  [[nodiscard]] std::optional<Hit> Pick(const Ray& ray,
                                        const std::function<bool(const Hit&)>& accept = {}) const;

 private:
  struct Run {  // Consecutive faces of one shape, and a ball around them.
    Point centre;
    double radius;
    std::uint32_t first;
    std::uint32_t end;
  };

  [[nodiscard]] std::optional<Hit> Meet(const Ray& ray, std::uint32_t index) const;

  const ModelPose* pose_;
  std::vector<Run> runs_;
};

/// Corner `index` of `face`, in world space. The index wraps.
[[nodiscard]] Point CornerOf(const ModelPose& pose, const Face& face, std::uint32_t index);

}  // namespace emberbox::editor
