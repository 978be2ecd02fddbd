#pragma once

#include <functional>
#include <vector>

#include "emberbox/effect.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/internal/result.h"

namespace emberbox {

/// The description of `*.fx.json`.
[[nodiscard]] const format::Type& EffectFormat();

struct LinkedModel {
  std::shared_ptr<const Model> model;
  float reach = 0;  ///< Metres from its origin to its furthest corner.
};
/// Loads the model that a string in an effect's file names, or reports why not and gives null.
/// libruntime has the one in use.
using ModelLinker = std::function<LinkedModel(const Json& reference)>;

/// Checks and compiles a definition, with its bases and child effects. Null if it has errors.
[[nodiscard]] EffectPtr CompileEffect(Json definition, LoadContext& context,
                                      const ModelLinker& linker = {});

/// A definition conformed and merged with its bases, for writers of other formats. Every emitter
/// has a name, and paths still lead from the file that they stand in. Null if a base is unusable.
[[nodiscard]] Json FlattenEffect(Json definition, LoadContext& context);

/// Whether `v.name` is a built-in variable. `name` is in lower case.
[[nodiscard]] bool IsEffectBuiltin(std::string_view name);
[[nodiscard]] std::vector<std::string> EffectBuiltinNames();

/// Verifies compiled bytes, which may come from anywhere, and makes the asset.
[[nodiscard]] Result<EffectPtr> OpenEffect(Blob bytes, std::vector<TexturePtr> textures,
                                           std::vector<std::shared_ptr<const Model>> models = {});

/// What OpenEffect takes. It holds no pixels and no paths.
[[nodiscard]] ByteView EffectBytes(const Effect& effect);

}  // namespace emberbox
