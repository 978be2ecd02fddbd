#pragma once

#include <cstdint>

namespace emberbox::editor {

enum class ViewMode : std::uint8_t { kTextured, kSolid, kWire };

/// How the viewport departs from the picture that a game would show.
struct ViewStyle {
  ViewMode mode = ViewMode::kTextured;
  bool ground = true;
  bool overlays = true;  ///< False hides the grid, the ground and all that tools draw.
};

}  // namespace emberbox::editor
