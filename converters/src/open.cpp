#include "emberbox/converters/open.h"

#include <algorithm>
#include <array>
#include <utility>

#include "bedrock/model_reader.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/files.h"
#include "import/neighbours.h"
#include "origin.h"

namespace emberbox::converters {
namespace {

OpenedAsset Compile(Origin origin, Diagnostics& diagnostics) {
  const AssetSource& source = origin.source;
  OpenedAsset opened{.path = source.path, .format = source.format};
  LoadContext context(origin.options, diagnostics, ImportDefinition);
  const std::size_t errors = diagnostics.error_count();
  if (std::optional<Json> definition = origin.Read(context)) {
    const AssetKind kind = origin.text
                               ? KindOfDefinition(*definition).value_or(*source.format->kind)
                               : *source.format->kind;
    opened.asset = CompileAsset(std::move(*definition), kind, source.name, context);
  }
  if (diagnostics.error_count() != errors) opened.asset.reset();
  std::set<std::filesystem::path> dependencies = context.dependencies();
  dependencies.insert(source.path);
  opened.dependencies.assign(dependencies.begin(), dependencies.end());
  opened.origin = std::make_shared<const Origin>(std::move(origin));
  return opened;
}

}  // namespace

std::optional<Json> ReadSource(const AssetSource& source, LoadContext& context) {
  const FileFormat& format = *source.format;
  std::optional<Json> definition = format.read != nullptr ? format.read(source.path, context)
                                                          : format.read_source(source, context);
  const bool has_merged =
      format.read_source == bedrock::ReadGeometry || format.read_source == bedrock::ReadAnimations;
  if (definition && definition->is_object() && !has_merged) {
    bedrock::MergeAnimations(source.companions, *definition, context);
  }
  return definition;
}

std::optional<Json> Origin::Read(LoadContext& context) const {
  std::optional<Json> definition = text ? ParseJson(context.AddSource(source.path, *text),
                                                    DuplicateKeys::kWarn, context.diagnostics())
                                        : ReadSource(source, context);
  if (!definition || !definition->is_object()) return definition;
  for (const std::filesystem::path& image : source.companions) {
    if (!IsImagePath(image) || image == source.path) continue;
    std::optional<Bytes> bytes = context.ReadBytes(image);
    if (!bytes) return std::nullopt;
    const Source& place = context.AddSource(image, "");
    const std::string name = PathToUtf8(image.filename());
    context.Embed(place, name, std::move(*bytes));
    definition->Set("texture", Json(name).At({&place}));
  }
  return definition;
}

OpenedAsset OpenAsset(const AssetSource& source, const LoadOptions& options,
                      Diagnostics& diagnostics) {
  if (!source.pack) return Compile({source, options}, diagnostics);
  return {.asset = source.pack->Load(source.name, diagnostics),
          .path = source.path,
          .format = source.format,
          .dependencies = {source.path}};
}

OpenedAsset OpenFile(const std::filesystem::path& path, std::string_view name,
                     const LoadOptions& options, Diagnostics& diagnostics) {
  const std::array<std::string, 1> arguments{PathToUtf8(path)};
  const Inputs inputs = FindAssets(arguments, {}, diagnostics);
  if (inputs.failures == 0) {
    if (const std::optional<AssetSource> source = ChooseAsset(inputs, name, path, diagnostics)) {
      return OpenAsset(*source, options, diagnostics);
    }
  }
  return {.path = path, .format = FormatOfPath(path), .dependencies = {path}};
}

OpenedAsset OpenText(std::string_view text, const std::filesystem::path& path,
                     const LoadOptions& options, Diagnostics& diagnostics) {
  const FileFormat* effect = FindFormat("fx");
  const FileFormat* format = FormatOfPath(path) == effect ? effect : FindFormat("model");
  return Compile({{path, NameOfFile(path), format}, options, std::string(text)}, diagnostics);
}

std::optional<Player> MakePlayer(const OpenedAsset& opened, const PlayerOptions& options,
                                 Diagnostics& diagnostics) {
  Diagnostics problems;
  std::optional<Player> player = Player::Create(*opened.asset, options, problems);
  for (Diagnostic problem : problems.all()) {
    problem.file = PathToUtf8(opened.path);
    diagnostics.Add(std::move(problem));
  }
  return player;
}

}  // namespace emberbox::converters
