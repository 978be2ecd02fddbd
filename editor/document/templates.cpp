#include "document/templates.h"

#include <utility>

#include "emberbox/converters/export.h"
#include "emberbox/internal/image.h"

namespace emberbox::editor {

Draft EmptyDraft(AssetKind kind) {
  return {kind == AssetKind::kModel
              ? "{\n  \"version\": 1,\n  \"texSize\": [64, 64],\n  \"parts\": []\n}\n"
              : "{\n  \"version\": 1,\n  \"emitters\": []\n}\n"};
}

std::optional<Draft> CopyDraft(const converters::AssetSource& source,
                               const std::filesystem::path& path, const LoadOptions& options,
                               Diagnostics& diagnostics) {
  const auto files = converters::PrepareExport(converters::OpenAsset(source, options, diagnostics),
                                               path, {.copy_shipped = true}, diagnostics);
  if (!files) return std::nullopt;
  Draft draft{std::string(AsText(files->back().bytes))};
  for (const OutputFile& file : std::span(*files).first(files->size() - 1)) {
    Result<Texture> image = DecodeImage(file.bytes, {});
    if (!image) {
      diagnostics.Add(
          FileError(source.path, "it cannot be a template, as it needs other definitions"));
      return std::nullopt;
    }
    draft.images[file.path] = std::make_shared<const Texture>(std::move(*image));
  }
  return draft;
}

}  // namespace emberbox::editor
