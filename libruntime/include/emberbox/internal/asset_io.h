#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "emberbox/asset.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/internal/result.h"
#include "emberbox/pack.h"

namespace emberbox {

/// Which of our formats a definition is in, by its file's name or else by its keys.
[[nodiscard]] std::optional<AssetKind> KindOfDefinition(const Json& definition);

/// The same by what it extends, for a variant that has neither such a name nor such keys.
[[nodiscard]] std::optional<AssetKind> KindOfBase(const Json& definition);

/// The file's name without its folder and its format's extension.
[[nodiscard]] std::string AssetName(const std::filesystem::path& path);

/// Nothing if it has errors.
[[nodiscard]] std::optional<Asset> CompileAsset(Json definition, AssetKind kind, std::string name,
                                                LoadContext& context);

/// Whether `bytes` start as a pack of any version does.
[[nodiscard]] bool LooksLikePack(ByteView bytes);

/// A pack of `assets`, whose names differ. Their order does not matter to the bytes.
[[nodiscard]] Result<Bytes> WritePack(std::span<const Asset> assets, bool compress);

}  // namespace emberbox
