#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/model_instance.h"

/// A model as boxes and keys, for exports to other editors. Bases, repeats, layers and carried
/// models are spelt out, and settings are applied.
namespace emberbox::outline {

struct Face {
  Vec4 rectangle{};  ///< As a face's `uv`, in the units of its material.
  std::uint32_t turns = 0;
  std::uint32_t material = 0;
};

struct Box {
  std::uint32_t shape = 0;
  std::uint32_t bone = 0;
  bool visible = true;
  Vec3 origin{};
  Vec3 size{};
  Vec3 grow{};
  Vec3 rot{};
  Vec3 pivot{};
  /// By the Side that each lies on, with mirroring applied.
  std::array<std::optional<Face>, 6> faces;
  /// Where the unwrap starts, if `faces` are just the usual unwrap of the rounded-down size.
  std::optional<Vec2> tex_offs;
  bool mirror = false;
};

/// A value of the file, with no names left in its Molang but those that any tool gives the same
/// meaning: times, settings that are 0, and variables that clips assign.
struct Portable {
  Json value;
  std::string obstacle;  ///< If that cannot be done, what prevents it.
};

/// Its value is a list of keys in order of time, each with `time`, `interpolation`, and lists of
/// three for `pre`, `post` and the handles. A value with no keys is one key at time 0.
struct Track : Portable {
  std::uint32_t part = 0;
  Channel channel = Channel::kPos;
};

struct Clip {
  std::array<Vec3, 2> signs{};  ///< What its `axes` multiply positions and angles by.
  bool replaces = false;
  Portable weight;
  Portable clock;
  std::vector<Track> tracks;
  std::vector<Portable> scripts;  ///< For each event.
};

/// What an Attachment does not tell of its entry in `effects`.
struct Effect {
  std::string reference;  ///< As it is written.
  std::filesystem::path file;
  Portable when;
  std::map<std::string, Portable> params;
  float from = 0;
  std::optional<float> to;
};

struct Outline {
  /// Has the settings that were asked for. Its clips play only when asked, and have no weight,
  /// clock or delays. It wears no effects.
  ModelInstance instance;
  std::vector<Box> boxes;
  std::vector<std::string> shape_names;
  std::vector<float> frame_times;             ///< Seconds, for each material.
  std::vector<std::uint32_t> restless_parts;  ///< Their rest pose follows time or inputs.
  std::vector<Clip> clips;                    ///< In the model's order.
  std::map<std::string, Effect> effects;      ///< By the attachment's name.
};

/// `like` is an instance of the model that `definition` makes. Nothing if it is not.
[[nodiscard]] std::optional<Outline> MakeOutline(Json definition, const ModelInstance& like,
                                                 LoadContext& context);

}  // namespace emberbox::outline
