#pragma once

#include <QWidget>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "viewport/space.h"

namespace emberbox::editor::animate {

/// From its key, for each axis.
struct GraphHandle {
  Point time{0};
  Point value{0};
};

struct GraphKey {
  double time = 0;
  Point value{0};
  bool selected = false;
  std::array<std::optional<GraphHandle>, 2> handles;  ///< The one before it, and the one after.
};

struct GraphSample {
  double time = 0;
  Point value{0};
};

struct Graph {
  std::vector<GraphSample> curve;  ///< By time.
  std::vector<GraphKey> keys;
  double length = 1;
  double least_span = 1;  ///< Of values, when the view fits itself to them.
  QString note;           ///< Shown in the middle.
};

/// A point that can be held: one axis of a key, or of one of its handles.
struct GraphGrip {
  std::size_t key = 0;
  int axis = 0;
  std::optional<int> handle;
};

struct GraphDrag {
  enum class Phase : std::uint8_t { kBegin, kMove, kCancel };

  Phase phase = Phase::kBegin;
  GraphGrip grip;
  double time = 0;  ///< How far it has gone since kBegin.
  double value = 0;
  Qt::KeyboardModifiers modifiers;
};

/// The three curves of a channel over time. Like TrackView, it edits nothing and reports to hooks.
///
/// A drag in the ruler scrubs, and one on nothing selects a rectangle. Shift keeps a drag level or
/// upright. The wheel zooms, and the middle button pans.
class GraphView final : public QWidget {
 public:
  struct Hooks {
    std::function<void(double time, Qt::KeyboardModifiers)> seek;
    std::function<void(const std::set<std::size_t>& keys)> select;
    std::function<void(const GraphDrag&)> drag;
    std::function<void(double time)> add;  ///< A double click on nothing.
    std::function<void(QPoint global)> menu;
  };

  /// All of the hooks must be set.
  explicit GraphView(Hooks hooks);

  /// The view fits it, except during a drag and once the user has zoomed or panned.
  void SetGraph(Graph graph);
  void SetTime(double seconds);
  void ShowAxis(int axis, bool shown);
  void Fit();

  [[nodiscard]] const Graph& graph() const { return graph_; }
  /// In the widget's pixels.
  [[nodiscard]] QPointF PointAt(double time, double value) const;
  [[nodiscard]] QPointF PointOf(const GraphGrip& grip) const;

  [[nodiscard]] QSize minimumSizeHint() const override { return {200, 80}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Gesture : std::uint8_t { kNone, kScrub, kArmed, kDrag, kBand, kPan };

  static constexpr int kRuler = 22;
  static constexpr int kScale = 42;  // The width of the labels at the left.

  [[nodiscard]] QRectF Plot() const;
  /// Time and value at a pixel.
  [[nodiscard]] QPointF PlaceAt(QPointF pixel) const;
  /// Those that can be seen. Later ones lie on top.
  [[nodiscard]] std::vector<GraphGrip> Grips() const;
  [[nodiscard]] std::optional<GraphGrip> GripAt(QPointF pixel) const;
  [[nodiscard]] std::set<std::size_t> Selected() const;
  void PressGrip(const GraphGrip& grip, bool toggles);
  void DragGrip(Qt::KeyboardModifiers modifiers);
  void SelectBand();
  void PaintScales(QPainter& painter) const;
  void PaintGrips(QPainter& painter) const;

  Hooks hooks_;
  Graph graph_;
  std::array<bool, 3> shown_{true, true, true};
  double time_ = 0;
  QRectF window_{0, -1, 1, 2};  // Times across, and values upwards from its `top`.
  bool fitted_ = true;

  Gesture gesture_ = Gesture::kNone;
  QPointF pressed_;
  QPointF mouse_;
  GraphDrag drag_;
  std::set<std::size_t> before_band_;
};

}  // namespace emberbox::editor::animate
