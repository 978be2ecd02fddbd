// Writes *.model.json and *.fx.json, with copies of the files that they name.

#include <algorithm>
#include <map>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/format_match.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/text.h"
#include "import/neighbours.h"
#include "origin.h"
#include "writers.h"

namespace emberbox::converters {
namespace {

namespace fs = std::filesystem;

/// The text that `changed` values stand in, with their new values and all else as it was written.
std::string Splice(std::string_view text, std::vector<const Json*> changed) {
  std::ranges::sort(changed, {}, [](const Json* value) { return value->span().begin; });
  std::string out;
  std::size_t copied = 0;
  for (const Json* value : changed) {
    out.append(text.substr(copied, value->span().begin - copied)).append(WriteJsonLine(*value));
    copied = value->span().end;
  }
  return out.append(text.substr(copied));
}

class DefinitionWriter {
 public:
  DefinitionWriter(ExportJob& job, const Origin& origin)
      : job_(job),
        origin_(origin),
        context_(origin.options, ignored_, ImportDefinition),
        kind_(job.asset().model ? AssetKind::kModel : AssetKind::kEffect) {}

  void Write() {
    std::optional<Json> definition = origin_.Read(context_);
    if (!definition) return job_.Error("it changed while it was being converted");
    names_[FileIdentity(origin_.source.path)] = job_.file_name();
    if (job_.options().copy_shipped) AdoptTexture(*definition);
    const bool keep_text = IsOurs(origin_.source.format) && origin_.source.companions.empty();
    job_.SetContent(Rewrite(*definition, kind_, keep_text));
    while (!waiting_.empty()) {
      const auto [path, name, kind] = waiting_.back();
      waiting_.pop_back();
      definition = ImportDefinition(path, context_);
      if (!definition) return job_.Error(Quote(PathToUtf8(path)) + " cannot be read");
      job_.Fill(name, Rewrite(*definition, kind, IsOurs(DetectFormat(path, ignored_))));
    }
  }

 private:
  /// A definition that is still to be written, under its new name.
  struct Waiting {
    fs::path path;
    std::string name;
    AssetKind kind;
  };

  static bool IsOurs(const FileFormat* format) {
    return format == nullptr || format->write == WriteDefinition;
  }

  /// Has a model that takes its texture from a shipped base name it too, so that it gets a copy.
  void AdoptTexture(Json& definition) {
    const Span base = definition["extends"].span();
    if (kind_ != AssetKind::kModel || definition.Has("texture") || base.source == nullptr) return;
    const std::vector<Json> chain =
        context_.ReadChain(definition, ModelFormat(), kShippedModel, kModelFileVersion);
    std::optional<fs::path> image;
    for (const Json& link : chain) {
      if (link.Has("texture")) image = context_.Find(link["texture"], {});
    }
    if (!image) return;
    std::string text(base.source->text());
    text.insert(base.end, ",\n  \"texture\": " + WriteJsonLine(PathToUtf8(FileIdentity(*image))));
    const Source& edited = context_.AddSource(base.source->path(), text);
    definition = ParseJson(edited, DuplicateKeys::kAllow, ignored_).value_or(definition);
  }

  Bytes Rewrite(Json& definition, AssetKind kind, bool keep_text) {
    std::vector<Json*> paths =
        format::FindPaths(definition, kind == AssetKind::kModel ? ModelFormat() : EffectFormat());
    // The file's own texture goes first, and so gets the plainest name.
    std::ranges::stable_partition(paths, [&](Json* p) { return p == definition.Find("texture"); });
    std::vector<const Json*> changed;
    for (Json* reference : paths) {
      const std::optional<std::string> name = Relocate(*reference, kind);
      if (!name) continue;
      *reference = Json(*name).At(reference->span());
      changed.push_back(reference);
    }
    if (!keep_text) return ToBytes(WriteJson(definition));
    return ToBytes(Splice(definition.span().source->text(), std::move(changed)));
  }

  /// What the reference must say beside the output; nothing if it stays as it is.
  std::optional<std::string> Relocate(const Json& reference, AssetKind owner) {
    if (const Bytes* image = context_.FindEmbedded(reference)) {
      std::string& name = embedded_names_[image];
      if (name.empty()) name = AttachImage(PathFromUtf8(reference.string()), *image);
      return name;
    }
    if (reference.string().starts_with(kShippedPrefix) && !job_.options().copy_shipped) {
      return std::nullopt;
    }
    const std::optional<fs::path> path = context_.Find(reference, {});
    if (!path) return std::nullopt;
    std::string& name = names_[FileIdentity(*path)];
    if (!name.empty()) return name;
    if (!IsImagePath(*path) &&
        (DetectFormat(*path, ignored_) != nullptr || path->extension() == ".json")) {
      return name = RelocateDefinition(*path, owner);
    }
    std::optional<Bytes> image = context_.ReadBytes(*path);
    if (image) return name = AttachImage(*path, std::move(*image));
    job_.Error(Quote(PathToUtf8(*path)) + ": " + ignored_.all().back().message);
    return std::nullopt;
  }

  /// A model names effects and an effect models, besides others of its `owner`'s kind.
  std::string RelocateDefinition(const fs::path& path, AssetKind owner) {
    const FileFormat* format = DetectFormat(path, ignored_);
    const AssetKind kind = format != nullptr ? format->kind.value_or(owner) : owner;
    const ShippedKind& shipped = kind == AssetKind::kModel ? kShippedModel : kShippedEffect;
    const std::string below = PathToUtf8(FileIdentity(path).lexically_relative(
        FileIdentity(context_.ShippedFolder() / shipped.folder)));
    if (!below.starts_with("..") && below.ends_with(shipped.suffix)) {
      return std::string(kShippedPrefix) + below.substr(0, below.size() - shipped.suffix.size());
    }
    std::string name = job_.Reserve(Label(NameOfFile(path)), shipped.suffix);
    waiting_.push_back({path, name, kind});
    return name;
  }

  std::string AttachImage(const fs::path& path, Bytes image) {
    const std::string label = has_image_ ? Label(PathToUtf8(path.stem())) : "";
    has_image_ = true;
    const std::string extension = ToLower(PathToUtf8(path.extension()));
    return job_.Attach(label, extension.size() > 1 ? "." + SafeWord(extension.substr(1)) : ".png",
                       std::move(image));
  }

  /// Drops the input's name from the front, so that names do not grow with each conversion.
  [[nodiscard]] std::string Label(const std::string& stem) const {
    const std::string prefix = NameOfFile(origin_.source.path) + ".";
    return stem.starts_with(prefix) && stem != prefix ? stem.substr(prefix.size()) : stem;
  }

  ExportJob& job_;
  const Origin& origin_;
  Diagnostics ignored_;  // Opening the asset has reported all of these.
  LoadContext context_;
  AssetKind kind_;
  bool has_image_ = false;
  std::map<fs::path, std::string> names_;
  std::map<const Bytes*, std::string> embedded_names_;
  std::vector<Waiting> waiting_;
};

}  // namespace

void WriteDefinition(ExportJob& job) {
  if (!job.opened().origin) {
    return job.Error("a pack holds compiled assets, which cannot be made editable again");
  }
  job.WarnOfMeshOptions();
  DefinitionWriter(job, *job.opened().origin).Write();
}

}  // namespace emberbox::converters
