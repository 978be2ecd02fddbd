#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace emberbox {

/// Copies of names for C, which needs a terminator. Filling it again allocates only if it grows.
class TextArena {
 public:
  /// The copy lasts until Reset.
  const char* Copy(std::string_view text) {
    if (text.empty()) return "";
    const auto fits = [&](const std::vector<char>& block) {
      return block.capacity() - block.size() > text.size();
    };
    while (current_ < blocks_.size() && !fits(blocks_[current_])) ++current_;
    if (current_ == blocks_.size())
      blocks_.emplace_back().reserve(std::max(kBlock, text.size() + 1));
    std::vector<char>& block = blocks_[current_];
    const std::size_t at = block.size();
    block.insert(block.end(), text.begin(), text.end());
    block.push_back('\0');
    return &block[at];
  }

  void Reset() {
    for (std::vector<char>& block : blocks_) block.clear();
    current_ = 0;
  }

 private:
  static constexpr std::size_t kBlock = 4096;

  std::vector<std::vector<char>> blocks_;
  std::size_t current_ = 0;
};

}  // namespace emberbox
