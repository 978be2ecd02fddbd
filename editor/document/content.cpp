#include "document/content.h"

#include <algorithm>
#include <utility>

#include "document/inheritance.h"
#include "document/references.h"
#include "emberbox/converters/formats.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/format_match.h"
#include "emberbox/internal/image.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;

/// Compiling reports the same problems, so these are dropped.
struct QuietLoad {
  explicit QuietLoad(const LoadOptions& options)
      : context(options, problems, converters::ImportDefinition) {}

  Diagnostics problems;
  LoadContext context;
};

/// Checking a file makes numbers of the booleans in its expressions, but to a setting they differ.
void RestoreBooleans(Json& value) {
  const Span span = value.span();
  if (value.is_array()) {
    std::ranges::for_each(value.MutableItems(), RestoreBooleans);
  } else if (value.is_object()) {
    std::ranges::for_each(value.MutableMembers(), RestoreBooleans, &JsonMember::value);
  } else if (value.is_number() && value.ToBool() && span.source != nullptr) {
    const std::string_view written = span.source->text().substr(span.begin, span.end - span.begin);
    if (written == (value.boolean() ? "true" : "false")) value = Json(value.boolean()).At(span);
  }
}

std::shared_ptr<const Bases> ReadBases(const Json& extends, AssetKind kind,
                                       const LoadOptions& options) {
  const auto load = std::make_shared<QuietLoad>(options);
  const fs::path folder = extends.span().source->path().parent_path();
  std::vector<Json> chain = load->context.ReadChain(
      Json(Json::Object{{"extends", extends}}).At(extends.span()), FormatOf(kind),
      kind == AssetKind::kModel ? kShippedModel : kShippedEffect, std::numeric_limits<int>::max());
  if (chain.empty()) return nullptr;
  chain.pop_back();
  auto bases = std::make_shared<Bases>();
  for (Json& file : chain) {
    for (Json* path : format::FindPaths(file, FormatOf(kind))) {
      if (load->context.FindEmbedded(*path) != nullptr) {
        bases->embedded.insert(path->string());
      } else if (const std::optional<fs::path> found = load->context.Find(*path, {})) {
        *path = Json(Reference(*found, folder, options)).At(path->span());
      }
    }
    RestoreBooleans(file);
    bases->Add(kind, file);
  }
  bases->sources = load;
  return bases;
}

}  // namespace

bool SamePixels(const TexturePtr& a, const TexturePtr& b) {
  return a == b || (a && b && a->width == b->width && std::ranges::equal(a->rgba, b->rgba));
}

Content::Content(fs::path path, AssetKind kind) : path_(std::move(path)), definition_(kind, {}) {
  SetText("");
}

void Content::SetText(std::string_view text) {
  Diagnostics ignored;  // Compiling reports them.
  source_ = std::make_shared<const Source>(path_, text, ignored);
  std::optional<Json> own = ParseJson(*source_, DuplicateKeys::kAllow, ignored);
  if (!own || !own->is_object()) return;
  const AssetKind kind = KindOfDefinition(*own).value_or(definition_.kind());
  definition_ = Definition(kind, std::move(*own), definition_.bases());
  parsed_source_ = source_;
}

void Content::MoveTo(fs::path path) {
  path_ = std::move(path);
  SetText(std::string(text()));
}

void Content::LoadBases(const LoadOptions& options, bool again) {
  const Json& extends = definition_.own()["extends"];
  if (std::exchange(extends_, extends.string()) == extends.string() && !again) return;
  if (extends_.empty() && !definition_.bases()) return;
  auto bases = extends_.empty() ? nullptr : ReadBases(extends, definition_.kind(), options);
  definition_ =
      Definition(definition_.kind(), std::move(definition_.MutableOwn()), std::move(bases));
}

TexturePtr Content::ReadImage(const fs::path& file) {
  const Result<Bytes> bytes = ReadFile(file);
  if (!bytes) return nullptr;
  Result<Texture> image = DecodeImage(*bytes, PathToUtf8(file.stem()));
  return image ? std::make_shared<const Texture>(std::move(*image)) : nullptr;
}

TexturePtr Content::DiskImage(const fs::path& file) const {
  const auto [entry, added] = on_disk_.try_emplace(file);
  if (added) entry->second = ReadImage(file);
  return entry->second;
}

TexturePtr Content::Image(const fs::path& file) const {
  const auto found = unsaved_.find(file);
  return found != unsaved_.end() ? found->second : DiskImage(file);
}

void Content::SetImage(const fs::path& file, TexturePtr image) {
  if (!image || SamePixels(image, DiskImage(file))) {
    unsaved_.erase(file);
    return;
  }
  Texture named = *image;
  named.name = PathToUtf8(file.stem());
  named.placeholder = false;
  named.storage = std::move(image);
  unsaved_[file] = std::make_shared<const Texture>(std::move(named));
}

void Content::SetDiskImage(const fs::path& file, TexturePtr image) {
  const TexturePtr shown = Image(file);
  on_disk_[file] = std::move(image);
  SetImage(file, shown);
}

void Content::ForgetImage(const fs::path& file) {
  unsaved_.erase(file);
  on_disk_.erase(file);
}

}  // namespace emberbox::editor
