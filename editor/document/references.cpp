#include "document/references.h"

#include <algorithm>

#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;
using converters::FileIdentity;

/// Empty if the file is elsewhere.
std::string BelowShipped(const fs::path& file, const LoadOptions& options) {
  Diagnostics none;
  const fs::path shipped = FileIdentity(LoadContext(options, none).ShippedFolder());
  const std::string below = PathToUtf8(FileIdentity(file).lexically_relative(shipped));
  return below.starts_with("..") ? std::string() : below;
}

}  // namespace

bool IsShipped(const fs::path& file, const LoadOptions& options) {
  return !BelowShipped(file, options).empty();
}

std::string Reference(const fs::path& file, const fs::path& folder, const LoadOptions& options) {
  std::string below = BelowShipped(file, options);
  if (below.empty()) {
    const fs::path relative = FileIdentity(file).lexically_relative(FileIdentity(folder));
    return PathToUtf8(relative.empty() ? FileIdentity(file) : relative);  // As on another drive.
  }
  for (const ShippedKind& kind : {kShippedModel, kShippedEffect}) {
    if (!below.starts_with(kind.folder) || !below.ends_with(kind.suffix)) continue;
    below = below.substr(0, below.size() - kind.suffix.size()).substr(kind.folder.size() + 1);
  }
  return std::string(kShippedPrefix) + below;
}

fs::path Resolve(const std::string& reference, const fs::path& folder, const LoadOptions& options) {
  Diagnostics ignored;
  LoadContext context(options, ignored);
  const Source& place = context.AddSource(folder / "file", "");
  std::string plain = reference;
  std::ranges::replace(plain, '\\', '/');
  return FileIdentity(
      context.Find(Json(reference).At({&place}), {}).value_or(folder / PathFromUtf8(plain)));
}

}  // namespace emberbox::editor
