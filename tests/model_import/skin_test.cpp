#include <bit>

#include "emberbox/internal/image.h"
#include "import_support.h"

namespace emberbox::test {
namespace {

class Skins : public ImportTest {
 protected:
  /// The humanoid with these fields, wearing skin.png.
  [[nodiscard]] Opened ByHand(const std::string& fields) const {
    return Import("hand.model.json",
                  R"({"extends": "emberbox:humanoid", "texture": "skin.png")" + fields + "}");
  }
};

/// An opaque skin, but for a rectangle of `value` in units of a 64th of its width.
std::string Painted(std::uint32_t width, std::uint32_t height, std::array<std::uint32_t, 4> area,
                    const std::array<std::uint8_t, 4>& value) {
  Bytes rgba(std::size_t{4} * width * height, 255);
  for (std::size_t i = 0; i < rgba.size(); ++i) {
    const std::size_t u = i / 4 % width * 64 / width;
    const std::size_t v = i / 4 / width * 64 / width;
    if (u >= area[0] && u < area[2] && v >= area[1] && v < area[3]) rgba[i] = value.at(i % 4);
  }
  return std::string(AsText(EncodePng(MakeTexture("", width, height, std::move(rgba)))));
}

TEST_F(Skins, AnImageIsAHumanoidOfItsLayoutAtAnyResolution) {
  for (const std::uint32_t width : {64, 1024}) {
    const Opened legacy = Import("skin.png", Png(width, width / 2));
    EXPECT_EQ(legacy.problems, "");
    EXPECT_EQ(UvAt(legacy.Posed(), {0, 0, -1}, {-4, -8, -4}, 64), (Vec2{8, 16}));
    const Opened wide = Import("skin.png", Png(width, width));
    EXPECT_EQ(UvAt(wide.Posed(), {0, 0, -1}, {8, 0, -2}, 64), (Vec2{40, 52}));
    const Opened slim = Import("skin.png", Painted(width, width, {54, 20, 56, 32}, {}));
    EXPECT_EQ(UvAt(slim.Posed(), {0, 0, -1}, {7, 0, -2}, 64), (Vec2{39, 52}));
  }
  EXPECT_FALSE(
      PoseOf(Import("skin.png", Painted(64, 32, {32, 0, 64, 16}, {0, 0, 0, 255})), "hair").visible);
  EXPECT_TRUE(Contains(Import("skin.png", Png(30, 20)).problems, "must be a skin"));
  EXPECT_EQ(AssetNames({folder_.path()}), "");
}

TEST_F(Skins, PropertyLinesAddBoxesOffsetsAndOverrides) {
  folder_.Write("skin.png", Png(64, 64));
  const Opened skin =
      Import("skin.txt",
             "DISPLAYNAME A robot\r\nANIM: 0x01080400\r\nOFFSET ARM1 Y 1,5\r\n"
             "BOX HEAD -3 -9 -3 6 2 6 0 8 1 1 0.25\r\nBOX SLEEVE0 -5 0 0 1 1 1 3 4\r\n");
  const Opened expected =
      ByHand(R"(, "animOverrides": ["DisableRenderHead"], "params": {"slim": true},
    "layers": {"jacket": {"visible": false}}, "parts": [{"name": "arm1", "pos": [5, 3.5, 0]}], "skinBoxes": [
    {"part": "head", "origin": [-3, -9, -3], "size": [6, 2, 6], "texOffs": [0, 8], "mirror": true, "grow": 0.25, "hiddenBy": ["helmet"]},
    {"part": "arm0", "origin": [-5, 0, 0], "size": [1, 1, 1], "texOffs": [3, 4]}])");
  EXPECT_EQ(skin.problems, "");
  for (const char* helmet : {"0", "1"}) {
    const PlayerOptions options{.settings = {{"helmet", helmet}}};
    EXPECT_TRUE(SameCorners(skin.Posed(options), expected.Posed(options)));
  }
  EXPECT_EQ(AssetNames({folder_.path()}), "hand skin ");
}

TEST_F(Skins, BadLinesAreReportedAtTheirPlaces) {
  EXPECT_TRUE(Says(
      Import("a.pck.txt",
             "BOX HEED 0 0 0 1 1 1 0 0\nBOX HEAD 0 x 0 1 1 1 0 0\nBOX HEAD 1\nANIM 0x80000000\n"
             "OFFSET BOOT0 Y 1\nANIM 12z\nCAPEPATH c.png")
          .problems,
      {":1:5: error", "did you mean \"HEAD\"", ":2:12: error", ":3:1: error", ":6:6: error",
       "upside down", "offset of \"BOOT0\"", "\"CAPEPATH\" is left out"}));
}

TEST_F(Skins, APsmEqualsItsLinesAndIsRefusedWhenCutShort) {
  folder_.Write("skin.png", Png(64, 32));
  std::string psm("psm\1\2\0\0\0\1\0\0\0\4", 13);
  const auto add = [&](float value) {
    for (int shift = 0; shift < 32; shift += 8)
      psm += static_cast<char>(std::bit_cast<std::uint32_t>(value) >> shift);
  };
  for (const float value : {-3.0F, 1.5F, -4.0F, 2.0F, 3.0F, 1.0F}) add(value);
  psm += "\x85\x86";
  add(0.5F);
  psm.append("\1\0\0\0\0", 5);
  add(-2);
  const Opened lines =
      Import("skin.txt", "ANIM 0x2\nBOX LEG0 -3 1.5 -4 2 3 1 5 6 4 1 0.5\nOFFSET HEAD Y -2");
  EXPECT_EQ(AsOurs(Import("skin.psm", psm)), AsOurs(lines));
  for (std::size_t size = 0; size < psm.size(); ++size) {
    EXPECT_TRUE(Contains(Import("skin.psm", psm.substr(0, size)).problems,
                         "error: cannot read this skin model"));
  }
}

}  // namespace
}  // namespace emberbox::test
