#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "effect_generated.h"
#include "emberbox/geometry.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::fx {

namespace stored = fb::fx;

/// One effect file, merged with its bases, and the names that its emitters can use.
struct SystemDefinition {
  struct ColorEntry {
    std::uint32_t first = 0;
    std::uint32_t count = 1;
  };

  Json json;
  stored::SystemT out;
  std::map<std::string, std::uint32_t> params;  ///< In lower case, as are curves.
  std::map<std::string, const Json*> curves;
  std::map<std::string, const Json*> events;
  std::map<std::string, ColorEntry> colors;
  std::map<std::string, std::uint32_t> emitters;
  /// For each emitter, the variables that actions hand to its particles.
  std::vector<std::set<std::string>> arguments;

  [[nodiscard]] format::Record record() const;
  [[nodiscard]] bool flat() const { return record()["dimensions"].integer() == 2; }
  std::uint32_t AddParam(stored::ParamT param);
  void AddColor(std::string name, const Vec4& color);
};

/// An effect and every child effect that it can reach.
class EffectDefinition {
 public:
  EffectDefinition(LoadContext& context, const ModelLinker& linker)
      : context_(&context), linker_(linker) {}

  /// False if there is nothing to compile. Errors may have been reported either way.
  bool Load(Json root);

  [[nodiscard]] Diagnostics& diagnostics() const { return context_->diagnostics(); }
  [[nodiscard]] std::deque<SystemDefinition>& systems() { return systems_; }
  [[nodiscard]] const std::vector<TexturePtr>& textures() const { return textures_; }

  /// The system that an action's `effect` names, if it could be read.
  [[nodiscard]] std::optional<std::uint32_t> FindChild(const Json& reference) const;
  std::uint32_t AddTexture(const Json& reference);
  void AddModel(const Json& reference, stored::LookT& look);
  [[nodiscard]] const std::vector<std::shared_ptr<const Model>>& models() const { return models_; }

 private:
  bool AddSystem(Json root, std::string name);
  void LinkActions(SystemDefinition& system);
  void LoadChild(const Json& reference);

  LoadContext* context_;
  const ModelLinker& linker_;
  std::vector<std::shared_ptr<const Model>> models_;
  std::deque<SystemDefinition> systems_;
  std::map<std::filesystem::path, std::optional<std::uint32_t>> files_;
  std::map<const Json*, std::uint32_t> children_;
  std::vector<TexturePtr> textures_;
  std::size_t emitter_count_ = 0;
};

/// Calls `visit` on `action` and each action within it, following each name once.
void VisitActions(const Json& action, const SystemDefinition& system,
                  const std::function<void(const Json&)>& visit);

/// The keys of `map`, for "did you mean".
template <typename Map>
std::vector<std::string> KeysOf(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

}  // namespace emberbox::fx
