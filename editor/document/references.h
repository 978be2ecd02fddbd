#pragma once

#include <filesystem>
#include <string>

#include "emberbox/internal/load_context.h"
#include "emberbox/load_options.h"

/// How definitions name other files.
namespace emberbox::editor {

/// Whether the file is one of those that come with Emberbox.
[[nodiscard]] bool IsShipped(const std::filesystem::path& file, const LoadOptions& options);

/// What a file in `folder` writes to name `file`: a relative path, or "emberbox:NAME".
[[nodiscard]] std::string Reference(const std::filesystem::path& file,
                                    const std::filesystem::path& folder,
                                    const LoadOptions& options);

/// The identity of the file that a relative path names from `folder`, whether or not it exists.
[[nodiscard]] std::filesystem::path Resolve(const std::string& reference,
                                            const std::filesystem::path& folder,
                                            const LoadOptions& options);

}  // namespace emberbox::editor
