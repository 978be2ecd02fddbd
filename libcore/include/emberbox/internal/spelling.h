#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

/// Names as other systems spell them.
namespace emberbox {

/// `bytes` if they are UTF-8, and otherwise what they say in Windows-1252.
[[nodiscard]] std::string ToUtf8(std::string_view bytes);

/// The file at `relative` below `folder`, whatever the case of its ASCII letters.
[[nodiscard]] std::optional<std::filesystem::path> FindIgnoringCase(
    std::filesystem::path folder, const std::filesystem::path& relative);

}  // namespace emberbox
