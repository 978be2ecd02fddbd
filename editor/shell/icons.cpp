#include "shell/icons.h"

#include <QAction>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QToolButton>
#include <algorithm>

#include "shell/theme.h"

namespace emberbox::editor {
namespace {

/// Draws in a square of 16 units.
class Pen {
 public:
  Pen(QPainter& painter, const QColor& color) : painter_(painter) { Use(color); }

  void Use(const QColor& color) {
    color_ = color;
    painter_.setPen(QPen(color, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  }
  void Line(const QPolygonF& points) { painter_.drawPolyline(points); }
  void Outline(const QPolygonF& points) { painter_.drawPolygon(points); }
  void Fill(const QPolygonF& points) {
    QPainterPath path;
    path.addPolygon(points);
    painter_.fillPath(path, color_);
  }
  void Ring(double x, double y, double radius) { painter_.drawEllipse({x, y}, radius, radius); }
  void Disc(double x, double y, double radius) {
    QPainterPath path;
    path.addEllipse({x, y}, radius, radius);
    painter_.fillPath(path, color_);
  }
  void Star(double x, double y, double r) {
    const double n = r * 0.28;
    Fill({{x, y - r},
          {x + n, y - n},
          {x + r, y},
          {x + n, y + n},
          {x, y + r},
          {x - n, y + n},
          {x - r, y},
          {x - n, y - n}});
  }
  void Cube(const QColor& top) {
    Use(top);
    Fill({{8, 1.5}, {14, 4.7}, {8, 8}, {2, 4.7}});
    Use(top.darker(130));
    Fill({{2, 4.7}, {8, 8}, {8, 14.7}, {2, 11.4}});
    Use(top.darker(175));
    Fill({{14, 4.7}, {8, 8}, {8, 14.7}, {14, 11.4}});
  }

 private:
  QPainter& painter_;
  QColor color_;
};

void Draw(Icon icon, Pen pen) {
  switch (icon) {
    case Icon::kApplication:
      pen.Cube(theme::kAccent);
      pen.Use({255, 244, 200});
      return pen.Star(12, 4, 4);
    case Icon::kBox:
      return pen.Cube({150, 186, 232});
    case Icon::kClose:
      pen.Line({{5, 5}, {11, 11}});
      return pen.Line({{11, 5}, {5, 11}});
    case Icon::kError:
      pen.Use(theme::kError);
      pen.Disc(8, 8, 6.5);
      pen.Use(theme::kDeep);
      return Draw(Icon::kClose, pen);
    case Icon::kFolder:
      return pen.Outline(
          {{1.5, 3.5}, {6, 3.5}, {7.5, 5.5}, {14.5, 5.5}, {14.5, 12.5}, {1.5, 12.5}});
    case Icon::kFrame:
      for (const double x : {2.5, 13.5}) {
        for (const double y : {2.5, 13.5}) pen.Line({{x, (y + 8) / 2}, {x, y}, {(x + 8) / 2, y}});
      }
      return pen.Disc(8, 8, 2);
    case Icon::kGrid:
      for (const double at : {5.5, 10.5}) {
        pen.Line({{at, 2}, {at, 14}});
        pen.Line({{2, at}, {14, at}});
      }
      return;
    case Icon::kJoint:
      pen.Use(theme::kDimText);
      pen.Ring(8, 8, 4);
      return pen.Disc(8, 8, 1.4);
    case Icon::kLocator:
      pen.Use(theme::kGood);
      return pen.Outline({{8, 4}, {12, 8}, {8, 12}, {4, 8}});
    case Icon::kLoop:
      pen.Line({{2.5, 8}, {2.5, 4.5}, {11, 4.5}});
      pen.Fill({{10.5, 1.5}, {14.5, 4.5}, {10.5, 7.5}});
      pen.Line({{13.5, 8}, {13.5, 11.5}, {5, 11.5}});
      return pen.Fill({{5.5, 8.5}, {1.5, 11.5}, {5.5, 14.5}});
    case Icon::kOrthographic:
      pen.Outline({{2.5, 5.5}, {10.5, 5.5}, {10.5, 13.5}, {2.5, 13.5}});
      pen.Line({{2.5, 5.5}, {5.5, 2.5}, {13.5, 2.5}, {13.5, 10.5}, {10.5, 13.5}});
      return pen.Line({{10.5, 5.5}, {13.5, 2.5}});
    case Icon::kPause:
      pen.Fill(QRectF(3, 2, 4, 12));
      return pen.Fill(QRectF(9, 2, 4, 12));
    case Icon::kPlay:
      return pen.Fill({{3.5, 1.5}, {14, 8}, {3.5, 14.5}});
    case Icon::kRestart:
      pen.Fill(QRectF(3, 3, 2, 10));
      return pen.Fill({{13, 3}, {5.5, 8}, {13, 13}});
    case Icon::kSearch:
      pen.Use(theme::kDimText);
      pen.Ring(7, 7, 4);
      return pen.Line({{10, 10}, {13.5, 13.5}});
    case Icon::kSparks:
      pen.Use(theme::kAccent);
      pen.Star(6.5, 9, 5.5);
      pen.Use(theme::kWarning);
      return pen.Star(12, 4, 3.2);
    case Icon::kStep:
      return pen.Line({{6, 3.5}, {10.5, 8}, {6, 12.5}});
    case Icon::kStepBack:
      return pen.Line({{10, 3.5}, {5.5, 8}, {10, 12.5}});
    case Icon::kTick:
      pen.Use(theme::kGood);
      return pen.Line({{3.5, 8.5}, {6.5, 11.5}, {12.5, 4.5}});
    case Icon::kWarning:
      pen.Use(theme::kWarning);
      pen.Fill({{8, 1.5}, {15, 14}, {1, 14}});
      pen.Use(theme::kDeep);
      pen.Line({{8, 6}, {8, 9.5}});
      return pen.Disc(8, 12, 0.9);
  }
}

class Engine final : public QIconEngine {
 public:
  explicit Engine(Icon icon) : icon_(icon) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const double side = std::min(rect.width(), rect.height());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 1);
    painter->setBrush(Qt::NoBrush);
    painter->translate(QRectF(rect).center() - QPointF(side, side) / 2);
    painter->scale(side / 16, side / 16);
    Draw(icon_, Pen(*painter, state == QIcon::On ? theme::kAccent : theme::kText));
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

  [[nodiscard]] QIconEngine* clone() const override { return new Engine(icon_); }

 private:
  Icon icon_;
};

}  // namespace

QIcon MakeIcon(Icon icon) { return QIcon(new Engine(icon)); }

QToolButton* MakeToolButton(QAction* action) {
  auto* button = new QToolButton;
  button->setObjectName(action->objectName());
  button->setDefaultAction(action);
  button->setFocusPolicy(Qt::NoFocus);
  const auto explain = [button, action] {
    button->setToolTip(QString("%1 (%2)").arg(
        action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
  };
  QObject::connect(action, &QAction::changed, button, explain);
  explain();
  return button;
}

}  // namespace emberbox::editor
