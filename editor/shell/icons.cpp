#include "shell/icons.h"

#include <QAction>
#include <QIconEngine>
#include <QToolButton>
#include <algorithm>

#include "shell/icon_pen.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

void Draw(Icon icon, IconPen& pen) {
  switch (icon) {
    case Icon::kApplication:
      pen.Cube(theme::kAccent);
      pen.Use({255, 244, 200});
      return pen.Star(12, 4, 4);
    case Icon::kAdd:
      pen.Line({{8, 3.5}, {8, 12.5}});
      return pen.Line({{3.5, 8}, {12.5, 8}});
    case Icon::kDelete:
      pen.Line({{3, 4.5}, {13, 4.5}});
      pen.Line({{6, 4.5}, {6, 2.5}, {10, 2.5}, {10, 4.5}});
      return pen.Line({{4.5, 4.5}, {5, 13.5}, {11, 13.5}, {11.5, 4.5}});
    case Icon::kDuplicate:
      pen.Outline(QRectF(5.5, 5.5, 8, 8));
      return pen.Line({{2.5, 10.5}, {2.5, 2.5}, {10.5, 2.5}});
    case Icon::kFolded:
      pen.Use(theme::kDimText);
      return pen.Fill({{6, 4}, {11, 8}, {6, 12}});
    case Icon::kUnfolded:
      pen.Use(theme::kDimText);
      return pen.Fill({{4, 6}, {12, 6}, {8, 11}});
    case Icon::kMore:
      for (const double y : {3.5, 8.0, 12.5}) pen.Disc(8, y, 1.2);
      return;
    case Icon::kNew:
      pen.Outline({{3.5, 1.5}, {9.5, 1.5}, {12.5, 4.5}, {12.5, 14.5}, {3.5, 14.5}});
      pen.Line({{8, 6.5}, {8, 11.5}});
      return pen.Line({{5.5, 9}, {10.5, 9}});
    case Icon::kReset:
    case Icon::kRevert:
      pen.Use(icon == Icon::kRevert ? theme::kAccent : theme::kFaintText);
      pen.painter().drawArc(QRectF(4.5, 4.5, 8, 8), -150 * 16, 290 * 16);
      return pen.Fill({{3, 3.5}, {7.5, 7.5}, {3, 8}});
    case Icon::kSource:
      pen.Line({{5, 4.5}, {1.5, 8}, {5, 11.5}});
      pen.Line({{11, 4.5}, {14.5, 8}, {11, 11.5}});
      return pen.Line({{9, 3}, {7, 13}});
    case Icon::kSave:
      pen.Outline({{2.5, 2.5}, {11, 2.5}, {13.5, 5}, {13.5, 13.5}, {2.5, 13.5}});
      pen.Fill(QRectF(5, 2.5, 5, 3));
      return pen.Line({{5, 13.5}, {5, 9}, {11, 9}, {11, 13.5}});
    case Icon::kRedo:
      pen.painter().setTransform(QTransform(-1, 0, 0, 1, 16, 0), true);
      [[fallthrough]];
    case Icon::kUndo:
      pen.Line({{5, 6}, {10, 6}, {12.2, 7}, {13.2, 9.2}, {12.2, 11.5}, {10, 12.5}, {6, 12.5}});
      return pen.Fill({{6, 2.5}, {1.5, 6}, {6, 9.5}});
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
  explicit Engine(std::function<void(IconPen&)> draw) : draw_(std::move(draw)) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const double side = std::min(rect.width(), rect.height());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 1);
    painter->setBrush(Qt::NoBrush);
    painter->translate(QRectF(rect).center() - QPointF(side, side) / 2);
    painter->scale(side / 16, side / 16);
    IconPen pen(*painter, state == QIcon::On ? theme::kAccent : theme::kText);
    draw_(pen);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    if (size.isEmpty()) return {};
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

  [[nodiscard]] QIconEngine* clone() const override { return new Engine(draw_); }

 private:
  std::function<void(IconPen&)> draw_;
};

}  // namespace

QIcon MakeIcon(std::function<void(IconPen&)> draw) { return QIcon(new Engine(std::move(draw))); }

QIcon MakeIcon(Icon icon) {
  return MakeIcon([icon](IconPen& pen) { Draw(icon, pen); });
}

QToolButton* MakeToolButton(QAction* action) {
  auto* button = new QToolButton;
  button->setObjectName(action->objectName());
  button->setDefaultAction(action);
  button->setFocusPolicy(Qt::NoFocus);
  const auto explain = [button, action] {
    QString tip = action->iconText();
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    if (!keys.isEmpty()) tip += " (" + keys + ')';
    if (!action->statusTip().isEmpty()) tip += '\n' + action->statusTip();
    button->setToolTip(tip);
  };
  QObject::connect(action, &QAction::changed, button, explain);
  explain();
  return button;
}

QToolButton* MakeToolButton(const QIcon& icon, const QString& tip, std::function<void()> press) {
  auto* button = new QToolButton;
  button->setIcon(icon);
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  button->setFocusPolicy(Qt::NoFocus);
  if (press) QObject::connect(button, &QToolButton::clicked, button, std::move(press));
  return button;
}

}  // namespace emberbox::editor
