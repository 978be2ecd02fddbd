#pragma once

#include <string>

#include "animate/keys.h"
#include "document/edit.h"
#include "emberbox/model.h"

/// Carrying keys to another time, part, side or clip.
namespace emberbox::editor::animate {

/// The part on the other side, by its name ("leftLeg") or else by its place. With none, itself.
[[nodiscard]] std::string TwinOf(const Model& model, const std::string& part);

/// A channel's value as seen in a mirror across X. Expressions stay expressions.
[[nodiscard]] Json Mirrored(const Json& value, std::string_view channel);

/// Text for the clipboard, in the model's own axes and with times from the first key. Empty if
/// there are no keys among them.
[[nodiscard]] std::string CopyKeys(const Definition& definition, const std::string& clip,
                                   const KeySet& keys);

struct PasteOptions {
  double time = 0;
  std::string part;               ///< If given, it takes keys that all come from one part.
  const Model* mirror = nullptr;  ///< If given, each part's keys go to its twin, mirrored.
};

/// Returns the new keys. Refuses the edit if `text` holds none, or one would displace a formula.
KeySet PasteKeys(Edit& edit, const std::string& clip, const std::string& text,
                 const PasteOptions& options);

}  // namespace emberbox::editor::animate
