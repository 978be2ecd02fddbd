#include "platform/pages.h"

#if defined(__unix__)
#include <sys/mman.h>
#endif

namespace emberbox::pages {

#if defined(__unix__)
std::byte* Map(std::size_t bytes) {
  void* first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return first != MAP_FAILED ? static_cast<std::byte*>(first) : nullptr;
}
bool Seal(std::byte* first, std::size_t bytes) {
  return mprotect(first, bytes, PROT_READ | PROT_EXEC) == 0;
}
void Unmap(void* first, std::size_t bytes) { munmap(first, bytes); }
#else
std::byte* Map(std::size_t /*bytes*/) { return nullptr; }
bool Seal(std::byte* /*first*/, std::size_t /*bytes*/) { return false; }
void Unmap(void* /*first*/, std::size_t /*bytes*/) {}
#endif

void PreferLarge([[maybe_unused]] void* first, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__)
  madvise(first, bytes / kLargeSize * kLargeSize, MADV_HUGEPAGE);
#endif
}

}  // namespace emberbox::pages
