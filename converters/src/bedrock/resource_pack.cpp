#include "bedrock/resource_pack.h"

#include <algorithm>
#include <array>
#include <set>
#include <system_error>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock {
namespace {

namespace fs = std::filesystem;

/// In the order that the game prefers them. The last is for a path that has its extension.
constexpr std::array<std::string_view, 5> kImageExtensions{".tga", ".png", ".jpg", ".jpeg", ""};

std::string LowerName(const fs::path& path) { return ToLower(PathToUtf8(path.filename())); }

bool IsFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

/// Whether a folder of this name lies directly in a pack. GeckoLib keeps models in "geo".
bool IsPackFolder(const fs::path& folder) {
  constexpr std::array<std::string_view, 9> kNames{
      "animation_controllers", "animations", "attachables", "entity", "geo", "models", "particles",
      "render_controllers",    "textures"};
  return std::ranges::count(kNames, LowerName(folder)) > 0;
}

fs::path OrHere(const fs::path& folder) { return folder.empty() ? "." : folder; }

template <typename Iterator>
std::vector<fs::path> Entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (Iterator it(OrHere(folder), fs::directory_options::skip_permission_denied, error);
       !error && it != Iterator(); it.increment(error)) {
    entries.push_back(folder.empty() ? it->path().lexically_normal() : it->path());
  }
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> OnlyJson(std::vector<fs::path> paths) {
  std::erase_if(paths, [](const fs::path& path) {
    return !LowerName(path).ends_with(".json") || !IsFile(path);
  });
  return paths;
}

/// Packs are made on disks that ignore letter case.
std::optional<fs::path> FindImage(fs::path folder, const fs::path& relative) {
  for (const std::string_view extension : kImageExtensions) {
    fs::path exact = (folder / relative).concat(extension);
    if (IsFile(exact)) return exact;
  }
  for (const fs::path& step : relative.parent_path()) {
    const std::vector<fs::path> entries = Entries<fs::directory_iterator>(folder);
    const auto match = std::ranges::find(entries, LowerName(step), LowerName);
    if (match == entries.end()) return std::nullopt;
    folder = *match;
  }
  const std::vector<fs::path> entries = Entries<fs::directory_iterator>(folder);
  for (const std::string_view extension : kImageExtensions) {
    const auto match = std::ranges::find(entries, LowerName(relative).append(extension), LowerName);
    if (match != entries.end() && IsFile(*match)) return *match;
  }
  return std::nullopt;
}

/// In lower case; empty if the file is no particle file.
std::string IdentifierOf(const fs::path& file) {
  const Result<Bytes> bytes = ReadFile(file);
  if (!bytes) return "";
  Diagnostics ignored;
  const Source source(file, AsText(*bytes), ignored);
  if (source.text().find("particle_effect") == std::string_view::npos) return "";
  const std::optional<Json> json = ParseJson(source, DuplicateKeys::kAllow, ignored);
  return json ? ToLower((*json)["particle_effect"]["description"]["identifier"].string()) : "";
}

}  // namespace

std::optional<fs::path> FindPackRoot(const fs::path& file) {
  // Further up than packs nest their files, a folder's name is a coincidence.
  constexpr int kMostLevels = 6;
  std::optional<fs::path> guess;
  fs::path folder = file.parent_path();
  if (IsFile(folder / "manifest.json")) return folder;
  fs::path full = FileIdentity(OrHere(folder));
  for (int level = 0; level < kMostLevels && full.has_relative_path(); ++level) {
    // Messages show paths as the user gave them, unless a link makes that another place.
    fs::path parent = (folder / "..").lexically_normal();
    if (!parent.has_filename()) parent = parent.parent_path();
    if (FileIdentity(parent) != full.parent_path()) parent = full.parent_path();
    if (parent == ".") parent.clear();
    if (IsPackFolder(full)) {
      if (IsFile(parent / "manifest.json")) return parent;
      if (!guess || guess == folder) guess = parent;  // "models/entity" is two in a row.
    }
    folder = std::move(parent);
    full = full.parent_path();
  }
  return guess;
}

std::vector<fs::path> JsonFilesBelow(const fs::path& folder) {
  return OnlyJson(Entries<fs::recursive_directory_iterator>(folder));
}

ResourcePack::ResourcePack(const fs::path& file, LoadContext& context)
    : folder_(file.parent_path()), context_(&context) {
  const auto add = [&](const fs::path& root) {
    if (std::ranges::count(roots_, root) == 0) roots_.push_back(root);
  };
  if (const std::optional<fs::path> root = FindPackRoot(file)) {
    add(*root);
    const fs::path above = FileIdentity(OrHere(*root)).parent_path();
    if (LowerName(above) == "subpacks") add(above.parent_path());
  }
  add(folder_);
  std::ranges::for_each(context.options().search, add);
}

std::optional<fs::path> ResourcePack::FindTexture(std::string_view path) const {
  const std::string_view name = LastPathStep(path);
  if (name.empty() || path.find('\0') != std::string_view::npos) return std::nullopt;
  std::string text(IsRelativePath(path) ? path : name);
  std::ranges::replace(text, '\\', '/');
  fs::path relative = PathFromUtf8(text);
  if (std::ranges::count(relative, fs::path("..")) > 0) relative = relative.filename();

  for (const fs::path& wanted : {relative, relative.filename()}) {
    for (const fs::path& root : roots_) {
      if (std::optional<fs::path> found = FindImage(root, wanted)) return found;
    }
  }
  context_->Watch((roots_.front() / relative).concat(".png"));
  return std::nullopt;
}

std::vector<fs::path> ResourcePack::ListParticleFiles() const {
  std::vector<fs::path> files;
  for (const fs::path& root : roots_) {
    const bool is_the_folder = LowerName(root) == "particles";
    for (const auto& list : {JsonFilesBelow(is_the_folder ? root : root / "particles"),
                             OnlyJson(Entries<fs::directory_iterator>(root))}) {
      files.insert(files.end(), list.begin(), list.end());
    }
  }
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) { return !seen.insert(file).second; });
  return files;
}

std::optional<fs::path> ResourcePack::FindParticle(std::string_view identifier) {
  const std::string wanted = ToLower(identifier);
  if (wanted.empty()) return std::nullopt;
  if (!particle_files_) {
    particle_files_ = ListParticleFiles();
    for (const fs::path& file : *particle_files_) {
      std::string name = LowerName(file.stem());
      if (name.ends_with(".particle")) name.resize(name.rfind('.'));
      named_.try_emplace(std::move(name), file);
    }
  }
  // Most files are named after their identifier, which saves reading the whole pack.
  const auto named = named_.find(wanted.substr(wanted.find(':') + 1));
  if (named != named_.end() && IdentifierOf(named->second) == wanted) return named->second;

  if (!identifiers_) {
    identifiers_.emplace();
    for (const fs::path& file : *particle_files_) {
      identifiers_->try_emplace(IdentifierOf(file), file);
    }
  }
  const auto found = identifiers_->find(wanted);
  return found != identifiers_->end() ? std::optional(found->second) : std::nullopt;
}

Json ResourcePack::Reference(const fs::path& target, const Span& place) const {
  const fs::path full = FileIdentity(OrHere(target.parent_path())) / target.filename();
  const fs::path relative = full.lexically_relative(FileIdentity(OrHere(folder_)));
  return Json(PathToUtf8(relative.empty() ? full : relative)).At(place);
}

}  // namespace emberbox::converters::bedrock
