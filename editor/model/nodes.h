#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "document/edit.h"
#include "emberbox/model.h"

/// A node is a thing that has a place in a model, and is named by its path. One that is written
/// within a `repeat` compiles to several copies.
namespace emberbox::editor {

enum class NodeKind : std::uint8_t {
  kNone,
  kPart,      ///< parts.NAME
  kBox,       ///< parts.NAME.boxes[i]
  kMesh,      ///< parts.NAME.meshes[i]
  kLocator,   ///< parts.NAME.locators.NAME
  kSkinBox,   ///< skinBoxes[i]
  kLayerBox,  ///< layers.NAME.boxes[i]
};

[[nodiscard]] inline JsonPath PartPath(std::string_view name) { return {"parts", name}; }
[[nodiscard]] inline bool IsBox(NodeKind kind) {
  return kind == NodeKind::kBox || kind == NodeKind::kSkinBox || kind == NodeKind::kLayerBox;
}

/// Of the innermost node that `path` is at or within.
[[nodiscard]] NodeKind KindOf(const JsonPath& path);
/// That node; empty if there is none.
[[nodiscard]] JsonPath NodeOf(const JsonPath& path);
/// The written part that the node is, or is on; empty if there is none.
[[nodiscard]] std::string PartOf(const Definition& definition, const JsonPath& node);
/// The written name of a part that a file refers to, which may be by one of its copies.
[[nodiscard]] std::string WrittenFor(const Definition& definition, const std::string& reference);

/// `part` and all the parts that it carries, parents first.
[[nodiscard]] std::vector<WrittenPart> BranchOf(const Definition& definition,
                                                const std::string& part);
/// The nodes of `selection` that exist and that no other of them carries, in its order.
[[nodiscard]] Selection Outermost(const Definition& definition, const Selection& selection);
/// The skin boxes and the layers' own boxes.
[[nodiscard]] Selection AttachedBoxes(const Definition& definition);

/// The way from what was compiled to what is written.
class NodeMap {
 public:
  /// Both must outlive it, unchanged.
  NodeMap(const Definition& definition, const Model& model);

  /// Empty for the parts of a carried model.
  [[nodiscard]] const std::string& written(std::uint32_t part) const { return written_[part]; }
  /// All that a locator carries is that locator.
  [[nodiscard]] JsonPath OfPart(std::uint32_t part) const;
  /// A layer's copy of a box is that box.
  [[nodiscard]] JsonPath OfShape(std::uint32_t index) const;
  [[nodiscard]] JsonPath OfLocator(std::uint32_t index) const;

 private:
  const Definition& definition_;
  const Model& model_;
  std::vector<std::string> written_;
};

/// What stands for "{i}" in `written`, or after it, in the name of one of its copies: "3" for
/// "leg3" and "leg". Nothing if `name` is not of that form.
[[nodiscard]] std::optional<std::string> CopyNumber(std::string_view written,
                                                    std::string_view name);
[[nodiscard]] std::string CopyName(std::string written, std::string_view number);

}  // namespace emberbox::editor
