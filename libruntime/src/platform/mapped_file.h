#pragma once

#include <filesystem>
#include <optional>

#include "emberbox/internal/result.h"

namespace emberbox::platform {

/// An ordinary file's bytes, read-only and paged in as they are used. Nothing if it cannot be
/// mapped: reading it then either works or says why not.
[[nodiscard]] std::optional<Blob> MapFile(const std::filesystem::path& path);

}  // namespace emberbox::platform
