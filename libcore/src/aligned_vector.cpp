#include "emberbox/aligned_vector.h"

#include "platform/pages.h"

namespace emberbox {
namespace {

class ArrayResource final : public std::pmr::memory_resource {
  static std::size_t AlignmentFor(std::size_t bytes, std::size_t least) {
    return pages::kHasLarge && bytes >= pages::kLargeSize ? pages::kLargeSize : least;
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* const first =
        std::pmr::new_delete_resource()->allocate(bytes, AlignmentFor(bytes, alignment));
    if (bytes >= pages::kLargeSize) pages::PreferLarge(first, bytes);
    return first;
  }
  void do_deallocate(void* first, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(first, bytes, AlignmentFor(bytes, alignment));
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

}  // namespace

std::pmr::memory_resource* ArrayHeap() {
  // Never destroyed, since a game's own statics may hold arrays.
  alignas(ArrayResource) static std::byte place[sizeof(ArrayResource)];
  static auto* const kHeap = new (place) ArrayResource;
  return kHeap;
}

}  // namespace emberbox
