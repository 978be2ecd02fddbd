#pragma once

#include <QIcon>
#include <QKeySequence>
#include <QString>
#include <functional>
#include <vector>

#include "paint/easel.h"

namespace emberbox::editor {

/// A tool or a switch of the easel, as the tool bar and the texture panel offer it.
struct EaselButton {
  QString id;
  QString text;
  QIcon icon;
  QKeySequence keys;
  QString help;
  std::function<void(PaintSettings&)> press;
  std::function<bool(const PaintSettings&)> checked;
  bool models_only = false;
};

/// One of these is in hand at a time.
[[nodiscard]] std::vector<EaselButton> PaintTools();
/// What changes how they work.
[[nodiscard]] std::vector<EaselButton> PaintSwitches();
/// What changes how the texture panel looks, and how faces are dragged in it.
[[nodiscard]] std::vector<EaselButton> CanvasSwitches();

}  // namespace emberbox::editor
