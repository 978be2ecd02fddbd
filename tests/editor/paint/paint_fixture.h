#pragma once

#include <QBuffer>
#include <QImage>

#include "paint/pixel_canvas.h"
#include "paint/sheet.h"
#include "support/editor_fixture.h"
#include "viewport/view_area.h"
#include "viewport/viewport.h"

namespace emberbox::editor {

/// For tests that unwrap and paint with the mouse.
class PaintFixture : public EditorFixture {
 protected:
  void WriteImage(const QString& name, const QImage& image) const {
    QBuffer file;
    image.save(&file, "PNG");
    Write(name, file.data());
  }

  /// The current image, with any unsaved strokes.
  [[nodiscard]] QImage Pixels() const { return PixelsOf(document(), *CurrentSheet(document())); }

  /// The texels that differ, row by row: "3,4 5,4".
  [[nodiscard]] static QString Differences(const QImage& before, const QImage& after) {
    if (before.size() != after.size()) return "the size";
    QStringList texels;
    for (int y = 0; y < after.height(); ++y) {
      for (int x = 0; x < after.width(); ++x) {
        if (before.pixel(x, y) != after.pixel(x, y)) texels << QString("%1,%2").arg(x).arg(y);
      }
    }
    return texels.join(' ');
  }

  [[nodiscard]] PixelCanvas& canvas() const { return Find<PixelCanvas>("texture_canvas"); }
  [[nodiscard]] Viewport& viewport() const { return *window().view().viewport(); }

  /// The middle of a texel, on the canvas.
  [[nodiscard]] QPoint OnCanvas(int x, int y) const {
    return canvas().view().map(QPointF(x + 0.5, y + 0.5)).toPoint();
  }
  /// A point of model space, in the viewport.
  [[nodiscard]] QPoint OnModel(double x, double y, double z) const {
    const Lens lens(document().camera(), viewport().size());
    return lens.Project(Point(x, 24 - y, -z) / 16.0).value().toPoint();
  }

  /// With one move in between, as from a very fast hand.
  static void Flick(QWidget& widget, const QPoint& from, const QPoint& to) {
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    QTest::mouseMove(&widget, to);
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
  }

  /// Presses the button of a command that asks for options, and takes them as they are.
  void Confirm(const QString& command) {
    OnDialog([&](QWidget& dialog) { QTest::keyClick(&dialog, Qt::Key_Return); });
    Click(command);
  }
};

}  // namespace emberbox::editor
