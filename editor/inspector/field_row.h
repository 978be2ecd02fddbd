#pragma once

#include <functional>
#include <optional>

#include "inspector/control.h"

class QGridLayout;
class QLabel;
class QToolButton;

namespace emberbox::editor {

/// Whether the row of such a value folds.
[[nodiscard]] bool Folds(const format::Type& type);

/// A control with its label, its help, a way back to the base's value or the default, and any
/// problem. That of an object, a list or a map folds, and is made only when it is first unfolded.
class FieldRow final : public QWidget {
 public:
  FieldRow(Slot slot, QString title);

  [[nodiscard]] const Slot& slot() const { return slot_; }
  /// For an element of a list or a map. Its actions() are its context menu.
  void SetRemover(std::function<void()> remove);
  void SetRenamer(std::function<void()> rename);

  void Refresh();
  void Unfold();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  [[nodiscard]] QString Help() const;
  [[nodiscard]] QString Summary() const;
  [[nodiscard]] bool StartsUnfolded() const;
  void SetUnfolded(bool unfolded);
  [[nodiscard]] bool revertible() const;
  [[nodiscard]] QRect LabelRect() const;
  void PlaceControl();
  void ShowButton();
  void ShowProblem();

  Slot slot_;
  QString title_;
  bool folds_;
  std::optional<bool> unfolded_;
  QGridLayout* grid_;
  Control* control_ = nullptr;
  std::optional<bool> below_;  // Where the control is.
  QToolButton* button_ = nullptr;
  QLabel* problem_ = nullptr;
  Provenance provenance_ = Provenance::kDefault;
  QString summary_;
  std::function<void()> remove_;
  std::function<void()> rename_;
};

}  // namespace emberbox::editor
