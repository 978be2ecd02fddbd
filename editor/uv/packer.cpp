#include "uv/packer.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace emberbox::editor {
namespace {

/// The texels that are taken, as runs along each row.
class Shelf {
 public:
  explicit Shelf(int height) : rows_(height) {}

  void Take(const QRect& rect) {
    const int end = std::min(rect.bottom() + 1, static_cast<int>(rows_.size()));
    for (int y = std::max(rect.top(), 0); y < end; ++y) {
      std::vector<Run>& row = rows_[y];
      Run run{rect.left(), rect.right() + 1};
      const auto first = std::ranges::lower_bound(row, run.begin, {}, &Run::end);
      auto last = first;
      for (; last != row.end() && last->begin <= run.end; ++last) {
        run = {std::min(run.begin, last->begin), std::max(run.end, last->end)};
      }
      row.insert(row.erase(first, last), run);
    }
  }

  /// How far right `rect` must go at least, to be clear. 0 if it is.
  [[nodiscard]] int Shove(const QRect& rect) const {
    for (int y = rect.top(); y <= rect.bottom(); ++y) {
      const auto run = std::ranges::upper_bound(rows_[y], rect.left(), {}, &Run::end);
      if (run != rows_[y].end() && run->begin <= rect.right()) return run->end - rect.left();
    }
    return 0;
  }

 private:
  struct Run {
    int begin;
    int end;
  };

  std::vector<std::vector<Run>> rows_;
};

/// The first place for the top left of `rects`, from row `top` down.
std::optional<QPoint> FindPlace(const Shelf& shelf, std::span<const QRect> rects,
                                const QSize& slack, int top) {
  for (int y = top; y <= slack.height(); ++y) {
    for (int x = 0; x <= slack.width();) {
      int shove = 0;
      for (std::size_t i = 0; i < rects.size() && shove == 0; ++i) {
        shove = shelf.Shove(rects[i].translated(x, y));
      }
      if (shove == 0) return QPoint(x, y);
      x += shove;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<QPoint>> PackPieces(std::span<const Piece> pieces, int gap) {
  std::vector<QRect> bounds(pieces.size());
  int height = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (const QRect& rect : pieces[i].rects) bounds[i] |= rect;
    height = std::max(height, pieces[i].room.height());
  }
  std::vector<std::size_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::tuple(!pieces[i].pinned, pieces[i].room.height(), -bounds[i].height(),
                      -bounds[i].width());
  });

  Shelf shelf(height);
  std::vector<QPoint> moves(pieces.size());
  Piece last;
  int last_top = 0;
  for (const std::size_t i : order) {
    Piece piece = pieces[i];
    QPoint place = bounds[i].topLeft();
    for (QRect& rect : piece.rects) rect.translate(-place);
    if (!piece.pinned) {
      // The rows that had no room for the same shape still have none.
      const bool again = piece.rects == last.rects && piece.room == last.room;
      const auto found =
          FindPlace(shelf, piece.rects, piece.room - bounds[i].size(), again ? last_top : 0);
      if (!found) return std::nullopt;
      place = *found;
      last = piece;
      last_top = place.y();
    }
    moves[i] = place - bounds[i].topLeft();
    for (const QRect& rect : piece.rects) {
      shelf.Take(rect.translated(place).adjusted(-gap, -gap, gap, gap));
    }
  }
  return moves;
}

}  // namespace emberbox::editor
