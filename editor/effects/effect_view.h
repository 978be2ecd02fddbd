#pragma once

#include <QString>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "emberbox/camera.h"
#include "emberbox/effect_world.h"

/// Ways of looking at an effect. They change the picture and never the particles, so the events of
/// a muted emitter still feed the others.
namespace emberbox::editor {

/// Which emitters are drawn. Each document has one, as its State.
struct Audience {
  std::set<std::string, std::less<>> muted;
  std::set<std::string, std::less<>> soloed;

  [[nodiscard]] bool Shows(std::string_view emitter) const {
    return soloed.empty() ? !muted.contains(emitter) : soloed.contains(emitter);
  }
};

/// What all documents share.
struct EffectView {
  bool bounds = false;
  bool paths = false;
  bool overdraw = false;
  /// A WorldLimits preset, or "custom" for `custom_budget` particles in all.
  std::string budget = "standard";
  std::size_t custom_budget = 500;

  [[nodiscard]] WorldLimits Budget() const;
};

/// Has every quad and strip add the same dull red, clear texels and all, so that a pixel goes from
/// red through yellow to white as it is drawn 6, 16 and 64 times.
void ShowOverdraw(ParticleDrawList& list);

/// Leaves quads out until the rest cover at most `most` pixels, counted as often as they are drawn,
/// of a view that is `width` by `height`. Returns the share that is left.
double ThinOut(ParticleDrawList& list, const Camera& camera, int width, int height, double most);

}  // namespace emberbox::editor
