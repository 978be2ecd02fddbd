#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace emberbox {

/// ASCII letters only, whatever the locale.
[[nodiscard]] std::string ToLower(std::string_view text);
[[nodiscard]] std::string_view Trim(std::string_view text);

/// All of `text`, less surrounding space, as a finite decimal number, whatever the locale.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

void AppendUtf8(std::string& text, char32_t code_point);

/// `text` in double quotes for a message, shortened and with control characters escaped.
[[nodiscard]] std::string Quote(std::string_view text);

/// `; did you mean "x"?` for the nearest candidate, or nothing if none is near.
[[nodiscard]] std::string DidYouMean(std::string_view name,
                                     std::span<const std::string> candidates);

}  // namespace emberbox
