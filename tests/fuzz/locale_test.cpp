// A Qt program, and many a game, takes on its user's locale.

#include <clocale>
#include <cstdlib>
#include <locale>

#include "emberbox/converters/export.h"
#include "targets.h"

namespace emberbox::fuzz {
namespace {

/// What each seed of each text format, and a script that turns numbers to text and back, exports
/// to.
std::vector<std::string> ConvertEverything() {
  std::vector<std::string> results;
  for (const char* name : {"model", "fx", "molang", "bbmodel", "bedrock-model", "bedrock-particle",
                           "luanti", "jem", "java", "skin"}) {
    const Target target(name);
    std::vector<std::string> inputs = target.Seeds();
    inputs.emplace_back(R"(return {texture = "a.png", size = #(0.5 .. ""):match("^[^.]*"),
                                   exptime = tonumber("1,5") or tonumber(("%.2f"):format(2.25))})");
    for (const std::string& input : inputs) {
      const converters::OpenedAsset opened = target.Open(input);
      if (!opened.asset) continue;
      for (const char* file : opened.asset->model ? std::array{"out.obj", "out.gltf"}
                                                  : std::array{"out.fx.json", "out.lua"}) {
        Diagnostics diagnostics;
        const auto files =
            PrepareExport(opened, target.folder() / file, {.duration = 0.2}, diagnostics);
        results.emplace_back(files ? AsText(files->back().bytes) : "");
      }
    }
  }
  return results;
}

TEST(Locale, ADecimalCommaChangesNothing) {
  const test::TempFolder folder;
  const std::string command =
      "localedef -i de_DE -f ISO-8859-1 '" + (folder / "comma").string() + "'";
  if (std::system(command.c_str()) != 0) GTEST_SKIP() << "localedef cannot make a German locale";
  const std::vector<std::string> expected = ConvertEverything();
  EXPECT_GT(expected.size(), 100U);

  setenv("LOCPATH", folder.path().c_str(), 1);
  struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  std::locale::global(std::locale(std::locale::classic(), new Comma));
  ASSERT_NE(std::setlocale(LC_ALL, "comma"), nullptr);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  const std::vector<std::string> seen = ConvertEverything();
  std::locale::global(std::locale::classic());

  ASSERT_EQ(seen.size(), expected.size());
  for (std::size_t i = 0; i < seen.size(); ++i) ASSERT_EQ(seen[i], expected[i]);
}

}  // namespace
}  // namespace emberbox::fuzz
