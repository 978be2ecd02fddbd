#pragma once

#include <vector>

#include "emberbox/effect.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/internal/result.h"

namespace emberbox {

/// The description of `*.fx.json`.
[[nodiscard]] const format::Type& EffectFormat();

/// Checks and compiles a definition, with its bases and child effects. Null if it has errors.
[[nodiscard]] EffectPtr CompileEffect(Json definition, LoadContext& context);

/// Verifies compiled bytes, which may come from anywhere, and makes the asset.
[[nodiscard]] Result<EffectPtr> OpenEffect(Blob bytes, std::vector<TexturePtr> textures);

/// What OpenEffect takes. It holds no pixels and no paths.
[[nodiscard]] ByteView EffectBytes(const Effect& effect);

}  // namespace emberbox
