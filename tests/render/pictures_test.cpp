#include <cmath>
#include <numeric>
#include <set>
#include <string>

#include "pictures/font.h"
#include "pictures/gif_encoder.h"
#include "pictures/sheet.h"
#include "render_support.h"

namespace emberbox::test {
namespace {

Gif RoundTrip(const std::vector<Picture>& frames, double seconds) {
  pictures::GifEncoder encoder;
  for (const Picture& frame : frames) encoder.Add(frame);
  return DecodeGif(encoder.Finish(seconds).value());
}

TEST(GifTest, FewColoursComeBackExactlyAndTheDelaysAddUp) {
  for (const Color& background : {Color{72, 80, 96, 255}, Color{}}) {
    std::vector<Picture> frames;
    for (const int x : {0, 150, 150, 290, 7, 60}) {
      frames.push_back(Picture::Filled(300, 20, background));
      frames.back().Fill(x, x / 20, 10, 5, {static_cast<std::uint8_t>(x), 13, 201, 255});
    }
    const Gif gif = RoundTrip(frames, 0.2);
    EXPECT_TRUE(gif.loops);
    EXPECT_EQ(gif.delays, (std::vector{3, 4, 3, 3, 4, 3}));
    ASSERT_EQ(gif.frames.size(), frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i)
      EXPECT_EQ(gif.frames[i].rgba, frames[i].rgba) << i;
  }
}

TEST(GifTest, ManyColoursStayCloseAndAFlatBackgroundStaysExact) {
  constexpr Color kFlat{72, 80, 96, 255};
  Picture picture = Picture::Filled(256, 256, kFlat);
  for (int i = 0; i < 128 * 128; ++i) {
    const auto x = static_cast<std::uint8_t>(i % 128);
    const auto y = static_cast<std::uint8_t>(i / 128);
    picture.Fill(x, y, 1, 1, {x, y, 96, 255});
  }
  const Picture decoded = RoundTrip({picture}, 1).frames.at(0);
  EXPECT_EQ(At(decoded, 200, 200), kFlat);
  // 255 colours over a square of 128 levels make cells of about 8, so no error need pass 8.
  for (std::size_t i = 0; i < picture.rgba.size(); ++i)
    ASSERT_NEAR(decoded.rgba[i], picture.rgba[i], 8) << i;
}

TEST(FontTest, EveryCharacterHasAGlyphOfItsOwnWithinItsWidth) {
  std::set<Bytes> glyphs;
  for (char c = ' '; c <= '~'; ++c) {
    Picture picture = Picture::Filled(20, 24, kBlack);
    pictures::DrawText(picture, {&c, 1}, 0, 0, 2, kWhite);
    const Extent box = ExtentOf(picture, kBlack);
    EXPECT_EQ(box.right, c == ' ' ? 0 : pictures::TextWidth({&c, 1}, 2)) << c;
    EXPECT_LE(box.bottom, 2 * pictures::kFontHeight) << c;
    EXPECT_TRUE(glyphs.insert(picture.rgba).second) << c;
  }
  EXPECT_EQ(pictures::TextWidth("é", 1), pictures::TextWidth("猪", 1));
}

TEST(SheetTest, ALongLabelStaysBeneathItsCell) {
  const std::vector<std::string> labels{
      "", "a/very/long/folder/name/with_a_long_file_name_in_it_too", ""};
  const pictures::Sheet sheet(80, 40, 3, 3, labels);
  const Picture blank = sheet.Blank();
  const Extent ink = ExtentOf(blank, At(blank, 0, 0));
  EXPECT_GE(ink.left, 84);
  EXPECT_LE(ink.right, 164);
  EXPECT_GT(ink.top, 42);
  EXPECT_LT(ink.bottom, blank.height);
}

}  // namespace
}  // namespace emberbox::test
