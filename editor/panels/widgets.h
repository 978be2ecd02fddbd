#pragma once

#include <QString>
#include <functional>

class QBoxLayout;
class QComboBox;
class QIcon;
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

/// A flat button with quiet text beside its icon.
[[nodiscard]] QToolButton* MakeLink(const QString& text, const QIcon& icon);
/// One that can be narrow, and leaves the wheel to whatever scrolls around it.
[[nodiscard]] QComboBox* MakeComboBox();

/// A flat button whose menu is filled afresh each time that it opens.
[[nodiscard]] QToolButton* MakeMenuButton(std::function<void(QMenu&)> fill);

/// A menu that deletes itself when it closes. Show it with `popup`.
[[nodiscard]] QMenu* MakePopup(QWidget* parent);

}  // namespace emberbox::editor
