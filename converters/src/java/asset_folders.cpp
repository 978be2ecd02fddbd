#include "java/asset_folders.h"

#include <algorithm>
#include <string>

#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/spelling.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"

namespace emberbox::converters::java {
namespace {

namespace fs = std::filesystem;

fs::path WithExtension(std::string_view path, std::string_view extension) {
  std::string text(path);
  std::ranges::replace(text, '\\', '/');
  return PathFromUtf8(text).concat(ToLower(text).ends_with(extension) ? "" : extension);
}

bool StaysBelow(std::string_view path) {
  return IsRelativePath(path) && std::ranges::count(WithExtension(path, ""), fs::path("..")) == 0;
}

/// The first of `folders` that has `file`, other than `except`. An image may also differ in letter
/// case. Models may not, since most bases are in no folder, and each miss would list them all.
std::optional<fs::path> FindIn(std::span<const fs::path> folders, const fs::path& file,
                               const fs::path& except = {}) {
  for (const fs::path& folder : folders) {
    fs::path path = folder / file;
    if (IsRegularFile(path) && (except.empty() || FileIdentity(path) != FileIdentity(except)))
      return path;
  }
  if (!IsImagePath(file)) return std::nullopt;
  for (const fs::path& folder : folders) {
    if (std::optional<fs::path> path = FindIgnoringCase(folder, file)) return path;
  }
  return std::nullopt;
}

}  // namespace

AssetFolders::AssetFolders(const fs::path& file, const LoadOptions& options)
    : file_(file), search_(options.search) {
  constexpr int kMostLevels = 8;
  fs::path folder = FileIdentity(file.has_parent_path() ? file.parent_path() : ".");
  for (int level = 0; level < kMostLevels && folder.has_relative_path(); ++level) {
    const fs::path name = folder.filename();
    folder = folder.parent_path();
    if (name != "models" && name != "optifine" && name != "emf") continue;
    const bool is_certain = folder.parent_path().filename() == "assets";
    if (is_certain || !namespace_folder_) namespace_folder_ = folder;
    if (is_certain) break;
  }
}

std::optional<fs::path> AssetFolders::Find(std::string_view location, std::string_view kind,
                                           std::string_view extension) const {
  const std::size_t colon = location.find(':');
  const bool has_namespace = colon != std::string_view::npos;
  const std::string_view space = has_namespace ? location.substr(0, colon) : "minecraft";
  if (has_namespace) location.remove_prefix(colon + 1);
  if (!StaysBelow(space) || !StaysBelow(location)) return std::nullopt;

  std::vector<fs::path> folders;
  if (namespace_folder_) {
    const fs::path assets = namespace_folder_->parent_path();
    folders.push_back(assets / PathFromUtf8(space));
    if (assets.filename() != "assets") folders.push_back(*namespace_folder_);
  }
  for (const fs::path& root : search_) {
    folders.insert(folders.end(),
                   {root / "assets" / PathFromUtf8(space), root / PathFromUtf8(space), root});
  }
  return FindIn(folders, kind / WithExtension(location, extension));
}

std::optional<fs::path> AssetFolders::FindLoose(std::string_view location,
                                                std::string_view extension) const {
  std::vector<fs::path> folders{file_.parent_path()};
  folders.insert(folders.end(), search_.begin(), search_.end());
  for (const std::string_view name :
       {location.substr(location.find(':') + 1), LastPathStep(location)}) {
    if (!StaysBelow(name)) continue;
    if (auto path = FindIn(folders, WithExtension(name, extension), file_)) return path;
  }
  return std::nullopt;
}

Json TextureField(const Json& name, const std::optional<fs::path>& image) {
  if (image) return PathFrom(name.span(), *image);
  return Json(PathToUtf8(WithExtension(LastPathStep(name.string()), ".png"))).At(name.span());
}

}  // namespace emberbox::converters::java
