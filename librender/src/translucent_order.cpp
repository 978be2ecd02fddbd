#include "translucent_order.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "particle_pass.h"
#include "vectors.h"

namespace emberbox::render {
namespace {

/// Of the middle of the translucent triangles that are drawn. Nothing if there are none.
std::optional<float> TranslucentDepth(const ModelDraw& draw, const Frame& frame) {
  if (draw.instance == nullptr) return std::nullopt;
  const Model& model = *draw.instance->model();
  if (draw.bones.size() < model.bones().size()) return std::nullopt;
  const Vec3 forward = frame.camera.forward();
  Vec3 sight{};  // In the model's own frame.
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) sight[c] += forward[r] * draw.placement.rotation[r][c];
  }
  float nearest = Slab::kFar;
  float farthest = -Slab::kFar;
  for (const MeshRange& range : model.ranges()) {
    if (model.materials()[range.material].blend != ModelBlend::kTranslucent) continue;
    for (const std::uint32_t index :
         model.indices().subspan(range.first_index, range.index_count)) {
      const ModelVertex& vertex = model.vertices()[index];
      if (draw.bones[vertex.bone] == kHiddenBone) continue;
      const float depth = Dot(draw.bones[vertex.bone].Point(vertex.position), sight);
      nearest = std::min(nearest, depth);
      farthest = std::max(farthest, depth);
    }
  }
  const float middle =
      Dot(frame.FromEye(draw.placement.position), forward) + (nearest + farthest) / 2;
  return nearest <= farthest && std::isfinite(middle) ? std::optional(middle) : std::nullopt;
}

}  // namespace

std::span<const TranslucentOrder::Group> TranslucentOrder::Arrange(
    std::span<const ModelDraw> models, const Frame& frame) {
  depths_.clear();
  ordered_.clear();
  groups_.clear();
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (const std::optional<float> depth = TranslucentDepth(models[i], frame)) {
      depths_.emplace_back(-*depth, i);
    } else {
      ordered_.push_back(models[i]);
    }
  }
  const std::size_t others = ordered_.size();
  std::ranges::sort(depths_);
  for (const auto& [depth, index] : depths_) ordered_.push_back(models[index]);
  if (depths_.empty()) groups_.push_back({Slab::kFar, ordered_});
  // The nearest models, which fill most of the view, get groups of their own.
  const std::size_t count = std::min(depths_.size(), kMostGroups);
  const std::size_t shared = depths_.size() - count;
  for (std::size_t group = 0; group < count; ++group) {
    const std::size_t last = shared + group;
    const std::size_t first = group == 0 ? 0 : others + last;
    groups_.push_back(
        {-depths_[last].first, std::span(ordered_).subspan(first, others + last + 1 - first)});
  }
  return groups_;
}

}  // namespace emberbox::render
