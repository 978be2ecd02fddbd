#pragma once

#include <optional>
#include <vector>

#include "paint/sheet.h"
#include "uv/overlaps.h"
#include "uv/unwrap.h"

class QPainter;
class QTransform;

namespace emberbox::editor {

/// The faces that show one sheet, laid out on its first frame, in its pixels.
class UvMap {
 public:
  struct Entry {
    const UvBox* box;
    const UvFace* face;
    bool selected = false;
  };

  UvMap(const Document& document, const Sheet& sheet);
  UvMap(const UvMap&) = delete;
  UvMap& operator=(const UvMap&) = delete;

  void Select(const Selection& selection);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] const Patch& PatchOf(const Entry& entry) const {
    return patches_[&entry - entries_.data()];
  }
  [[nodiscard]] const Overlaps& overlaps() const { return overlaps_; }
  /// How many faces are not wholly on the image.
  [[nodiscard]] int outside() const { return outside_; }
  /// Of the faces there, a selected one, or else the smallest. Null if there is none.
  [[nodiscard]] const Entry* At(const QPointF& point) const;
  /// "head, box 2: front", and the `mapTex` entry that places it.
  [[nodiscard]] QString Describe(const Entry& entry) const;

  /// `view` is from the image to the painter. Without `all`, only the selection is outlined.
  void DrawOutlines(QPainter& painter, const QTransform& view, bool all) const;
  void DrawOverlaps(QPainter& painter, const QTransform& view) const;
  /// Names the faces that have room for it.
  void DrawNames(QPainter& painter, const QTransform& view) const;

 private:
  Unwrap unwrap_;
  std::vector<Entry> entries_;
  std::vector<Patch> patches_;
  Overlaps overlaps_;
  int outside_ = 0;
};

}  // namespace emberbox::editor
