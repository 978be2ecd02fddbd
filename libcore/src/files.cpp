#include "emberbox/internal/files.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "platform/system.h"

namespace emberbox {
namespace {

namespace fs = std::filesystem;

/// Saving through a link replaces its target, which need not exist yet.
fs::path FollowLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// A file that is written but not yet in place. It is removed unless Commit succeeds.
class PendingFile {
 public:
  PendingFile() = default;
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  ~PendingFile() {
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
  }

  Result<> Write(const OutputFile& file) {
    std::error_code error;
    target_ = FollowLinks(file.path);
    if (target_.has_parent_path()) {
      fs::create_directories(target_.parent_path(), error);
      if (error) return Failure(error.message());
    }
    // Whatever would stop Commit must show now, before any other file is replaced.
    const fs::file_status existing = fs::status(target_, error);
    if (!fs::status_known(existing)) return Failure(error.message());
    if (fs::is_directory(existing)) return Failure("it is a folder");
    if (fs::is_other(existing)) return Failure("it is not an ordinary file");
    if (fs::exists(existing) &&
        (existing.permissions() & fs::perms::owner_write) == fs::perms::none)
      return Failure("it is read-only");
    const fs::path temporary =
        target_.parent_path() / fmt::format(".emberbox-{:08x}.tmp", std::random_device()());
    if (Result<> written = platform::WriteNewFile(temporary, file.bytes); !written) return written;
    temporary_ = temporary;
    if (fs::exists(existing)) fs::permissions(temporary_, existing.permissions(), error);
    return {};
  }

  Result<> Commit() {
    std::error_code error;
    fs::rename(temporary_, target_, error);
    if (error) return Failure(error.message());
    temporary_.clear();
    return {};
  }

 private:
  fs::path target_;
  fs::path temporary_;
};

}  // namespace

fs::path PathFromUtf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string PathToUtf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

Diagnostic FileError(const fs::path& path, std::string message) {
  return {.file = PathToUtf8(path), .message = std::move(message)};
}

Result<Bytes> ReadFile(const fs::path& path, std::size_t limit) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) return Failure(error.message());
  if (fs::is_directory(status)) return Failure("it is a folder");
  if (!fs::is_regular_file(status)) return Failure("it is not an ordinary file");
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return Failure(error.message());
  if (size > limit)
    return Failure(fmt::format("it is larger than the limit of {} MiB", limit >> 20));
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return Failure(std::generic_category().message(errno));
  Bytes bytes(size);
  stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
  if (stream.bad()) return Failure(std::generic_category().message(errno));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

bool WriteFiles(std::span<const OutputFile> files, Diagnostics& diagnostics) {
  std::vector<PendingFile> pending(files.size());
  const auto succeeded = [&](const Result<>& result, std::size_t i) {
    if (!result) diagnostics.Add(FileError(files[i].path, "cannot write: " + result.error()));
    return result.has_value();
  };
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!succeeded(pending[i].Write(files[i]), i)) return false;
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!succeeded(pending[i].Commit(), i)) return false;
  }
  return true;
}

}  // namespace emberbox
