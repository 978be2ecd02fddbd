#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "bedrock/resource_pack.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters::bedrock {

/// The client entity or attachable that ties a geometry to its textures, animations and effects.
/// If there is none, it names nothing.
class ClientEntity {
 public:
  /// Of several that use the geometry, the first that has it as its default wins.
  ClientEntity(std::string_view geometry, const ResourcePack& pack, LoadContext& context);

  /// The path of the texture that goes with the geometry, or null.
  [[nodiscard]] const Json& MainTexture() const;
  /// Makes skins of the other textures.
  void AddSkins(Json& model) const;
  /// The entries of the pack's animation files that it names.
  [[nodiscard]] Json::Object FindAnimations() const;
  /// Particle identifiers, by the lower-case names that animations use.
  [[nodiscard]] std::map<std::string, std::string> ParticleAliases() const;
  /// Carries over the scripts that set variables, and warns of what only a game can run.
  void AddScripts(Json& model) const;

 private:
  [[nodiscard]] bool Compiles(const Json& script) const;

  const ResourcePack* pack_;
  LoadContext* context_;
  Json description_;
  std::string role_;  // What it calls the geometry, such as "default".
};

}  // namespace emberbox::converters::bedrock
