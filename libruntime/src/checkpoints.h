#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "emberbox/scene.h"

namespace emberbox {

/// Earlier states of a scene, evenly spaced. As they fill their memory, every second one goes.
class Checkpoints {
 public:
  struct Entry {
    std::int64_t step;
    Scene scene;
    std::size_t bytes;
  };

  /// Keeps `scene` if `step` is due and new.
  void Offer(std::int64_t step, const Scene& scene) {
    if (step % spacing_ != 0 || (!entries_.empty() && step <= entries_.back().step)) return;
    const std::size_t bytes = scene.effects().Stats().bytes;
    if (!entries_.empty() && bytes > kMostBytes / 2) return;
    while (entries_.size() > 1 && (entries_.size() >= kMost || bytes_ + bytes > kMostBytes)) Thin();
    if (step % spacing_ != 0) return;
    entries_.push_back({step, scene, bytes});
    bytes_ += bytes;
  }

  /// The last one that is not after `step`. Step 0 is always there.
  [[nodiscard]] const Entry& Before(std::int64_t step) const {
    return *std::prev(std::ranges::upper_bound(entries_, step, {}, &Entry::step));
  }

 private:
  static constexpr std::size_t kMost = 64;
  static constexpr std::size_t kMostBytes = std::size_t{128} << 20;

  void Thin() {
    spacing_ *= 2;
    std::erase_if(entries_, [&](const Entry& entry) { return entry.step % spacing_ != 0; });
    bytes_ = 0;
    for (const Entry& entry : entries_) bytes_ += entry.bytes;
  }

  std::vector<Entry> entries_;
  std::int64_t spacing_ = 32;
  std::size_t bytes_ = 0;
};

}  // namespace emberbox
