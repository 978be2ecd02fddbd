#pragma once

#include <QImage>
#include <QString>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "document/document.h"

namespace emberbox::editor {

/// An image that a document names, or that a model with no texture would have.
struct Sheet {
  /// The places in the definition that name it; at least one.
  std::vector<JsonPath> references;
  /// Null while there is no image, or its file is missing or unreadable.
  TexturePtr texture;
  /// The model's materials that show it, under any skin. An effect's has none.
  std::vector<std::uint32_t> materials;
  std::string skin;   ///< One under which it is shown; empty for the model's own look.
  bool shown = true;  ///< Under the skin that is on now.
  int frames = 1;
  QSizeF units{16, 16};  ///< The size of a frame in the texels that UVs count.

  [[nodiscard]] bool IsOn(std::uint32_t material) const;
  /// The pixels of one frame.
  [[nodiscard]] QSize frame_size() const;
};

/// The model as it is previewed, with the params that are set. Null for an effect.
[[nodiscard]] ModelPtr ShownModelOf(const Document& document);

/// Leaves out the images of carried models, which belong to their own files.
[[nodiscard]] std::vector<Sheet> SheetsOf(const Document& document);
/// The one that the texture panel shows.
[[nodiscard]] std::optional<Sheet> CurrentSheet(const Document& document);
/// Makes it the current one, and puts on a skin that shows it.
void ChooseSheet(Document& document, const Sheet& sheet);
[[nodiscard]] QString TitleOf(const Document& document, const Sheet& sheet);

/// The compiled faces that show it.
[[nodiscard]] std::vector<std::uint32_t> FacesOn(const Model& model, const Sheet& sheet);

/// With no texture, an image that looks the same on the model: white where there are faces.
[[nodiscard]] QImage PixelsOf(const Document& document, const Sheet& sheet);

/// Replaces its pixels. An image that cannot be changed in place, as it is shipped, embedded or not
/// a PNG, becomes a new file beside the document, which the definition then names.
void StorePixels(const Document& document, const Sheet& sheet, const QImage& image, Edit& edit);
/// Makes a new file beside the document, and names it at each of `references`.
void StoreNewImage(const Document& document, std::span<const JsonPath> references,
                   const QImage& image, Edit& edit);

}  // namespace emberbox::editor
