// Loading effect files: `extends`, diagnostics, and the generated schema and reference.

#include <set>

#include "emberbox/internal/effect_io.h"
#include "fx/fx_support.h"

namespace emberbox::test {
namespace {

TEST(Definition, TheSchemaAndReferenceAreUpToDate) {
  EXPECT_TRUE(IsUpToDate("schemas/effect.schema.json",
                         WriteJson(format::MakeSchema(EffectFormat(), "Emberbox effect"))));
  EXPECT_TRUE(IsUpToDate("docs/effect-fields.md",
                         "# Effect fields\n\nEvery field of `*.fx.json`, generated from "
                         "`libfx/src/effect_format.cpp`. [effects.md](effects.md) is the guide.\n" +
                             format::MakeReference(EffectFormat())));
}

void FindMembers(Json& json, std::vector<JsonMember*>& members) {
  if (json.is_array()) {
    for (Json& item : json.MutableItems()) FindMembers(item, members);
  } else if (json.is_object()) {
    for (JsonMember& member : json.MutableMembers()) {
      members.push_back(&member);
      FindMembers(member.value, members);
    }
  }
}

TEST(Definition, EveryDescribedFieldChangesWhatIsCompiled) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  Json file = *context.ReadDefinition(SourcePath("tests/data/everything.fx.json"));
  const EffectPtr whole = CompileEffect(file, context);
  ASSERT_EQ(diagnostics.ToString(), "");
  std::vector<JsonMember*> members;
  FindMembers(file, members);
  std::set<std::string> effective{"version", "extends", "remove", "dimensions",
                                  "model"};  // These have tests of their own.
  for (JsonMember* member : members) {
    if (effective.contains(member->key)) continue;
    Json value = std::exchange(member->value, Json());
    const EffectPtr without = CompileEffect(file, context);
    if (!without || !std::ranges::equal(EffectBytes(*without), EffectBytes(*whole)))
      effective.insert(member->key);
    member->value = std::move(value);
  }
  for (const format::Type* type : format::NamedTypes(EffectFormat())) {
    for (const format::Field& field : type->fields) {
      EXPECT_TRUE(effective.contains(field.name)) << type->name << "." << field.name;
    }
  }
}

TEST(Definition, ExtendsMergesEmittersByNameAndModulesByField) {
  const TempFolder folder;
  folder.Write("base/base.fx.json",
               R"({"tickRate": 20, "params": {"size": {"default": 1, "max": 9}}, "emitters": [
      {"name": "a", "spawn": {"bursts": [{}]}, "shape": {"type": "box", "offset": 5}, "init": {"lifetime": 3, "size": "v.size"}},
      {"name": "b", "spawn": {"bursts": [{}]}}]})");
  const EffectPtr effect =
      MakeEffect(R"({"extends": "base/base.fx.json", "params": {"size": 4}, "emitters": [
      {"name": "b", "remove": true}, {"name": "c"}, {"name": "a", "shape": {"type": "point"}, "init": {"angle": 7}}]})",
                 folder / "child.fx.json");
  const auto all = Playing(effect).At(0);
  ASSERT_EQ(all.size(), 1);
  EXPECT_TRUE(IsNear(std::vector{all[0].lifetime, all[0].angle, all[0].size[0], effect->tick_rate(),
                                 effect->params()[0].max},
                     {3, 7, 4, 20, 9}));
  EXPECT_TRUE(IsNear(all[0].position, {0, 0, 0}));
  EXPECT_EQ(effect->emitters()[1].name, "c");
}

TEST(Definition, AllOfAFilesProblemsComeAtOnceWithTheirPlaces) {
  EXPECT_EQ(ProblemsOf(R"({"emitters": [{
  "spawn": {"rat": 5, "overflow": "evcit"},
  "init": {"speed": "2 * (v.particle_randm_1", "size": "v.particle_randm_1", "angle": [1, 2]},
  "look": {"color": "#12"}}]})"),
            "test.fx.json:2:13: warning: unknown key \"rat\" is ignored; did you mean \"rate\"?\n"
            "test.fx.json:2:35: error: \"overflow\" takes one of drop, evict, not \"evcit\"; did "
            "you mean \"evict\"?\n"
            "test.fx.json:3:57: warning: \"v.particle_randm_1\" is never set, and reads as 0; did "
            "you mean \"particle_random_1\"?\n"
            "test.fx.json:3:45: error: expected \")\", but the expression ends here\n"
            "test.fx.json:3:87: error: expected one value here, not a list\n"
            "test.fx.json:4:21: error: \"#12\" is not #rrggbb or #rrggbbaa\n");
}

TEST(Definition, NothingIsIgnoredSilently) {
  const std::vector<std::array<std::string, 3>> cases{
      {R"("shape": {"type": "box", "radius": 2})", "",
       R"(warning: "radius" has no effect on a shape of type box)"},
      {R"("clock": {"loop": true})", "", R"("loop" has no effect without a "duration")"},
      {R"("spawn": {"rate": "v.particle_age"})", "", "this field belongs to the emitter"},
      {R"("motion": {"drag": "v.camera_distance"})", "",
       "the camera can only change how particles look"},
      {R"("look": {"size": -1})", "", "the size is negative"},
      {R"("look": {"color": "ember"})", R"("colors": {"embers": "#ff0000"})",
       R"(did you mean "embers"?)"},
      {R"("look": {"texture": "none.png"})", "", R"(warning: texture "none.png" cannot be found)"},
      {R"("look": {"frames": {"grid": [2, 2], "duration": 0}})", "", "must be more than 0"},
      {R"("look": {"frames": {"fps": 3}})", "", R"(need a "count")"},
      {R"("vars": {"step": "v.particle_age = 1;"})", "", "cannot be assigned here"},
      {R"("events": [{"on": "collision", "do": {}}])", "", R"(has no "collide")"},
      {R"("events": [{"on": "death", "do": {"emit": "aa"}}])", "",
       R"(there is no emitter "aa"; did you mean "a"?)"},
      {R"("events": [{"on": "death", "do": {"effect": "none.fx.json"}}])", "", "cannot be found"},
      {R"("events": [{"on": "death", "do": "x"}])", R"("events": {"x": {"sequence": ["x", "x"]}})",
       "contain itself"},
      {R"("init": {"size": "v.c"})", R"("curves": {"c": "v.d", "d": "v.c + 1"})",
       "depends on itself"},
      {R"("look": {})", R"("params": {"particle_age": 1})", "built-in variable"},
      {R"("look": {})", R"("params": {"p": {"default": 2, "max": 1}})", "outside its range"},
      {R"("look": {})", R"("version": 2)", "use a newer Emberbox"},
      {R"("look": {})", R"("tickRate": 0)", "takes 1 to 1000, not 0"},
      {R"("look": {}}, {"name": "a")", "", R"(there is already an emitter named "a")"}};
  for (const auto& [modules, file_fields, message] : cases) {
    EXPECT_TRUE(Contains(ProblemsOf(OneEmitter(modules, file_fields)), message));
  }
}

TEST(Definition, AnEffectPaysOnlyForWhatItUses) {
  const EmitterInfo plain = MakeEmitter(R"("spawn": {"rate": 1})")->emitters()[0];
  EXPECT_EQ(plain.bytes_per_particle, 40);  // Owner, index, age, lifetime, position, velocity.
  EXPECT_EQ(plain.step_instructions, 6);    // Age, three moves, and the two of the test for death.
  const EmitterInfo coloured =
      MakeEmitter(R"("spawn": {"rate": 1}, "look": {"color": {"fadeOut": "#ff0000"}})")
          ->emitters()[0];
  EXPECT_EQ(coloured.bytes_per_particle, plain.bytes_per_particle);
  EXPECT_EQ(coloured.step_instructions, plain.step_instructions);
}

}  // namespace
}  // namespace emberbox::test
