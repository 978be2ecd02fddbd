#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "emberbox/player.h"
#include "viewport/picking.h"

namespace emberbox::editor {

/// A player's model as the viewport shows it: posed, and without what the artist has put out of
/// sight.
class ShownModel {
 public:
  /// `player` may be null, or have no model. `hidden` has a flag for each part, or is empty.
  void Update(const Player* player, const std::vector<bool>& hidden = {});

  /// Null if there is no model.
  [[nodiscard]] const ModelPose* pose() const { return pose_.model ? &pose_ : nullptr; }
  /// From a part's own pixels to world space. kNoIndex gives model space.
  [[nodiscard]] Matrix PartToWorld(std::uint32_t part) const;
  /// As Picker::Pick.
  [[nodiscard]] std::optional<Hit> Pick(const Ray& ray,
                                        const std::function<bool(const Hit&)>& accept = {});

 private:
  ModelPose pose_;
  std::optional<Picker> picker_;  // Made when it is first needed.
};

}  // namespace emberbox::editor
