#pragma once

#include <QIcon>
#include <cstdint>

namespace emberbox::editor {

enum class ModelIcon : std::uint8_t {
  kAddBox,
  kAddLocator,
  kAddPart,
  kHidden,
  kLocked,
  kMesh,
  kMirror,
  kMove,
  kPivot,
  kResize,
  kRotate,
  kShown,
  kSkinBox,
  kUnlocked,
};

[[nodiscard]] QIcon MakeIcon(ModelIcon icon);

}  // namespace emberbox::editor
