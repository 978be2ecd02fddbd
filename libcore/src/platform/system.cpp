#include "platform/system.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#if defined(_WIN32)
#include <io.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace emberbox::platform {
namespace {

const char kInThisModule = 0;

#if defined(_WIN32)
std::FILE* CreateExclusive(const std::filesystem::path& path) {
  return _wfopen(path.c_str(), L"wbx");
}
bool Sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
std::FILE* CreateExclusive(const std::filesystem::path& path) {
  return std::fopen(path.c_str(), "wbx");
}
bool Sync(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }
#endif

}  // namespace

Result<> WriteNewFile(const std::filesystem::path& path, ByteView bytes) {
  std::FILE* file = CreateExclusive(path);
  if (file == nullptr) return Failure(std::generic_category().message(errno));
  const bool written =
      (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) &&
      std::fflush(file) == 0 && Sync(file);
  const int write_error = errno;
  if (std::fclose(file) == 0 && written) return {};
  const int error = written ? errno : write_error;
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
  return Failure(std::generic_category().message(error));
}

#if defined(_WIN32)
std::filesystem::path ModulePath() {
  HMODULE module = nullptr;
  GetModuleHandleExA(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      &kInThisModule, &module);
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return path;
}
#else
std::filesystem::path ModulePath() {
  Dl_info info{};
  std::filesystem::path path;
  if (dladdr(&kInThisModule, &info) != 0 && info.dli_fname != nullptr) path = info.dli_fname;
#if defined(__linux__)
  // For a program, glibc answers with argv[0], which need not be a path.
  if (path == program_invocation_name) path = "/proc/self/exe";
#endif
  std::error_code error;
  return std::filesystem::canonical(path, error);
}
#endif

}  // namespace emberbox::platform
