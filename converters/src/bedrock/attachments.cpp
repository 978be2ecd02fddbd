#include "bedrock/attachments.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bedrock/resource_pack.h"
#include "emberbox/converters/formats.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/keys.h"
#include "import/molang_check.h"
#include "import/neighbours.h"

namespace emberbox::converters::bedrock {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMark = "$setup";

bool IsParticleFile(const fs::path& path) {
  return IsRegularFile(path) && Glimpse(path, "particle_effect").content.Has("particle_effect");
}

std::optional<fs::path> FindIn(ResourcePack& pack, const std::string& name) {
  if (std::optional<fs::path> path = pack.FindParticle(name)) return path;
  const std::string stem(LastPathStep(name));
  if (!IsRelativePath(stem)) return std::nullopt;
  for (const fs::path& root : pack.roots()) {
    for (const fs::path& folder : {root, root / "particles"}) {
      for (const char* extension : {".particle.json", ".json", ""}) {
        fs::path path = folder / PathFromUtf8(stem + extension);
        if (IsParticleFile(path)) return path;
      }
    }
  }
  return std::nullopt;
}

void ClaimPartNames(const Json& parts, UniqueNames& names) {
  for (const Json& part : parts.items()) {
    static_cast<void>(names.Claim(part["name"].string()));
    ClaimPartNames(part["children"], names);
  }
}

class Attacher {
 public:
  Attacher(const std::map<std::string, std::string>& aliases, Json& model, LoadContext& context)
      : aliases_(aliases), model_(model), context_(context), effects_(model["effects"]) {
    for (const JsonMember& own : effects_.members()) static_cast<void>(names_.Claim(own.key));
  }

  void Run() {
    Json* const clips = model_.Find("animations");
    if (clips == nullptr || !clips->is_object()) return;
    std::vector<Json*> marked;
    for (JsonMember& clip : clips->MutableMembers()) {
      Json* const events = clip.value.Find("events");
      if (events == nullptr || !events->is_array()) continue;
      for (Json& event : events->MutableItems()) {
        if (!event.Has(kMark)) continue;
        names_.Expect(event["name"].string());
        marked.push_back(&event);
      }
    }
    for (Json* event : marked) {
      const std::string& name = (*event)["name"].string();
      if (!name.empty() && !model_["effects"].Has(name)) Attach(*event);
      event->Erase(kMark);
    }
    if (!origin_.empty()) AddOrigin();
    if (!effects_.is_null()) model_.Set("effects", std::move(effects_));
  }

 private:
  struct Found {
    fs::path path;
    EffectPtr effect;  ///< Null if it cannot be played.
  };

  void Warning(const Json& place, std::string message) const {
    context_.diagnostics().Warning(place.span(), std::move(message));
  }

  void Attach(Json& event) {
    const std::string key = ToLower(event["name"].string());
    const auto [file, is_unsought] = files_.try_emplace(key);
    if (is_unsought) file->second = Load(event);
    if (file->second.effect == nullptr) return;

    Json params = Params(event[kMark], *file->second.effect);
    const auto [name, is_new] = variants_.try_emplace({key, WriteJsonLine(params)});
    if (is_new) {
      name->second = names_.Claim(event["name"].string());
      Json attachment = ObjectAt(event);
      attachment.Set("effect", PathFrom(model_.span(), file->second.path));
      if (event.Has("locator")) attachment.Set("locator", event["locator"]);
      attachment.Set("rot", TidyList(kEffectTurn));
      if (!params.is_null()) attachment.Set("params", std::move(params));
      Append(effects_, name->second, std::move(attachment));
    }
    event.Set("name", name->second);
    if (event.Has("locator")) return;
    // Keys that do have a locator still use it.
    Json& attachment = *effects_.Find(name->second);
    attachment.Erase("locator");
    attachment.Set("part", Origin());
  }

  /// A key with no locator plays at the creature's feet, whatever its bones do.
  const std::string& Origin() {
    if (origin_.empty()) {
      UniqueNames parts;
      ClaimPartNames(model_["parts"], parts);
      origin_ = parts.Claim("effect_origin");
    }
    return origin_;
  }

  void AddOrigin() {
    Json part;
    part.Set("name", origin_);
    part.Set("pos", TidyList(Point{0, 24, 0}));
    if (!model_["parts"].is_array()) model_.Set("parts", Json::Array());
    model_.Find("parts")->Push(std::move(part));
  }

  std::optional<fs::path> Find(const Json& event, const std::string& wanted) {
    const std::string& name = event["name"].string();
    for (const Source* source : {model_.span().source, event.span().source}) {
      if (source == nullptr) continue;
      const fs::path& file = source->path();
      fs::path own = file.parent_path() / PathFromUtf8(NameOfFile(file) + ParticleSuffix(name));
      if (wanted == name && IsParticleFile(own)) return own;
      ResourcePack& pack = packs_.try_emplace(file, file, context_).first->second;
      std::optional<fs::path> path = FindIn(pack, wanted);
      if (!path && wanted != name) path = FindIn(pack, name);
      if (path) return path;
    }
    return std::nullopt;
  }

  /// A fault in the effect is tried out here, so that it does not cost the whole model.
  Found Load(const Json& event) {
    const auto alias = aliases_.find(ToLower(event["name"].string()));
    const std::string& wanted = alias != aliases_.end() ? alias->second : event["name"].string();
    const auto fail = [&](std::string_view why) {
      Warning(event, fmt::format("particle effect {} {}, so its keys only tell the game",
                                 Quote(wanted), why));
      return Found();
    };
    const std::optional<fs::path> path = Find(event, wanted);
    if (!path) return fail("cannot be found");
    context_.Watch(*path);
    LoadOptions options = context_.options();
    options.require_textures = false;
    Diagnostics problems;
    LoadContext trial(std::move(options), problems, ImportDefinition);
    std::optional<Asset> asset;
    if (std::optional<Json> definition = trial.ReadDefinition(*path)) {
      asset = CompileAsset(std::move(*definition), AssetKind::kEffect, "", trial);
    }
    if (!asset || problems.error_count() > 0) {
      return fail("has errors, in " + Quote(PathToUtf8(path->filename())));
    }
    return {*path, asset->effect};
  }

  [[nodiscard]] Json Params(const Json& script, const Effect& effect) const {
    if (IsBlank(script)) return {};
    const std::optional<Json> variables = AsVariables(script);
    if (!variables) {
      Warning(script, "this effect's script is left out, since it does more than set variables");
      return {};
    }
    Json params;
    for (const auto& [name, value, place] : variables->members()) {
      const std::optional<std::uint32_t> param = effect.FindParam(name);
      if (param && value.is_number()) {
        params.Set(effect.params()[*param].name, value);
      } else {
        Warning(script,
                fmt::format("setting {} is left out, since {}", Quote("v." + name),
                            param ? "it is not a plain number" : "the effect has no such param"));
      }
    }
    return params;
  }

  const std::map<std::string, std::string>& aliases_;
  Json& model_;
  LoadContext& context_;
  Json effects_;
  UniqueNames names_;
  std::string origin_;                      // The part for it, once one is needed.
  std::map<fs::path, ResourcePack> packs_;  // By the file that each is seen from.
  std::map<std::string, Found> files_;      // By lower-case name.
  std::map<std::pair<std::string, std::string>, std::string> variants_;  // By that and params.
};

}  // namespace

void MarkParticleEvent(Json& event, const Json& script) {
  event.Set(kMark, script.is_string() ? script : Json(""));
}

void AttachParticles(const std::map<std::string, std::string>& aliases, Json& model,
                     LoadContext& context) {
  Attacher(aliases, model, context).Run();
}

std::string ParticleSuffix(std::string_view effect) {
  return fmt::format(".{}.particle.json", SafeWord(effect));
}

}  // namespace emberbox::converters::bedrock
