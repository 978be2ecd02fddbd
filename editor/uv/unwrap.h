#pragma once

#include <QSizeF>
#include <cstdint>
#include <string_view>
#include <vector>

#include "document/edit.h"
#include "uv/patch.h"

namespace emberbox::editor {

/// A side's key in `faces`; empty for a mesh's.
[[nodiscard]] std::string_view SideName(Side side);

struct UvFace {
  std::uint32_t index = 0;  ///< In Model::faces().
  Side side = Side::kNone;
  std::uint32_t material = 0;
  bool own = false;  ///< It has a rectangle of its own, apart from the box's unwrap.
  QSizeF units;      ///< The `texSize` that its UVs are measured against.
};

/// A box or a mesh as it is written, with the faces of all its copies.
struct UvBox {
  JsonPath path;
  /// What places its unwrap: its `texOffs`, its part's, or an entry of `mapTex`. A mesh's is
  /// `path`.
  JsonPath anchor;
  std::vector<UvFace> faces;

  /// As it is selected. A mesh's faces are not told apart.
  [[nodiscard]] JsonPath PathOf(const UvFace& face) const;
  /// What must change to move the face, along with whatever else that moves.
  [[nodiscard]] JsonPath IslandOf(const UvFace& face) const {
    return face.own ? PathOf(face) : anchor;
  }
  /// Whether it or its part is selected, as opposed to some of its faces.
  [[nodiscard]] bool IsIn(const Selection& selection) const;
  [[nodiscard]] bool IsIn(const Selection& selection, const UvFace& face) const;
};

/// Ties a compiled model's faces to the values that place them. A carried model's are left out.
struct Unwrap {
  Unwrap() = default;
  Unwrap(const Definition& definition, ModelPtr compiled);

  [[nodiscard]] Patch PatchOf(const UvFace& face, const QSizeF& size) const {
    return {*model, model->faces()[face.index], size};
  }
  /// For each of Model::faces(), whether it is selected.
  [[nodiscard]] std::vector<bool> Selected(const Selection& selection) const;

  ModelPtr model;
  std::vector<UvBox> boxes;
};

/// Where a box's field is written: on it, or else on the part whose box it is. Empty if on neither.
[[nodiscard]] JsonPath FindBoxField(const Definition& definition, const JsonPath& box,
                                    std::string_view key);

}  // namespace emberbox::editor
