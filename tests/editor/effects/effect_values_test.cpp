// The effect editor's logic, with no window.

#include <QTest>
#include <map>

#include "document/strings.h"
#include "effects/cost.h"
#include "effects/curve_keys.h"
#include "effects/effect_view.h"
#include "effects/emitter_edits.h"
#include "effects/sprite_layout.h"
#include "effects/value_kinds.h"
#include "emberbox/internal/files.h"

namespace emberbox::editor {
namespace {

QString Written(const Json& value) { return FromUtf8(WriteJsonLine(value)); }

Player PlayText(const std::string& text) {
  Diagnostics diagnostics;
  const std::optional<Asset> asset = LoadAssetFromText(text, "test.fx.json", diagnostics);
  if (!asset) qFatal("%s", diagnostics.ToString().c_str());
  return Player::Create(*asset, {}, diagnostics).value();
}

/// The runtime's value of `curve` at each twentieth of a life.
std::vector<double> AsPlayed(const Json& curve) {
  const char* frame =
      R"({"tickRate": 20, "emitters": [{"spawn": {"bursts": [{}]}, "motion": {"angle": %1}}]})";
  Player player = PlayText(QString(frame).arg(Written(curve)).toStdString());
  std::vector<double> values;
  for (int step = 1; step < 20; ++step) {
    player.Seek(step / 20.0);
    values.push_back(player.world().Particles().at(0).angle);
  }
  return values;
}

bool Near(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) < 1e-3; });
}

/// The place of each field of the type Value within `value`, with the name of the type that has it.
void FindValueFields(const Definition& definition, const JsonPath& path,
                     std::map<std::pair<std::string, std::string>, JsonPath>& found) {
  const Json& value = definition.Get(path);
  const format::Type* type = definition.Describe(path).type;
  if (type == nullptr || type->name == "Value" || type->name == "Color") return;
  for (const format::Field& field : type->fields) {
    if (format::Resolve(*field.type).name == "Value" && value.Has(field.name)) {
      found.try_emplace({type->name, field.name}, path / field.name);
    }
  }
  for (const JsonMember& member : value.members())
    FindValueFields(definition, path / member.key, found);
  for (std::size_t i = 0; i < value.items().size(); ++i)
    FindValueFields(definition, path / i, found);
}

}  // namespace

class EffectValuesTest final : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void DrawsCurvesAsTheRuntimePlaysThem() {
    std::vector<Json> curves{
        JsonOf(R"({"curve": "easeIn"})"),
        JsonOf(R"({"curve": "easeOut", "interpolation": "step"})"),
        JsonOf(R"({"curve": [[0.8, 1], [0.12, 3], [0.4, -2]], "interpolation": "smooth"})"),
        JsonOf(
            R"({"curve": [[0, 0], {"time": 0.52, "value": 1, "left": 0.5, "slope": 1, "leftSlope": 2},)"
            R"({"time": 0.77, "value": 3, "interpolation": "step"}, [1, 0]], "interpolation": "cubic"})")};
    for (const CurvePreset& preset : CurvePresets()) curves.push_back(preset.curve);
    for (const Json& curve : curves) {
      std::vector<double> drawn;
      for (int step = 1; step < 20; ++step)
        drawn.push_back(CurveKeys(curve).Sample(step / 20.0, 0));
      QVERIFY2(Near(drawn, AsPlayed(curve)), qPrintable(Written(curve)));
    }
  }

  void KeepsTheShapeWhenItAddsAKeyOrHandles() {
    const Json smooth =
        JsonOf(R"({"curve": [[0, 0], [0.3, 2], [1, 1]], "interpolation": "smooth"})");
    CurveKeys keys(smooth);
    keys.SetInterpolation("cubic");
    QCOMPARE(keys.Insert(0.6), 2U);
    QVERIFY(Near(AsPlayed(keys.json()), AsPlayed(smooth)));
    keys.Reverse();
    std::vector<double> backwards = AsPlayed(smooth);
    std::ranges::reverse(backwards);
    QVERIFY(Near(AsPlayed(keys.json()), backwards));
  }

  void EditsOnlyTheKeyThatIsTouched() {
    CurveKeys keys(JsonOf(R"({"curve": [[0, "v.a"], [0.5, [1, 2]], [1, 0]], "repeat": 2})"));
    keys.SetValue(0, 0, 9);
    keys.SetValue(1, 1, 5);
    keys.SetTime(1, 3);
    QCOMPARE(Written(keys.json()), R"({"curve": [[0, "v.a"], [1, [1, 5]], [1, 0]], "repeat": 2})");
    CurveKeys stops(JsonOf("{\"gradient\": [\"#ff0000\", \"#0000ff00\"]}"));
    stops.Insert(0.2);
    QCOMPARE(Written(stops.json()),
             "{\"gradient\": [[0, \"#ff0000\"], [0.2, \"#cc0033cc\"], [1, \"#0000ff00\"]]}");
  }

  void ConvertsBetweenKinds() {
    const auto as = [](const char* value, ValueKind kind, std::size_t width = 1) {
      return Written(ConvertValue(JsonOf(value), kind, width));
    };
    QCOMPARE(as("2", ValueKind::kRange), R"({"min": 1.5, "max": 2.5})");
    QCOMPARE(as(R"({"min": 1, "max": 2})", ValueKind::kConstant), "1.5");
    QCOMPARE(as(R"({"min": 1, "max": 2})", ValueKind::kExpression), "\"math.random(1, 2)\"");
    QCOMPARE(as(R"("40 * v.heat")", ValueKind::kConstant), "40");
    QCOMPARE(as("[0, 4, 0]", ValueKind::kCurve, 3),
             R"({"curve": [[0, [0, 4, 0]], [1, [0, 4, 0]]]})");
    QCOMPARE(Written(Shifted(JsonOf(R"({"min": 0, "max": ["v.a", 1, 2]})"), {1, 0, -1})),
             R"({"min": [1, 0, -1], "max": ["v.a + 1", 1, 1]})");
    for (int kind = 0; kind <= static_cast<int>(ColorKind::kEntry); ++kind) {
      const Json table = JsonOf("{\"tint\": \"#336699\"}");
      const Json color = ConvertColor("#336699", ColorKind(kind), table);
      QCOMPARE(KindOfColor(color), ColorKind(kind));
      QCOMPARE(HexOf(TypicalColor(color, table)), "#336699");
      const char* frame =
          "{\"colors\": {\"tint\": \"#336699\"}, \"emitters\": [{\"look\": {\"color\": %1}}]}";
      PlayText(QString(frame).arg(Written(color)).toStdString());
    }
  }

  void KnowsHowManyComponentsTheLoaderTakes() {
    const std::filesystem::path file = EMBERBOX_DATA "/everything.fx.json";
    const Definition everything(AssetKind::kEffect, JsonOf(AsText(ReadFile(file).value())));
    std::map<std::pair<std::string, std::string>, JsonPath> fields;
    for (const std::string& name : everything.Names({"emitters"})) {
      FindValueFields(everything, {"emitters", name}, fields);
    }
    QVERIFY(fields.size() > 60);
    for (const auto& [name, path] : fields) {
      for (const std::size_t width : {2, 3}) {
        Definition changed = everything;
        changed.Set(path, Json::Array(width, 1));
        Diagnostics diagnostics;
        const bool loads =
            LoadAssetFromText(WriteJsonLine(changed.own()), file, diagnostics).has_value();
        QVERIFY2(loads == (width == WidthOfField(name.first, name.second)),
                 path.ToString().c_str());
      }
    }
  }

  void RenamesWhatRefersToAName() {
    Edit edit(Definition(
        AssetKind::kEffect,
        JsonOf(
            R"({"params": {"heat": 1}, "emitters": [)"
            R"({"name": "a", "spawn": {"rate": "v.heat * v.heater + Q.Heat"}, "look": {"tag": "b"},)"
            R"("events": [{"on": "death", "do": {"sequence": [{"emit": "b"}, {"effect": "x.fx.json", "emit": "b"}]}}]},)"
            R"({"name": "b"}]})")));
    QVERIFY(RenameInEffect(edit, {"emitters", "b"}, "c"));
    QVERIFY(RenameInEffect(edit, {"params", "heat"}, "fury"));
    QVERIFY(!RenameInEffect(edit, {"emitters", "c"}, "a"));
    QCOMPARE(Written(edit.Get({"emitters", "a", "events", 0, "do", "sequence"})),
             R"([{"emit": "c"}, {"effect": "x.fx.json", "emit": "b"}])");
    QCOMPARE(edit.Get({"emitters", "a", "spawn", "rate"}).string(), "v.fury * v.heater + Q.fury");
    QCOMPARE(edit.Get({"emitters", "a", "look", "tag"}).string(), "b");
  }

  void CutsUpAnImage() {
    const SpriteGrid sheet(
        JsonOf(R"({"slot": 0, "sheet": [4, 2], "rect": [8, 0, 8, 4], "texSize": [16, 16]})"),
        {32, 32});
    QCOMPARE(sheet.CellAt({21, 5}), 5);
    QCOMPARE(sheet.RectOf(5), QRectF(20, 4, 4, 4));
    const SpriteGrid strip(JsonOf(R"({"frames": {"strip": [2, 1]}})"), {16, 30});
    QCOMPARE(strip.rows, 3);
    QCOMPARE(strip.RectOf(2), QRectF(0, 16, 16, 8));
  }

  void FindsPeaksAndWhatIsOverABudget() {
    const char* text =
        R"({"emitters": [)"
        R"({"name": "a", "layer": "misc", "spawn": {"bursts": [{"count": 150}]}, "init": {"lifetime": 0.5}},)"
        R"({"name": "b", "layer": "misc", "spawn": {"bursts": [{"count": 90, "time": 0.25}, {"count": 120, "time": 2}]}},)"
        R"({"name": "c", "layer": "dragon_breath", "spawn": {"bursts": [{"count": 300, "time": 4}]}}]})";
    const WorldStats peaks = FindPeaks(PlayText(text), 5);
    QCOMPARE(peaks.by_emitter.at("b"), 120U);
    QCOMPARE(Overruns(peaks, *WorldLimits::Preset("console")),
             QStringList{"Layer “misc”: 240, over the budget of 200"});
    QCOMPARE(Overruns(peaks, *WorldLimits::Preset("lowMemory")),
             QStringList{"Emitter “c”: 300, over the budget of 200"});
    QVERIFY(Overruns(peaks, *WorldLimits::Preset("standard")).empty());

    const Player player = PlayText(text);
    const std::uint64_t hash = player.world().Hash();
    const std::vector<EmitterCost> costs = MeasureCosts(player);
    QCOMPARE(costs.at(0).live, 150U);
    QVERIFY(costs[0].bytes >= 150 * 6 * sizeof(float) && costs[0].step_seconds > 0);
    QCOMPARE(costs.at(1).step_seconds, 0.0);
    QCOMPARE(player.world().Hash(), hash);
  }

  void ThinsOutWhatWouldTakeTooLongToDraw() {
    const Player player = PlayText(
        R"({"emitters": [{"spawn": {"bursts": [{"count": 1000}]}, "init": {"size": 9}}]})");
    const Camera camera{.eye = {0, 0, 5}, .orthographic = true};
    ParticleDrawList list;
    player.world().Draw(camera.ToView(), list);
    QCOMPARE(ThinOut(list, camera, 1000, 1000, 2e9), 1.0);
    // Each quad fills the view's million pixels.
    QVERIFY(ThinOut(list, camera, 1000, 1000, 50e6) < 0.05);
    QCOMPARE(list.batches.at(0).count, 50U);
  }
};

}  // namespace emberbox::editor

QTEST_GUILESS_MAIN(emberbox::editor::EffectValuesTest)
#include "effect_values_test.moc"
