#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "emberbox/renderer.h"
#include "frame.h"

namespace emberbox::render {

/// Orders models by the depth of their translucent surfaces, in groups that particles go between.
class TranslucentOrder {
 public:
  /// Each group costs another call for every blended batch.
  static constexpr std::size_t kMostGroups = 8;

  struct Group {
    float depth;  ///< Particles farther than this are drawn before the group.
    std::span<const ModelDraw> models;
  };

  /// From back to front, and at least one. Models with nothing translucent join the farthest.
  /// The result lasts until the next call.
  std::span<const Group> Arrange(std::span<const ModelDraw> models, const Frame& frame);

 private:
  std::vector<std::pair<float, std::size_t>> depths_;
  std::vector<ModelDraw> ordered_;
  std::vector<Group> groups_;
};

}  // namespace emberbox::render
