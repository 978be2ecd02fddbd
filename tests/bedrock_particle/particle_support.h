#pragma once

#include <string>
#include <string_view>

#include "luanti/luanti_support.h"

namespace emberbox::test {

/// The text of a particle file. `components` and `fields` are members without braces, in which a
/// key that starts with "@" gets "minecraft:" in its place. Unless they say otherwise, it bears one
/// particle that lives for 10 s and shows "textures/a".
std::string ParticleFile(std::string components, std::string_view fields = "",
                         std::string_view identifier = "test:a",
                         std::string_view material = "particles_blend");

/// A resource pack with "textures/a.png", a chart of 8 by 16.
struct ResourcePack : TempFolder {
  ResourcePack();
  /// Imports "particles/a.json" with this text.
  [[nodiscard]] Imported Run(std::string_view text) const;
  /// The effect of a ParticleFile. Throws if it has errors.
  [[nodiscard]] EffectPtr Make(const std::string& components, std::string_view fields = "") const;
};

struct RoundTrip {
  std::string json;      ///< Of the first file.
  std::string problems;  ///< Of the export.
  EffectPtr ours;
  EffectPtr back;  ///< Null if the export failed.
  std::string back_problems;
};

/// Exports to "out/fx.particle.json" in `folder`, and imports that.
RoundTrip ThroughBedrock(const TempFolder& folder, const Imported& source);

}  // namespace emberbox::test
