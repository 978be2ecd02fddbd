// Other people's Blockbench projects, against Blockbench's own exports of them.

#include <algorithm>
#include <cmath>
#include <sstream>

#include "mesh_readers.h"

namespace emberbox::test {
namespace {

namespace fs = std::filesystem;

/// How closely the corpus says that its pairs agree.
constexpr Tolerance kPaired{.pixels = 0.02F, .uv = 0.0012F};

struct Row {
  fs::path path;
  std::string format;
  std::string paired_with;
  std::string features;
  std::string pair_check;
};

fs::path Models() { return *CorpusFolder() / "models"; }

std::vector<Row> ReadRows() {
  std::vector<Row> rows;
  std::istringstream table(ReadText(Models() / "SOURCES.tsv"));
  for (std::string line; std::getline(table, line);) {
    std::istringstream stream(line);
    std::array<std::string, 8> cells;
    for (std::string& cell : cells) std::getline(stream, cell, '\t');
    rows.push_back({Models() / cells[0], cells[4], cells[5], cells[6], cells[7]});
  }
  return rows;
}

std::vector<fs::path> Projects() {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(Models())) {
    if (entry.path().extension() == ".bbmodel") paths.push_back(entry.path());
  }
  return paths;
}

Corners ReadExport(const Row& row) {
  if (row.format == "obj") return ReadWithAssimp(row.path, Facing::kMinusZ);
  if (row.format == "bedrock-geo") return ReadBedrockGeometry(row.path);
  if (row.format == "java-block-json") return ReadJavaBlock(row.path);
  if (row.format == "numbers from a Java export") return ReadJavaEntity(row.path);
  Corners corners = GltfFile(row.path).Posed(Facing::kMinusZ);
  if (Contains(row.features, "V both upside down")) {
    for (Corner& corner : corners) corner.uv[1] = 1 - corner.uv[1];
  }
  return corners;
}

TEST(Corpus, ProjectsMatchTheirExportsOnEveryFaceCorner) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const TempFolder folder;
  int pairs = 0;
  for (const Row& row : ReadRows()) {
    const std::string partner = row.paired_with.substr(0, row.paired_with.find(' '));
    if (row.pair_check.empty() || !partner.ends_with(".bbmodel")) continue;
    SCOPED_TRACE(row.path);
    ++pairs;
    std::string text = ReadText(row.path.parent_path() / partner);
    if (Contains(row.pair_check, "restoring the bbmodel's null faces")) {
      constexpr std::string_view kRemoved = R"("texture":null)";
      for (std::size_t at = 0; (at = text.find(kRemoved, at)) != std::string::npos;) {
        text.replace(at, kRemoved.size(), R"("texture":0)");
      }
    }
    EXPECT_TRUE(SameCorners(Open(folder.Write(partner, text)).Posed(), ReadExport(row), kPaired));
  }
  EXPECT_GE(pairs, 10);
}

TEST(Corpus, ProjectsHaveTheirRecordedBounds) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  for (const Row& row : ReadRows()) {
    const std::size_t at = row.features.find("bounds [");
    if (row.format != "bbmodel" || at == std::string::npos) continue;
    SCOPED_TRACE(row.path);
    Bounds bounds;
    for (const Corner& corner : Open(row.path).Posed()) bounds.Include(corner.position);
    std::istringstream numbers(row.features.substr(at + 8));
    for (const Vec3& extreme : {bounds.min, bounds.max}) {
      for (const float ours : extreme) {
        float theirs = 0;
        numbers >> theirs;
        EXPECT_NEAR(ours, theirs, 0.011);
      }
    }
  }
}

TEST(Corpus, EveryProjectKeepsItsGeometryInEveryFormat) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const TempFolder folder;
  ASSERT_GE(Projects().size(), 20);
  for (const fs::path& path : Projects()) {
    SCOPED_TRACE(path);
    const Opened project = Open(path, {.require_textures = true});
    const Corners corners = project.Posed();
    for (const char* name : {"out.glb", "out.obj"}) {
      Export(project, folder / name);
      EXPECT_TRUE(SameCorners(corners, ReadWithAssimp(folder / name))) << name;
    }
    Export(project, folder / "out.model.json");
    const Opened converted = Open(folder / "out.model.json", {.require_textures = true});
    EXPECT_TRUE(SameCorners(corners, converted.Posed(), {0, 0}));
    EXPECT_EQ(converted.model().clips().size(), project.model().clips().size());
  }
}

// Node by node, because Blockbench's armature gives each top group's place twice, so that its
// export does not play as its viewport does.
TEST(Corpus, TheGoblinsClipsMatchBlockbenchsExportAtTheirKeys) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const TempFolder folder;
  const Opened goblin = Open(Models() / "meemknight+ourCraft/goblin.bbmodel");
  Export(goblin, folder / "ours.glb", {.face_minus_z = true});
  const GltfFile ours(folder / "ours.glb");
  const GltfFile theirs(Models() / "meemknight+ourCraft/Goblin.glb");
  int compared = 0;
  for (const Clip& clip : goblin.model().clips()) {
    if (clip.name == "idle") continue;  // The corpus says that this one does not pair.
    for (const Track& track : clip.tracks) {
      const std::string_view node = goblin.model().parts()[track.part].name;
      const char* path = std::array{"translation", "rotation", "scale"}.at(
          static_cast<std::size_t>(track.channel));
      for (const TrackKey& key : track.keys) {
        if (key.time > clip.length) continue;
        const std::vector<double> a = ours.Value(clip.name, node, path, key.time);
        const std::vector<double> b = theirs.Value(clip.name, node, path, key.time);
        const auto near = [](double x, double y) { return std::abs(x - y) < 1e-3; };
        EXPECT_TRUE(!a.empty() && std::ranges::equal(a, b, near))
            << clip.name << " " << node << " " << path << " at " << key.time;
        ++compared;
      }
    }
  }
  EXPECT_GE(compared, 150);
}

TEST(Corpus, ACompressedProjectEqualsItsPlainCopy) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const fs::path folder = Models() / "thatoddmailbox+anatidaephobia";
  EXPECT_TRUE(SameCorners(Open(folder / "duck_v2.lz.bbmodel").Posed(),
                          Open(folder / "duck_v2.bbmodel").Posed(), {0, 0}));
}

}  // namespace
}  // namespace emberbox::test
