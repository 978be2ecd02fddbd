#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/result.h"

namespace emberbox {

[[nodiscard]] std::filesystem::path PathFromUtf8(std::string_view text);
/// With forward slashes on every system.
[[nodiscard]] std::string PathToUtf8(const std::filesystem::path& path);

/// A diagnostic about a file as a whole.
[[nodiscard]] Diagnostic FileError(const std::filesystem::path& path, std::string message);

[[nodiscard]] Result<Bytes> ReadFile(const std::filesystem::path& path,
                                     std::size_t limit = limits::kFileBytes);

struct OutputFile {
  std::filesystem::path path;
  Bytes bytes;
};

/// Writes all of `files` or none, making folders as needed. Each goes to a temporary file beside
/// its target, and the targets are replaced, in order, only when every byte is on disk.
bool WriteFiles(std::span<const OutputFile> files, Diagnostics& diagnostics);

}  // namespace emberbox
