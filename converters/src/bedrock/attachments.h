#pragma once

#include <map>
#include <string>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "points.h"

namespace emberbox::converters::bedrock {

/// Bedrock's creatures face -Z, and effects keep their coordinates; ours leave a locator along +Z.
inline constexpr Point kEffectTurn{0, 180, 0};

/// Leaves a particle event for AttachParticles, with the Molang that sets its effect up, if any.
void MarkParticleEvent(Json& event, const Json& script);

/// Gives an imported model an entry in `effects` for each particle file that its marked events name
/// and that can be found around it, and takes the marks off. `aliases` say, by an event's
/// lower-case name, which identifier or file name it stands for.
void AttachParticles(const std::map<std::string, std::string>& aliases, Json& model,
                     LoadContext& context);

/// What follows a model's name in that of the particle file that is exported with it.
[[nodiscard]] std::string ParticleSuffix(std::string_view effect);

}  // namespace emberbox::converters::bedrock
