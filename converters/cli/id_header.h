#pragma once

#include <span>
#include <string>
#include <string_view>

#include "emberbox/converters/inputs.h"
#include "emberbox/diagnostics.h"

namespace emberbox::cli {

/// `text` as part of a C macro's name: "mobs/wolf" is MOBS_WOLF. Bytes past ASCII become hex.
[[nodiscard]] std::string MacroWord(std::string_view text);

/// A C header that names each asset of a pack, and its index there. `prefix` is a MacroWord. Two
/// assets whose names make one identifier are an error.
[[nodiscard]] std::string IdHeader(std::span<const converters::AssetSource> assets,
                                   std::string_view prefix, Diagnostics& diagnostics);

}  // namespace emberbox::cli
