// Other people's models, in every format. The converters' own tests measure Blockbench's projects.

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "import_support.h"

namespace emberbox::test {
namespace {

namespace fs = std::filesystem;

struct Sample {
  fs::path path;
  std::string partner;
  std::string features;
  bool is_paired = false;
};

std::vector<Sample> Samples(bool with_projects = false) {
  std::set<std::string> formats{"bedrock-geo", "bedrock-animation", "jem", "java-block-json"};
  if (with_projects) formats.insert("bbmodel");
#ifdef EMBERBOX_WITH_ASSIMP
  formats.insert({"glb", "gltf", "obj"});
#endif
  const fs::path folder = CorpusFolder().value_or("") / "models";
  std::vector<Sample> samples;
  std::istringstream lines(ReadText(folder / "SOURCES.tsv"));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    std::vector<std::string> row(8);
    for (std::string& cell : row) std::getline(cells, cell, '\t');
    if (!formats.contains(row[4])) continue;
    samples.push_back(
        {folder / row[0], row[5].substr(0, row[5].find(' ')), row[6], !row[7].empty()});
  }
  return samples;
}

TEST(Corpus, ExportsMatchTheirProjectsOnEveryFaceCorner) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  int pairs = 0;
  for (const Sample& sample : Samples()) {
    if (!sample.is_paired) continue;
    ++pairs;
    Corners corners = Open(sample.path).Posed();
    if (Contains(sample.features, "V both upside down")) {
      for (Corner& corner : corners) corner.uv[1] = 1 - corner.uv[1];
    }
    EXPECT_TRUE(SameCorners(corners, Open(sample.path.parent_path() / sample.partner).Posed(),
                            {0.02F, 0.0012F}))
        << sample.path;
  }
  EXPECT_GE(pairs, 2);
}

TEST(Corpus, ModelsHaveTheirRecordedBoundsAlsoAsOurJson) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const TempFolder folder;
  for (const Sample& sample : Samples()) {
    const std::size_t at = sample.features.find("bounds [");
    if (at == std::string::npos) continue;
    Vec3 min{};
    Vec3 max{};
    std::istringstream(sample.features.substr(at + 8)) >> min[0] >> min[1] >> min[2] >> max[0] >>
        max[1] >> max[2];
    const Opened theirs = Open(sample.path);
    EXPECT_TRUE(Spans(theirs.Posed(), min, max, 0.011F)) << sample.path;
    Export(theirs, folder / "out.model.json");
    EXPECT_TRUE(SameCorners(Open(folder / "out.model.json").Posed(), theirs.Posed(), {0, 0}));
  }
}

TEST(Corpus, EachFileGivesItsKnownWarningsAndPlaysItsClips) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const std::map<std::string, std::vector<std::string>> expected{
      {"220207_wand.bbmodel", {"display"}},
      {"Goggles_java.bbmodel", {"display"}},
      {"duck_v2.bbmodel", {"hidden"}},
      {"duck_v2.lz.bbmodel", {"hidden"}},
      {"hawk.bbmodel", {"hidden", "hidden"}},
      {"penguin.bbmodel", {"hidden"}},
      {"17Artist+BBModel2GeoModel/model.bbmodel", {"not a group"}},
      {"BattleMech.animation.json", {"no texture"}},
      {"Crucible.obj", {"material file"}},
      {"Goblin.glb",
       {"animation", "animation", "animation", "animation", "animation", "animation", "texture"}},
      {"aleMug.glb", {"texture"}},
      {"badge.geo.json", {"no texture"}},
      {"battle_mech.geo.json", {"no texture"}},
      {"callum_goggles_model.json", {"tints", "display", "cannot be found", "cannot be found"}},
      {"dimensional_matrix.animation.json", {"no texture"}},
      {"dimensional_matrix.geo.json", {"no texture"}},
      {"globe.glb", {"texture"}},
      {"light_post_light.geo.json", {"no texture"}},
      {"minecart.jem", {"cannot be found"}},
      {"rotated_locators.geo.json", {"no texture"}},
      {"skele_yaklin.animation.json", {"particle effect"}},
      {"skele_yaklin.json", {"particle effect"}},
      {"tombstone.legacy.json", {"no texture"}}};
  for (const Sample& sample : Samples(true)) {
    SCOPED_TRACE(sample.path);
    const Opened opened = Open(sample.path);
    std::vector<std::string> warnings;
    std::istringstream lines(opened.problems);
    for (std::string line; std::getline(lines, line);) {
      if (!line.ends_with(']')) warnings.push_back(line);  // Lint is about the art.
    }
    const auto known = std::ranges::find_if(expected, [&](const auto& entry) {
      return sample.path.generic_string().ends_with("/" + entry.first);
    });
    ASSERT_EQ(warnings.size(), known != expected.end() ? known->second.size() : 0)
        << opened.problems;
    for (std::size_t i = 0; i < warnings.size(); ++i)
      EXPECT_TRUE(Contains(warnings[i], known->second[i]));

    if (sample.path.extension() == ".bbmodel") continue;
    EXPECT_TRUE(!Contains(sample.partner, ".animation.json") || !opened.model().clips().empty());
    for (const Clip& clip : opened.model().clips()) {
      EXPECT_FALSE(SameCorners(opened.Posed({.clip = std::string(clip.name)}, 0.3), opened.Posed()))
          << clip.name;
    }
  }
}

TEST(Corpus, TablesOfNumbersAreNotAssets) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  EXPECT_EQ(AssetNames({*CorpusFolder() / "models/aqariio+Fowl-Play"}), "hawk penguin ");
}

}  // namespace
}  // namespace emberbox::test
