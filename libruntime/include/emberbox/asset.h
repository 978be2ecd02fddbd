#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "emberbox/api.h"
#include "emberbox/diagnostics.h"
#include "emberbox/effect.h"
#include "emberbox/load_options.h"
#include "emberbox/model.h"

namespace emberbox {

/// A model or an effect: exactly one of the two is set.
struct Asset {
  std::string name;
  ModelPtr model;
  EffectPtr effect;
};

/// Compiles a `*.model.json` or `*.fx.json` to the same asset that a pack would hold.
[[nodiscard]] EMBERBOX_API std::optional<Asset> LoadAsset(const std::filesystem::path& path,
                                                          Diagnostics& diagnostics,
                                                          const LoadOptions& options = {});

/// The same from memory. `path` names the text in diagnostics, and its references start there.
[[nodiscard]] EMBERBOX_API std::optional<Asset> LoadAssetFromText(std::string_view text,
                                                                  const std::filesystem::path& path,
                                                                  Diagnostics& diagnostics,
                                                                  const LoadOptions& options = {});

/// The library's version, such as "1.2.3".
[[nodiscard]] EMBERBOX_API std::string_view Version();

}  // namespace emberbox
