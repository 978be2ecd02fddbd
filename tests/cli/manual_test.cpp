// Runs the commands and loads the JSON that the manual shows, as they stand there.

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "program.h"

namespace emberbox::test {
namespace {

namespace fs = std::filesystem;

/// The page's blocks of code in `language`.
std::vector<std::string> BlocksOf(const fs::path& page, std::string_view language) {
  const std::string text = ReadText(page);
  const std::string fence = fmt::format("```{}\n", language);
  std::vector<std::string> blocks;
  for (std::size_t at = 0; (at = text.find(fence, at)) != text.npos;) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

class Manual : public Program {
 protected:
  /// Makes the files that the examples speak of, in "files".
  void SetUp() override {
    folder_.Write("wolf.model.json", R"({"version": 1, "extends": "emberbox:wolf",
        "animations": {"sit": {"length": 1, "parts": {"head": {"rot": [10, 0, 0]}}}}})");
    folder_.Write("files/fire.fx.json", R"({"version": 1, "params": {"heat": 1},
        "emitters": [{"spawn": {"rate": "20 * v.heat"}, "init": {"speed": 1, "size": 0.1}}]})");
    folder_.Write("files/mobs.json", R"({"format_version": "1.12.0", "minecraft:geometry": [
        {"description": {"identifier": "geometry.pig"}, "bones": []},
        {"description": {"identifier": "geometry.cow"},
         "bones": [{"name": "body", "cubes": [{"origin": [0, 0, 0], "size": [2, 2, 2], "uv": [0, 0]}]}]}]})");
    folder_.Write("files/capture.bin",
                  ReadText(SourcePath("tests/fuzz/inputs/packets/seed-spawner-c.bin")).substr(1));
    for (const char* image : {"winter", "crab", "robot", "eyes", "lava_strip", "wolf_tame", "pup"})
      folder_.Write(fmt::format("files/{}.png", image), SmallPng());
    Succeed(R"(cp boar.model.json files && cd files && mkdir assets samples &&
        emberbox convert ../wolf.model.json -o wolf.model.json &&
        for to in wolf.bbmodel wolf.geo.json resource_pack/models/entity/wolf.geo.json; do
          emberbox convert ../wolf.model.json -o $to || exit
        done &&
        emberbox convert fire.fx.json -o pack/particles/fire.particle.json &&
        emberbox convert fire.fx.json -o mymod/smoke.lua &&
        emberbox new pig -o assets/pig.model.json && cp fire.fx.json assets && cp -r assets samples/effects)");
  }
};

TEST_F(Manual, EveryCommandSucceeds) {
  const bool renders = Run("emberbox --help").out.find("  render") != std::string::npos;
  std::vector<fs::path> pages(fs::directory_iterator(SourcePath("docs")), {});
  std::erase_if(pages, [](const fs::path& page) { return page.extension() != ".md"; });
  pages.push_back(SourcePath("README.md"));
  int count = 0;
  for (const fs::path& page : pages) {
    for (const std::string& block : BlocksOf(page, "sh")) {
      std::istringstream lines(block);
      std::string script;
      for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("emberbox ") || (!renders && line.starts_with("emberbox render")))
          continue;
        // It would never end, and has tests of its own.
        if (const std::size_t watch = line.find(" --watch"); watch != line.npos) line.erase(watch);
        script += line + '\n';
        ++count;
      }
      if (!script.empty()) Succeed("set -e; rm -rf work; cp -r files work; cd work\n" + script);
    }
  }
  EXPECT_GT(count, 20);
}

TEST_F(Manual, EveryEffectLoadsWithoutAWarning) {
  const std::vector<std::string> blocks = BlocksOf(SourcePath("docs/effects.md"), "json");
  EXPECT_GT(blocks.size(), 3U);
  for (const std::string& block : blocks) {
    folder_.Write("example.fx.json", block);
    EXPECT_GT(SucceedWithJson("emberbox check --strict example.fx.json >&2 && emberbox dump "
                              "example.fx.json --time 0.5")["count"]
                  .number(),
              0)
        << block;
  }
}

TEST_F(Manual, EveryModelAndPieceOfOneLoads) {
  const std::string head = R"({"version": 1, "extends": "base.model.json", )";
  folder_.Write("files/base.model.json", R"({"version": 1, "params": {"legSize": 6},
      "inputs": {"drinking": 0, "open": 0, "shorn": 0, "charged": 0},
      "animations": {"breathe": {"length": 4}},
      "parts": [{"name": "head"}, {"name": "body"},
                {"name": "jaw", "locators": [{"name": "mouth"}, {"name": "crown"}]}]})");
  Succeed(
      "cd files && cp boar.model.json potion.model.json && for name in smoke breath splat; do cp "
      "fire.fx.json $name.fx.json; done");
  const std::vector<std::string> blocks = BlocksOf(SourcePath("docs/models.md"), "json");
  EXPECT_GT(blocks.size(), 5U);
  for (const std::string& block : blocks) {
    std::string text = fmt::format("{}{}}}", head, block);
    if (block.starts_with('{')) text = block;
    if (block.starts_with("\"locators\""))
      text = fmt::format(R"({}"parts": [{{"name": "body", {}}}]}})", head, block);
    if (block.starts_with("\"bite\""))
      text = fmt::format(R"({}"animations": {{{}}}}})", head, block);
    folder_.Write("files/example.model.json", text);
    const Outcome outcome = Run("emberbox check files/example.model.json");
    EXPECT_EQ(outcome.status, 0) << text << outcome.err;
    EXPECT_EQ(outcome.err.find("unknown"), std::string::npos) << text << outcome.err;
  }
}

}  // namespace
}  // namespace emberbox::test
