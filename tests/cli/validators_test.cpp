// What we write and ship, as other people's validators judge it.

#include "program.h"

namespace emberbox::test {
namespace {

class Validators : public Program {
 protected:
  void SetUp() override {
    if (!exists(SourcePath("tests/node/node_modules"))) {
      GTEST_SKIP() << "run \"npm ci\" in tests/node to get the glTF Validator and Ajv";
    }
  }

  /// A line that runs the script on the files called `pattern` in `folders`, and fails on none.
  static std::string Validate(const std::string& mode, const std::string& folders,
                              const std::string& pattern) {
    const std::string find = "find " + folders + " -name '" + pattern + "'";
    return find + " | grep -q . && " + find + " -exec node " +
           ShellWord(SourcePath("tests/node/validate.js")) + " " + mode + " {} +";
  }

  static std::string Schema(const std::string& name) {
    return "schema " + ShellWord(SourcePath("schemas/" + name + ".schema.json"));
  }

  const std::string samples_ = ShellWord(SourcePath("samples"));
};

TEST_F(Validators, KhronosAcceptsTheSamplesAndOddModels) {
  folder_.Write("empty.model.json", R"({"parts": []})");
  folder_.Write("odd.model.json", R"({"texture": "missing.png",
    "materials": {"glow": {"blend": "additive", "color": [2, 1, 0, 0.5], "textured": false}},
    "parts": [{"name": "odd", "scale": 0, "locators": [{"name": "odd"}],
               "boxes": [{"size": [0, 1, -1], "material": "glow"}, {"size": [1, 1, 1]}]}, {"name": "bare"}],
    "animations": {"none": {}, "pose": {"parts": {"odd": {"rot": [180, 0, 0]}, "bare": {"visible": false}}}}})");
  Succeed("emberbox convert . " + samples_ +
          " -o out --to glb; emberbox convert . -o out --to gltf");
  Succeed(
      "emberbox convert odd.model.json empty.model.json emberbox:humanoid -o out/skinned --to glb "
      "--skinned");
  EXPECT_TRUE(Exists("out/odd.glb"));
  Succeed(Validate("gltf", "out", "*.gl*"));

  std::string broken = Read("out/boar.gltf");
  folder_.Write("broken.gltf", broken.replace(broken.find("\"MASK\""), 6, "\"MIST\""));
  EXPECT_TRUE(Contains(Run(Validate("gltf", ".", "broken.gltf")).out, "MIST"));
}

TEST_F(Validators, KhronosAndTheSchemaAcceptTheConvertedCorpus) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  for (const std::string format : {"glb", "model"}) {
    Succeed("emberbox convert " + ShellWord(*CorpusFolder() / "models") + " -o out --to " + format);
  }
  Succeed(Validate("gltf", "out", "*.glb"));
  Succeed(Validate(Schema("model"), "out", "*.model.json"));
}

TEST_F(Validators, TheSchemasAcceptTheSamplesAndWorkloads) {
  Succeed(Validate(Schema("model"), ". " + samples_, "*.model.json"));
  Succeed(Validate(Schema("effect"), ". " + samples_, "*.fx.json"));

  folder_.Write("a.wrong",
                R"({"parts": [{"name": "a", "pos": [1, 2]}], "emitters": [{"spawn": 3}]})");
  EXPECT_TRUE(Contains(Run(Validate(Schema("model"), ".", "a.wrong")).out, "/parts/0/pos"));
  EXPECT_TRUE(Contains(Run(Validate(Schema("effect"), ".", "a.wrong")).out, "/emitters/0"));
}

}  // namespace
}  // namespace emberbox::test
