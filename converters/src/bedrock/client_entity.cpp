#include "bedrock/client_entity.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/molang_check.h"
#include "import/neighbours.h"

namespace emberbox::converters::bedrock {
namespace {

namespace fs = std::filesystem;

const Json& DescriptionOf(const Json& content) {
  const char* const entity = "minecraft:client_entity";
  return content[content.Has(entity) ? entity : "minecraft:attachable"]["description"];
}

/// The JSON files in these folders of the pack, and those of its roots whose names have `mark`.
std::vector<fs::path> PackFiles(const ResourcePack& pack,
                                std::initializer_list<const char*> folders, std::string_view mark) {
  std::vector<fs::path> files;
  for (const fs::path& root : pack.roots()) {
    for (const char* folder : folders) {
      std::ranges::move(JsonFilesBelow(root / folder), std::back_inserter(files));
    }
    std::ranges::copy_if(FilesIn(root), std::back_inserter(files), [&](const fs::path& path) {
      return path.filename().string().find(mark) != std::string::npos;
    });
  }
  return files;
}

/// A script's lines as one text. A block may run over several of them.
Json JoinLines(const Json& lines) {
  std::string text(Trim(lines.string()));
  for (const Json& line : lines.items()) {
    if (!text.empty()) text += ' ';
    text += Trim(line.string());
  }
  return Json(text).At(lines.span());
}

}  // namespace

ClientEntity::ClientEntity(std::string_view geometry, const ResourcePack& pack,
                           LoadContext& context)
    : pack_(&pack), context_(&context) {
  const std::string wanted = ToLower(geometry);
  if (wanted.empty()) return;
  fs::path best;
  for (const fs::path& path : PackFiles(pack, {"entity", "attachables"}, ".entity.json")) {
    const Glimpse file(path, wanted);
    for (const JsonMember& use : DescriptionOf(file.content)["geometry"].members()) {
      if (ToLower(use.value.string()) != wanted || (!best.empty() && use.key != "default"))
        continue;
      best = path;
      role_ = use.key;
    }
    if (role_ == "default") break;
  }
  if (best.empty()) return;
  description_ = DescriptionOf(context.ReadJson(best, DuplicateKeys::kAllow).value_or(Json()));
}

const Json& ClientEntity::MainTexture() const {
  const Json& textures = description_["textures"];
  if (textures.Has(role_)) return textures[role_];
  for (const auto& [name, texture, place] : textures.members()) {
    // The geometry "baby" wears "baby_default".
    if (name.starts_with(role_ + "_") && role_ != "default") return texture;
  }
  return textures.Has("default") || textures.members().empty() ? textures["default"]
                                                               : textures.members()[0].value;
}

void ClientEntity::AddSkins(Json& model) const {
  Json skins;
  UniqueNames names;
  for (const auto& [name, texture, place] : description_["textures"].members()) {
    // An attachable's "enchanted" is the game's glint, and one named after another geometry is its.
    if (texture == MainTexture() || name == "enchanted" || description_["geometry"].Has(name)) {
      continue;
    }
    if (const std::optional<fs::path> path = pack_->FindTexture(texture.string())) {
      Append(skins, names.Claim(name), PathFrom(model.span(), *path));
    } else {
      context_->diagnostics().Warning(
          texture.span(), fmt::format("texture {} cannot be found, so the skin {} is left out",
                                      Quote(texture.string()), Quote(name)));
    }
  }
  if (!skins.is_null()) model.Set("skins", std::move(skins));
}

Json::Object ClientEntity::FindAnimations() const {
  std::map<std::string, const Json*> missing;
  for (const JsonMember& use : description_["animations"].members()) {
    std::string identifier = ToLower(use.value.string());
    if (!identifier.starts_with("controller."))
      missing.try_emplace(std::move(identifier), &use.value);
  }
  Json::Object found;
  if (missing.empty()) return found;
  const auto is_missing = [&](const JsonMember& animation) {
    return missing.contains(ToLower(animation.key));
  };
  std::vector<std::string> words;
  words.reserve(missing.size());
  for (const auto& entry : missing) words.push_back(entry.first);
  for (const fs::path& path : PackFiles(*pack_, {"animations"}, ".animation.json")) {
    if (missing.empty()) break;
    const Glimpse file(path, words);
    if (std::ranges::none_of(file.content["animations"].members(), is_missing)) continue;
    const Json content = context_->ReadJson(path, DuplicateKeys::kAllow).value_or(Json());
    for (const JsonMember& animation : content["animations"].members()) {
      if (missing.erase(ToLower(animation.key)) > 0) found.push_back(animation);
    }
  }
  for (const auto& [identifier, use] : missing) {
    context_->diagnostics().Warning(
        use->span(), fmt::format("animation {} cannot be found", Quote(use->string())));
  }
  return found;
}

std::map<std::string, std::string> ClientEntity::ParticleAliases() const {
  std::map<std::string, std::string> aliases;
  for (const char* key : {"particle_effects", "particle_emitters"}) {
    for (const JsonMember& use : description_[key].members()) {
      aliases.try_emplace(ToLower(use.key), use.value.string());
    }
  }
  return aliases;
}

bool ClientEntity::Compiles(const Json& script) const {
  if (script.string().empty()) return false;
  const std::vector<Diagnostic> errors = MolangErrors(script);
  if (errors.empty()) return true;
  context_->diagnostics().Warning(script.span(), "this script is left out: " + errors[0].message);
  return false;
}

void ClientEntity::AddScripts(Json& model) const {
  Diagnostics& diagnostics = context_->diagnostics();
  const Json& scripts = description_["scripts"];
  if (const Json start = JoinLines(scripts["initialize"]); Compiles(start)) {
    if (std::optional<Json> variables = AsVariables(start)) {
      model.Set("variables", std::move(*variables));
    } else {
      diagnostics.Warning(start.span(),
                          "\"initialize\" is left out, since it does more than set variables once");
    }
  }
  if (Json prepare = JoinLines(scripts["pre_animation"]); Compiles(prepare)) {
    model.Set("prepare", std::move(prepare));
  }
  for (const Json* choice : {&scripts["animate"], &description_["animation_controllers"]}) {
    if (choice->items().empty()) continue;
    diagnostics.Warning(choice->span(),
                        "the entity's choice of animations and its controllers are "
                        "left out; each clip plays when it is asked for");
  }
  for (const char* key : {"scale", "scaleX", "scaleY", "scaleZ"}) {
    if (scripts[key].is_null() || scripts[key].number() == 1) continue;
    diagnostics.Warning(scripts[key].span(), fmt::format("the entity's \"{}\" is left out", key));
  }
}

}  // namespace emberbox::converters::bedrock
