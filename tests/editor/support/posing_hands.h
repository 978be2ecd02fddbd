#pragma once

#include <QTest>
#include <cmath>
#include <numbers>

#include "animate/posing.h"
#include "shell/shell.h"
#include "viewport/view_area.h"
#include "viewport/viewport.h"

/// What an animator does with the mouse in the viewport.
namespace emberbox::editor::animate {

/// A point of model space, in the viewport.
inline QPoint OnModel(const Shell& shell, const Point& point) {
  const Lens lens(shell.document()->camera(), shell.view().viewport()->size());
  return lens.Project(Point(point.x, 24 - point.y, -point.z) / 16.0).value().toPoint();
}

inline void ClickOnModel(const Shell& shell, const Point& point) {
  QTest::mouseClick(shell.view().viewport(), Qt::LeftButton, {}, OnModel(shell, point));
}

/// Drags the X ring round, as seen from the creature's left. There a positive angle, which swings a
/// hanging limb back and so to the right, is anticlockwise.
inline void TurnAboutX(const Shell& shell, double degrees) {
  QWidget* view = shell.view().viewport();
  const Lens lens(shell.document()->camera(), view->size());
  const QPointF centre = lens.Project(PosedParts(*shell.document()).back().WorldPivot()).value();
  const QPointF arm = shell.view().FindHandle("rotate.x").value() - centre;
  const auto at = [&](double share) {
    const double angle = share * degrees * std::numbers::pi / 180;
    const QPointF turned = arm * std::cos(angle) + QPointF(arm.y(), -arm.x()) * std::sin(angle);
    return (centre + turned).toPoint();
  };
  QTest::mousePress(view, Qt::LeftButton, {}, at(0));
  for (const double share : {0.5, 1.0}) QTest::mouseMove(view, at(share));
  QTest::mouseRelease(view, Qt::LeftButton, {}, at(1));
}

}  // namespace emberbox::editor::animate
