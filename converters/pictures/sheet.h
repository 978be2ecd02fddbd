#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pictures/picture.h"

namespace emberbox::pictures {

/// Cells of one size, in rows from the top left. With labels, each cell has a margin and its label
/// beneath; with none, the cells touch.
class Sheet {
 public:
  /// `labels` is empty, or has one entry a cell.
  Sheet(int cell_width, int cell_height, int cells, int columns,
        std::span<const std::string> labels);

  [[nodiscard]] std::int64_t width() const;
  [[nodiscard]] std::int64_t height() const;

  /// The margins and the labels. The size must be one that fits in memory.
  [[nodiscard]] Picture Blank() const;
  void Put(const Picture& cell, int index, Picture& sheet) const;

 private:
  [[nodiscard]] int Left(int index) const;
  [[nodiscard]] int Top(int index) const;

  int cell_width_;
  int cell_height_;
  int columns_;
  int rows_;
  int margin_ = 0;
  int scale_ = 1;
  int label_height_ = 0;
  std::vector<std::vector<std::string>> labels_;  // The lines of each.
};

}  // namespace emberbox::pictures
