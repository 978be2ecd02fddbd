#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "emberbox/effect_world.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::luanti {

/// Plays parts of an effect, so that whatever Luanti has no field for can be measured instead.
class Probe {
 public:
  using Settings = std::vector<std::pair<std::string, std::string>>;

  /// `effect` is a flattened definition. It and `context` must outlive the probe.
  Probe(const Json& effect, LoadContext& context, Settings settings)
      : effect_(effect), context_(context), settings_(std::move(settings)) {}

  [[nodiscard]] const Json& effect() const { return effect_; }

  /// A world in which `count` particles of `emitter` have just been born, with the effect's params,
  /// curves and colours. Nothing if the emitter does not work on its own.
  [[nodiscard]] std::optional<EffectWorld> Start(Json emitter, int count, double tick_rate = 60);

 private:
  const Json& effect_;
  LoadContext& context_;
  Settings settings_;
};

/// An object with those of `keys` that `object` has.
[[nodiscard]] Json Pick(const Json& object, std::initializer_list<std::string_view> keys);

}  // namespace emberbox::luanti
