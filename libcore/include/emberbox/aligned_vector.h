#pragma once

#include <cstddef>
#include <memory_resource>
#include <type_traits>
#include <vector>

#include "emberbox/api.h"

namespace emberbox {

inline constexpr std::size_t kCacheLine = 64;

/// The heap, with large pages for large arrays where the system has them.
[[nodiscard]] EMBERBOX_API std::pmr::memory_resource* ArrayHeap();

/// Starts each array on a cache line, so that no vector instruction straddles two.
template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;

  CacheLineAllocator() = default;
  /// Null stands for the heap.
  explicit CacheLineAllocator(std::pmr::memory_resource* from) {
    if (from != nullptr) memory = from;
  }
  template <typename U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& other) : memory(other.memory) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(memory->allocate(count * sizeof(T), kCacheLine));
  }
  void deallocate(T* block, std::size_t count) {
    memory->deallocate(block, count * sizeof(T), kCacheLine);
  }
  friend bool operator==(const CacheLineAllocator&, const CacheLineAllocator&) = default;

  std::pmr::memory_resource* memory = ArrayHeap();
};

template <typename T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace emberbox
