#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emberbox/converters/inputs.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

/// Bedrock's and GeckoLib's geometry and animation files.
namespace emberbox::converters::bedrock {

[[nodiscard]] bool RecognizeGeometry(const Json& content);
[[nodiscard]] bool RecognizeAnimations(const Json& content);

/// The names of a file's geometries, without "geometry.".
[[nodiscard]] std::vector<std::string> NameGeometries(const std::filesystem::path& path);

/// A geometry with its texture, animations and particle effects. Those that are not among its
/// companions are found through its client entity, or else by its file's name.
[[nodiscard]] std::optional<Json> ReadGeometry(const AssetSource& source, LoadContext& context);

/// An animation file on the geometry that is named after it, or else on bare bones.
[[nodiscard]] std::optional<Json> ReadAnimations(const AssetSource& source, LoadContext& context);

/// Adds the animation files among `companions` to a model of any origin.
void MergeAnimations(std::span<const std::filesystem::path> companions, Json& model,
                     LoadContext& context);

}  // namespace emberbox::converters::bedrock
