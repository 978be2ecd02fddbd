#include "emberbox/converters/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/spelling.h"
#include "emberbox/internal/text.h"
#include "import/neighbours.h"
#include "origin.h"

namespace emberbox::converters {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kListDepth = 32;

std::string LowerExtension(const fs::path& path) { return ToLower(PathToUtf8(path.extension())); }

/// It changes on every build, so whatever depended on it would never be up to date.
bool IsBuildFolder(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / "CMakeCache.txt", error);
}

std::vector<std::string> NamesOf(std::span<const AssetSource> assets) {
  std::vector<std::string> names;
  names.reserve(assets.size());
  for (const AssetSource& asset : assets) names.push_back(asset.name);
  return names;
}

class Finder {
 public:
  Finder(const FindOptions& options, Diagnostics& diagnostics)
      : options_(options),
        diagnostics_(diagnostics),
        skip_(options.skip.empty() ? fs::path() : FileIdentity(options.skip)) {}

  void AddArgument(std::string_view argument) {
    const std::size_t errors = diagnostics_.error_count();
    std::error_code error;
    const fs::path path = PathFromUtf8(argument);
    if (argument.starts_with('@') && !fs::exists(path, error)) {
      return AddList(PathFromUtf8(argument.substr(1)));
    }
    if (argument.starts_with(kShippedPrefix)) {
      AddShipped(argument);
    } else if (fs::is_directory(path, error)) {
      AddFolder(path);
    } else {
      AddFile(path);
    }
    if (diagnostics_.error_count() == errors) return;
    ++inputs_.failures;
    inputs_.listings.push_back(path);
  }

  Inputs Take() {
    had_assets_ = !inputs_.assets.empty();
    // Images first, since one with no model is a skin, which animations may go on.
    std::ranges::stable_partition(companions_, IsImagePath, &Companion::path);
    for (const Companion& companion : companions_) Place(companion);
    return std::move(inputs_);
  }

 private:
  struct Companion {
    fs::path path;
    std::size_t models_before = 0;
  };

  /// A model file among the arguments, and its range of the assets.
  struct NamedModel {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  void Error(const fs::path& path, std::string message) {
    diagnostics_.Add(FileError(path, std::move(message)));
  }

  void AddList(const fs::path& path) {
    Result<Bytes> bytes = ReadFile(path);
    if (std::ranges::count(open_lists_, FileIdentity(path)) > 0) bytes = Failure("it lists itself");
    if (open_lists_.size() >= kListDepth) bytes = Failure("lists are nested too deeply");
    if (!bytes) {
      ++inputs_.failures;
      inputs_.listings.push_back(path);
      return Error(path, "cannot read the list: " + bytes.error());
    }
    if (!read_lists_.insert(FileIdentity(path)).second) return;
    inputs_.listings.push_back(path);
    open_lists_.push_back(FileIdentity(path));
    const Source source(path, AsText(*bytes), diagnostics_);
    for (std::string_view rest = source.text(); !rest.empty();) {
      const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
      AddLine(Trim(rest.substr(0, end)), path.parent_path());
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    open_lists_.pop_back();
  }

  void AddLine(std::string_view line, const fs::path& list_folder) {
    if (line.empty() || line.starts_with('#')) return;
    if (line.size() > 2 && line.starts_with('"') && line.ends_with('"')) {
      line = line.substr(1, line.size() - 2);
    }
    std::error_code error;
    const fs::path beside = list_folder / PathFromUtf8(line);
    if (!fs::exists(PathFromUtf8(line), error) && fs::exists(beside, error)) {
      return AddArgument(PathToUtf8(beside));
    }
    AddArgument(line);
  }

  void AddShipped(std::string_view argument) {
    const std::string_view name = argument.substr(kShippedPrefix.size());
    const std::vector<AssetSource> shipped = ShippedAssets();
    const auto found = std::ranges::find(shipped, name, &AssetSource::name);
    if (found != shipped.end()) {
      inputs_.assets.push_back(*found);
      return NoteModel(inputs_.assets.size() - 1);
    }
    Error(PathFromUtf8(argument),
          "no shipped model or effect has this name" + DidYouMean(name, NamesOf(shipped)));
  }

  void AddFolder(const fs::path& folder) {
    inputs_.has_folder = true;
    const auto first = static_cast<std::ptrdiff_t>(inputs_.assets.size());
    std::set<fs::path> ancestors;
    Walk(folder, "", ancestors);
    SkipExports(first);
    std::ranges::stable_sort(inputs_.assets.begin() + first, inputs_.assets.end(), {},
                             &AssetSource::name);
  }

  /// A mesh that lies beside a source of its name was made from that.
  void SkipExports(std::ptrdiff_t first) {
    std::vector<AssetSource>& assets = inputs_.assets;
    std::map<std::string, fs::path> sources;
    for (const AssetSource& asset : std::span(assets).subspan(first)) {
      if (asset.format->role != FileFormat::Role::kExport) sources.emplace(asset.name, asset.path);
    }
    const auto is_export = [&](const AssetSource& asset) {
      const auto source = sources.find(asset.name);
      if (asset.format->role != FileFormat::Role::kExport || source == sources.end()) return false;
      diagnostics_.Add(
          {.severity = Severity::kWarning,
           .file = PathToUtf8(asset.path),
           .message = "skipped, as an export of " + Quote(PathToUtf8(source->second.filename()))});
      return true;
    };
    assets.erase(std::remove_if(assets.begin() + first, assets.end(), is_export), assets.end());
  }

  void AddEntries(const fs::path& path, const std::string& name, const FileFormat& format) {
    std::vector<std::string> entries;
    if (format.list != nullptr) entries = format.list(path);
    if (entries.empty()) entries.emplace_back();
    for (const std::string& entry : entries) {
      inputs_.assets.push_back({.path = path,
                                .name = ToUtf8(name) + (entries.size() > 1 ? "/" + entry : ""),
                                .format = &format,
                                .entry = entry});
    }
  }

  void Walk(const fs::path& folder, const std::string& prefix, std::set<fs::path>& ancestors) {
    const fs::path identity = FileIdentity(folder);
    if (!prefix.empty() && (identity == skip_ || IsBuildFolder(folder))) return;
    if (!ancestors.insert(identity).second) return;  // A link back up the tree.
    inputs_.listings.push_back(folder);
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator();
         it.increment(error)) {
      entries.push_back(it->path());
    }
    if (error) Error(folder, "cannot list: " + error.message());
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) {
      const std::string name = PathToUtf8(entry.filename());
      if (name.starts_with('.')) continue;
      if (fs::is_directory(entry, error)) {
        Walk(entry, prefix + name + "/", ancestors);
      } else if (const FileFormat* format = FormatInFolder(entry)) {
        AddEntries(entry, prefix + NameOfFile(entry), *format);
      } else if (LowerExtension(entry) == ".json") {
        inputs_.listings.push_back(entry);  // An edit can make it an asset.
      }
    }
    ancestors.erase(identity);
  }

  [[nodiscard]] const FileFormat* FormatInFolder(const fs::path& path) const {
    Diagnostics ignored;
    const bool is_vague = LowerExtension(path) == ".json" || LowerExtension(path) == ".txt";
    const FileFormat* format = is_vague ? DetectFormat(path, ignored) : FormatOfPath(path);
    if (format == nullptr || !format->readable() || format->is_pack()) return nullptr;
    if (format->is_asset != nullptr && !format->is_asset(path)) return nullptr;
    if (format->role == FileFormat::Role::kCompanion && options_.format != format) return nullptr;
    return options_.format == nullptr || options_.format == format ? format : nullptr;
  }

  void AddFile(const fs::path& path) {
    if (IsCompanion(path)) return companions_.push_back({path, models_.size()});
    AddAssetFile(path);
  }

  [[nodiscard]] bool IsCompanion(const fs::path& path) const {
    if (IsImagePath(path)) return options_.companions;
    Diagnostics ignored;
    const FileFormat* format =
        LowerExtension(path) == ".json" ? DetectFormat(path, ignored) : nullptr;
    return format != nullptr && format->role == FileFormat::Role::kCompanion;
  }

  void AddAssetFile(const fs::path& path) {
    const std::size_t errors = diagnostics_.error_count();
    const FileFormat* format =
        options_.format != nullptr ? options_.format : DetectFormat(path, diagnostics_);
    if (diagnostics_.error_count() != errors) return;
    if (format == nullptr || !format->readable()) {
      return Error(path, fmt::format("this is not a kind of file that Emberbox reads; if it is one "
                                     "of {}, say which with --from",
                                     fmt::join(ReadableFormatNames(), ", ")));
    }
    if (!format->is_pack()) {
      const std::size_t first = inputs_.assets.size();
      AddEntries(path, NameOfFile(path), *format);
      if (IsImagePath(path) || format->role != FileFormat::Role::kCompanion) NoteModel(first);
      return;
    }
    const std::optional<Pack> pack = Pack::Open(path, diagnostics_, PackAccess::kCopy);
    if (!pack) return;
    for (const PackEntry& entry : pack->entries()) {
      inputs_.assets.push_back({path, entry.name, format, pack});
    }
  }

  /// Offers the assets from `first` on, which are of one file, to companions.
  void NoteModel(std::size_t first) {
    const AssetSource& asset = inputs_.assets[first];
    if (asset.format->kind != AssetKind::kModel) return;
    families_.try_emplace(FamilyName(asset.path), models_.size());
    models_.push_back({first, inputs_.assets.size()});
  }

  void Place(const Companion& companion) {
    const fs::path& path = companion.path;
    const std::size_t errors = diagnostics_.error_count();
    if (models_.size() > (IsImagePath(path) ? skins_ : 0)) {
      std::size_t index = std::max<std::size_t>(companion.models_before, 1) - 1;
      const auto namesake = families_.find(FamilyName(path));
      if (namesake != families_.end() &&
          FamilyName(inputs_.assets[models_[index].first].path) != namesake->first) {
        index = namesake->second;
      }
      Give(path, models_[index]);
    } else if (IsImagePath(path) && had_assets_) {
      Error(path, "an image must come after the model file that it is the texture of");
    } else {
      AddAssetFile(path);
      skins_ = models_.size();
    }
    if (diagnostics_.error_count() != errors) ++inputs_.failures;
  }

  void Give(const fs::path& path, const NamedModel& model) {
    for (std::size_t i = model.first; i < model.end; ++i) {
      std::vector<fs::path>& companions = inputs_.assets[i].companions;
      if (IsImagePath(path) && std::ranges::any_of(companions, IsImagePath)) {
        return Error(path, "a model takes only one image");
      }
      companions.push_back(path);
    }
  }

  const FindOptions& options_;
  Diagnostics& diagnostics_;
  fs::path skip_;
  std::vector<fs::path> open_lists_;
  std::set<fs::path> read_lists_;
  std::vector<Companion> companions_;
  std::vector<NamedModel> models_;
  std::map<std::string, std::size_t> families_;  // The first of `models_` with each FamilyName.
  std::size_t skins_ = 0;    // The models that images became, for want of another.
  bool had_assets_ = false;  // Before any companion became one.
  Inputs inputs_;
};

}  // namespace

Inputs FindAssets(std::span<const std::string> arguments, const FindOptions& options,
                  Diagnostics& diagnostics) {
  Finder finder(options, diagnostics);
  for (const std::string& argument : arguments) finder.AddArgument(argument);
  return finder.Take();
}

std::optional<AssetSource> ChooseAsset(const Inputs& inputs, std::string_view name,
                                       const fs::path& where, Diagnostics& diagnostics) {
  if (name.empty() && inputs.assets.size() == 1) return inputs.assets.front();
  const auto found = std::ranges::find(inputs.assets, name, &AssetSource::name);
  if (!name.empty() && found != inputs.assets.end()) return *found;
  for (const AssetSource& asset : inputs.assets) {
    const std::string entry = ToLower(asset.entry);
    if (!entry.empty() && (ToLower(name) == entry || ToLower(name) == "geometry." + entry)) {
      return asset;
    }
  }
  if (name.empty() && !inputs.assets.empty() && !inputs.assets.front().entry.empty() &&
      inputs.assets.front().path == inputs.assets.back().path) {
    AssetSource first = inputs.assets.front();
    first.entry.clear();  // Its reader then says that there are others.
    return first;
  }

  constexpr std::size_t kListed = 8;
  std::vector<std::string> names = NamesOf(inputs.assets);
  std::string hint = name.empty() ? "" : DidYouMean(name, names);
  if (hint.empty() && !names.empty()) {
    const bool more = names.size() > kListed;
    if (more) names.resize(kListed);
    for (std::string& each : names) each = Quote(each);
    hint = fmt::format("; choose from {}{} with --asset", fmt::join(names, ", "),
                       more ? " and more" : "");
  }
  const std::string cause = name.empty() ? fmt::format("it holds {} assets", inputs.assets.size())
                                         : "it holds no asset called " + Quote(name);
  diagnostics.Add(FileError(where, cause + hint));
  return std::nullopt;
}

std::vector<AssetSource> ShippedAssets() {
  Diagnostics ignored;
  const fs::path folder = LoadContext({}, ignored).ShippedFolder();
  const std::array<std::string, 2> folders{PathToUtf8(folder / kShippedModel.folder),
                                           PathToUtf8(folder / kShippedEffect.folder)};
  return FindAssets(folders, {}, ignored).assets;
}

}  // namespace emberbox::converters
