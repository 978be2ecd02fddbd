#include "emberbox/asset.h"

#include <utility>

#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "linker.h"

namespace emberbox {
namespace {

std::optional<Asset> CompileOwn(std::optional<Json> definition, const std::filesystem::path& path,
                                LoadContext& context) {
  if (!definition) return std::nullopt;
  std::optional<AssetKind> kind = KindOfDefinition(*definition);
  if (!kind) kind = KindOfBase(*definition);
  if (kind) return CompileAsset(std::move(*definition), *kind, AssetName(path), context);
  context.diagnostics().Error(definition->span(),
                              "this is neither a model (*.model.json) nor an effect (*.fx.json)");
  return std::nullopt;
}

}  // namespace

std::optional<AssetKind> KindOfDefinition(const Json& definition) {
  const Source* source = definition.span().source;
  const std::string file = source != nullptr ? ToLower(PathToUtf8(source->path())) : "";
  if (file.ends_with(kShippedEffect.suffix)) return AssetKind::kEffect;
  if (file.ends_with(kShippedModel.suffix) || definition.Has("parts")) return AssetKind::kModel;
  if (definition.Has("emitters")) return AssetKind::kEffect;
  return std::nullopt;
}

std::optional<AssetKind> KindOfBase(const Json& definition) {
  const std::string base = ToLower(definition["extends"].string());
  if (base.ends_with(kShippedEffect.suffix)) return AssetKind::kEffect;
  if (base.ends_with(kShippedModel.suffix)) return AssetKind::kModel;
  if (!base.starts_with(kShippedPrefix)) return std::nullopt;
  // Of the shipped files, only effects are sorted into folders.
  return base.find('/') != std::string::npos ? AssetKind::kEffect : AssetKind::kModel;
}

std::string AssetName(const std::filesystem::path& path) {
  const std::string name = PathToUtf8(path.filename());
  for (const std::string_view suffix : {kShippedModel.suffix, kShippedEffect.suffix}) {
    if (name.size() > suffix.size() && ToLower(name).ends_with(suffix)) {
      return name.substr(0, name.size() - suffix.size());
    }
  }
  return PathToUtf8(path.stem());
}

std::optional<Asset> CompileAsset(Json definition, AssetKind kind, std::string name,
                                  LoadContext& context) {
  Asset asset = Linker(context).Compile(std::move(definition), kind);
  asset.name = std::move(name);
  if (asset.model == nullptr && asset.effect == nullptr) return std::nullopt;
  return asset;
}

std::optional<Asset> LoadAsset(const std::filesystem::path& path, Diagnostics& diagnostics,
                               const LoadOptions& options) {
  LoadContext context(options, diagnostics);
  return CompileOwn(context.ReadDefinition(path), path, context);
}

std::optional<Asset> LoadAssetFromText(std::string_view text, const std::filesystem::path& path,
                                       Diagnostics& diagnostics, const LoadOptions& options) {
  LoadContext context(options, diagnostics);
  return CompileText(text, path, context);
}

std::optional<Asset> CompileText(std::string_view text, const std::filesystem::path& path,
                                 LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  if (text.size() > limits::kFileBytes) {
    diagnostics.Add(FileError(path, "cannot read: it is larger than the limit of 128 MiB"));
    return std::nullopt;
  }
  return CompileOwn(ParseJson(context.AddSource(path, text), DuplicateKeys::kWarn, diagnostics),
                    path, context);
}

std::string_view Version() { return EMBERBOX_VERSION; }

}  // namespace emberbox
