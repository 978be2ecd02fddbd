#pragma once

#include <QString>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "document/definition.h"
#include "emberbox/texture.h"

namespace emberbox::editor {

/// Edits in a row that have the same one, other than kNoDrag, undo together.
using DragId = std::uint64_t;
inline constexpr DragId kNoDrag = 0;

/// The last is the one that the inspector shows.
using Selection = std::vector<JsonPath>;

/// One step of undo in the making: see Document::Change. It is a copy of the definition, so reading
/// it gives what the changes so far have made.
class Edit final : public Definition {
 public:
  explicit Edit(const Definition& start) : Definition(start) {}

  /// Replaces an image file's pixels, at any size, or makes a new file. Saving writes it as PNG.
  void SetImage(const std::filesystem::path& file, TexturePtr image) {
    images_[file] = std::move(image);
  }
  /// What is selected afterwards. Undo brings back what was before.
  void Select(Selection selection) { selection_ = std::move(selection); }
  /// Drops the whole step, and tells the user why.
  void Refuse(QString reason) { refusal_ = std::move(reason); }

 private:
  friend class Document;

  std::map<std::filesystem::path, TexturePtr> images_;
  std::optional<Selection> selection_;
  std::optional<QString> refusal_;
};

}  // namespace emberbox::editor
