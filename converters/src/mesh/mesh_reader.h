#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

/// Files of free triangles, which Assimp reads. It does so in a program of its own, so that nothing
/// else pays for loading it, and a file that crashes or stalls it is only an error.
namespace emberbox::converters::mesh {

/// Besides ".fbx" and those that we also write. Assimp's formats with extensions that mostly mean
/// something else, such as ".xml" and ".raw", need --from.
inline constexpr auto kOtherExtensions = std::to_array<std::string_view>(
    {".3ds",  ".3mf", ".ac3d", ".amf", ".ase", ".b3d",     ".blend", ".dae",  ".dxf",
     ".ifc",  ".iqm", ".lwo",  ".md2", ".md3", ".md5mesh", ".mdl",   ".ms3d", ".off",
     ".ogex", ".ply", ".pmx",  ".smd", ".stl", ".vrm",     ".x",     ".x3d"});

[[nodiscard]] std::optional<Json> Read(const std::filesystem::path& path, LoadContext& context);

}  // namespace emberbox::converters::mesh
