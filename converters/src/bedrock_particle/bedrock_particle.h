#pragma once

#include <filesystem>
#include <optional>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters {
class ExportJob;
}

/// Reads and writes the particle files of Bedrock and Snowstorm.
namespace emberbox::converters::bedrock_particle {

[[nodiscard]] bool Recognize(const Json& content);

/// An effect definition whose values point into the file. Nothing if it is no particle file.
[[nodiscard]] std::optional<Json> Read(const std::filesystem::path& path, LoadContext& context);

void Write(ExportJob& job);

}  // namespace emberbox::converters::bedrock_particle
