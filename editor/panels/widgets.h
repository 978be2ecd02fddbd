#pragma once

#include <QString>
#include <functional>

class QBoxLayout;
class QLabel;
class QMenu;
class QToolButton;
class QWidget;

/// Small pieces that panels are put together from.
namespace emberbox::editor {

/// These give `parent` a tight layout with no margin, downwards or across.
QBoxLayout* Stack(QWidget* parent);
QBoxLayout* Across(QWidget* parent);

/// In dim text.
[[nodiscard]] QLabel* MakeNote(const QString& text);

/// A flat button whose menu is filled afresh each time that it opens.
[[nodiscard]] QToolButton* MakeMenuButton(std::function<void(QMenu&)> fill);

/// A menu that deletes itself when it closes. Show it with `popup`.
[[nodiscard]] QMenu* MakePopup(QWidget* parent);

}  // namespace emberbox::editor
