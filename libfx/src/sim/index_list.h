#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace emberbox::fx {

/// Particles' indices. Unlike a vector, it lets a kernel append however many it finds.
class IndexList {
 public:
  /// Where to write up to `count` more, of which Keep then takes some.
  std::uint32_t* Room(std::size_t count) {
    if (items_.size() < size_ + count) items_.resize(2 * (size_ + count));
    return items_.data() + size_;
  }
  void Keep(std::size_t count) { size_ += count; }

  void Add(std::uint32_t index) {
    *Room(1) = index;
    Keep(1);
  }
  void Clear() { size_ = 0; }

  [[nodiscard]] std::span<std::uint32_t> items() { return {items_.data(), size_}; }

 private:
  std::vector<std::uint32_t> items_;
  std::size_t size_ = 0;
};

}  // namespace emberbox::fx
