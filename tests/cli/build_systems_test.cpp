// Runs the examples of docs/build-systems.md, as they stand there, under real build systems.

#include <fmt/core.h>

#include "program.h"

namespace emberbox::test {
namespace {

/// The block of code in the page whose first line is the comment "# `name`".
std::string Example(std::string_view name) {
  const std::string page = ReadText(SourcePath("docs/build-systems.md"));
  const std::size_t start = page.find(fmt::format("\n# {}\n", name));
  EXPECT_NE(start, page.npos) << name;
  return page.substr(start + 1, page.find("```", start) - start - 1);
}

struct BuildSystem {
  const char* name;
  const char* file;
  const char* configure;
  const char* build;
};

void PrintTo(const BuildSystem& system, std::ostream* out) { *out << system.name; }

class Build : public Program, public ::testing::WithParamInterface<BuildSystem> {
 protected:
  Build() {
    folder_.Write(
        "art/wolf base.model.json",
        R"({"texture": "fur.png", "parts": [{"name": "a", "boxes": [{"size": [1, 1, 1]}]}]})");
    folder_.Write("art/fur.png", SmallPng(1));
    folder_.Write("art/puff.png", SmallPng(2));
    folder_.Write("art/puff.fx.json", R"({"emitters": [{"look": {"texture": "puff.png"}}]})");
    folder_.Write("assets/mobs/wolf.model.json",
                  R"({"extends": "../../art/wolf base.model.json"})");
    folder_.Write("assets/weather/hail.fx.json", R"({"emitters": [{"spawn": {"rate": 1},
      "events": [{"on": "death", "do": {"effect": "../../art/puff.fx.json"}}]}]})");
    folder_.Write("main.c", "#include \"mobs.h\"\nint main(void) { return MOBS_ID_WOLF; }\n");
    folder_.Write(GetParam().file, Example(GetParam().file));
    // The tests in tests/packaging find a real installation.
    folder_.Write(
        "package/EmberboxConfig.cmake",
        fmt::format("add_library(Emberbox::runtime INTERFACE IMPORTED)\ninclude([[{}]])\n",
                    SourcePath("cmake/EmberboxPack.cmake").string()));
    Succeed(GetParam().configure);
  }

  /// Makes a change and builds. Returns the names of what was made again.
  std::string After(const std::string& change) {
    // Files' times tick in steps of a few milliseconds.
    Succeed("touch package/before; sleep 0.03; " + change + "; " + GetParam().build);
    return Succeed(
        "cd build; for file in mobs.ebpack weather.ebpack mobs.h game; do "
        "find $file -newer ../package/before; done | xargs");
  }
};

TEST_P(Build, MakesAgainExactlyWhatAChangeReaches) {
  EXPECT_EQ(After("true"), "mobs.ebpack weather.ebpack mobs.h game\n");
  EXPECT_EQ(After("true"), "\n");
  EXPECT_EQ(After("touch art/fur.png"), "mobs.ebpack\n");
  EXPECT_EQ(After("touch 'art/wolf base.model.json'"), "mobs.ebpack\n");
  EXPECT_EQ(After("touch art/puff.fx.json"), "weather.ebpack\n");
  EXPECT_EQ(After("touch art/puff.png art/unused.png"), "weather.ebpack\n");

  EXPECT_EQ(After("mkdir assets/mobs/wild; cp boar.model.json assets/mobs/wild"),
            "mobs.ebpack mobs.h game\n");
  EXPECT_EQ(Run("build/game").status, 1);  // "wild/boar" comes before "wolf".
  EXPECT_EQ(After("rm -r assets/mobs/wild"), "mobs.ebpack mobs.h game\n");
  EXPECT_EQ(Run("build/game").status, 0);
  EXPECT_EQ(After("true"), "\n");

  // A failed build stays failed until its cause is gone.
  Succeed("mv art/fur.png art/away.png");
  for (int i = 0; i < 2; ++i) {
    const Outcome outcome = Run(GetParam().build);
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(Contains(outcome.out + outcome.err, R"(texture "fur.png" cannot be found)"));
  }
  EXPECT_EQ(After("cp art/away.png art/fur.png"), "mobs.ebpack\n");
  EXPECT_EQ(After("true"), "\n");
}

INSTANTIATE_TEST_SUITE_P(
    With, Build,
    ::testing::Values(BuildSystem{"Make", "Makefile", "true", "make"},
                      BuildSystem{"Ninja", "build.ninja", "true", "ninja"},
                      BuildSystem{
                          "CMakeAndMake", "CMakeLists.txt",
                          "cmake -B build -G 'Unix Makefiles' -DEmberbox_DIR=\"$PWD/package\"",
                          "cmake --build build"},
                      BuildSystem{"CMakeAndNinja", "CMakeLists.txt",
                                  "cmake -B build -G Ninja -DEmberbox_DIR=\"$PWD/package\"",
                                  "cmake --build build"}));

}  // namespace
}  // namespace emberbox::test
