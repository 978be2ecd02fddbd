#pragma once

#include <functional>
#include <string>
#include <vector>

#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/internal/result.h"
#include "emberbox/model.h"

namespace emberbox {

/// The newest `version` of model files.
inline constexpr int kModelFileVersion = 1;

/// The fields of a *.model.json file.
[[nodiscard]] const format::Type& ModelFormat();

struct LinkedEffect {
  std::shared_ptr<const Effect> effect;  ///< Null after an error, which has been reported.
  std::vector<std::string> params;
};
/// Loads the effect that a string in a model's file names. libruntime has the one in use.
using EffectLinker = std::function<LinkedEffect(const Json& reference)>;

/// Follows `extends`, checks, lints and compiles. Problems go to the context's diagnostics, and
/// after an error the result is null.
[[nodiscard]] ModelPtr CompileModel(Json definition, LoadContext& context,
                                    const EffectLinker& linker = {});

/// The compiled form (schemas/model.fbs), which holds no pixels and no paths. A variant gives the
/// bytes of the model that it came from.
[[nodiscard]] ByteView ModelBytes(const Model& model);

/// Verifies untrusted bytes and uses them in place. `textures` and `effects` are the model's own.
[[nodiscard]] Result<ModelPtr> OpenModel(Blob bytes, std::vector<TexturePtr> textures,
                                         std::vector<std::shared_ptr<const Effect>> effects = {});

}  // namespace emberbox
