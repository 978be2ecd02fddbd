#pragma once

#include <QIcon>
#include <cstdint>
#include <functional>

class QAction;
class QToolButton;

namespace emberbox::editor {

/// The icons that many panels share. For others see shell/icon_pen.h.
enum class Icon : std::uint8_t {
  kAdd,
  kApplication,
  kBox,
  kClose,
  kDelete,
  kDuplicate,
  kError,
  kFolded,
  kFolder,
  kFrame,
  kGrid,
  kJoint,
  kLocator,
  kLoop,
  kMore,
  kNew,
  kOrthographic,
  kPause,
  kPlay,
  kRedo,
  kReset,
  kRestart,
  kRevert,
  kSave,
  kSearch,
  kSource,
  kSparks,
  kStep,
  kStepBack,
  kTick,
  kUndo,
  kUnfolded,
  kWarning,
};

/// Drawn at whatever size is asked for, so it is sharp on any screen.
[[nodiscard]] QIcon MakeIcon(Icon icon);

/// A flat button for `action`, whose tip gives the shortcut.
[[nodiscard]] QToolButton* MakeToolButton(QAction* action);
[[nodiscard]] QToolButton* MakeToolButton(const QIcon& icon, const QString& tip,
                                          std::function<void()> press);

}  // namespace emberbox::editor
