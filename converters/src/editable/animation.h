#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "editable/figure.h"

namespace emberbox::converters::editable {

/// What another tool's keys can do.
struct Dialect {
  std::string_view title;
  std::string_view axes;      ///< As a clip's `axes`.
  std::array<Vec3, 2> signs;  ///< What those multiply positions and angles by.
  bool has_steps_and_bezier = false;
};

/// Their names for Channel::kPos, kRot and kScale.
inline constexpr std::array<const char*, 3> kChannelNames{"position", "rotation", "scale"};

struct AnimatedBone {
  std::uint32_t bone = 0;
  /// By Channel. Each is null, or keys as in outline::Track with the tool's signs and no `easing`.
  std::array<Json, 3> channels;
};

struct Event {
  Json time;
  ClipEventType type = ClipEventType::kEvent;
  std::string name;
  std::string locator;
  std::string script;
  std::string effect_script;  ///< Sets the variables of a particle effect.
  std::string file;           ///< Its particle file, beside the output.
};

struct Animation {
  std::string name;
  float length = 0;
  LoopMode loop = LoopMode::kOnce;
  bool replaces = false;
  /// Those of "anim_time_update", "blend_weight", "start_delay" and "loop_delay" that it needs.
  Json timing;
  std::vector<AnimatedBone> bones;
  std::vector<Event> events;
};

/// Every clip. A channel keeps its keys and Molang if, played in the tool's terms, they move the
/// bone as we do. Otherwise it is baked, with a warning. Attached effects get keys, and their files
/// are added to the job.
[[nodiscard]] std::vector<Animation> MakeAnimations(const Figure& figure, const Dialect& dialect,
                                                    ExportJob& job);

}  // namespace emberbox::converters::editable
