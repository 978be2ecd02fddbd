#pragma once

#include <QLineEdit>
#include <QStringList>
#include <functional>
#include <limits>
#include <optional>

#include "emberbox/internal/json.h"

class QCompleter;

namespace emberbox::editor {

struct NumberOptions {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  double step = 0.1;  ///< Of an arrow key, or a few pixels of drag. Shift is a tenth, Ctrl ten.
  bool whole = false;
  bool expressions = false;
  QString unit;   ///< Shown faintly after a number, where there is room.
  QColor stripe;  ///< Marks an axis.
};

/// A number that is dragged sideways or clicked and typed, or an expression with completion.
/// Dragging an expression adds to it. It knows nothing of documents.
class NumberField final : public QLineEdit {
 public:
  explicit NumberField(NumberOptions options = {});

  /// Leaves alone what the user is typing. `faint` is for a default.
  void SetValue(const Json& value, bool faint = false);
  [[nodiscard]] const Json& value() const { return value_; }

  /// Called for what the user does; with null when the text is cleared.
  std::function<void(const Json& value, bool dragging)> on_change;
  /// Before the first change of a drag, and if Escape takes the drag back.
  std::function<void()> on_drag_start;
  std::function<void()> on_drag_cancel;
  /// The names to complete, such as "v.reach" and "math.sin(".
  std::function<QStringList()> names;

  [[nodiscard]] QSize sizeHint() const override;
  [[nodiscard]] QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  struct Drag {
    int start_x = 0;
    int last_x = 0;
    double steps = 0;
    Json from;
    bool moved = false;
  };

  [[nodiscard]] Json Moved(const Json& from, double delta) const;
  void Show();
  void Commit();
  void Complete();

  NumberOptions options_;
  Json value_;
  bool faint_ = false;
  std::optional<Drag> drag_;
  QCompleter* completer_ = nullptr;
};

}  // namespace emberbox::editor
