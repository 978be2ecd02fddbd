#include <fmt/core.h>

#include <array>

#include "emberbox/effect_world.h"

namespace emberbox {

std::optional<WorldLimits> WorldLimits::Preset(std::string_view name) {
  const auto sized = [](std::size_t per_emitter, std::size_t emitters, std::size_t pool) {
    return WorldLimits{
        .particles_per_emitter = per_emitter, .emitters = emitters, .initial_pool = pool};
  };
  if (name == "unlimited") return WorldLimits();
  if (name == "standard") return sized(1000, 100, 256);
  if (name == "highPerformance") return sized(5000, 50, 1024);
  if (name == "lowMemory") return sized(200, 20, 64);
  if (name != "console") return std::nullopt;
  return WorldLimits{.layers = {{"misc", 200},
                                {"terrain", 200},
                                {"item", 200},
                                {"entity", 200},
                                {"dragon_breath", 1000}}};
}

std::span<const std::string> WorldLimits::PresetNames() {
  static const std::array<std::string, 5> kNames{"unlimited", "console", "standard",
                                                 "highPerformance", "lowMemory"};
  return kNames;
}

std::string WorldLimits::Validate() const {
  const std::array<std::pair<const char*, std::size_t>, 5> counts{
      {{"particles", particles},
       {"particles_per_emitter", particles_per_emitter},
       {"emitters", emitters},
       {"initial_pool", initial_pool},
       {"events_per_step", events_per_step}}};
  for (const auto& [name, count] : counts) {
    if (count < 1 || count > kNone)
      return fmt::format("{} must be from 1 to {}, not {}", name, kNone, count);
  }
  if (initial_pool > particles_per_emitter) {
    return fmt::format("initial_pool ({}) must not exceed particles_per_emitter ({})", initial_pool,
                       particles_per_emitter);
  }
  return layers.contains("") ? "a layer needs a name" : "";
}

}  // namespace emberbox
