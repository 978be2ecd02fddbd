#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "emberbox/converters/inputs.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters {

/// What the source's format makes of its file and of the animations among its companions.
[[nodiscard]] std::optional<Json> ReadSource(const AssetSource& source, LoadContext& context);

/// All that is needed to read an asset's definition. Compiling uses the definition up, and few
/// assets are exported as JSON, so those that are get read a second time.
struct Origin {
  AssetSource source;
  LoadOptions options;
  std::optional<std::string> text;  ///< In place of the file's.

  /// The definition in our format, with the companions merged in.
  [[nodiscard]] std::optional<Json> Read(LoadContext& context) const;
};

}  // namespace emberbox::converters
