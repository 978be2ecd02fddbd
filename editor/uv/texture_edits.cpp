#include "uv/texture_edits.h"

#include <QtMath>
#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "document/strings.h"
#include "document/values.h"
#include "emberbox/internal/limits.h"
#include "pictures/uv_template.h"

namespace emberbox::editor {
namespace {

constexpr int kPixelBytes = 4;

/// Calls `visit` for each texel of `patch` that is within `frame`.
template <typename Visit>
void ForTexels(const Patch& patch, const QRect& frame, Visit visit) {
  const QRect box = patch.bounds() & frame;
  for (int y = box.top(); y <= box.bottom(); ++y) {
    for (int x = box.left(); x <= box.right(); ++x) {
      if (patch.Covers({x, y})) visit(QPoint(x, y));
    }
  }
}

/// Takes the nearest pixel. Qt's own scaling premultiplies, which spoils faint colours.
QImage Resample(const QImage& image, const QSize& size) {
  if (size == image.size()) return image;
  QImage resampled(size, QImage::Format_RGBA8888);
  for (int y = 0; y < size.height(); ++y) {
    const int row = (2 * y + 1) * image.height() / (2 * size.height());
    for (int x = 0; x < size.width(); ++x) {
      resampled.setPixel(x, y, image.pixel((2 * x + 1) * image.width() / (2 * size.width()), row));
    }
  }
  return resampled;
}

QString SizeObstacle(const QSizeF& frame, int frames) {
  if (std::max(frame.width(), frame.height() * frames) <= limits::kTextureSide) return {};
  return QObject::tr("An image can be at most %1 pixels a side.").arg(limits::kTextureSide);
}

}  // namespace

QImage CarryPixels(const Unwrap& unwrap, const Sheet& sheet, const QImage& image,
                   const FaceMoves& moves) {
  const QSize size = sheet.frame_size();
  std::vector<std::pair<Patch, QPoint>> cargo;
  for (const UvBox& box : unwrap.boxes) {
    for (const UvFace& face : box.faces) {
      if (!sheet.IsOn(face.material)) continue;
      const QPoint by = moves(box, face);
      cargo.emplace_back(unwrap.PatchOf(face, size),
                         QPoint(qRound(by.x() * size.width() / face.units.width()),
                                qRound(by.y() * size.height() / face.units.height())));
    }
  }
  // Faces that stay put their pixels back first, in case one that leaves shared them.
  std::ranges::stable_sort(cargo, {}, [](const auto& item) { return !item.second.isNull(); });
  const QRect frame(0, 0, image.width(), image.height() / sheet.frames);
  QImage carried = image;
  for (int index = 0; index < sheet.frames; ++index) {
    const QPoint top(0, index * frame.height());
    for (const auto& item : cargo) {
      ForTexels(item.first, frame, [&](const QPoint& texel) { carried.setPixel(top + texel, 0); });
    }
    for (const auto& item : cargo) {
      ForTexels(item.first, frame.translated(-item.second), [&](const QPoint& texel) {
        // A face that is off the edge shows the edge's pixels.
        const QPoint from(std::clamp(texel.x(), 0, size.width() - 1),
                          std::clamp(texel.y(), 0, size.height() - 1));
        carried.setPixel(top + texel + item.second, image.pixel(top + from));
      });
    }
  }
  return carried;
}

QString CarryObstacle(const Document& document, const Sheet& sheet) {
  const QSize size = sheet.frame_size();
  if (!sheet.texture || (std::fmod(size.width(), sheet.units.width()) == 0 &&
                         std::fmod(size.height(), sheet.units.height()) == 0)) {
    return {};
  }
  return QObject::tr(
             "The pixels of %1 cannot follow their faces, as it has no whole number of "
             "them to a texel. Resize it first.")
      .arg(TitleOf(document, sheet));
}

QImage ResizeCanvas(const QImage& image, int frames, const QSizeF& ratio) {
  const int old_height = image.height() / frames;
  const int height = std::max(qRound(old_height * ratio.height()), 1);
  QImage resized(std::max(qRound(image.width() * ratio.width()), 1), height * frames,
                 QImage::Format_RGBA8888);
  resized.fill(0);
  for (int frame = 0; frame < frames; ++frame) {
    for (int y = 0; y < std::min(height, old_height); ++y) {
      std::memcpy(resized.scanLine(frame * height + y), image.constScanLine(frame * old_height + y),
                  std::min(resized.width(), image.width()) * kPixelBytes);
    }
  }
  return resized;
}

QString ScaleUnits(const Unwrap& unwrap, std::span<const std::uint32_t> materials,
                   const QSizeF& ratio, Edit& edit) {
  if (ratio == QSizeF(1, 1)) return {};
  const auto scaled = [&](std::uint32_t material) {
    return std::ranges::count(materials, material) != 0;
  };
  const Json of_file = edit.Value({"texSize"});
  const bool file_changes = scaled(0) && !edit.Has({"materials", "default", "texSize"});
  std::set<JsonPath> sizes;
  if (file_changes) sizes.insert({"texSize"});
  for (std::uint32_t index = 0; index < unwrap.model->materials().size(); ++index) {
    const JsonPath material{"materials", unwrap.model->materials()[index].name};
    if (index != 0 && !edit.Has(material)) continue;
    if (!edit.Has(material / "texSize")) {
      if (scaled(index) == file_changes || !edit.Get(material / "textured").boolean(true)) continue;
      edit.Set(material / "texSize", of_file);  // It can follow the file's no longer.
    }
    if (scaled(index)) sizes.insert(material / "texSize");
  }
  for (const UvBox& box : unwrap.boxes) {
    const JsonPath own = FindBoxField(edit, box.path, "texSize");
    if (!own.empty() && std::ranges::any_of(box.faces, scaled, &UvFace::material))
      sizes.insert(own);
  }
  for (const JsonPath& path : sizes) {
    const Json size = edit.Value(path);
    if (std::ranges::any_of(size.items(), IsExpression)) {
      return QObject::tr("The texture's size cannot change, as %1 is an expression.")
          .arg(FromUtf8(path.ToString()));
    }
    edit.Set(path, Json::Array{Tidy(size[0].number() * ratio.width()),
                               Tidy(size[1].number() * ratio.height())});
  }
  return {};
}

bool ResizeTexture(Document& document, const Sheet& sheet, const QSize& units, double density) {
  const Unwrap unwrap(document.definition(), ShownModelOf(document));
  const QSizeF ratio(units.width() / sheet.units.width(), units.height() / sheet.units.height());
  return document.Change(QObject::tr("Resize texture"), [&](Edit& edit) {
    if (const QString why = ScaleUnits(unwrap, sheet.materials, ratio, edit); !why.isEmpty()) {
      return edit.Refuse(why);
    }
    for (const Sheet& other : SheetsOf(document)) {
      const bool chosen = other.references == sheet.references;
      const auto shares = [&](std::uint32_t material) { return sheet.IsOn(material); };
      if (!chosen && (!other.texture || std::ranges::none_of(other.materials, shares))) continue;
      const QSize old = other.frame_size();
      const QSizeF canvas(old.width() * ratio.width(), old.height() * ratio.height());
      const QSizeF size = chosen ? QSizeF(units) * density : canvas;
      if (const QString why = SizeObstacle(size.expandedTo(canvas), other.frames); !why.isEmpty()) {
        return edit.Refuse(why);
      }
      const QImage before = PixelsOf(document, other);
      const QSize frame = size.toSize().expandedTo({1, 1});
      const QImage after = Resample(ResizeCanvas(before, other.frames, ratio),
                                    {frame.width(), frame.height() * other.frames});
      if (after != before) StorePixels(document, other, after, edit);
    }
  });
}

bool MakeTemplate(Document& document, const Sheet& sheet, int density) {
  return document.Change(QObject::tr("Make template"), [&](Edit& edit) {
    const QSizeF size = sheet.units * density;
    if (const QString why = SizeObstacle(size, sheet.frames); !why.isEmpty()) {
      return edit.Refuse(why);
    }
    const auto frame = pictures::DrawUvTemplate(*ShownModelOf(document), sheet.materials[0],
                                                qCeil(size.width()), qCeil(size.height()));
    if (!frame) return edit.Refuse(FromUtf8(frame.error()));
    QImage image(frame->width, frame->height * sheet.frames, QImage::Format_RGBA8888);
    for (int index = 0; index < sheet.frames; ++index) {
      std::ranges::copy(frame->rgba, image.scanLine(index * frame->height));
    }
    StorePixels(document, sheet, image, edit);
  });
}

}  // namespace emberbox::editor
