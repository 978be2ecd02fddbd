#pragma once

#include "paint/sheet.h"

namespace emberbox::editor {

struct PackOptions {
  int gap = 0;  ///< Texels kept free between islands.
  /// Islands in exactly the same place, as a pair of legs often is, go on sharing it.
  bool keep_shared = true;
};

/// Lays the faces that show a sheet out anew, with no overlaps, as one step of undo. Their pixels
/// go with them in every image that shows them, so the model looks the same in every skin. If they
/// do not fit, the texture doubles until they do. False if it is refused or nothing moves.
bool AutoPack(Document& document, const Sheet& sheet, const PackOptions& options = {});

}  // namespace emberbox::editor
