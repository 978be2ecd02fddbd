// What we write for Blockbench and Bedrock, against numbers worked out from their conventions.

#include <algorithm>

#include "cli/program.h"
#include "converters/converter_support.h"

#include "emberbox/internal/molang_text.h"

namespace emberbox::test {
namespace {

constexpr std::string_view kArm = R"("parts": [{"name": "body", "pos": [1, 10, 2], "children": [
  {"name": "arm", "pos": [4, 2, 0], "rot": [10, 20, 30], "locators": [{"name": "hand", "pos": [1, 8, 0]}],
   "boxes": [{"origin": [-1, 0, -2], "size": [2, 8, 3], "texOffs": [4, 6], "grow": 0.25, "mirror": true},
             {"size": [2, 1, 3], "humanoid": true, "rot": [5, 0, 0]}]}]}])";

class Editable : public Program {
 protected:
  /// Converts the arm, with more fields, and returns the file.
  Json Convert(const std::string& output, const std::string& fields = R"("version": 1)",
               const std::string& options = "") {
    folder_.Write("arm.png", Png(64, 32));
    folder_.Write("arm.model.json",
                  R"({"texture": "arm.png", )" + std::string(kArm) + ", " + fields + "}");
    const Outcome outcome = Run("emberbox convert arm.model.json -o " + output + " " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    said_ = outcome.err;
    return SucceedWithJson("cat " + output);
  }

  static std::string Clip(const std::string& fields) {
    return R"("animations": {"c": {)" + fields + "}}";
  }

  /// The clip as Bedrock gets it.
  Json Animation(const std::string& fields, const std::string& options = "") {
    return Convert("a.animation.json", fields, options)["animations"]["animation.arm.c"];
  }

  std::string said_;
};

/// With no spaces, and single quotes.
std::string Short(const Json& value) {
  std::string text = WriteJsonLine(value);
  std::erase(text, ' ');
  std::ranges::replace(text, '"', '\'');
  return text;
}

TEST_F(Editable, AProjectIsLaidOutAsBlockbench5HasIt) {
  const Json project = Convert("arm.bbmodel");
  EXPECT_EQ(Short(project["meta"]),
            "{'format_version':'5.0','model_format':'free','box_uv':false}");
  const Json& group = project["groups"][1];
  EXPECT_EQ(Short(group["origin"]) + Short(group["rotation"]), "[-5,12,2][-10,-20,30]");
  const Json& cube = project["elements"][0];
  EXPECT_EQ(Short(cube["from"]) + Short(cube["to"]) + Short(cube["uv_offset"]),
            "[-6,4,0][-4,12,3][4,6]");
  EXPECT_TRUE(cube["box_uv"].boolean() && cube["mirror_uv"].boolean());
  EXPECT_EQ(cube["inflate"].number(), 0.25);
  EXPECT_EQ(Short(cube["faces"]["north"]), "{'uv':[9,9,7,17],'texture':0}");
  EXPECT_FALSE(project["elements"][1]["box_uv"].boolean(true)) << "box UV cannot flip a bottom";
  EXPECT_EQ(Short(project["elements"][2]["position"]), "[-6,4,2]");
  const Json& entry = project["outliner"][0]["children"][0];
  EXPECT_EQ(entry["uuid"], group["uuid"]);
  EXPECT_EQ(entry["children"][0], cube["uuid"]);
  EXPECT_TRUE(
      project["textures"][0]["source"].string().starts_with("data:image/png;base64,iVBORw0KGgo"));
}

TEST_F(Editable, GeometryIsLaidOutAsBedrockHasIt) {
  const Json file = Convert("out/arm.geo.json", Clip(""));
  EXPECT_EQ(FilesIn(folder_ / "out"), "arm.animation.json arm.geo.json arm.png ");
  EXPECT_EQ(file["format_version"].string(), "1.12.0");
  EXPECT_EQ(file["minecraft:geometry"][0]["description"]["identifier"].string(), "geometry.arm");
  const Json& bone = file["minecraft:geometry"][0]["bones"][1];
  EXPECT_EQ(Short(bone["pivot"]) + Short(bone["rotation"]), "[5,12,2][10,20,30]");
  EXPECT_EQ(Short(bone["cubes"][0]),
            "{'origin':[4,4,0],'size':[2,8,3],'inflate':0.25,'uv':[4,6],'mirror':true}");
  EXPECT_EQ(Short(bone["cubes"][1]["pivot"]), "[6,11.5,3.5]")
      << "other tools have no default of the centre";
  EXPECT_EQ(Short(bone["cubes"][1]["uv"]["down"]), "{'uv':[5,0],'uv_size':[2,3]}");
  EXPECT_EQ(Short(bone["locators"]), "{'hand':[6,4,2]}");
}

TEST(MolangText, OnlyResultsAreNegated) {
  for (const auto& [text, negated] :
       {std::pair("q.a - 1", "-(q.a - 1)"), std::pair("-(q.a - 1)", "q.a - 1"),
        std::pair("-(1) - (2)", "-(-(1) - (2))"), std::pair("v.a = 2;", "v.a = 2;"),
        std::pair("v.t = 2; return v.t - 1;", "v.t = 2; return -(v.t - 1);"),
        std::pair("q.a ? {return 1;}; RETURN q.b == ';';",
                  "q.a ? {return -(1);}; RETURN -(q.b == ';');")}) {
    EXPECT_EQ(molang::Multiply(text, -1).string(), negated);
  }
}

TEST_F(Editable, MolangComesBackFromBlockbenchAsItWasWritten) {
  const std::string text = "v.t = q.anim_time * 2; return v.t - 1;";
  const Json project =
      Convert("arm.bbmodel", Clip(R"("parts": {"arm": {"rot": [")" + text + R"(", 5, "-q.x"]}})"));
  EXPECT_EQ(
      Short(
          project["animations"][0]["animators"].members()[0].value["keyframes"][0]["data_points"]),
      "[{'x':'v.t=q.anim_time*2;return-(v.t-1);','y':'-5','z':'-q.x'}]");
  const Json back = SucceedWithJson(
      "emberbox convert arm.bbmodel -o b.animation.json >&2 && cat b.animation.json");
  EXPECT_EQ(back["animations"]["animation.arm.c"]["bones"]["arm"]["rotation"][0].string(), text);
}

TEST_F(Editable, NamesThatOnlyTheModelKnowsAreWrittenOut) {
  const std::string fields =
      R"("params": {"reach": 3}, "variables": {"swing": "q.pace * v.reach"}, )" +
      Clip(
          R"("length": 2, "weight": "q.awake", "parts": {"arm": {"rot": ["v.swing", "q.anim_length", "q.override.arms_down"]}})");
  EXPECT_EQ(Short(Animation(fields)),
            "{'animation_length':2,'blend_weight':'q.awake','bones':{'arm':{'rotation':['(q.pace*3)"
            "',2,0]}}}");
  EXPECT_EQ(Short(Animation(fields, "--set reach=-2 --set pace=4 --set anim_overrides=1")["bones"]),
            "{'arm':{'rotation':['(4*(-2))',2,1]}}");
}

TEST_F(Editable, StepsAndEventsGetBedrocksForms) {
  EXPECT_EQ(Short(Animation(Clip(R"("loop": "hold", "parts": {"arm": {"pos": [
        {"time": 0, "value": [1, 2, 3], "interpolation": "step"}, {"time": 0.5, "value": 0}]}},
      "events": [{"time": 0.25, "type": "sound", "name": "clap", "locator": "hand"},
                 {"time": 0.25, "name": "punch", "script": "v.hits = 1;"}])"))),
            "{'loop':'hold_on_last_frame','animation_length':0.5,'bones':{'arm':{'position':"
            "{'0.0':[1,-2,3],'0.5':{'pre':[1,-2,3],'post':[0,0,0]}}}},"
            "'timeline':{'0.25':['@spunch','v.hits=1;']},"
            "'sound_effects':{'0.25':{'effect':'clap','locator':'hand'}}}");
  EXPECT_FALSE(Contains(said_, "baked"));
}

TEST_F(Editable, OnlyTheChannelsThatMustBeAreBaked) {
  const Json clip = Animation(
      R"("update": "v.turn = v.turn + 90 * q.delta_time;", )" +
      Clip(
          R"("length": 1, "parts": {"body": {"rot": [0, "v.turn", 0], "pos": ["q.anim_time", 0, 0]},
        "arm": {"rot": [{"time": 0, "value": 0, "easing": "in_quad"}, {"time": 1, "value": [80, 0, 0]}]}})"));
  EXPECT_EQ(Short(clip["bones"]["body"]["position"]), "['q.anim_time',0,0]");
  EXPECT_NEAR(clip["bones"]["body"]["rotation"]["1.0"][1].number(), 90, 0.01);
  EXPECT_EQ(Short(clip["bones"]["arm"]["rotation"]["0.5"]), "[20,0,0]");
  EXPECT_TRUE(Contains(said_, R"(cannot have easing, so the motion of "arm" is baked)"));
  EXPECT_TRUE(Contains(said_, R"(v.turn, which a script sets, so the motion of "body" is baked)"));
}

TEST_F(Editable, AHiddenPartShrinksAway) {
  const Json clip = Animation(Clip(R"("length": 1, "parts": {"arm": {"visible": [
      {"time": 0, "value": 1}, {"time": 0.5, "value": 0}]}})"));
  EXPECT_EQ(Short(clip["bones"]["arm"]["scale"]["0.5"]), "{'pre':[1,1,1],'post':[0,0,0]}");
}

TEST_F(Editable, TheHumanoidStillFollowsItsInputs) {
  Succeed("emberbox convert emberbox:humanoid -o slim.bbmodel --set slim=1");
  const PlayerOptions inputs{.clip = "walk",
                             .settings = {{"walk_speed", "1"}, {"walk_distance", "0.3"}}};
  PlayerOptions slim = inputs;
  slim.settings.emplace_back("slim", "1");
  EXPECT_TRUE(SameCorners(Open("emberbox:humanoid").Posed(slim),
                          Open(folder_ / "slim.bbmodel").Posed(inputs)));
}

TEST_F(Editable, WhatCannotBeCarriedIsNamed) {
  folder_.Write("b.png", Png(64, 32, 10));
  folder_.Write("odd.model.json", R"json({"skins": {"dark": "b.png"},
    "materials": {"lava": {"emissive": true, "scroll": ["q.life_time", 0]}},
    "parts": [{"name": "a", "scale": [1, 2, 1], "rot": [0, "q.yaw", 0],
               "boxes": [{"name": "tilted", "size": [1, 1, 1], "rot": [30, 0, 0], "material": "lava"}],
               "meshes": [{"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [{"vertices": [0, 1, 2]}]}]},
              {"name": "b", "visible": false, "boxes": [{"size": [1, 1, 1]}]}],
    "animations": {"c": {"auto": true, "layer": 2, "parts": {"b": {"visible": "q.shown"}}}}})json");
  const std::string said = Run("emberbox convert odd.model.json -o odd.geo.json").err;
  for (const char* loss : {R"(shears "tilted")", R"(the rest pose of "a")", R"(the meshes of "a")",
                           R"(the hidden boxes of "b")", R"(the glow of material "lava")",
                           "moving texture", R"(the skins "dark")", "its layer is left out",
                           R"(showing and hiding "b")", R"("c" will play only when asked)"}) {
    EXPECT_TRUE(Contains(said, loss));
  }
  Succeed("emberbox pack boar.model.json -o a.ebpack");
  EXPECT_TRUE(Fails("emberbox convert a.ebpack -o a.bbmodel", 1, "cannot be made editable"));
}

TEST_F(Editable, TheFilesBesideGeometryAreReplacedOnlyWithIt) {
  Convert("arm.geo.json");
  EXPECT_FALSE(Exists("arm-2.png")) << "the model's own texture is the one that is needed";
  folder_.Write("new.png", "someone's work");
  Convert("new.geo.json");
  EXPECT_EQ(Read("new.png"), "someone's work");
  EXPECT_TRUE(Contains(said_, R"("new.png" is in the way, so "new-2.png" is written)"));

  Convert("a.geo.json", Clip(R"("length": 1)"));
  Convert("a.geo.json", Clip(R"("length": 7)"));
  EXPECT_TRUE(Contains(Read("a.animation.json"), R"("animation_length": 7)"));
}

TEST_F(Editable, ABatchShowsItsProgressOnlyOnATerminal) {
  if (Run("script --version").status != 0) GTEST_SKIP() << "util-linux's script gives the terminal";
  folder_.Write("bad.model.json", "{");
  const std::string batch = "emberbox convert . -o out --to bbmodel";
  const std::string screen = Run("script -qec '" + batch + "' /dev/null </dev/null").out;
  EXPECT_TRUE(Contains(screen, "\r[##########..........] 1/2, 1 failed"));
  EXPECT_TRUE(Contains(screen, " \rConverted 1 asset to bbmodel"));
  EXPECT_FALSE(Contains(Run(batch).err, "\r"));
}

}  // namespace
}  // namespace emberbox::test
