#pragma once

#include <filesystem>
#include <optional>

#include "document/document.h"

/// What new documents start from.
namespace emberbox::editor {

[[nodiscard]] Draft EmptyDraft(AssetKind kind);

/// A copy of an asset, with its own textures, as it would be at `path`.
[[nodiscard]] std::optional<Draft> CopyDraft(const converters::AssetSource& source,
                                             const std::filesystem::path& path,
                                             const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace emberbox::editor
