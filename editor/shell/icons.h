#pragma once

#include <QIcon>
#include <cstdint>

class QAction;
class QToolButton;

namespace emberbox::editor {

enum class Icon : std::uint8_t {
  kApplication,
  kBox,
  kClose,
  kError,
  kFolder,
  kFrame,
  kGrid,
  kJoint,
  kLocator,
  kLoop,
  kOrthographic,
  kPause,
  kPlay,
  kRestart,
  kSearch,
  kSparks,
  kStep,
  kStepBack,
  kTick,
  kWarning,
};

/// Drawn at whatever size is asked for, so it is sharp on any screen.
[[nodiscard]] QIcon MakeIcon(Icon icon);

/// A flat button for `action`, whose tip gives the shortcut.
[[nodiscard]] QToolButton* MakeToolButton(QAction* action);

}  // namespace emberbox::editor
