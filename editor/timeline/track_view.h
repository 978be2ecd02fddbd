#pragma once

#include <QAbstractScrollArea>
#include <QColor>
#include <QString>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace emberbox::editor {

/// Something that stands on a track.
struct TrackItem {
  enum class Shape : std::uint8_t { kDiamond, kSquare, kCircle, kBurst, kFlag, kSpan };

  /// Unique in the view; the selection is kept by it. With none, the item is a faint echo that
  /// cannot be picked, such as a later loop.
  std::string id;
  Shape shape = Shape::kDiamond;
  double time = 0;
  double end = 0;  ///< Of a span. It may be infinite, and is then dragged from the view's edge.
  bool locked = false;  ///< Drawn hollow. It can be selected, but starts no drag.
  QColor color;         ///< If not valid, the colour of text.
  QString label;
  QString tip;
};

struct TrackRow {
  QString name;
  int depth = 0;  ///< Indents the name.
  bool highlighted = false;
  bool dimmed = false;
  std::vector<TrackItem> items;  ///< Later ones lie on top.
};

/// A drag of the selected items, or of one end of a span.
struct TrackDrag {
  enum class Phase : std::uint8_t { kBegin, kMove, kEnd, kCancel };
  enum class Grip : std::uint8_t { kBody, kStart, kEnd };

  Phase phase = Phase::kBegin;
  Grip grip = Grip::kBody;
  std::vector<std::string> ids;  ///< As they were at kBegin. The one under the mouse is first.
  double delta = 0;              ///< Seconds since kBegin, snapped. No item goes before 0.
  double time = 0;               ///< Where that puts the part that is held.
  bool copy = false;             ///< Alt was down at kBegin.
};

/// Rows of keys, marks and spans under a ruler. It edits nothing: it reports what the user does
/// through `hooks`, and its owner calls SetTracks again, which it may do during a drag.
///
/// A drag in the ruler scrubs, and with Shift sets the loop range. A drag on nothing selects a
/// rectangle. Ctrl turns snapping off, Ctrl+wheel zooms, and Shift+wheel or the middle button pans.
class TrackView final : public QAbstractScrollArea {
 public:
  struct Range {
    double from = 0;
    double to = 0;
  };

  /// Any may be empty. `track` is an index into the last SetTracks, or -1 below the last row.
  struct Hooks {
    std::function<void(double time)> seek;
    std::function<void(std::optional<Range>)> set_loop;
    std::function<void(int track)> choose_track;
    std::function<void()> selection_changed;  ///< Only for changes that the user makes.
    std::function<void(const TrackDrag&)> drag;
    std::function<void(int track, double time)> add;  ///< A double click on no key or mark.
    std::function<void()> remove;                     ///< Delete, with a selection.
    /// A right click, which first selects the item under it. `id` is empty if there is none.
    std::function<void(int track, const std::string& id, double time, QPoint global)> menu;
  };
  Hooks hooks;

  explicit TrackView(QWidget* parent = nullptr);

  /// Selected ids that are gone leave the selection.
  void SetTracks(std::vector<TrackRow> tracks);
  [[nodiscard]] const std::vector<TrackRow>& tracks() const { return tracks_; }
  /// The view fits it until the user zooms.
  void SetLength(double seconds);
  void SetTime(double seconds);
  void SetLoop(std::optional<Range> range);
  /// Seconds that drags and scrubbing snap to; 0 for none.
  void SetSnap(double seconds) { snap_ = seconds; }
  /// Shown when there are no tracks.
  void SetPlaceholder(const QString& text);
  void FitLength();

  [[nodiscard]] const std::set<std::string>& selection() const { return selection_; }
  void SetSelection(std::set<std::string> ids);

  /// In viewport(), the point at `time` on a track, or with -1 on the ruler.
  [[nodiscard]] QPoint PointAt(int track, double time) const;

  [[nodiscard]] QSize sizeHint() const override { return {600, 120}; }
  [[nodiscard]] QSize minimumSizeHint() const override { return {260, 48}; }

 protected:
  bool event(QEvent* event) override;
  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Gesture : std::uint8_t { kNone, kScrub, kLoop, kArmed, kItems, kBand, kPan };
  struct Hit {
    const TrackItem* item = nullptr;
    TrackDrag::Grip grip = TrackDrag::Grip::kBody;
  };

  static constexpr int kNames = 132;
  static constexpr int kRuler = 22;
  static constexpr int kRow = 22;
  static constexpr int kMargin = 12;

  [[nodiscard]] double Scale() const;
  [[nodiscard]] double X(double time) const;
  [[nodiscard]] double TimeAt(double x) const;
  [[nodiscard]] double Snap(double time, Qt::KeyboardModifiers modifiers) const;
  [[nodiscard]] int RowTop(int track) const;
  [[nodiscard]] int TrackAt(int y) const;
  [[nodiscard]] QRectF BoxOf(const TrackItem& item, int track) const;
  [[nodiscard]] Hit HitAt(QPoint point) const;
  [[nodiscard]] bool Handles(const QKeyEvent& event) const;

  void PressRuler(const QMouseEvent& event);
  void PressItem(const Hit& hit, const QMouseEvent& event);
  void SelectBand();
  void Choose(std::set<std::string> ids);
  void Report(TrackDrag::Phase phase);
  void UpdateScrollBar();

  void PaintRuler(QPainter& painter) const;
  void PaintItem(QPainter& painter, const TrackItem& item, int track) const;

  std::vector<TrackRow> tracks_;
  std::set<std::string> selection_;
  QString placeholder_;
  double length_ = 1;
  double time_ = 0;
  double snap_ = 0;
  std::optional<Range> loop_;
  double first_ = 0;  // The time at the left edge.
  double span_ = 1;   // Seconds across.
  bool fitted_ = true;

  Gesture gesture_ = Gesture::kNone;
  QPoint pressed_;
  QPoint mouse_;
  double anchor_ = 0;    // The time of what is held, as the gesture began.
  double earliest_ = 0;  // The same of the first item that moves with it.
  TrackDrag drag_;
  std::set<std::string> before_band_;
};

}  // namespace emberbox::editor
