#pragma once

#include <QWidget>
#include <functional>

#include "effects/curve_keys.h"

class QMenu;

namespace emberbox::editor {

/// What the curve and gradient editors share: keys, one of them selected, and how edits leave.
class KeyEditor : public QWidget {
 public:
  /// `continues` is true for all but the first edit of a drag.
  std::function<void(const Json& curve, bool continues)> edited;
  std::function<void()> selection_changed;

  /// Passed over during a drag. `table` is the file's `colors`.
  void Show(const Json& curve, const Json& table);
  [[nodiscard]] const CurveKeys& curve() const { return curve_; }
  /// An index into curve().keys(), or -1.
  [[nodiscard]] int selected() const { return selected_; }
  void Select(int index);

  /// The presets, with pictures, and Reverse.
  void AddPresets(QMenu& menu);

 protected:
  KeyEditor();

  [[nodiscard]] virtual std::vector<CurvePreset> Presets() const = 0;
  [[nodiscard]] virtual QPixmap Picture(const CurveKeys& preset) const = 0;
  /// The keys are new, and no drag is under way.
  virtual void Refit() {}

  /// Sends the keys out, if they have changed.
  void Commit();
  void BeginDrag();
  void RemoveSelected();
  /// From 0 to 1, or wider if the keys are.
  [[nodiscard]] std::pair<double, double> TimeRange() const;

  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

  CurveKeys curve_;
  bool dragging_ = false;

 private:
  Json committed_;
  int selected_ = -1;
  bool continues_ = false;
};

}  // namespace emberbox::editor
