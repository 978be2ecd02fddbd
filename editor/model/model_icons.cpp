#include "model/model_icons.h"

#include "shell/icon_pen.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

/// Draws a thing small, with a plus beside it.
void Adding(IconPen& pen, const std::function<void()>& thing) {
  pen.painter().save();
  pen.painter().scale(0.8, 0.8);
  thing();
  pen.painter().restore();
  pen.Use(theme::kText);
  pen.Line({{13, 10.5}, {13, 15.5}});
  pen.Line({{10.5, 13}, {15.5, 13}});
}

void Eye(IconPen& pen) {
  QPainterPath lids({2, 8});
  lids.quadTo(8, 0.5, 14, 8);
  lids.quadTo(8, 15.5, 2, 8);
  pen.painter().drawPath(lids);
  pen.Disc(8, 8, 1.8);
}

void Draw(ModelIcon icon, IconPen& pen) {
  switch (icon) {
    case ModelIcon::kAddBox:
      return Adding(pen, [&] { pen.Cube({150, 186, 232}); });
    case ModelIcon::kAddLocator:
      pen.Use(theme::kGood);
      return Adding(pen, [&] { pen.Outline({{8, 2}, {14, 8}, {8, 14}, {2, 8}}); });
    case ModelIcon::kAddPart:
      return Adding(pen, [&] {
        pen.Ring(8, 8, 5.5);
        pen.Disc(8, 8, 2);
      });
    case ModelIcon::kHidden:
      pen.Use(theme::kAccent);
      Eye(pen);
      return pen.Line({{3, 13}, {13, 3}});
    case ModelIcon::kLocked:
      pen.Use(theme::kAccent);
      pen.Fill(QRectF(4, 7.5, 8, 6));
      return pen.Line({{5.7, 7.5}, {5.7, 4.5}, {7, 3}, {9, 3}, {10.3, 4.5}, {10.3, 7.5}});
    case ModelIcon::kMesh:
      pen.Use({150, 186, 232});
      pen.Outline({{8, 2.5}, {14, 11}, {7, 13.5}, {2, 10}});
      return pen.Line({{8, 2.5}, {7, 13.5}});
    case ModelIcon::kMirror:
      pen.Fill({{6.5, 2}, {6.5, 13.7}, {0.5, 13.7}});
      return pen.Outline({{10, 4}, {10, 13}, {14.6, 13}});
    case ModelIcon::kMove:
      pen.Line({{8, 3}, {8, 13}});
      pen.Line({{3, 8}, {13, 8}});
      for (const double way : {-1.0, 1.0}) {
        pen.Fill({{8 + way * 7.5, 8}, {8 + way * 4.3, 5.4}, {8 + way * 4.3, 10.6}});
        pen.Fill({{8, 8 + way * 7.5}, {5.4, 8 + way * 4.3}, {10.6, 8 + way * 4.3}});
      }
      return;
    case ModelIcon::kPivot:
      pen.Ring(8, 8, 4.3);
      pen.Disc(8, 8, 1.5);
      for (const double way : {-1.0, 1.0}) {
        pen.Line({{8 + way * 4.3, 8}, {8 + way * 7, 8}});
        pen.Line({{8, 8 + way * 4.3}, {8, 8 + way * 7}});
      }
      return;
    case ModelIcon::kResize:
      pen.Outline(QRectF(2, 7.5, 6.5, 6.5));
      pen.Line({{8.5, 7.5}, {13, 3}});
      return pen.Fill({{14.7, 1.3}, {9.3, 1.3}, {14.7, 6.7}});
    case ModelIcon::kRotate:
      pen.painter().drawArc(QRectF(2.5, 2.5, 11, 11), 40 * 16, 295 * 16);
      return pen.Fill({{14.8, 1.8}, {14.8, 7}, {9.6, 7}});
    case ModelIcon::kShown:
      pen.Use(theme::kFaintText);
      return Eye(pen);
    case ModelIcon::kSkinBox:
      return pen.Cube({206, 160, 226});
    case ModelIcon::kUnlocked:
      pen.Use(theme::kFaintText);
      pen.Outline(QRectF(4.5, 8, 7, 5));
      return pen.Line({{5.7, 8}, {5.7, 4}, {7, 2.5}, {9, 2.5}, {10.3, 4}});
  }
}

}  // namespace

QIcon MakeIcon(ModelIcon icon) {
  return MakeIcon([icon](IconPen& pen) { Draw(icon, pen); });
}

}  // namespace emberbox::editor
