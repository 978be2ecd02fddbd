#include <algorithm>
#include <filesystem>
#include <set>
#include <string>

#include "cli/program.h"
#include "emberbox/internal/image.h"
#include "render_support.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

namespace fs = std::filesystem;

constexpr Color kSlate{72, 80, 96, 255};

/// A cube with a red front, a green left and a blue top, which can slide to its left.
constexpr std::string_view kDie = R"({"params": {"x": 0},
  "materials": {"r": {"color": "#ff0000"}, "g": {"color": "#00ff00"}, "b": {"color": "#0000ff"}},
  "parts": [{"name": "die", "pos": ["v.x", 0, 0], "boxes": [{"origin": [-8, 8, -8], "size": [16, 16, 16],
    "faces": {"front": {"material": "r"}, "left": {"material": "g"}, "top": {"material": "b"},
              "back": {}, "right": {}, "bottom": {}}}]}],
  "animations": {"slide": {"length": 0.4, "loop": true, "parts": {"die": {"pos": ["q.anim_time * 40", 0, 0]}}}}})";

/// One orange light that rises for a second.
constexpr std::string_view kSpark =
    R"({"emitters": [{"name": "spark", "spawn": {"bursts": [{"count": 1}]},
  "init": {"velocity": [0, 2, 0], "lifetime": 1}, "look": {"color": "#c06000", "blend": "add"}}]})";

class CommandTest : public Program {
 protected:
  CommandTest() {
    folder_.Write("in/die.model.json", kDie);
    folder_.Write("in/spark.fx.json", kSpark);
  }

  /// Runs the command in the test's folder with no display, and returns its exit status.
  int Render(const std::string& arguments, const std::string& environment = "") {
    const Outcome outcome = Run("DISPLAY= " + environment + " emberbox render " + arguments);
    errors_ = outcome.err;
    return outcome.status;
  }

  Picture Png(const std::string& arguments) {
    EXPECT_EQ(Render(arguments + " -o out.png"), 0) << errors_;
    const Texture image = DecodeImage(AsBytes(Read("out.png")), "out").value();
    return {static_cast<int>(image.width),
            static_cast<int>(image.height),
            {image.rgba.begin(), image.rgba.end()}};
  }

  Gif Animation(const std::string& arguments) {
    EXPECT_EQ(Render(arguments + " -o out.gif"), 0) << errors_;
    return DecodeGif(AsBytes(Read("out.gif")));
  }

  std::string errors_;
};

TEST_F(CommandTest, ShowsAModelFromTheFrontThreeQuarter) {
  const Picture picture = Png("in/die.model.json --size 120x90 --flat");
  EXPECT_EQ(errors_, "");
  ASSERT_EQ(std::pair(picture.width, picture.height), std::pair(120, 90));
  EXPECT_EQ(At(picture, 0, 0), kSlate);
  EXPECT_EQ(At(picture, 50, 50), kRed);
  EXPECT_EQ(At(picture, 88, 50), kGreen);
  EXPECT_EQ(At(picture, 60, 12), kBlue);
}

TEST_F(CommandTest, CameraAndBackgroundOptions) {
  const Picture picture =
      Png("in/die.model.json --size 100x100 --flat --yaw 90 --pitch 0 --ortho --zoom 0.5 "
          "--background '#102030'");
  EXPECT_EQ(At(picture, 0, 0), (Color{16, 32, 48, 255}));
  EXPECT_EQ(CountOf(picture, kGreen), 44 * 44);  // Half of the 88% that framing fills.
}

TEST_F(CommandTest, ViewsStandSideBySide) {
  const Picture picture = Png("in/die.model.json --size 50x50 --flat --views front,left,top,back");
  const Color faces[] = {kRed, kGreen, kBlue, kWhite};
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(CountOf(Crop(picture, i * picture.width / 4, 0, picture.width / 4, 52), faces[i]),
              44 * 44)
        << i;
  }
}

TEST_F(CommandTest, StillsOfDifferentInstantsShareACamera) {
  const std::string arguments =
      "in/die.model.json --size 100x100 --views front --clip slide --time ";
  const Extent early = ExtentOf(Png(arguments + "0"), kSlate);
  const Extent late = ExtentOf(Png(arguments + "0.2"), kSlate);
  EXPECT_EQ(late.top, early.top);
  EXPECT_NEAR(late.left - early.left, (early.right - early.left) / 2.0, 1.5);
}

TEST_F(CommandTest, AGifLoopsOnceThroughTheClip) {
  const Gif gif = Animation("in/die.model.json --size 100x60 --views front --clip slide --flat");
  EXPECT_TRUE(gif.loops);
  EXPECT_EQ(gif.delays, std::vector(10, 4));
  for (std::size_t i = 1; i < gif.frames.size(); ++i) {
    EXPECT_GT(CountOf(gif.frames[i], kRed), 1500);
    EXPECT_GT(ExtentOf(gif.frames[i], kSlate).left, ExtentOf(gif.frames[i - 1], kSlate).left);
  }
}

TEST_F(CommandTest, ATurntableShowsEverySide) {
  const Gif gif = Animation(
      "in/die.model.json --size 40x40 --turntable --yaw 0 --pitch 0 --flat --duration 2 --fps 2");
  ASSERT_EQ(gif.frames.size(), 4U);
  EXPECT_EQ(At(gif.frames[0], 20, 20), kRed);
  EXPECT_EQ(At(gif.frames[2], 20, 20), kWhite);
  EXPECT_EQ(At(gif.frames[3], 20, 20), kGreen);
}

TEST_F(CommandTest, ASweepChangesAParamOverTheFrames) {
  const Picture sheet =
      Png("in/die.model.json --size 100x100 --views front --sheet 2x1 --sweep x=0:32");
  EXPECT_NEAR(ExtentOf(Crop(sheet, 0, 0, 100, 100), {}).right, 50, 1);
  EXPECT_NEAR(ExtentOf(Crop(sheet, 100, 0, 100, 100), {}).left, 50, 1);
}

TEST_F(CommandTest, AFlipbookHasOneCameraAndAlphaThatCarriesAddedLight) {
  const std::string arguments =
      "in/spark.fx.json --sheet 2x2 --size 64x64 --duration 0.8 --views front";
  const Picture sheet = Png(arguments);
  ASSERT_EQ(std::pair(sheet.width, sheet.height), std::pair(128, 128));
  Extent last{.top = 64};
  for (int i = 0; i < 4; ++i) {
    const Extent box = ExtentOf(Crop(sheet, i % 2 * 64, i / 2 * 64, 64, 64), {});
    EXPECT_TRUE(box.top > 0 && box.top < last.top - 5 && box.bottom < 64) << i;
    last = box;
  }
  const Picture on_black = Png(arguments + " --background black");
  for (std::size_t i = 0; i < sheet.rgba.size(); i += 4) {
    ASSERT_NEAR(sheet.rgba[i + 1] * sheet.rgba[i + 3] / 255.0, on_black.rgba[i + 1], 1);
    ASSERT_EQ(sheet.rgba[i + 3], on_black.rgba[i]);
  }
}

TEST_F(CommandTest, AFlipbooksDataSizesAndPlacesItsFrames) {
  const Picture sheet = Png("in/die.model.json --sheet 2x1 --size 100x80 --fps 8 --views front");
  const Json data = SucceedWithJson("cat out.flipbook.json");
  EXPECT_EQ(data["image"].string(), "out.png");
  EXPECT_EQ(data["frames"].integer(), 2);
  EXPECT_EQ(data["duration"].number(), 0.25);
  // The die is a metre wide, and stands on the origin.
  const Extent die = ExtentOf(Crop(sheet, 0, 0, 100, 80), {});
  EXPECT_NEAR(100 / data["worldSize"][0].number(), die.right - die.left, 2);
  EXPECT_NEAR(100 * data["origin"][0].number(), (die.left + die.right) / 2.0, 1);
  EXPECT_NEAR(80 * data["origin"][1].number(), die.bottom, 1.5);
}

TEST_F(CommandTest, ALoopHasNoStepAtItsSeam) {
  folder_.Write("fade.model.json", R"({"parts": [{"name": "a", "boxes": [{"size": [4, 4, 4]}]}],
    "materials": {"default": {"color": ["q.life_time / 2", 0, 0, 1]}}})");
  const auto largest_step = [&](const std::string& more) {
    const Picture sheet =
        Png("fade.model.json --sheet 16x1 --size 8x8 --duration 1 --flat --views front" + more);
    const auto red = [&](int frame) { return int{sheet.rgba[4 * (4 * 128 + frame % 16 * 8 + 4)]}; };
    int largest = 0;
    for (int i = 0; i < 16; ++i) largest = std::max(largest, std::abs(red(i + 1) - red(i)));
    return largest;
  };
  EXPECT_NEAR(largest_step(""), 255 * 15 / 32.0, 2);
  EXPECT_NEAR(largest_step(" --time 0 --loop"), 255 / 32.0, 2);
}

TEST_F(CommandTest, AUvTemplateCoversTheUnwrapAndNamesItsFaces) {
  folder_.Write("a.model.json", R"({"texSize": [32, 16],
    "parts": [{"name": "crate", "texOffs": [2, 1], "boxes": [{"size": [6, 5, 4]}]}]})");
  const Picture sheet = Png("a.model.json --uv-template --size 330x999");
  ASSERT_EQ(std::pair(sheet.width, sheet.height), std::pair(320, 160));
  for (int i = 0; i < 320 * 160; ++i) {
    const int u = i % 320 / 10 - 2;
    const int v = i / 320 / 10 - 1;
    const bool used =
        (v >= 0 && v < 4 && u >= 4 && u < 16) || (v >= 4 && v < 9 && u >= 0 && u < 20);
    ASSERT_EQ(sheet.rgba[4 * i + 3], used ? 255 : 0) << u << " " << v;
  }
  const Picture front = Crop(sheet, 60, 50, 60, 50);
  EXPECT_GT(std::ranges::count(front.rgba, 24), 40) << "the ink of its label";
  EXPECT_EQ(Render("a.model.json --uv-template --material defualt -o b.png"), 1);
  EXPECT_TRUE(Contains(errors_, "did you mean \"default\""));
  EXPECT_EQ(Render("in/spark.fx.json --uv-template -o b.png"), 1);
}

TEST_F(CommandTest, AFolderGivesALabelledSheetWithEffectsUnderWay) {
  folder_.Write("in/late.fx.json",
                R"({"emitters": [{"name": "e", "look": {"color": "#00ff00", "blend": "cutout"},
      "spawn": {"bursts": [{"count": 1, "time": 1}]}}]})");
  const Picture sheet = Png("in --size 60x60 --flat --columns 1 --clip slide");
  EXPECT_EQ(errors_, "");
  const int pitch = sheet.height / 3;
  EXPECT_GT(CountOf(Crop(sheet, 0, 0, 64, pitch), kRed), 500);
  EXPECT_GT(CountOf(Crop(sheet, 0, pitch, 64, pitch), kGreen), 500);
  std::set<Bytes> labels;
  for (int i = 0; i < 3; ++i) labels.insert(Crop(sheet, 0, i * pitch + 63, 64, pitch - 63).rgba);
  EXPECT_EQ(labels.size(), 3U);

  const Gif gif = Animation("in --size 60x60 --fps 2");
  ASSERT_EQ(gif.frames.size(), 6U);
  EXPECT_NE(gif.frames[0].rgba, gif.frames[1].rgba);
}

TEST_F(CommandTest, ABlankPictureGetsAWarningWithATimeToTry) {
  folder_.Write("stream.fx.json", R"({"emitters": [{"name": "e", "spawn": {"rate": 5}}]})");
  EXPECT_EQ(CountOf(Png("stream.fx.json --size 8x8 --time 0"), kSlate), 64);
  EXPECT_TRUE(Contains(errors_, "try --time"));
  EXPECT_EQ(Render("stream.fx.json --time 0 --strict -o strict.png"), 1);
}

TEST_F(CommandTest, BadUsageIsStatusTwo) {
  for (const std::string arguments :
       {"-o x.jpg", "-o x.png --size 0x5", "-o x.png --size 64", "-o x.gif --sheet 2x2",
        "-o x.png --turntable", "-o x.png --views frnt", "-o x.png --background red",
        "-o x.gif --fps 60", "-o x.gif --sweep x=1", "-o x.png --pitch 91",
        "in -o x.png --sheet 2x2"}) {
    EXPECT_EQ(Render("in/die.model.json " + arguments), 2) << arguments;
    EXPECT_NE(errors_, "") << arguments;
  }
}

TEST_F(CommandTest, AFailureSaysWhyAndLeavesEarlierOutputAlone) {
  folder_.Write("out.png", "earlier");
  folder_.Write("bad.model.json", "{\n  \"parts\": oops}");
  for (const auto& [arguments, message] :
       {std::pair("bad.model.json", "bad.model.json:2:12: error"),
        {"in/die.model.json --clip slid", "did you mean \"slide\""},
        {"in/die.model.json --focus dice", "did you mean \"die\""},
        {"in --set nothing=1", "no asset takes --set nothing=1"},
        {"in/die.model.json --sheet 64x64 --size 8192x8192", "the limit is 16384"}}) {
    EXPECT_EQ(Render(std::string(arguments) + " -o out.png"), 1) << arguments;
    EXPECT_TRUE(Contains(errors_, message));
  }
  // An empty list of EGL drivers, as on a machine that has none.
  EXPECT_EQ(Render("in/die.model.json -o out.png", "__EGL_VENDOR_LIBRARY_FILENAMES=none.json"), 1);
  EXPECT_TRUE(Contains(errors_, "needs OpenGL"));
  EXPECT_EQ(Read("out.png"), "earlier");
}

TEST_F(CommandTest, EveryEffectOfTheCorpusRenders) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  std::string inputs;
  for (const char* name : {"size", "size.x", "size.y", "size.z", "lifetime", "duration", "width",
                           "height", "face_color.a", "dot_color.a"}) {
    inputs.append(" --set ").append(name).append("=1");
  }
  const std::string sheet =
      ShellWord(*CorpusFolder() / "effects") + " --size 64x64 --stage none -o out.png";
  // Each cell that is blank gets this warning, as those do that lack their inputs.
  EXPECT_EQ(Render(sheet), 0) << errors_;
  EXPECT_TRUE(Contains(errors_, "nothing to see"));
  EXPECT_EQ(Render(sheet + inputs), 0) << errors_;
  EXPECT_FALSE(Contains(errors_, "nothing to see")) << errors_;
}

TEST_F(CommandTest, EveryModelOfTheCorpusRenders) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  std::set<fs::path> kinds{".bbmodel", ".json", ".jem"};
#ifdef EMBERBOX_WITH_ASSIMP
  kinds.insert({".glb", ".gltf", ".obj"});
#endif
  int models = 0;
  for (const auto& entry : fs::recursive_directory_iterator(*CorpusFolder() / "models")) {
    const fs::path& file = entry.path();
    if (!kinds.contains(file.extension()) || file.stem().extension() == ".parts") continue;
    if (file.filename() == "rotated_locators.geo.json") continue;  // It has no faces.
    const Picture picture = Png(ShellWord(file) + " --size 96x96");
    EXPECT_LT(CountOf(picture, kSlate), 96 * 96 * 98 / 100) << file;
    EXPECT_EQ(At(picture, 0, 0), kSlate) << file;
    ++models;
  }
  EXPECT_GT(models, 0);
}

}  // namespace
}  // namespace emberbox::test
