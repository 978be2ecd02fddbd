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

}  // namespace emberbox::pages
