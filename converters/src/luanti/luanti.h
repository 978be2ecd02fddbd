#pragma once

#include <filesystem>
#include <optional>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters {
class ExportJob;
}

/// Luanti's particle tables and packets, as effects.
namespace emberbox::luanti {

[[nodiscard]] bool RecognizeTable(const Json& content);
/// Whether a Lua file is about particles. Most of a mod's are not.
[[nodiscard]] bool IsParticleScript(const std::filesystem::path& path);

[[nodiscard]] std::optional<Json> ReadScriptFile(const std::filesystem::path& path,
                                                 LoadContext& context);
[[nodiscard]] std::optional<Json> ReadJsonFile(const std::filesystem::path& path,
                                               LoadContext& context);
/// These two take a packet's payload, and also a table in a ".lua" or ".json" file.
[[nodiscard]] std::optional<Json> ReadSpawnerFile(const std::filesystem::path& path,
                                                  LoadContext& context);
[[nodiscard]] std::optional<Json> ReadParticleFile(const std::filesystem::path& path,
                                                   LoadContext& context);

void WriteScript(converters::ExportJob& job);

}  // namespace emberbox::luanti
