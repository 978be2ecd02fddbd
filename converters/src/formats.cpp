#include "emberbox/converters/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bbmodel/bbmodel.h"
#include "bedrock/model_reader.h"
#include "bedrock_particle/bedrock_particle.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/text.h"
#include "java/block_reader.h"
#include "java/jem_reader.h"
#include "luanti/luanti.h"
#include "mesh/mesh_reader.h"
#include "origin.h"
#include "skin/skin_readers.h"
#include "writers.h"

namespace emberbox::converters {
namespace {

namespace fs = std::filesystem;

std::optional<Json> ReadOurs(const fs::path& path, LoadContext& context) {
  return context.ReadJson(path, DuplicateKeys::kWarn);
}

/// Other tools' files have "parts" too, but then most of their keys are not ours.
bool MostKeysFit(const Json& content, const format::Type& type) {
  const auto known = std::ranges::count_if(content.members(), [&](const JsonMember& member) {
    return member.key.starts_with('$') || type.FindField(member.key) != nullptr;
  });
  return 2 * known > std::ssize(content.members());
}

bool LooksLikeEffect(const Json& content) {
  const bool extends_one = KindOfBase(content) == AssetKind::kEffect;
  return (content.Has("emitters") || extends_one) && MostKeysFit(content, EffectFormat());
}

bool LooksLikeModel(const Json& content) {
  const bool extends_one = content.Has("extends") && content["version"].is_number();
  return (content.Has("parts") || (extends_one && !LooksLikeEffect(content))) &&
         MostKeysFit(content, ModelFormat());
}

void WriteLonePack(ExportJob& job) {
  job.WarnOfMeshOptions();
  Result<Bytes> bytes = WritePack({&job.asset(), 1}, false);
  if (!bytes) return job.Error(bytes.error());
  job.SetContent(std::move(*bytes));
}

using Role = FileFormat::Role;

constexpr std::array<std::string_view, 1> kJemPart{".jpm"};
constexpr std::array<std::string_view, 1> kPckExport{".png.txt"};

constexpr auto kFormats = std::to_array<FileFormat>({
    {"bbmodel", "Blockbench project", ".bbmodel", AssetKind::kModel, bbmodel::Recognize,
     bbmodel::Read, WriteBbmodel},
    {"model", "Emberbox model", ".model.json", AssetKind::kModel, LooksLikeModel, ReadOurs,
     WriteDefinition},
    {"fx", "Emberbox effect", ".fx.json", AssetKind::kEffect, LooksLikeEffect, ReadOurs,
     WriteDefinition},
    {"bedrock-particle", "Bedrock particle", ".particle.json", AssetKind::kEffect,
     bedrock_particle::Recognize, bedrock_particle::Read, bedrock_particle::Write},
    {.name = "geo",
     .title = "Bedrock geometry",
     .extension = ".geo.json",
     .kind = AssetKind::kModel,
     .recognize = bedrock::RecognizeGeometry,
     .write = WriteBedrockGeometry,
     .read_source = bedrock::ReadGeometry,
     .list = bedrock::NameGeometries},
    {.name = "animation",
     .title = "Bedrock animations",
     .extension = ".animation.json",
     .kind = AssetKind::kModel,
     .recognize = bedrock::RecognizeAnimations,
     .write = WriteBedrockAnimations,
     .read_source = bedrock::ReadAnimations,
     .role = Role::kCompanion},
    {.name = "luanti",
     .title = "Luanti script",
     .extension = ".lua",
     .kind = AssetKind::kEffect,
     .read = luanti::ReadScriptFile,
     .write = luanti::WriteScript,
     .is_asset = luanti::IsParticleScript},
    {"luanti-json", "Luanti table", ".luanti.json", AssetKind::kEffect, luanti::RecognizeTable,
     luanti::ReadJsonFile},
    {"luanti-spawner", "Luanti spawner packet", ".spawner.bin", AssetKind::kEffect, nullptr,
     luanti::ReadSpawnerFile},
    {"luanti-particle", "Luanti particle packet", ".particle.bin", AssetKind::kEffect, nullptr,
     luanti::ReadParticleFile},
    {.name = "jem",
     .title = "OptiFine entity model",
     .extension = ".jem",
     .kind = AssetKind::kModel,
     .recognize = java::RecognizeJem,
     .read_source = java::ReadJem,
     .other_extensions = kJemPart},
    {"java", "Java block or item model", ".java.json", AssetKind::kModel, java::RecognizeBlock,
     java::ReadBlock},
    {.name = "pck",
     .title = "PCK Studio skin properties",
     .extension = ".pck.txt",
     .kind = AssetKind::kModel,
     .read_source = skin::ReadProperties,
     .sniff = skin::SniffProperties,
     .other_extensions = kPckExport},
    {.name = "psm",
     .title = "PCK Studio skin model",
     .extension = ".psm",
     .kind = AssetKind::kModel,
     .read_source = skin::ReadPsm},
    {.name = "skin",
     .title = "Player skin",
     .extension = ".png",
     .kind = AssetKind::kModel,
     .read_source = skin::ReadImage,
     .role = Role::kCompanion},
    {"ebpack", "Emberbox pack", ".ebpack", std::nullopt, nullptr, nullptr, WriteLonePack},
    {.name = "glb",
     .title = "Binary glTF",
     .extension = ".glb",
     .kind = AssetKind::kModel,
     .read = mesh::Read,
     .write = WriteGlb,
     .role = Role::kExport},
    {.name = "gltf",
     .title = "glTF",
     .extension = ".gltf",
     .kind = AssetKind::kModel,
     .read = mesh::Read,
     .write = WriteGltf,
     .role = Role::kExport},
    {.name = "obj",
     .title = "Wavefront OBJ",
     .extension = ".obj",
     .kind = AssetKind::kModel,
     .read = mesh::Read,
     .write = WriteObj,
     .role = Role::kExport},
    {.name = "mesh",
     .title = "Other meshes",
     .extension = ".fbx",
     .kind = AssetKind::kModel,
     .read = mesh::Read,
     .other_extensions = mesh::kOtherExtensions,
     .role = Role::kExport},
});

template <typename Predicate>
const FileFormat* FirstFormat(const Predicate& matches) {
  const auto* const found = std::ranges::find_if(kFormats, matches);
  return found != kFormats.end() ? &*found : nullptr;
}

/// The extension of `format` that the lower-case `name` ends with, if any.
std::string_view ExtensionIn(std::string_view name, const FileFormat& format) {
  for (const std::string_view extension : format.other_extensions) {
    if (name.ends_with(extension)) return extension;
  }
  return name.ends_with(format.extension) ? format.extension : "";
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
    return format.name == wanted || format.extension.substr(1) == wanted ||
           std::ranges::count(format.other_extensions, "." + wanted) > 0;
  });
}

const FileFormat* FormatOfPath(const fs::path& path) {
  const std::string name = ToLower(PathToUtf8(path.filename()));
  return FirstFormat([&](const FileFormat& format) { return !ExtensionIn(name, format).empty(); });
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
    return nullptr;
  }
  return FirstFormat([&](const FileFormat& format) {
    return format.sniff != nullptr && format.sniff(source.text());
  });
}

std::vector<std::string> ReadableFormatNames() { return NamesOf(&FileFormat::readable); }
std::vector<std::string> WritableFormatNames() { return NamesOf(&FileFormat::writable); }

std::string NameOfFile(const fs::path& path) {
  const FileFormat* format = FormatOfPath(path);
  const std::string name = PathToUtf8(path.filename());
  const std::size_t extension = format != nullptr ? ExtensionIn(ToLower(name), *format).size() : 0;
  if (extension == 0 || extension == name.size()) return PathToUtf8(path.stem());
  return name.substr(0, name.size() - extension);
}

std::optional<Json> ImportDefinition(const fs::path& path, LoadContext& context) {
  Diagnostics ignored;  // Reading it as ours finds the same problems.
  const FileFormat* format = DetectFormat(path, ignored);
  if (format == nullptr) return ReadOurs(path, context);
  if (format->readable() && !format->is_pack()) {
    return ReadSource({path, NameOfFile(path), format}, context);
  }
  context.diagnostics().Add(
      FileError(path, fmt::format("{} files cannot be built on", format->title)));
  return std::nullopt;
}

}  // namespace emberbox::converters
