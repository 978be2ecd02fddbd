#pragma once

#include <filesystem>
#include <optional>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

/// Imports Blockbench projects, versions 3 to 5.
namespace emberbox::converters::bbmodel {

[[nodiscard]] bool Recognize(const Json& content);

/// A model definition whose values point into the project. Nothing after an error.
[[nodiscard]] std::optional<Json> Read(const std::filesystem::path& path, LoadContext& context);

}  // namespace emberbox::converters::bbmodel
