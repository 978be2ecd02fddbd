#include "platform/mapped_file.h"

#include <utility>

#if defined(_WIN32)
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace emberbox::platform {

#if defined(_WIN32)
std::optional<Blob> MapFile(const std::filesystem::path& path) {
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                  nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return std::nullopt;
  LARGE_INTEGER size{};
  const bool sized = GetFileSizeEx(file, &size) != 0 && std::in_range<std::size_t>(size.QuadPart);
  const HANDLE mapping =
      sized ? CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr) : nullptr;
  CloseHandle(file);
  if (mapping == nullptr) return std::nullopt;
  const void* start = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
  CloseHandle(mapping);
  if (start == nullptr) return std::nullopt;
  return Blob{{static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(size.QuadPart)},
              {start, [](const void* view) { UnmapViewOfFile(view); }}};
}
#else
std::optional<Blob> MapFile(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return std::nullopt;
  struct stat status{};
  const bool ordinary = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                        std::in_range<std::size_t>(status.st_size);
  const auto size = static_cast<std::size_t>(status.st_size);
  void* start = ordinary ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (start == MAP_FAILED) return std::nullopt;
  return Blob{{static_cast<const std::uint8_t*>(start), size},
              {start, [size](void* view) { munmap(view, size); }}};
}
#endif

}  // namespace emberbox::platform
