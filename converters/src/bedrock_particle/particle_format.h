#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

namespace emberbox::converters::bedrock_particle {

inline constexpr std::string_view kNamespace = "minecraft:";

/// What the two formats call one thing.
struct Synonym {
  std::string_view theirs;
  std::string_view ours;
};

inline constexpr std::array<Synonym, 11> kFacings{{{"rotate_xyz", "view"},
                                                   {"rotate_y", "viewUpright"},
                                                   {"lookat_xyz", "lookAt"},
                                                   {"lookat_y", "lookAtUpright"},
                                                   {"lookat_direction", "lookAtDirection"},
                                                   {"direction_x", "directionX"},
                                                   {"direction_y", "directionY"},
                                                   {"direction_z", "directionZ"},
                                                   {"emitter_transform_xy", "emitterXY"},
                                                   {"emitter_transform_xz", "emitterXZ"},
                                                   {"emitter_transform_yz", "emitterYZ"}}};

inline constexpr std::array<Synonym, 4> kMaterials{{{"particles_alpha", "cutout"},
                                                    {"particles_blend", "alpha"},
                                                    {"particles_add", "add"},
                                                    {"particles_opaque", "opaque"}}};

/// Whether Bedrock gives particle files `v.name`, with the meaning that it has for us.
[[nodiscard]] bool IsBedrockBuiltin(std::string_view name);

/// Whether one of our facings turns the quad by a direction.
[[nodiscard]] bool FacesByDirection(std::string_view facing);

/// The file's "particle_effect", conformed (see format::Conform) and with kNamespace taken off the
/// names of its components.
[[nodiscard]] std::optional<Json> CheckParticleFile(Json file, Diagnostics& diagnostics);

}  // namespace emberbox::converters::bedrock_particle
