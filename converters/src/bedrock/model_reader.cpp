#include "bedrock/model_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "bedrock/attachments.h"
#include "bedrock/bones.h"
#include "bedrock/client_entity.h"
#include "bedrock/clips.h"
#include "bedrock/geometry_file.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"

namespace emberbox::converters::bedrock {
namespace {

namespace fs = std::filesystem;

/// The animations of those of `files` that are not images.
Json::Object ReadAnimationFiles(std::span<const fs::path> files, LoadContext& context) {
  Json::Object animations;
  for (const fs::path& path : files) {
    if (IsImagePath(path)) continue;
    std::optional<Json> content = context.ReadJson(path, DuplicateKeys::kAllow);
    if (!content) continue;
    if (!(*content)["animations"].is_object()) {
      context.diagnostics().Error(content->span(),
                                  "this is not a Bedrock animation file, which has \"animations\"");
      continue;
    }
    std::ranges::move(content->Find("animations")->MutableMembers(),
                      std::back_inserter(animations));
  }
  return animations;
}

/// Finds the files that go with a geometry by their names: beside it, or in the folder of its pack
/// that has their kind, which is how GeckoLib mods are laid out.
class Namesakes {
 public:
  Namesakes(const fs::path& file, const GeometryEntry& entry, bool is_one_of_several,
            const ResourcePack& pack)
      : file_(file), pack_(pack), names_{file, file.parent_path() / PathFromUtf8(SafeName(entry))} {
    if (is_one_of_several) std::swap(names_[0], names_[1]);
  }

  [[nodiscard]] std::vector<fs::path> Animations() const {
    std::vector<fs::path> files = FilesIn(file_.parent_path());
    for (const fs::path& root : pack_.roots()) {
      std::ranges::move(JsonFilesBelow(root / "animations"), std::back_inserter(files));
    }
    for (const fs::path& name : names_) {
      const std::string family = FamilyName(name);
      for (const fs::path& path : files) {
        if (path.extension() != ".json" || path == file_ || FamilyName(path) != family) continue;
        if (ToLower(PathToUtf8(path)).ends_with(".animation.json") ||
            RecognizeAnimations(Glimpse(path, "animations").content)) {
          return {path};
        }
      }
    }
    return {};
  }

  [[nodiscard]] std::optional<fs::path> Image() const {
    for (const fs::path& name : names_) {
      if (std::optional<fs::path> image = FindImageFor(name, {})) return image;
    }
    std::vector<fs::path> folders;
    for (const fs::path& root : pack_.roots()) {
      folders.push_back(root / "textures" / file_.parent_path().filename());
      for (const char* kind : {"entity", "block", "blocks", "item", "items", "armor", ""}) {
        folders.push_back(root / "textures" / kind);
      }
      folders.push_back(root / "textures" / "entity" / PathFromUtf8(NameOfFile(file_)));
      if (root != file_.parent_path()) folders.push_back(root);
    }
    for (const fs::path& folder : folders) {
      if (std::optional<fs::path> image = FindImageFor(folder / file_.filename(), {})) return image;
    }
    return std::nullopt;
  }

 private:
  static std::string SafeName(const GeometryEntry& entry) {
    return std::string(LastPathStep(entry.name)) + ".json";
  }

  const fs::path& file_;
  const ResourcePack& pack_;
  std::array<fs::path, 2> names_;  // The file's, and one made from the identifier.
};

const GeometryEntry* Choose(std::span<const GeometryEntry> entries, const AssetSource& source,
                            const Json& content, Diagnostics& diagnostics) {
  const auto chosen = source.entry.empty()
                          ? entries.begin()
                          : std::ranges::find(entries, source.entry, &GeometryEntry::name);
  if (chosen == entries.end()) {
    diagnostics.Error(content.span(),
                      "there is no Bedrock geometry here, which would be in "
                      "\"minecraft:geometry\" or \"geometry.NAME\"");
    return nullptr;
  }
  if (source.entry.empty() && entries.size() > 1) {
    diagnostics.Warning(entries[1].place,
                        fmt::format("only the first of {} geometries is read; choose another, such "
                                    "as {}, with --asset",
                                    entries.size(), Quote(entries[1].name)));
  }
  return &*chosen;
}

/// Sets the model's `texture`, and returns the image if there is one.
std::optional<fs::path> AddTexture(const AssetSource& source, const ClientEntity& entity,
                                   const Namesakes& namesakes, const ResourcePack& pack,
                                   Json& model, Diagnostics& diagnostics) {
  const auto given = std::ranges::find_if(source.companions, IsImagePath);
  const std::string& named = entity.MainTexture().string();
  std::optional<fs::path> image = given != source.companions.end() ? *given
                                  : named.empty()                  ? namesakes.Image()
                                                                   : pack.FindTexture(named);
  if (image) {
    model.Set("texture", PathFrom(model.span(), *image));
  } else if (!named.empty()) {
    // The loader reports it, and shows a placeholder.
    model.Set("texture",
              Json(std::string(LastPathStep(named)) + ".png").At(entity.MainTexture().span()));
  } else {
    diagnostics.Warning(model.span(),
                        fmt::format("no texture was found; put {} beside this file, or name an "
                                    "image after it when converting",
                                    Quote(NameOfFile(source.path) + ".png")));
  }
  return image;
}

Numbers<2> UvSize(const Geometry& geometry, const std::optional<fs::path>& image) {
  Numbers<2> size = geometry.texture_size;
  if (size[0] > 0 && size[1] > 0) return size;
  const double usual = geometry.legacy ? 64 : 16;
  const Numbers<2> otherwise =
      (image ? ImageSize(*image) : std::nullopt).value_or(Numbers<2>{usual, usual});
  return {size[0] > 0 ? size[0] : otherwise[0], size[1] > 0 ? size[1] : otherwise[1]};
}

/// A part for each bone that is animated, and nothing to draw.
Json BareBones(std::span<const JsonMember> animations) {
  Json::Array parts;
  std::set<std::string> names;
  for (const JsonMember& animation : animations) {
    for (const JsonMember& bone : animation.value["bones"].members()) {
      if (!names.insert(ToLower(bone.key)).second) continue;
      parts.emplace_back().Set("name", Json(bone.key).At(bone.key_span));
    }
  }
  return parts;
}

}  // namespace

bool RecognizeGeometry(const Json& content) { return !ListGeometries(content).empty(); }

bool RecognizeAnimations(const Json& content) {
  const std::span<const JsonMember> animations = content["animations"].members();
  return !content.Has("parts") && !content.Has("extends") &&
         std::ranges::any_of(animations, [](const JsonMember& animation) {
           return animation.value.Has("bones") || animation.value.Has("animation_length") ||
                  animation.value.Has("timeline") || animation.value.Has("particle_effects");
         });
}

std::vector<std::string> NameGeometries(const fs::path& path) {
  const Glimpse file(path, "geometry");
  std::vector<std::string> names;
  for (GeometryEntry& entry : ListGeometries(file.content)) names.push_back(std::move(entry.name));
  return names;
}

std::optional<Json> ReadGeometry(const AssetSource& source, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const std::optional<Json> content = context.ReadJson(source.path, DuplicateKeys::kAllow);
  if (!content) return std::nullopt;
  const std::vector<GeometryEntry> entries = ListGeometries(*content);
  const GeometryEntry* const entry = Choose(entries, source, *content, diagnostics);
  if (entry == nullptr) return std::nullopt;

  const ResourcePack pack(source.path, context);
  const Geometry geometry = ResolveGeometry(*entry, *content, pack, context);
  const ClientEntity entity(entry->identifier, pack, context);
  const Namesakes namesakes(source.path, *entry, entries.size() > 1, pack);

  Json model = Json(Json::Object()).At(entry->place);
  model.Set("version", 1);
  const Numbers<2> size =
      UvSize(geometry, AddTexture(source, entity, namesakes, pack, model, diagnostics));
  model.Set("texSize", TidyList(size));
  entity.AddSkins(model);
  entity.AddScripts(model);
  ImportBones(geometry, size, model, diagnostics);

  Json::Object animations = ReadAnimationFiles(source.companions, context);
  if (std::ranges::all_of(source.companions, IsImagePath)) {
    animations = entity.FindAnimations();
    if (animations.empty()) animations = ReadAnimationFiles(namesakes.Animations(), context);
  }
  AddClips(animations, model, diagnostics);
  AttachParticles(entity.ParticleAliases(), model, context);
  DeclareGameVariables(model, diagnostics);
  return Finish(std::move(model), errors, diagnostics);
}

std::optional<Json> ReadAnimations(const AssetSource& source, LoadContext& context) {
  AssetSource rig = source;
  rig.companions.insert(rig.companions.begin(), source.path);
  const std::string family = FamilyName(source.path);
  const ResourcePack pack(source.path, context);
  for (const fs::path& path : GeometryFiles(source.path.parent_path(), pack)) {
    if (FamilyName(path) != family || NameGeometries(path).empty()) continue;
    rig.path = path;
    return ReadGeometry(rig, context);
  }
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const Json::Object animations = ReadAnimationFiles(rig.companions, context);
  if (diagnostics.error_count() != errors) return std::nullopt;
  Json model = Json(Json::Object()).At({&context.AddSource(source.path, "")});
  diagnostics.Warning(model.span(),
                      "no geometry of this name was found, so the clips move bare "
                      "bones; name the geometry first when converting");
  model.Set("version", 1);
  model.Set("parts", BareBones(animations));
  AddClips(animations, model, diagnostics);
  AttachParticles({}, model, context);
  DeclareGameVariables(model, diagnostics);
  return Finish(std::move(model), errors, diagnostics);
}

void MergeAnimations(std::span<const fs::path> companions, Json& model, LoadContext& context) {
  if (std::ranges::all_of(companions, IsImagePath)) return;
  AddClips(ReadAnimationFiles(companions, context), model, context.diagnostics());
  AttachParticles({}, model, context);
  InheritSpans(model);
}

}  // namespace emberbox::converters::bedrock
