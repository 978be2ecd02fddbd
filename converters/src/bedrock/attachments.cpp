#include "bedrock/attachments.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "bedrock/resource_pack.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"

namespace emberbox::converters::bedrock {
namespace {

namespace fs = std::filesystem;

/// Bedrock's creatures face -Z, and effects keep their coordinates; ours leave a locator along +Z.
constexpr Point kHalfTurn{0, 180, 0};

std::optional<fs::path> FindEffect(const std::string& name, ResourcePack& pack) {
  if (std::optional<fs::path> path = pack.FindParticle(name)) return path;
  const std::string stem(LastPathStep(name));
  if (!IsRelativePath(stem)) return std::nullopt;
  for (const fs::path& root : pack.roots()) {
    for (const fs::path& folder : {root, root / "particles"}) {
      for (const char* extension : {".particle.json", ".json", ""}) {
        fs::path path = folder / PathFromUtf8(stem + extension);
        if (IsRegularFile(path) &&
            Glimpse(path, "particle_effect").content.Has("particle_effect")) {
          return path;
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void AttachParticles(const std::map<std::string, std::string>& aliases, Json& model,
                     LoadContext& context) {
  std::optional<ResourcePack> pack;
  std::set<std::string> seen;
  Json effects;
  for (const JsonMember& clip : model["animations"].members()) {
    for (const Json& event : clip.value["events"].items()) {
      const std::string& name = event["name"].string();
      if (event["type"].string() != "particle" || name.empty()) continue;
      if (!seen.insert(ToLower(name)).second) continue;
      if (!pack) pack.emplace(model.span().source->path(), context);
      const auto alias = aliases.find(ToLower(name));
      const std::string& wanted = alias != aliases.end() ? alias->second : name;
      std::optional<fs::path> path = FindEffect(wanted, *pack);
      if (!path && wanted != name) path = FindEffect(name, *pack);
      if (!path) {
        context.diagnostics().Warning(
            event.span(), fmt::format("particle effect {} cannot be found, so its keys only tell "
                                      "the game",
                                      Quote(wanted)));
        continue;
      }
      Json attachment = ObjectAt(event);
      attachment.Set("effect", PathFrom(model.span(), *path));
      if (event.Has("locator")) attachment.Set("locator", event["locator"]);
      attachment.Set("rot", TidyList(kHalfTurn));
      Append(effects, name, std::move(attachment));
    }
  }
  if (!effects.is_null()) model.Set("effects", std::move(effects));
}

}  // namespace emberbox::converters::bedrock
