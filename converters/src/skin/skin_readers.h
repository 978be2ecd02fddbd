#pragma once

#include <optional>
#include <string_view>

#include "emberbox/converters/inputs.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

/// Player skins, as models that extend the humanoid.
namespace emberbox::converters::skin {

/// Whether some line is one of PCK Studio's BOX, OFFSET or ANIM properties.
[[nodiscard]] bool SniffProperties(std::string_view text);

[[nodiscard]] std::optional<Json> ReadProperties(const AssetSource& source, LoadContext& context);
[[nodiscard]] std::optional<Json> ReadPsm(const AssetSource& source, LoadContext& context);
[[nodiscard]] std::optional<Json> ReadImage(const AssetSource& source, LoadContext& context);

}  // namespace emberbox::converters::skin
