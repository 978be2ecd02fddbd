#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "bedrock_particle/ledger.h"
#include "bedrock_particle/values.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/texture.h"

namespace emberbox::converters::bedrock_particle {

/// A Bedrock file has one emitter with one way of bearing, so ours become several files.
struct PartKey {
  enum class Role : std::uint8_t {
    kLauncher,  ///< Starts the system's emitters, and has no particles.
    kMain,      ///< An emitter's clock and events, with its rate or first burst.
    kBurst,     ///< One firing of a burst.
    kRepeater,  ///< A burst that fires for ever.
    kManual,    ///< One particle each time that an event asks.
    kHandful,   ///< `v.emit_count` particles.
  };

  const System* system = nullptr;
  Role role = Role::kLauncher;
  std::size_t emitter = 0;
  std::size_t burst = 0;
};

/// What a part asks of the conversion as a whole.
class Conversion {
 public:
  virtual ~Conversion() = default;

  /// The identifier of a part, which is then written too.
  virtual std::string Identifier(const PartKey& key) = 0;
  /// The effect that `reference` names, with these params starting at other values.
  virtual const System* Child(const Json& reference,
                              const std::map<std::string, double>& params) = 0;
  /// The path by which a particle file names this image, which is then written too.
  virtual std::string TexturePath(const Texture& texture) = 0;
  virtual LoadContext& context() = 0;
};

/// One output file in the making.
struct Part {
  Conversion& conversion;
  PartKey key;
  Fields emitter;
  Values values;
  Json components = Json::Object();
  Json events;
  Json render;  ///< The "basic_render_parameters".
  Term lifetime;
  Term2 size;  ///< What `init.size` gave.
  Term speed;  ///< At birth, if the look is stretched. WriteMotion slows it by drag.

  /// The component of this name, less "minecraft:", which is added if it is new.
  Json& operator[](std::string_view name);
  /// Sets a component's field unless it has Bedrock's default, which is 0.
  void Set(std::string_view component, std::string_view field, const Term& value);
  void Lose(const Json& place, std::string_view feature, std::string_view outcome = "") const {
    values.ledger().Lose(place, feature, outcome);
  }
};

/// The part that plays all of `system`.
[[nodiscard]] PartKey EntryOf(const System& system);
/// Whether the emitter does anything unasked.
[[nodiscard]] bool StartsItself(const Json& emitter);

/// In this order. WriteBirth sets `lifetime` and `size`.
void WriteBirth(Part& part);
void WriteSchedule(Part& part);
void WriteMotion(Part& part);
void WriteLook(Part& part);
void WriteEvents(Part& part);
/// Instead of all those.
void WriteLauncher(Part& part);

/// Adds an event, and returns its name.
std::string AddEvent(Part& part, std::string_view stem, Json node);
/// An event node that starts a part.
[[nodiscard]] Json Start(Part& part, const PartKey& key, std::string_view type);
/// Adds an event's name to a field that holds one or a list.
void AddName(Json& owner, std::string_view field, const std::string& name);
/// The same within a timeline or the like.
void AddAt(Json& component, std::string_view field, double at, const std::string& name);

/// How many entries a timeline gets for one thing that repeats.
inline constexpr int kMostFirings = 256;

}  // namespace emberbox::converters::bedrock_particle
