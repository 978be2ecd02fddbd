#include "pictures/sheet.h"

#include <algorithm>
#include <string_view>

#include "pictures/font.h"

namespace emberbox::pictures {
namespace {

constexpr Color kPaper{30, 33, 41, 255};
constexpr Color kInk{222, 226, 234, 255};
constexpr int kLinePitch = kFontHeight + 1;
constexpr std::size_t kMaxLines = 3;

/// Breaks `text` into lines, after a separator where there is one. The end of a name says the most,
/// so a text with too many lines loses its start.
std::vector<std::string> Wrap(std::string_view text, int width, int scale) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t fits = 1;
    while (fits < text.size() && TextWidth(text.substr(0, fits + 1), scale) <= width) ++fits;
    if (fits < text.size()) {
      std::size_t gap = text.find_last_of('/', fits - 1);
      if (gap == std::string_view::npos) gap = text.find_last_of("_-. ", fits - 1);
      if (gap != std::string_view::npos && gap > 0) fits = gap + 1;
    }
    lines.emplace_back(text.substr(0, fits));
    text.remove_prefix(fits);
  }
  if (lines.size() > kMaxLines) {
    lines.erase(lines.begin(), lines.end() - kMaxLines);
    lines.front().replace(0, 2, "..");
  }
  return lines;
}

}  // namespace

Sheet::Sheet(int cell_width, int cell_height, int cells, int columns,
             std::span<const std::string> labels)
    : cell_width_(cell_width),
      cell_height_(cell_height),
      columns_(columns),
      rows_((cells + columns - 1) / columns) {
  if (labels.empty()) return;
  scale_ = cell_width < 144 ? 1 : std::max(2, cell_width / 200);
  margin_ = 2 * scale_;
  std::size_t lines = 1;
  for (const std::string& label : labels) {
    labels_.push_back(Wrap(label, cell_width - 2 * margin_, scale_));
    lines = std::max(lines, labels_.back().size());
  }
  label_height_ = (static_cast<int>(lines) * kLinePitch + 3) * scale_;
}

std::int64_t Sheet::width() const {
  return std::int64_t{columns_} * (cell_width_ + margin_) + margin_;
}

std::int64_t Sheet::height() const {
  return std::int64_t{rows_} * (cell_height_ + label_height_ + margin_) + margin_;
}

int Sheet::Left(int index) const { return margin_ + index % columns_ * (cell_width_ + margin_); }

int Sheet::Top(int index) const {
  return margin_ + index / columns_ * (cell_height_ + label_height_ + margin_);
}

Picture Sheet::Blank() const {
  Picture sheet = Picture::Filled(static_cast<int>(width()), static_cast<int>(height()), kPaper);
  for (int index = 0; index < static_cast<int>(labels_.size()); ++index) {
    int top = Top(index) + cell_height_ + 3 * scale_;
    for (const std::string& line : labels_[index]) {
      const int left = Left(index) + (cell_width_ - TextWidth(line, scale_)) / 2;
      DrawText(sheet, line, left, top, scale_, kInk);
      top += kLinePitch * scale_;
    }
  }
  return sheet;
}

void Sheet::Put(const Picture& cell, int index, Picture& sheet) const {
  sheet.Paste(cell, Left(index), Top(index));
}

}  // namespace emberbox::pictures
