// Brushes, strokes and layouts, with no document.

#include "paint/stroke.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "paint/palette.h"
#include "paint/trace.h"
#include "uv/overlaps.h"
#include "uv/packer.h"

namespace emberbox::editor {
namespace {

constexpr QRgb kInk = 0xff00'0000;
constexpr QRgb kPaper = 0xffff'ffff;

/// Rows with a space between: '#' is ink, 'o' paper and '.' clear.
QImage Draw(const QString& art) {
  const QStringList rows = art.split(' ');
  QImage image(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()),
               QImage::Format_RGBA8888);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      image.setPixel(x, y, rows[y][x] == '#' ? kInk : rows[y][x] == 'o' ? kPaper : 0);
    }
  }
  return image;
}

std::string Art(const Stroke& stroke) {
  std::string art;
  for (int y = 0; y < stroke.image().height(); ++y) {
    if (y > 0) art += ' ';
    for (int x = 0; x < stroke.image().width(); ++x) {
      const QRgb color = stroke.image().pixel(x, y);
      art += color == kInk ? '#' : color == kPaper ? 'o' : color == 0 ? '.' : '?';
    }
  }
  return art;
}

TEST(Brush, MixesByAlpha) {
  const QRgb under = qRgba(200, 100, 0, 128);
  EXPECT_EQ((Brush{.color = qRgba(1, 2, 3, 4)}).Over(under), qRgba(1, 2, 3, 4));
  EXPECT_EQ((Brush{.color = kInk, .strength = 25}).Over(qRgb(200, 100, 40)), qRgb(150, 75, 30));
  // A clear texel's hidden colour does not darken the paint.
  EXPECT_EQ((Brush{.color = kPaper, .strength = 20}).Over(0), qRgba(255, 255, 255, 51));
  EXPECT_EQ((Brush{.color = kInk, .keep_alpha = true}).Over(under), qRgba(0, 0, 0, 128));
  EXPECT_EQ((Brush{.color = kInk, .keep_alpha = true}).Over(0), 0U);
  EXPECT_EQ((Brush{.kind = BrushKind::kEraser}).Over(under), 0U);
  EXPECT_EQ((Brush{.kind = BrushKind::kEraser, .strength = 50}).Over(under),
            qRgba(200, 100, 0, 64));
  EXPECT_EQ((Brush{.kind = BrushKind::kShade}).Over(under), qRgba(170, 85, 0, 128));
  EXPECT_EQ((Brush{.kind = BrushKind::kLighten}).Over(under), qRgba(208, 123, 38, 128));
  EXPECT_EQ((Brush{.kind = BrushKind::kLighten}).Over(0), 0U);
}

TEST(Stroke, LinesAreThinAndUnbrokenEvenFromOutside) {
  Stroke stroke(Draw("....... ....... ......."), {.color = kInk}, {});
  stroke.Line({-2.5, -0.5}, {9.5, 3.5});
  EXPECT_EQ(Art(stroke), "##..... ..###.. .....##");
  stroke.Restart();
  stroke.Line({6.9, 0.1}, {6.1, 2.9});
  EXPECT_EQ(Art(stroke), "......# ......# ......#");
}

TEST(Stroke, ALargeDabIsRoundAndStaysOnItsFace) {
  Stroke stroke(Draw("...... ...... ...... ......"), {.color = kInk, .size = 4}, {});
  stroke.Line({3.2, 1.8}, {3.2, 1.8});
  EXPECT_EQ(Art(stroke), "..##.. .####. .####. ..##..");
  stroke.Restart();
  const Patch face(QRect(0, 1, 4, 3));
  stroke.Line({3.2, 1.8}, {3.2, 1.8}, &face);
  EXPECT_EQ(Art(stroke), "...... .###.. .###.. ..##..");
}

TEST(Stroke, ShadesATexelOnceHoweverOftenItPasses) {
  Stroke stroke(Draw("oo"), {.kind = BrushKind::kShade}, {});
  for (int pass = 0; pass < 3; ++pass) stroke.Line({0.5, 0.5}, {1.5, 0.5});
  EXPECT_EQ(stroke.image().pixel(1, 0), qRgb(217, 217, 217));
}

TEST(Stroke, FloodsBySidesAndReplacesEverywhere) {
  Stroke stroke(Draw("oo.o o.o. .ooo"), {.color = kInk}, {});
  stroke.Flood({0, 0});
  EXPECT_EQ(Art(stroke), "##.o #.o. .ooo");
  stroke.Restart();
  stroke.Replace({0, 0});
  EXPECT_EQ(Art(stroke), "##.# #.#. .###");
  stroke.Restart();
  stroke.Flood({-1, 0});
  stroke.Replace({9, 9});
  EXPECT_EQ(Art(stroke), "oo.o o.o. .ooo");
}

TEST(Stroke, FillsATriangleOnOneFrameOfAStrip) {
  Stroke stroke(Draw("... ... ... ... ... ..."), {.color = kInk}, {.frames = 2, .shift = {0, 3}});
  stroke.Fill(Patch(QPolygonF{{0, 0}, {3, 0}, {0, 3}}));
  stroke.Line({2.5, 2.5}, {2.5, 9});
  EXPECT_EQ(Art(stroke), "... ... ... ### ##. #.#");
}

TEST(Trace, ReachesTheEdgesOfEachFace) {
  // Two faces of ten pixels each, with a gap between.
  const auto crossings = Trace({0.3, 0}, {29.3, 0}, [](const QPointF& at) -> std::optional<Touch> {
    const auto face = static_cast<std::uint32_t>(at.x() / 10);
    if (face == 1) return std::nullopt;
    return Touch{face, {at.x() / 10 - face, 0}};
  });
  ASSERT_EQ(crossings.size(), 2U);
  EXPECT_NEAR(crossings[0].from.x(), 0.03, 1e-9);
  EXPECT_NEAR(crossings[0].to.x(), 1, 0.001);
  EXPECT_EQ(crossings[1].face, 2U);
  EXPECT_NEAR(crossings[1].from.x(), 0, 0.001);
  EXPECT_NEAR(crossings[1].to.x(), 0.93, 1e-9);
}

TEST(Overlaps, TellsSharingFromClashingAndTouching) {
  const std::vector<Patch> patches{
      Patch(QRect(0, 0, 4, 4)),
      Patch(QPolygonF{{4, 0}, {0, 0}, {0, 4}, {4, 4}}),  // The same, flipped.
      Patch(QRect(4, 0, 4, 4)),
      Patch(QRect(7, 3, 2, 2)),
      Patch(QPolygonF{{0, 8}, {4, 8}, {0, 12}}),  // Two halves of a square.
      Patch(QPolygonF{{4, 8}, {4, 12}, {0, 12}})};
  const Overlaps overlaps = FindOverlaps(patches);
  ASSERT_EQ(overlaps.shared.size(), 1U);
  EXPECT_EQ(overlaps.shared[0].boundingRect(), QRectF(0, 0, 4, 4));
  ASSERT_EQ(overlaps.clashes.size(), 1U);
  EXPECT_EQ(overlaps.clashes[0].boundingRect(), QRectF(7, 3, 1, 1));
  EXPECT_EQ(overlaps.clashing, 2);
}

TEST(Packer, FillsTheCornersOfAnUnwrapAndLeavesPinnedPieces) {
  const QSize room(16, 8);
  std::vector<Piece> pieces{{{QRect(9, 9, 4, 4)}, room},
                            {{QRect(5, 1, 8, 4), QRect(1, 5, 16, 4)}, room},
                            {{QRect(0, 0, 4, 4)}, room, true}};
  EXPECT_EQ(PackPieces(pieces, 0), (std::vector<QPoint>{{3, -9}, {-1, -1}, {0, 0}}));
  pieces.push_back({{QRect(0, 0, 1, 1)}, room});
  EXPECT_EQ(PackPieces(pieces, 0), std::nullopt);
}

TEST(Packer, KeepsItsGapAndItsRoom) {
  std::mt19937 random(7);
  const auto side = [&] { return static_cast<int>(random() % 6 + 1); };
  std::vector<Piece> pieces;
  for (int i = 0; i < 80; ++i) {
    const int w = side();
    const int d = side();
    pieces.push_back({{QRect(d, 0, 2 * w, d), QRect(0, d, 2 * (w + d), side())}, {128, 96}});
  }
  const auto moves = PackPieces(pieces, 1);
  ASSERT_TRUE(moves);
  std::vector<std::pair<std::size_t, QRect>> placed;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (const QRect& rect : pieces[i].rects) placed.emplace_back(i, rect.translated((*moves)[i]));
  }
  for (const auto& [piece, rect] : placed) {
    EXPECT_TRUE(QRect(0, 0, 128, 96).contains(rect));
    for (const auto& [other, theirs] : placed) {
      ASSERT_TRUE(piece == other || !rect.adjusted(-1, -1, 1, 1).intersects(theirs));
    }
  }
}

TEST(Palette, ReadsGimpAndHexFiles) {
  EXPECT_EQ(
      ParsePalette("GIMP Palette\r\nName: x\r\n# 1 2 3\r\n255   0  16\tred\r\n256 0 0\r\n1 2"),
      Palette{qRgb(255, 0, 16)});
  EXPECT_EQ(ParsePalette("0a0b0c\n#ff000080\n0A0B0C\nnonsense"),
            (Palette{qRgb(10, 11, 12), qRgba(255, 0, 0, 128)}));
  EXPECT_EQ(HexOf(qRgba(255, 0, 1, 2)), "#ff000102");
  EXPECT_EQ(ColorsOf(Draw("..o##"), 1), Palette{kInk});
}

}  // namespace
}  // namespace emberbox::editor
