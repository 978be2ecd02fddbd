#pragma once

#include <QUndoCommand>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "document/content.h"
#include "document/edit.h"
#include "emberbox/internal/result.h"

namespace emberbox::editor {

class Document;

/// The one stretch in which two texts differ.
struct TextSplice {
  TextSplice() = default;
  TextSplice(std::string_view from, std::string_view to);

  [[nodiscard]] bool empty() const { return before.empty() && after.empty(); }
  [[nodiscard]] std::string Apply(std::string_view text, bool forwards) const;

  std::size_t offset = 0;
  std::string before;  ///< Text, not a parsed value: undo restores "1.50" as it was typed.
  std::string after;
};

/// The rectangle in which two images differ, or both images if their sizes do.
class ImageSplice {
 public:
  ImageSplice(TexturePtr from, TexturePtr to);

  [[nodiscard]] TexturePtr Apply(const TexturePtr& image, bool forwards) const;

 private:
  TexturePtr before_;
  TexturePtr after_;
  bool whole_ = true;
  std::uint32_t left_ = 0;
  std::uint32_t top_ = 0;
};

/// One step of a document's history. The edits of one drag undo together.
class EditCommand final : public QUndoCommand {
 public:
  EditCommand(Document& document, const QString& label, const std::optional<std::string>& text,
              const Images& images, std::optional<Selection> selection, DragId drag);

  [[nodiscard]] bool empty() const { return text_.empty() && images_.empty(); }
  [[nodiscard]] DragId drag() const { return drag_; }

  void redo() override { Apply(true); }
  void undo() override { Apply(false); }
  [[nodiscard]] int id() const override { return drag_ == kNoDrag ? -1 : 1; }
  bool mergeWith(const QUndoCommand* other) override;

 private:
  void Apply(bool forwards);

  Document& document_;  // Owns the undo stack, so outlives us.
  TextSplice text_;
  std::map<std::filesystem::path, ImageSplice> images_;
  Selection selection_before_;
  Selection selection_after_;
  DragId drag_;
};

}  // namespace emberbox::editor
