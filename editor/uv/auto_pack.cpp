#include "uv/auto_pack.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "emberbox/internal/limits.h"
#include "uv/packer.h"
#include "uv/texture_edits.h"
#include "uv/uv_edits.h"

namespace emberbox::editor {
namespace {

using Islands = std::map<JsonPath, std::vector<const UvFace*>>;

/// The sheets that must change along with `first`: a material's other skins, and the images of
/// layers that copy its boxes. A scrolling image lines up with no face, so it is left alone.
std::vector<Sheet> LinkedSheets(const Document& document, const Model& model, const Sheet& first,
                                const Islands& islands) {
  std::vector<Sheet> sheets = SheetsOf(document);
  std::set<std::set<std::uint32_t>> links;
  for (const Sheet& sheet : sheets) links.emplace(sheet.materials.begin(), sheet.materials.end());
  for (const auto& [path, faces] : islands) {
    std::set<std::uint32_t> link;
    for (const UvFace* face : faces) {
      if (!model.materials()[face->material].wrap) link.insert(face->material);
    }
    links.insert(std::move(link));
  }
  std::set<std::uint32_t> linked(first.materials.begin(), first.materials.end());
  const auto is_linked = [&](std::uint32_t material) { return linked.contains(material); };
  for (std::size_t before = 0; before != linked.size();) {
    before = linked.size();
    for (const auto& link : links) {
      if (std::ranges::any_of(link, is_linked)) linked.insert(link.begin(), link.end());
    }
  }
  std::erase_if(sheets, [&](const Sheet& sheet) { return !is_linked(sheet.materials[0]); });
  return sheets;
}

class Layout {
 public:
  Layout(const Unwrap& unwrap, std::span<const Sheet> sheets, const Islands& islands,
         const PackOptions& options)
      : gap_(options.gap) {
    using Outline = std::set<std::tuple<int, int, int, int, const Sheet*>>;
    std::map<Outline, std::size_t> places;
    for (const auto& [path, faces] : islands) {
      Piece piece{.room = {limits::kTextureSide, limits::kTextureSide}};
      Outline outline;
      for (const UvFace* face : faces) {
        const auto sheet = std::ranges::find_if(
            sheets, [&](const Sheet& other) { return other.IsOn(face->material); });
        if (sheet == sheets.end()) continue;
        // With a texSize of its own, a whole texel for it may not be one for the others.
        piece.pinned |= face->units != sheet->units;
        const QPoint room = Floor({sheet->units.width(), sheet->units.height()});
        piece.room = piece.room.boundedTo({room.x(), room.y()});
        const QRect rect = unwrap.PatchOf(*face, sheet->units).bounds();
        if (outline.emplace(rect.x(), rect.y(), rect.width(), rect.height(), &*sheet).second) {
          piece.rects.push_back(rect);
        }
      }
      if (outline.empty()) continue;
      std::size_t index = pieces_.size();
      if (options.keep_shared && !piece.pinned) {
        index = places.try_emplace(std::move(outline), index).first->second;
      }
      if (index == pieces_.size()) pieces_.push_back(std::move(piece));
      piece_of_[path] = index;
    }
  }

  /// How far each island moves, with the texture `growth` times its size.
  [[nodiscard]] std::optional<std::map<JsonPath, QPoint>> Try(const QSize& growth) const {
    std::vector<Piece> pieces = pieces_;
    for (Piece& piece : pieces) {
      piece.room = {piece.room.width() * growth.width(), piece.room.height() * growth.height()};
    }
    const auto moves = PackPieces(pieces, gap_);
    if (!moves) return std::nullopt;
    std::map<JsonPath, QPoint> result;
    for (const auto& [path, piece] : piece_of_) {
      if (!(*moves)[piece].isNull()) result[path] = (*moves)[piece];
    }
    return result;
  }

 private:
  int gap_;
  std::vector<Piece> pieces_;
  std::map<JsonPath, std::size_t> piece_of_;
};

bool CanGrow(std::span<const Sheet> sheets, const QSize& growth) {
  return std::ranges::all_of(sheets, [&](const Sheet& sheet) {
    const QSize size = sheet.frame_size().expandedTo(sheet.units.toSize());
    return size.width() * growth.width() <= limits::kTextureSide &&
           size.height() * sheet.frames * growth.height() <= limits::kTextureSide;
  });
}

}  // namespace

bool AutoPack(Document& document, const Sheet& sheet, const PackOptions& options) {
  const Unwrap unwrap(document.definition(), ShownModelOf(document));
  if (!unwrap.model) return false;
  Islands islands;
  for (const UvBox& box : unwrap.boxes) {
    for (const UvFace& face : box.faces) islands[box.IslandOf(face)].push_back(&face);
  }
  const std::vector<Sheet> sheets = LinkedSheets(document, *unwrap.model, sheet, islands);
  const Layout layout(unwrap, sheets, islands, options);

  return document.Change(QObject::tr("Auto-pack"), [&](Edit& edit) {
    QSize growth(1, 1);
    auto moves = layout.Try(growth);
    while (!moves) {
      const bool wide =
          sheet.units.width() * growth.width() > sheet.units.height() * growth.height();
      (wide ? growth.rheight() : growth.rwidth()) *= 2;
      if (!CanGrow(sheets, growth)) {
        return edit.Refuse(
            QObject::tr("The faces do not fit on the largest texture there can be."));
      }
      moves = layout.Try(growth);
    }
    std::vector<std::uint32_t> materials;
    for (const Sheet& linked : sheets) {
      if (const QString why = CarryObstacle(document, linked); !why.isEmpty()) {
        return edit.Refuse(why);
      }
      materials.insert(materials.end(), linked.materials.begin(), linked.materials.end());
    }
    if (const QString why = ScaleUnits(unwrap, materials, growth, edit); !why.isEmpty()) {
      return edit.Refuse(QObject::tr("The faces need more room. %1").arg(why));
    }
    for (const auto& [island, by] : *moves) ShiftIsland(document.definition(), island, by, edit);
    const auto move_of = [&](const UvBox& box, const UvFace& face) {
      const auto found = moves->find(box.IslandOf(face));
      return found != moves->end() ? found->second : QPoint();
    };
    for (const Sheet& linked : sheets) {
      if (!linked.texture) continue;
      const QImage before = PixelsOf(document, linked);
      const QImage after =
          CarryPixels(unwrap, linked, ResizeCanvas(before, linked.frames, growth), move_of);
      if (after != before) StorePixels(document, linked, after, edit);
    }
  });
}

}  // namespace emberbox::editor
