#include "emberbox/internal/load_context.h"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "emberbox/internal/file_overlay.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/image_cache.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/spelling.h"
#include "emberbox/internal/text.h"
#include "platform/system.h"

namespace emberbox {
namespace {

namespace fs = std::filesystem;

constexpr ShippedKind kShippedTexture{"", ""};

fs::path ReferencedPath(const Json& reference) {
  std::string text = reference.string();
  if (text.starts_with(kShippedPrefix)) text.erase(0, kShippedPrefix.size());
  std::ranges::replace(text, '\\', '/');
  return PathFromUtf8(text);
}

fs::path FolderOf(const Json& reference) {
  const Source* source = reference.span().source;
  return source != nullptr ? source->path().parent_path() : fs::path();
}

/// One name for a file, however it was reached.
fs::path Identity(const fs::path& path) {
  std::error_code error;
  fs::path identity = fs::weakly_canonical(path, error);
  return error ? path : identity;
}

const std::string* UnsavedText(const LoadOptions& options, const fs::path& path) {
  if (!options.overlay) return nullptr;
  const auto found = options.overlay->texts.find(Identity(path));
  return found != options.overlay->texts.end() ? &found->second : nullptr;
}

TexturePtr UnsavedImage(const LoadOptions& options, const fs::path& path) {
  if (!options.overlay) return nullptr;
  const auto found = options.overlay->images.find(Identity(path));
  return found != options.overlay->images.end() ? found->second : nullptr;
}

bool HasOwnFiles(const LoadOptions& options) { return options.overlay && options.overlay->read; }

/// `path` without "a/..", unless a link makes that another place.
fs::path Tidy(const fs::path& path) {
  fs::path normal = path.lexically_normal();
  return normal == path || Identity(normal) == Identity(path) ? normal : path;
}

std::vector<std::string> NamesIn(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error);
       !error && it != fs::directory_iterator(); it.increment(error)) {
    names.push_back(PathToUtf8(it->path().filename()));
  }
  std::ranges::sort(names);
  return names;
}

/// Whether `text` starts with a character that NFD splits off: an accent (U+0300 to U+036F), a
/// part of a Hangul syllable (U+1100 to U+11FF) or a kana's voicing mark (U+3099, U+309A).
bool StartsWithSplitMark(std::string_view text) {
  return (text >= "\xCC\x80" && text < "\xCD\xB0") || (text >= "\xE1\x84" && text < "\xE1\x88") ||
         text.starts_with("\xE3\x82\x99") || text.starts_with("\xE3\x82\x9A");
}

/// What NFC and NFD have in common, which is the ASCII characters with no accent, and whether
/// `name` is in NFD.
std::pair<std::string, bool> Skeleton(std::string_view name) {
  std::string plain;
  bool is_split = false;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool has_mark = StartsWithSplitMark(name.substr(i + 1));
    is_split |= has_mark;
    if (!has_mark && static_cast<unsigned char>(name[i]) < 0x80) plain += name[i];
  }
  return {plain, is_split};
}

/// Names that differ only in their Unicode form look the same, so "did you mean" would not help.
std::string OtherFormHint(std::string_view name, std::span<const std::string> candidates) {
  if (std::ranges::none_of(name, [](unsigned char c) { return c >= 0x80; })) return {};
  const auto [plain, is_split] = Skeleton(name);
  const auto other = std::ranges::find(candidates, std::pair(plain, !is_split), Skeleton);
  if (other == candidates.end()) return {};
  return fmt::format("; if it is {}, that file's name is in Unicode form {} and this is in {}",
                     Quote(*other), is_split ? "NFC" : "NFD", is_split ? "NFD" : "NFC");
}

/// A hint from the files that are where `reference` points.
std::string NearFile(const Json& reference, const fs::path& shipped, const ShippedKind& kind) {
  const bool is_shipped = reference.string().starts_with(kShippedPrefix);
  const fs::path wanted =
      (is_shipped ? shipped / kind.folder : FolderOf(reference)) / ReferencedPath(reference);
  std::vector<std::string> names = NamesIn(wanted.parent_path());
  for (std::string& name : names) {
    if (is_shipped && name.ends_with(kind.suffix)) name.resize(name.size() - kind.suffix.size());
  }
  const std::string name = PathToUtf8(wanted.filename());
  const std::string hint = OtherFormHint(name, names);
  return hint.empty() ? DidYouMean(name, names) : hint;
}

bool CheckVersion(const Json& definition, int version, Diagnostics& diagnostics) {
  const Json& given = definition["version"];
  if (given.number() <= version) return true;
  diagnostics.Error(given.span(),
                    fmt::format("this file is of version {}, and this Emberbox reads up to version "
                                "{}; use a newer Emberbox",
                                given.number(), version));
  return false;
}

}  // namespace

std::optional<fs::path> FindIgnoringCase(fs::path folder, const fs::path& relative) {
  std::error_code error;
  for (const fs::path& step : relative) {
    if (fs::exists(folder / step, error)) {
      folder /= step;
      continue;
    }
    const std::vector<std::string> names = NamesIn(folder);
    const auto match = std::ranges::find(names, ToLower(PathToUtf8(step)), ToLower);
    if (match == names.end()) return std::nullopt;
    folder /= PathFromUtf8(*match);
  }
  return fs::is_regular_file(folder, error) ? std::optional(folder) : std::nullopt;
}

LoadContext::LoadContext(LoadOptions options, Diagnostics& diagnostics, Importer importer)
    : options_(std::move(options)), diagnostics_(&diagnostics), importer_(std::move(importer)) {}

fs::path LoadContext::ShippedFolder() const {
  if (!options_.shipped.empty()) return options_.shipped;
  static const fs::path kFolder = [] {
    const fs::path above = platform::ModulePath().parent_path().parent_path();
    const fs::path nearer = above / "share" / "emberbox";
    // Debian's libraries lie one deeper, in lib/ARCHITECTURE.
    const fs::path further = above.parent_path() / "share" / "emberbox";
    std::error_code error;
    return above.filename() == "lib" && !fs::exists(nearer, error) ? further : nearer;
  }();
  return kFolder;
}

std::optional<Bytes> LoadContext::ReadBytes(const fs::path& path) {
  dependencies_.insert(path);
  if (const std::string* text = UnsavedText(options_, path))
    return Bytes(text->begin(), text->end());
  if (const TexturePtr image = UnsavedImage(options_, path)) return EncodePng(*image);
  Result<Bytes> bytes = HasOwnFiles(options_) ? options_.overlay->read(path) : ReadFile(path);
  if (bytes) return std::move(*bytes);
  diagnostics_->Add(FileError(path, "cannot read: " + bytes.error()));
  return std::nullopt;
}

const Source& LoadContext::AddSource(fs::path path, std::string_view bytes) {
  return *sources_.emplace_back(std::make_unique<Source>(std::move(path), bytes, *diagnostics_));
}

std::optional<Json> LoadContext::ReadJson(const fs::path& path, DuplicateKeys duplicates) {
  const std::optional<Bytes> bytes = ReadBytes(path);
  if (!bytes) return std::nullopt;
  return ParseJson(AddSource(path, AsText(*bytes)), duplicates, *diagnostics_);
}

std::optional<Json> LoadContext::ReadDefinition(const fs::path& path) {
  return importer_ ? importer_(path, *this) : ReadJson(path, DuplicateKeys::kWarn);
}

std::optional<fs::path> LoadContext::Find(const Json& reference, const ShippedKind& kind) {
  fs::path relative = ReferencedPath(reference);
  if (relative.empty() || reference.string().find('\0') != std::string::npos) return std::nullopt;
  std::vector<fs::path> folders;
  if (reference.string().starts_with(kShippedPrefix)) {
    relative += kind.suffix;
    folders = {ShippedFolder() / kind.folder};
  } else {
    folders = {FolderOf(reference)};
    folders.insert(folders.end(), options_.search.begin(), options_.search.end());
  }

  if (HasOwnFiles(options_)) {
    for (const fs::path& folder : folders) {
      fs::path file = (folder / relative).lexically_normal();
      if (options_.overlay->read(file)) return file;
    }
    return std::nullopt;
  }
  std::error_code error;
  for (const fs::path& folder : folders) {
    const fs::path file = folder / relative;
    if (fs::is_regular_file(file, error) || UnsavedText(options_, file) != nullptr ||
        UnsavedImage(options_, file)) {
      return Tidy(file);
    }
    dependencies_.insert(Tidy(file));  // A file that appears here will win.
  }
  for (const fs::path& folder : options_.search) {
    const fs::path by_name = folder / relative.filename();
    if (fs::is_regular_file(by_name, error)) return Tidy(by_name);
    dependencies_.insert(Tidy(by_name));
  }
  for (const fs::path& folder : folders) {
    const std::optional<fs::path> found = FindIgnoringCase(folder, relative);
    if (!found) continue;
    diagnostics_->Warning(reference.span(),
                          fmt::format("{} differs in letter case from the file {}",
                                      Quote(reference.string()), Quote(PathToUtf8(*found))));
    return Tidy(*found);
  }
  return std::nullopt;
}

std::vector<Json> LoadContext::ReadChain(Json definition, const format::Type& type,
                                         const ShippedKind& kind, int version) {
  std::vector<Json> chain;
  std::set<fs::path> visited;
  if (const Source* source = definition.span().source;
      source != nullptr && definition.Has("extends"))
    visited.insert(Identity(source->path()));
  while (CheckVersion(definition, version, *diagnostics_) &&
         format::Conform(definition, type, *diagnostics_)) {
    chain.insert(chain.begin(), std::move(definition));
    const Json* base = chain.front().Find("extends");
    if (base == nullptr) return chain;

    const std::optional<fs::path> path = Find(*base, kind);
    std::string problem;
    if (!path) {
      problem = "it cannot be found" + NearFile(*base, ShippedFolder(), kind);
    } else if (!visited.insert(Identity(*path)).second) {
      problem = "that would be circular";
    } else if (chain.size() > limits::kExtendsDepth) {
      problem = fmt::format("bases would be more than {} deep", limits::kExtendsDepth);
    } else if (std::optional<Json> next = ReadDefinition(*path)) {
      definition = std::move(*next);
      continue;
    } else {
      problem = "it has errors";
    }
    diagnostics_->Error(base->span(),
                        fmt::format("cannot extend {}: {}", Quote(base->string()), problem));
    break;
  }
  return {};
}

void LoadContext::Embed(const Source& source, std::string name, Bytes image_file) {
  const auto [entry, added] = embedded_.try_emplace({&source, std::move(name)});
  if (added) entry->second = std::move(image_file);
}

const Bytes* LoadContext::FindEmbedded(const Json& reference) const {
  const auto found = embedded_.find({reference.span().source, reference.string()});
  return found != embedded_.end() ? &found->second : nullptr;
}

TexturePtr LoadContext::Decode(const Json& reference, ByteView file, std::string name) {
  Result<Texture> texture =
      options_.images ? options_.images->Decode(file, name) : DecodeImage(file, name);
  if (texture) return std::make_shared<const Texture>(std::move(*texture));
  diagnostics_->Error(reference.span(), fmt::format("cannot use texture {}: {}",
                                                    Quote(reference.string()), texture.error()));
  return std::make_shared<const Texture>(MakePlaceholder(std::move(name)));
}

TexturePtr LoadContext::LoadTexture(const Json& reference) {
  std::string name = ToUtf8(PathToUtf8(ReferencedPath(reference).stem()));
  if (const Bytes* embedded = FindEmbedded(reference)) {
    TexturePtr& texture = embedded_textures_[embedded];
    if (!texture) texture = Decode(reference, *embedded, std::move(name));
    return texture;
  }
  if (const std::optional<fs::path> path = Find(reference, kShippedTexture)) {
    TexturePtr& texture = textures_[Identity(*path)];
    if (texture) return texture;
    if (TexturePtr image = UnsavedImage(options_, *path)) {
      dependencies_.insert(*path);
      return texture = std::move(image);
    }
    const std::optional<Bytes> file = ReadBytes(*path);
    if (file) return texture = Decode(reference, *file, std::move(name));
  } else {
    diagnostics_->Report(options_.require_textures ? Severity::kError : Severity::kWarning,
                         reference.span(),
                         fmt::format("texture {} cannot be found{}", Quote(reference.string()),
                                     NearFile(reference, ShippedFolder(), kShippedTexture)));
  }
  return std::make_shared<const Texture>(MakePlaceholder(std::move(name)));
}

}  // namespace emberbox
