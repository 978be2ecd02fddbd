#include "emberbox/internal/files.h"

#include <sys/resource.h>

#include <csignal>

#include "emberbox/internal/image.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

namespace fs = std::filesystem;

std::string Png(std::uint32_t width, std::uint32_t height) {
  return std::string(
      AsText(EncodePng(MakeTexture("", width, height, Bytes(std::size_t{4} * width * height, 9)))));
}

TEST(Files, AreWrittenAllOrNone) {
  const TempFolder folder;
  folder.Write("a.txt", "old");
  folder.Write("blocker", "");
  Diagnostics diagnostics;
  std::vector<OutputFile> files{{folder / "a.txt", {'n'}}, {folder / "blocker/b.txt", {'n'}}};
  EXPECT_FALSE(WriteFiles(files, diagnostics));
  EXPECT_TRUE(Contains(diagnostics.ToString(), "blocker/b.txt: error: cannot write"));
  EXPECT_EQ(ReadText(folder / "a.txt"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator()), 2);

  files[1].path = folder / "new/b.txt";
  EXPECT_TRUE(WriteFiles(files, diagnostics));
  EXPECT_EQ(ReadText(folder / "a.txt") + ReadText(folder / "new/b.txt"), "nn");
}

TEST(Files, SavingThroughALinkKeepsTheLink) {
  const TempFolder folder;
  fs::create_symlink(folder.Write("real", "old"), folder / "link");
  Diagnostics diagnostics;
  EXPECT_TRUE(WriteFiles(std::vector<OutputFile>{{folder / "link", {'n'}}}, diagnostics));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(ReadText(folder / "real"), "n");

  fs::create_symlink("unborn", folder / "dangling");
  EXPECT_TRUE(WriteFiles(std::vector<OutputFile>{{folder / "dangling", {'n'}}}, diagnostics));
  EXPECT_EQ(ReadText(folder / "unborn"), "n");
}

TEST(FilesDeathTest, AKillHalfWayThroughLeavesEveryOldFileWhole) {
  const TempFolder folder;
  const std::vector<OutputFile> files{{folder.Write("a", "old"), {'n'}},
                                      {folder.Write("b", "old"), Bytes(8192, 'n')}};
  const auto die_writing = [&] {
    const rlimit none{0, 0};
    const rlimit half{4096, 4096};
    setrlimit(RLIMIT_CORE, &none);
    setrlimit(RLIMIT_FSIZE, &half);
    std::signal(SIGXFSZ, SIG_DFL);
    Diagnostics diagnostics;
    WriteFiles(files, diagnostics);
  };
  EXPECT_EXIT(die_writing(), ::testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(ReadText(folder / "a") + ReadText(folder / "b"), "oldold");
}

TEST(Files, ReadingRefusesFoldersAndWhatIsTooLarge) {
  const TempFolder folder;
  fs::resize_file(folder.Write("big", ""), (128 << 20) + 1);
  EXPECT_EQ(ReadFile(folder / "big").error(), "it is larger than the limit of 128 MiB");
  EXPECT_EQ(ReadFile(folder.path()).error(), "it is a folder");
}

TEST(Images, GreyBecomesRgbaAndBadOnesAreRefused) {
  // grey.png holds 32 y + 8 x.
  const Texture grey =
      DecodeImage(AsBytes(ReadText(SourcePath("tests/data/grey.png"))), "g").value();
  const ByteView texel = grey.rgba.subspan((3 * 4 + 2) * 4, 4);
  EXPECT_EQ(Bytes(texel.begin(), texel.end()), (Bytes{112, 112, 112, 255}));
  EXPECT_TRUE(DecodeImage(AsBytes(Png(8192, 1)), ""));
  EXPECT_TRUE(Contains(DecodeImage(AsBytes(Png(8193, 1)), "").error(), "the limit is 8192 a side"));
  EXPECT_TRUE(Contains(DecodeImage(AsBytes(Png(64, 64).substr(0, 60)), "").error(), "damaged"));
  EXPECT_TRUE(Contains(DecodeImage(AsBytes("not an image"), "").error(), "it is not a PNG"));
}

TEST(Images, PaletteAnd16BitPngsBecomeRgba) {
  // Each has an opaque orange pixel and a half-transparent blue one.
  for (const std::string name : {"palette.png", "deep.png"}) {
    const Texture image =
        DecodeImage(AsBytes(ReadText(SourcePath("tests/data/" + name))), "").value();
    EXPECT_EQ(Bytes(image.rgba.begin(), image.rgba.end()),
              (Bytes{255, 128, 0, 255, 0, 64, 255, 128}));
  }
}

TEST(LoadContext, FindsTexturesAsPeopleNameThem) {
  const TempFolder folder;
  folder.Write("art/Skin é.png", Png(2, 1));
  folder.Write("elsewhere/far.png", Png(3, 1));
  Diagnostics diagnostics;
  LoadContext context({.search = {folder / "elsewhere"}}, diagnostics);
  const Json names =
      ParseText(context, R"(["art\\Skin é.png", "x/far.png", "ART/skin é.PNG", "art/Skn é.png"])",
                folder / "f.json");
  EXPECT_EQ(context.LoadTexture(names[0])->width, 2);
  EXPECT_EQ(context.LoadTexture(names[1])->width, 3);
  EXPECT_EQ(diagnostics.ToString(), "");
  EXPECT_EQ(context.LoadTexture(names[2]), context.LoadTexture(names[0]));
  EXPECT_TRUE(Contains(diagnostics.ToString(), "differs in letter case"));
  EXPECT_TRUE(context.LoadTexture(names[3])->placeholder);
  EXPECT_TRUE(Contains(diagnostics.ToString(), R"(cannot be found; did you mean "Skin é.png"?)"));
  EXPECT_EQ(diagnostics.error_count(), 0);
  EXPECT_TRUE(context.dependencies().contains(folder / "art/Skn é.png"));
}

TEST(LoadContext, FollowsBasesToTheLimitAndNeverInACircle) {
  const TempFolder folder;
  const format::TypePtr type = format::Object("File", "", {{"extends", format::Path(), ""}});
  for (int i = 1; i <= 33; ++i)
    folder.Write(std::to_string(i), R"({"extends": ")" + std::to_string(i - 1) + "\"}");
  folder.Write("0", "{}");
  folder.Write("loop", R"({"extends": "./loop"})");
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  const auto length = [&](const char* name) {
    return context.ReadChain(*context.ReadDefinition(folder / name), *type, kShippedModel, 1)
        .size();
  };
  EXPECT_EQ(length("32"), 33);
  EXPECT_EQ(length("33") + length("loop"), 0);
  EXPECT_TRUE(Contains(diagnostics.ToString(), "more than 32 deep"));
  EXPECT_TRUE(Contains(diagnostics.ToString(),
                       "loop:1:13: error: cannot extend \"./loop\": that would be circular"));
}

}  // namespace
}  // namespace emberbox::test
