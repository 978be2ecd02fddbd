#include "paint/palette.h"

#include <QColor>
#include <QStringList>
#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "emberbox/internal/color.h"

namespace emberbox::editor {
namespace {

/// A large image is sampled on a grid of about this many texels a side.
constexpr int kSamples = 256;

std::optional<QRgb> ParseDecimal(const QStringList& words) {
  std::array<int, 3> channels{};
  for (int i = 0; i < 3; ++i) {
    bool read = false;
    channels[i] = words.value(i).toInt(&read);
    if (!read || channels[i] < 0 || channels[i] > 255) return std::nullopt;
  }
  return qRgb(channels[0], channels[1], channels[2]);
}

}  // namespace

Palette DefaultPalette() {
  Palette palette{0x16161c, 0x3a3c48, 0x6c707e, 0xb0b4bc, 0xf6f4ee, 0x38241c, 0x5e3c28,
                  0x8e6038, 0xc49464, 0xecd0a4, 0x541824, 0x962830, 0xd44838, 0xf08070,
                  0xfcc0b4, 0x8c3c18, 0xd66e34, 0xf4a03c, 0xfcd04c, 0xfff4b0, 0x183428,
                  0x2c5c34, 0x4c8c3c, 0x88bc50, 0xcce490, 0x182048, 0x284488, 0x3878c4,
                  0x60b4e0, 0xb4ecf0, 0x301c44, 0x583078, 0x8c4cac, 0xc87cc8, 0xf0bce0};
  for (QRgb& color : palette) color |= 0xff00'0000U;
  return palette;
}

Palette ColorsOf(const QImage& image, std::size_t most) {
  std::unordered_map<QRgb, int> counts;
  for (int y = 0; y < image.height(); y += 1 + (image.height() - 1) / kSamples) {
    for (int x = 0; x < image.width(); x += 1 + (image.width() - 1) / kSamples) {
      if (const QRgb color = image.pixel(x, y); qAlpha(color) != 0) ++counts[color];
    }
  }
  std::vector<std::pair<int, QRgb>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [color, count] : counts) ranked.emplace_back(-count, color);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most));
  Palette palette;
  for (const auto& [count, color] : ranked) palette.push_back(color);
  std::ranges::sort(palette, {}, [](QRgb rgb) {
    const QColor color(rgb);
    const int family = color.hsvSaturation() < 30 ? -1 : (color.hsvHue() + 15) % 360 / 30;
    return std::tuple(family, qGray(rgb), rgb);
  });
  return palette;
}

Palette ParsePalette(const QString& text) {
  Palette palette;
  for (const QString& line : text.split('\n')) {
    const QStringList words = line.simplified().split(' ');
    const auto color = words.size() == 1 ? ParseHex(words[0]) : ParseDecimal(words);
    if (color && std::ranges::count(palette, *color) == 0) palette.push_back(*color);
  }
  return palette;
}

QString HexOf(QRgb color) {
  const QString alpha = QString("%1").arg(qAlpha(color), 2, 16, QChar('0'));
  return QColor(color).name() + (qAlpha(color) == 255 ? QString() : alpha);
}

std::optional<QRgb> ParseHex(QString text) {
  text = text.trimmed();
  if (!text.startsWith('#')) text.prepend('#');
  const std::optional<Vec4> color = ParseHexColor(text.toStdString());
  if (!color) return std::nullopt;
  const auto channel = [&](std::size_t i) { return qRound((*color)[i] * 255); };
  return qRgba(channel(0), channel(1), channel(2), channel(3));
}

}  // namespace emberbox::editor
