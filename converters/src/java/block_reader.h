#pragma once

#include <filesystem>
#include <optional>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters::java {

[[nodiscard]] bool RecognizeBlock(const Json& content);

/// A Java block or item model, with what it inherits from its parents.
[[nodiscard]] std::optional<Json> ReadBlock(const std::filesystem::path& path,
                                            LoadContext& context);

}  // namespace emberbox::converters::java
