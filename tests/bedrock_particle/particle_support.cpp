#include "particle_support.h"

#include <fmt/core.h>

#include <stdexcept>

#include "emberbox/converters/export.h"

namespace emberbox::test {

std::string ParticleFile(std::string components, std::string_view fields,
                         std::string_view identifier, std::string_view material) {
  const auto add = [&](const char* unless, const char* component) {
    if (components.find(unless) != std::string::npos) return;
    components.append(components.empty() ? "" : ", ").append(component);
  };
  add("@emitter_rate", R"("@emitter_rate_instant": {"num_particles": 1})");
  add("@particle_lifetime_expression", R"("@particle_lifetime_expression": {"max_lifetime": 10})");
  add("@particle_appearance_billboard", R"("@particle_appearance_billboard": {"size": [1, 1]})");
  for (std::size_t at = 0; (at = components.find('@', at)) != std::string::npos;) {
    components.replace(at, 1, "minecraft:");
  }
  return fmt::format(R"({{"format_version": "1.10.0", "particle_effect": {{
    "description": {{"identifier": "{}",
      "basic_render_parameters": {{"material": "{}", "texture": "textures/a"}}}},
    "components": {{{}}}{}{}}}}})",
                     identifier, material, components, fields.empty() ? "" : ", ", fields);
}

ResourcePack::ResourcePack() {
  Write("manifest.json", "{}");
  Write("textures/a.png", ChartPng(8, 16));
}

Imported ResourcePack::Run(std::string_view text) const {
  return Import(Write("particles/a.json", text), "bedrock-particle");
}

EffectPtr ResourcePack::Make(const std::string& components, std::string_view fields) const {
  const Imported imported = Run(ParticleFile(components, fields));
  if (!imported.effect()) throw std::runtime_error(imported.problems);
  return imported.effect();
}

RoundTrip ThroughBedrock(const TempFolder& folder, const Imported& source) {
  const std::filesystem::path path = folder / "out/fx.particle.json";
  Diagnostics diagnostics;
  if (!source.effect() || !converters::ExportAsset(source.opened, path, {}, diagnostics)) {
    return {.problems = source.problems + diagnostics.ToString()};
  }
  const Imported back = Import(path);
  EXPECT_TRUE(back.effect()) << back.problems;
  return {ReadText(path), diagnostics.ToString(), source.effect(), back.effect(), back.problems};
}

}  // namespace emberbox::test
