#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bedrock/resource_pack.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters::bedrock_particle {

/// One particle file on its way in.
struct Import {
  const Json& effect;  ///< From CheckParticleFile, after AdoptVariables.
  LoadContext& context;
  bedrock::ResourcePack pack;

  /// Null if the file lacks it. `name` has no "minecraft:".
  const Json& operator[](std::string_view name) const { return effect["components"][name]; }
  void Warn(const Span& place, std::string message) const;
};

/// Sets `key` to `value` unless that is null or is our default, `usual`, in every component.
void Carry(Json& module, std::string_view key, const Json& value,
           std::optional<double> usual = std::nullopt);
/// Sets `key` to an object or list unless it is empty.
void SetUnlessEmpty(Json& object, std::string_view key, Json value);
/// `value`, or Bedrock's default if it is null.
[[nodiscard]] Json Or(const Json& value, Json otherwise);

/// The number that a key of a timeline, gradient or chain spells. Reports one that does not.
[[nodiscard]] std::optional<double> NumberOfKey(const JsonMember& member, const Import& in);

[[nodiscard]] std::string EmitterName(const Json& effect);
/// Whether it bears only when it is asked to.
[[nodiscard]] bool IsManual(const Json& effect);

/// Our file's `curves`.
[[nodiscard]] Json ReadCurves(const Import& in);
/// Whether `input` is the particle's age over its lifetime, which our curves follow by default.
[[nodiscard]] bool IsLife(const Json& input);

/// Our file's `events`, and the emitter's.
[[nodiscard]] Json ReadActions(Import& in);
[[nodiscard]] Json ReadTriggers(const Import& in);

/// The emitter's `look`. A constant size goes into `init`.
[[nodiscard]] Json ReadLook(const Import& in, Json& init);

}  // namespace emberbox::converters::bedrock_particle
