#pragma once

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

/// Follows `extends`, checks, lints and compiles. Problems go to the context's diagnostics, and
/// after an error the result is null.
[[nodiscard]] ModelPtr CompileModel(Json definition, LoadContext& context);

/// The compiled form (schemas/model.fbs), which holds no pixels and no paths. A variant gives the
/// bytes of the model that it came from.
[[nodiscard]] ByteView ModelBytes(const Model& model);

/// Verifies untrusted bytes and uses them in place. `textures` are those of Model::textures().
[[nodiscard]] Result<ModelPtr> OpenModel(Blob bytes, std::vector<TexturePtr> textures);

}  // namespace emberbox
