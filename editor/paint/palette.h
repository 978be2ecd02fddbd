#pragma once

#include <QImage>
#include <QString>
#include <optional>
#include <vector>

namespace emberbox::editor {

using Palette = std::vector<QRgb>;

/// Ramps of greys, earths, reds, yellows, greens, blues and purples.
[[nodiscard]] Palette DefaultPalette();

/// The `most` commonest colours of `image`, by hue and then from dark to light.
[[nodiscard]] Palette ColorsOf(const QImage& image, std::size_t most);

/// Reads a GIMP palette, or a hex colour a line. Lines that hold neither are passed over.
[[nodiscard]] Palette ParsePalette(const QString& text);

/// "#rrggbb", or "#rrggbbaa" if it is not opaque.
[[nodiscard]] QString HexOf(QRgb color);
/// The reverse, with or without the "#".
[[nodiscard]] std::optional<QRgb> ParseHex(QString text);

}  // namespace emberbox::editor
