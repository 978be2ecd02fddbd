#include "shell/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <utility>

#include "shell/icons.h"

namespace emberbox::editor::theme {
namespace {

constexpr const char* kSheet = R"(
QMainWindow::separator { background: @deep; width: 3px; height: 3px; }
QMenuBar, QStatusBar { background: @deep; }
QMenuBar::item { padding: 5px 9px; background: transparent; }
QMenuBar::item:selected { background: @raised; }
QMenu { background: @window; border: 1px solid @faint; padding: 4px; }
QMenu::item { padding: 4px 22px 4px 8px; border-radius: 3px; }
QMenu::item:selected { background: @selection; }
QMenu::item:disabled { color: @faint; }
QMenu::icon, QMenu::indicator { left: 4px; }
QMenu::separator { height: 1px; background: @raised; margin: 4px 2px; }
QStatusBar::item { border: none; }
QStatusBar, QStatusBar QLabel, QLabel[role="note"] { color: @dim; }
QStatusBar QLabel { padding: 0 6px; }
QLabel[role="heading"] { color: @dim; font-size: 11px; font-weight: bold; }
QLabel#no_preview { background: @base; color: @dim; padding: 24px; }
QLabel#notice { background: rgba(150, 44, 48, 235); color: white; padding: 6px; }
QLabel#notice:disabled { background: transparent; color: @text; }
QDockWidget { font-weight: bold; color: @dim; }
QDockWidget::title { background: @window; padding: 6px 8px; }
QDockWidget::close-button { border: none; icon-size: 14px; }
QDockWidget::close-button:hover { background: @raised; }
QTreeView, QListView { border: none; outline: none; }
QTreeView::item, QListView#problems::item { padding: 2px; }
QListView#library { font-size: 11px; padding-top: 3px; }
QListView#library::item { border-radius: 4px; padding-top: 3px; }
QListView#library::item:hover { background: @raised; }
QListView#library::item:selected { background: @selection; }
QLineEdit#search { border: none; border-bottom: 1px solid @window; padding: 4px 0; }
QHeaderView::section { background: @base; color: @faint; border: none; padding: 4px 6px; }
QWidget#tab_strip { background: @deep; }
QTabBar::tab { background: @deep; color: @dim; padding: 7px 6px 7px 10px; border-top: 2px solid @deep; }
QTabBar::tab:hover { background: @base; }
QTabBar::tab:selected { background: @window; color: @text; border-top-color: @accent; }
QToolButton { border: none; border-radius: 4px; padding: 4px; }
QToolButton:hover { background: @raised; }
QToolButton:pressed { background: @selection; }
QToolButton:checked { background: @selection; }
QToolButton[role="small"] { padding: 1px 0; color: @dim; }
QToolButton[role="link"] { padding: 2px 4px; color: @dim; background: transparent; }
QToolButton[role="link"]:hover, QToolButton[role="link"]:focus { color: @text; background: @raised; }
QToolButton[role="chip"] { padding: 0; border-radius: 3px; background: @base; color: @faint; font-size: 11px; }
QToolButton[role="chip"]:checked { background: @raised; color: @text; }
QToolButton[role="workspace"] { padding: 4px 14px; border-radius: 0; color: @dim; border-bottom: 2px solid transparent; }
QToolButton[role="workspace"]:checked { background: @window; color: @text; border-bottom-color: @accent; }
QToolButton[role="card"] { background: @window; border-radius: 6px; padding-top: 12px; }
QToolButton[role="card"]:hover, QToolButton[role="card"]:focus { background: @raised; }
QToolBar { background: @window; border: none; border-bottom: 3px solid @deep; padding: 2px 4px; spacing: 2px; }
QToolBar::separator { background: @raised; width: 1px; margin: 5px; }
QSplitter::handle { background: @deep; }
QMainWindow > QTabBar { background: @deep; }
QMainWindow > QTabBar::tab { padding: 5px 9px; }
QProgressBar { border: none; border-radius: 3px; background: @raised; max-height: 6px; }
QProgressBar::chunk { border-radius: 3px; background: @accent; }
QPushButton { background: @raised; border: 1px solid @raised; border-radius: 3px; }
QPushButton { padding: 4px 14px; }
QPushButton:hover, QPushButton:focus { border-color: @faint; }
QPushButton:default { border-color: @accent; }
QPushButton:pressed, QPushButton:checked { background: @selection; }
QPushButton:disabled { background: @window; color: @faint; }
QLabel[role="title"] { font-size: 22px; }
QWidget#start_page { background: @base; }
QFrame#palette { background: @window; border: 1px solid @faint; }
QFrame#palette QLineEdit { padding: 6px; }
QFrame#palette QTreeView { background: @window; }
QListView#templates::item { border-radius: 4px; padding-top: 4px; }
QListView#templates::item:hover { background: @raised; }
QListView#templates::item:selected { background: @selection; }
QTabBar QToolButton { padding: 0; }
QTabBar > QToolButton#ScrollLeftButton, QTabBar > QToolButton#ScrollRightButton { background: @base; }
QSlider { min-height: 18px; }
QSlider::groove { height: 4px; border-radius: 2px; background: @raised; }
QSlider::sub-page { border-radius: 2px; background: @accent; }
QSlider::handle { width: 12px; margin: -4px 0; border-radius: 6px; background: @text; }
QSlider::handle:hover, QSlider::handle:focus { background: white; }
QSlider::handle:disabled, QSlider::sub-page:disabled { background: @raised; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @raised; border-radius: 3px; margin: 2px; min-height: 24px; }
QScrollBar::handle:hover { background: @faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QToolTip { background: @deep; color: @text; border: 1px solid @raised; padding: 4px; }
)";

class Style final : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  // Fusion's own check box cannot be seen on a dark ground.
  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    if (element != PE_IndicatorCheckBox) {
      return QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
    const bool on = option->state.testFlag(State_On);
    const bool near = option->state.testAnyFlags(State_MouseOver | State_HasFocus);
    const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const auto at = [&](double x, double y) {
      return box.topLeft() + QPointF(x * box.width(), y * box.height());
    };
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(near ? kText : on ? kAccent : kFaintText);
    painter->setBrush(on ? kAccent : kBase);
    painter->drawRoundedRect(box, 3, 3);
    if (on) {
      painter->setPen(QPen(kDeep, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter->drawPolyline(QPolygonF{at(0.24, 0.52), at(0.43, 0.71), at(0.77, 0.3)});
    }
    painter->restore();
  }

  // Nor does its shaded combo box suit the flat things around it.
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                          QPainter* painter, const QWidget* widget) const override {
    const auto* combo = qstyleoption_cast<const QStyleOptionComboBox*>(option);
    if (control != CC_ComboBox || combo == nullptr || combo->editable) {
      return QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
    const QColor ground = option->state.testFlag(State_Enabled) ? kRaised : kHeader;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option->state.testAnyFlags(State_MouseOver | State_HasFocus) ? kFaintText
                                                                                 : ground);
    painter->setBrush(ground);
    painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    MakeIcon(Icon::kUnfolded)
        .paint(painter, QRect(option->rect.right() - 17, option->rect.center().y() - 7, 16, 16));
    painter->restore();
  }

  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option,
                     const QWidget* widget) const override {
    switch (icon) {
      case SP_TitleBarCloseButton:
      case SP_DockWidgetCloseButton:
        return MakeIcon(Icon::kClose);
      case SP_MessageBoxCritical:
        return MakeIcon(Icon::kError);
      case SP_MessageBoxWarning:
        return MakeIcon(Icon::kWarning);
      case SP_DirIcon:
        return MakeIcon(Icon::kFolder);
      default:
        return QProxyStyle::standardIcon(icon, option, widget);
    }
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText ||
        hint == SH_ItemView_ActivateItemOnSingleClick) {
      return 0;
    }
    return QProxyStyle::styleHint(hint, option, widget, result);
  }
};

QPalette Palette() {
  QPalette palette(kRaised, kWindow);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::HighlightedText, QPalette::ToolTipText}) {
    palette.setColor(role, kText);
    palette.setColor(QPalette::Disabled, role, kFaintText);
  }
  palette.setColor(QPalette::Disabled, QPalette::Button, kBase);
  palette.setColor(QPalette::Base, kBase);
  palette.setColor(QPalette::AlternateBase, kWindow);
  palette.setColor(QPalette::PlaceholderText, kFaintText);
  palette.setColor(QPalette::Highlight, kSelection);
  palette.setColor(QPalette::Link, kAccent);
  return palette;
}

}  // namespace

QFont CodeFont() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(QApplication::font().pointSizeF());
  return font;
}

void SetTextColor(QWidget& widget, const QColor& color) {
  QPalette palette = widget.palette();
  for (const auto group : {QPalette::Active, QPalette::Inactive}) {
    palette.setColor(group, QPalette::Text, color);
    palette.setColor(group, QPalette::WindowText, color);
  }
  widget.setPalette(palette);
}

void Apply(QApplication& application) {
  QApplication::setStyle(new Style);
  QApplication::setPalette(Palette());
  QString sheet = kSheet;
  for (const auto& [name, color] : {std::pair("@deep", kDeep),
                                    {"@base", kBase},
                                    {"@window", kWindow},
                                    {"@raised", kRaised},
                                    {"@text", kText},
                                    {"@dim", kDimText},
                                    {"@faint", kFaintText},
                                    {"@accent", kAccent},
                                    {"@selection", kSelection}}) {
    sheet.replace(name, color.name());
  }
  application.setStyleSheet(sheet);
}

}  // namespace emberbox::editor::theme
