#pragma once

#include <QTreeWidget>
#include <functional>
#include <optional>

namespace emberbox::editor {

/// A tree whose selected rows can be dragged onto others. It moves nothing itself. The columns
/// after the first are buttons, which leave the selection alone.
class OutlineTree final : public QTreeWidget {
 public:
  /// Null for `parent` is the top, and for `before` the end.
  struct Drop {
    QTreeWidgetItem* parent = nullptr;
    QTreeWidgetItem* before = nullptr;
  };

  std::function<bool(const QTreeWidgetItem&)> holds_others;
  std::function<void(const Drop&)> on_drop;
  std::function<void(QTreeWidgetItem&, int column)> on_button;
  /// Shown while it is empty.
  QString hint;

  /// Call it before deleting items.
  void CancelDrag();

 protected:
  bool event(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyboardSearch(const QString& /*text*/) override {}  // Letters are shortcuts.

 private:
  [[nodiscard]] Drop DropAt(QPoint at) const;

  std::optional<QPoint> pressed_;
  bool held_selection_ = false;  // The press was on one of several selected rows.
  std::optional<Drop> drop_;
};

}  // namespace emberbox::editor
