#include "emberbox/converters/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bbmodel/bbmodel.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "writers.h"

namespace emberbox::converters {
namespace {

namespace fs = std::filesystem;

std::optional<Json> ReadOurs(const fs::path& path, LoadContext& context) {
  return context.ReadJson(path, DuplicateKeys::kWarn);
}

bool LooksLikeModel(const Json& content) { return KindOfDefinition(content) == AssetKind::kModel; }

bool LooksLikeEffect(const Json& content) {
  return KindOfDefinition(content) == AssetKind::kEffect;
}

void WriteLonePack(ExportJob& job) {
  Result<Bytes> bytes = WritePack({&job.asset(), 1}, false);
  if (!bytes) return job.Error(bytes.error());
  job.SetContent(std::move(*bytes));
}

constexpr std::array<FileFormat, 7> kFormats{{
    {"bbmodel", "Blockbench project", ".bbmodel", AssetKind::kModel, bbmodel::Recognize,
     bbmodel::Read},
    {"model", "Emberbox model", ".model.json", AssetKind::kModel, LooksLikeModel, ReadOurs,
     WriteDefinition},
    {"fx", "Emberbox effect", ".fx.json", AssetKind::kEffect, LooksLikeEffect, ReadOurs,
     WriteDefinition},
    {"ebpack", "Emberbox pack", ".ebpack", std::nullopt, nullptr, nullptr, WriteLonePack},
    {"glb", "Binary glTF", ".glb", AssetKind::kModel, nullptr, nullptr, WriteGlb},
    {"gltf", "glTF", ".gltf", AssetKind::kModel, nullptr, nullptr, WriteGltf},
    {"obj", "Wavefront OBJ", ".obj", AssetKind::kModel, nullptr, nullptr, WriteObj},
}};

template <typename Predicate>
const FileFormat* FirstFormat(const Predicate& matches) {
  const auto* const found = std::ranges::find_if(kFormats, matches);
  return found != kFormats.end() ? &*found : nullptr;
}

std::vector<std::string> NamesOf(bool (FileFormat::*has)() const) {
  std::vector<std::string> names;
  for (const FileFormat& format : kFormats) {
    if ((format.*has)()) names.emplace_back(format.name);
  }
  return names;
}

}  // namespace

std::span<const FileFormat> AllFormats() { return kFormats; }

const FileFormat* FindFormat(std::string_view name) {
  std::string wanted = ToLower(name);
  if (wanted.starts_with('.')) wanted.erase(0, 1);
  if (wanted == "pack") wanted = "ebpack";
  if (wanted == "effect") wanted = "fx";
  return FirstFormat([&](const FileFormat& format) {
    return format.name == wanted || format.extension.substr(1) == wanted;
  });
}

const FileFormat* FormatOfPath(const fs::path& path) {
  const std::string name = ToLower(PathToUtf8(path.filename()));
  return FirstFormat([&](const FileFormat& format) { return name.ends_with(format.extension); });
}

const FileFormat* DetectFormat(const fs::path& path, Diagnostics& problems) {
  if (const FileFormat* format = FormatOfPath(path)) return format;
  const Result<Bytes> bytes = ReadFile(path);
  if (!bytes) {
    problems.Add(FileError(path, "cannot read: " + bytes.error()));
    return nullptr;
  }
  if (LooksLikePack(*bytes)) return FindFormat("ebpack");
  Diagnostics syntax;
  const Source source(path, AsText(*bytes), syntax);
  const std::optional<Json> content = ParseJson(source, DuplicateKeys::kAllow, syntax);
  if (content) {
    return FirstFormat([&](const FileFormat& format) {
      return format.recognize != nullptr && format.recognize(*content);
    });
  }
  if (ToLower(PathToUtf8(path.extension())) == ".json") {
    for (const Diagnostic& problem : syntax.all()) problems.Add(problem);
  }
  return nullptr;
}

std::vector<std::string> ReadableFormatNames() { return NamesOf(&FileFormat::readable); }
std::vector<std::string> WritableFormatNames() { return NamesOf(&FileFormat::writable); }

std::string NameOfFile(const fs::path& path) {
  const FileFormat* format = FormatOfPath(path);
  const std::string name = PathToUtf8(path.filename());
  if (format == nullptr || name.size() == format->extension.size()) return PathToUtf8(path.stem());
  return name.substr(0, name.size() - format->extension.size());
}

std::optional<Json> ImportDefinition(const fs::path& path, LoadContext& context) {
  Diagnostics ignored;  // Reading it as ours finds the same problems.
  const FileFormat* format = DetectFormat(path, ignored);
  if (format == nullptr) return ReadOurs(path, context);
  if (format->read != nullptr) return format->read(path, context);
  context.diagnostics().Add(
      FileError(path, fmt::format("{} files cannot be built on", format->title)));
  return std::nullopt;
}

}  // namespace emberbox::converters
