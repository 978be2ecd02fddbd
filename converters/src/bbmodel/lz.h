#pragma once

#include <string>
#include <string_view>

#include "emberbox/internal/result.h"

namespace emberbox::converters::bbmodel {

/// What the compressed backups of Blockbench's desktop app start with.
inline constexpr std::string_view kLzMark = "<lz>";

/// Expands LZ-UTF8 in its "storage binary string" form. `text` is valid UTF-8, without the mark.
[[nodiscard]] Result<std::string> Decompress(std::string_view text);

}  // namespace emberbox::converters::bbmodel
