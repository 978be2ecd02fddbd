#pragma once

#include <filesystem>

#include "emberbox/internal/result.h"

namespace emberbox::platform {

/// Creates `path`, which must not exist, and returns once `bytes` have reached the disk.
/// Leaves nothing behind on failure.
[[nodiscard]] Result<> WriteNewFile(const std::filesystem::path& path, ByteView bytes);

/// The program or shared library that holds this code.
[[nodiscard]] std::filesystem::path ModulePath();

}  // namespace emberbox::platform
