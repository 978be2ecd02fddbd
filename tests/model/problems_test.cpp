// What a file is told when something is wrong with it.

#include <algorithm>

#include "emberbox/internal/model_io.h"
#include "model_support.h"

namespace emberbox::test {
namespace {

std::string Lint(const std::string& boxes, const std::string& part = "",
                 const std::string& file = "") {
  const Compiled compiled = TryModel("{" + file + R"("parts": [{"name": "a", )" + part +
                                     R"("boxes": [)" + boxes + "]}]}");
  EXPECT_TRUE(compiled.model) << compiled.problems;
  return compiled.problems;
}

std::string Errors(const std::string& text) {
  const Compiled compiled = TryModel(text);
  EXPECT_FALSE(compiled.model);
  return compiled.problems;
}

TEST(Lint, UvsOutsideTheTexture) {
  EXPECT_EQ(Lint(R"({"size": [8, 8, 8], "texOffs": [32, 16]})"), "");
  const std::string problems = Lint(
      "\n  "
      R"({"size": [8, 8, 8], "texOffs": [33, 16]})");
  EXPECT_TRUE(
      Contains(problems, "test.json:2:3: warning: the UVs of the back face of a box on \"a\""));
  EXPECT_EQ(std::ranges::count(problems, '\n'), 1);
  // Only faces that exist count.
  EXPECT_EQ(Lint(R"({"size": [8, 8, 8], "texOffs": [33, 16], "faceMask": 31})"), "");
  EXPECT_EQ(Lint(R"({"size": [8, 0, 8], "texOffs": [-8, 0]})"), "");
}

TEST(Lint, UvOverlapButNotSharing) {
  const auto beside_a_head = [](const std::string& fields) {
    return Lint(R"({"size": [8, 8, 8]}, {"origin": [20, 0, 0], )" + fields + "}");
  };
  EXPECT_TRUE(Contains(beside_a_head(R"("size": [8, 8, 8], "texOffs": [30, 0])"), "[uvOverlap]"));
  EXPECT_TRUE(Contains(beside_a_head(R"("size": [1, 1, 1], "texOffs": [10, 10])"), "[uvOverlap]"));
  EXPECT_TRUE(Contains(beside_a_head(R"("size": [6, 8, 6])"), "[uvOverlap]"));
  EXPECT_EQ(beside_a_head(R"("size": [8, 8, 8], "mirror": true)"), "");
  EXPECT_EQ(beside_a_head(R"("size": [8, 3, 8])"), "");
  EXPECT_EQ(beside_a_head(R"("size": [2, 4, 2])"), "");
  EXPECT_EQ(beside_a_head(R"("size": [8, 8, 8], "texOffs": [32, 0])"), "");
  EXPECT_EQ(beside_a_head(R"("size": [2, 2, 2], "faces": {"top": [9, 9, 30, 11]})"), "");
}

TEST(Lint, SizesThatRoundDownToNothing) {
  EXPECT_TRUE(Contains(Lint(R"({"size": [4, 0.5, 4]})"), "[thinBox]"));
  EXPECT_EQ(Lint(R"({"size": [4, 0.5, 4], "floorUv": false})"), "");
  EXPECT_EQ(Lint(R"({"size": [4, 0, 4], "grow": 0.01})"), "");
}

TEST(Lint, CoplanarFacesThatShow) {
  const auto beside_a_cube = [](const std::string& fields, const std::string& part = "") {
    return Lint(R"({"size": [4, 4, 4]}, {"size": [4, 4, 4], )" + fields + "}", part);
  };
  EXPECT_TRUE(Contains(beside_a_cube(R"("origin": [2, 1, 0])"), "[coplanar]"));
  EXPECT_TRUE(
      Contains(beside_a_cube(R"("origin": [2, 1, 0])", R"("rot": [17, 33, 71], )"), "[coplanar]"));
  EXPECT_TRUE(Contains(beside_a_cube(R"("rot": [0, 45, 0])"), "[coplanar]"));
  EXPECT_EQ(beside_a_cube(R"("origin": [4, 0, 0])"), "");
  EXPECT_EQ(beside_a_cube(R"("origin": [2, 1, 0], "grow": 0.01)"), "");
  EXPECT_EQ(beside_a_cube(R"("origin": [2, 1, 0], "faceMask": 15)"), "");
  EXPECT_EQ(beside_a_cube(R"("origin": [4, 0, 4], "rot": [0, 45, 0])"), "");
  EXPECT_EQ(beside_a_cube(R"("origin": [2, 1, 0])", R"("visible": false, )"), "");
  EXPECT_EQ(beside_a_cube(R"("origin": [2, 1, 0]}, {"size": [4, 4, 4], "grow": 5)"), "");
}

TEST(Lint, PartsThatAnAutomaticClipPlacesAreNotCoplanar) {
  const std::string rods = R"("repeat": 2, )";
  const std::string box = R"({"size": [2, 8, 2]})";
  EXPECT_TRUE(Contains(Lint(box, rods), "[coplanar]"));
  EXPECT_EQ(
      Lint(box, rods,
           R"("animations": {"c": {"auto": true, "parts": {"a": {"pos": ["v.i * 9", 0, 0]}}}}, )"),
      "");
}

TEST(Lint, AClipThatNamesNoPart) {
  const Compiled compiled = TryModel(R"({"parts": [{"name": "head"}],
"animations": {"nod": {"parts": {"haed": {"rot": [1, 0, 0]}}}}})");
  EXPECT_TRUE(compiled.model);
  EXPECT_TRUE(Contains(compiled.problems,
                       "2:34: warning: clip \"nod\" moves the part \"haed\", which "
                       "does not exist; did you mean \"head\"?"));
}

TEST(Lint, AReasonSilencesItAtAnyLevel) {
  const std::string allow = R"("allow": {"uvOutside": "It is clamped on purpose."}, )";
  const std::string box = R"("size": [40, 8, 8]})";
  EXPECT_EQ(Lint("{" + allow + box), "");
  EXPECT_EQ(Lint("{" + box, allow), "");
  EXPECT_EQ(Lint("{" + box, "", allow), "");
  EXPECT_TRUE(Contains(Lint("{" + box, R"("allow": {"coplanar": "Other."}, )"), "[uvOutside]"));
  EXPECT_TRUE(Contains(Lint("{" + box, R"("allow": {"uvOutside": " "}, )"), "give a reason"));
  MakeModel(
      R"({"animations": {"c": {"allow": {"missingPart": "Optional."}, "parts": {"x": {}}}}})");
}

TEST(Names, UnknownVariablesAndLikelySlipsWarn) {
  const Compiled compiled = TryModel(R"({"inputs": {"walk_speed": 0},
      "parts": [{"name": "a", "pos": ["v.nowhere + 1", "q.walk_sped", "q.mood"]}]})");
  ASSERT_TRUE(compiled.model);
  EXPECT_TRUE(Contains(compiled.problems, "nowhere\" is never set"));
  EXPECT_TRUE(Contains(compiled.problems, "did you mean \"walk_speed\"?"));
  EXPECT_EQ(std::ranges::count(compiled.problems, '\n'), 2);
  EXPECT_EQ(Actor(compiled.model).Part("a").pos, (Vec3{1, 0, 0}));
  EXPECT_FALSE(compiled.model->settings()[*compiled.model->FindSetting("mood")].declared);
}

TEST(Names, WhatCannotFollowAnExpressionSaysSo) {
  EXPECT_TRUE(Contains(Lint(R"({"size": [1, 1, 1], "grow": "q.life_time"})"), "use a clip"));
  EXPECT_TRUE(Contains(Lint("", R"("repeat": "v.n", )", R"("params": {"n": 2}, )"), "is fixed"));
  EXPECT_EQ(Lint("", R"("repeat": "v.n", )", R"("variables": {"n": 2}, )"), "");
}

TEST(Errors, AreAllReportedAtOnce) {
  const std::string problems = Errors(R"({"mapTex": {"snout": [0, 0]}, "animOverrides": ["ArmsDwn"],
      "variables": {"a": "v.b", "b": "v.a"}, "skinBoxes": [{"part": "hed", "size": [1, 1, 1]}],
      "materials": {"m": {"color": "red"}},
      "parts": [{"name": "head", "texOffs": "snot", "material": "gold", "pos": ["1 +", 0, 0],
                 "boxes": [{"size": [1, 1]}, {"size": [1e20, 1, 1], "layer": "hat", "texSize": ["1 - 1", 1],
                            "faces": {"top": {"rotation": 45}}}],
                 "meshes": [{"vertices": [[0, 0, 0]], "faces": [{"vertices": [0, 0, 7]}]}]},
                {"name": "head"}, {"name": "x", "parent": "y"}, {"name": "y", "parent": "x"}],
      "animations": {"c": {"parts": {"head": {"rot": [{"time": 0}]}}}}})");
  for (const char* expected :
       {R"(did you mean "ArmsDown")", "depends on itself", R"(no part "hed"; did you mean "head")",
        "is not a colour", R"(did you mean "snout")", R"(no material "gold")", "4:85: error",
        "a list of 3 values", "too large", R"(no layer "hat")", "must be more than 0",
        "multiple of 90", "no vertex 7", R"(already a part "head")", "in a circle",
        R"(missing "value")"}) {
    EXPECT_TRUE(Contains(problems, expected));
  }
}

TEST(Limits, TwentyThousandPartsDeepIsAllowedAndOneMoreIsNot) {
  Actor actor(
      R"({"parts": [{"name": "p", "pos": [1, 0, 0], "repeat": {"count": 20000, "chain": true}}]})");
  EXPECT_EQ(actor.Point("p19999", {}), (Vec3{20000, 0, 0}));
  EXPECT_TRUE(Contains(Errors(R"({"parts": [{"name": "p", "repeat": 20000}, {"name": "q"}]})"),
                       "at most 20000 parts"));
  EXPECT_TRUE(Contains(Errors(R"({"parts": [{"name": "p", "repeat": 20000, "children": [
                                  {"name": "q", "repeat": 20000}]}]})"),
                       "at most 20000 parts"));
}

TEST(Limits, BoxesLayersAndRepeatedWork) {
  std::string boxes = R"({"size": [0, 0, 0]})";
  for (int i = 0; i < 200; ++i) boxes += R"(, {"size": [0, 0, 0]})";
  EXPECT_TRUE(
      Contains(Errors(R"({"parts": [{"name": "p", "repeat": 1000, "boxes": [)" + boxes + "]}]}"),
               "at most 200000 boxes"));

  std::string layers = R"("first": {})";
  for (int i = 0; i < 32; ++i) layers += ", \"l" + std::to_string(i) + "\": {}";
  EXPECT_TRUE(Contains(Errors(R"({"layers": {)" + layers + "}}"), "at most 32 layers"));

  const std::string sum = "v.i" + std::string(60'000, ' ');
  EXPECT_TRUE(
      Contains(Errors(R"({"parts": [{"name": "p", "repeat": 20000, "scale": ")" + sum + "\"}]}"),
               "too large"));
}

TEST(Description, TheSchemaAndTheReferenceAreCurrent) {
  EXPECT_TRUE(IsUpToDate("schemas/model.schema.json",
                         WriteJson(format::MakeSchema(ModelFormat(), "Emberbox model"))));
  EXPECT_TRUE(
      IsUpToDate("docs/model-fields.md",
                 "# Model fields\n\nEvery field of a `*.model.json` file; [Models](models.md) "
                 "shows how they work together.\nThis page is generated from "
                 "`libmodel/src/model_format.cpp`.\n\n" +
                     format::MakeReference(ModelFormat())));
}

}  // namespace
}  // namespace emberbox::test
