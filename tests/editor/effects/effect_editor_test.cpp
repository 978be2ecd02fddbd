#include <QCheckBox>
#include <QJsonDocument>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QUndoStack>
#include <set>

#include "document/strings.h"
#include "effects/color_control.h"
#include "effects/effect_fixture.h"
#include "effects/effect_tracks.h"
#include "effects/emitter_edits.h"
#include "effects/module_fields.h"
#include "effects/value_control.h"
#include "emberbox/internal/effect_io.h"

namespace emberbox::editor {
namespace {

constexpr const char* kTwo = R"({
  "version": 1,
  "params": {"heat": {"default": 1, "min": 0, "max": 3}},
  "emitters": [
    {
      "name": "red", // The first.
      "clock": {"delay": 0.5, "duration": 2.0},
      "spawn": {"rate": "40 * v.heat", "bursts": [{"count": 5, "time": {"min": 0.4, "max": 0.6}}]},
      "shape": {"type": "sphere", "radius": {"min": 0.2, "max": 0.4}, "offset": ["v.heat - 1", 0, 0]},
      "init": {"speed": 0.5, "size": 0.2},
      "look": {"color": "#ff0000"},
      "events": [{"on": "time", "at": 1, "do": {"notify": "pop"}}]
    },
    {"name": "green", "spawn": {"rate": 40}, "init": {"speed": 1, "size": 0.2}, "look": {"color": "#00ff00"}}
  ]
}
)";

template <typename Widget>
bool Holds(const QWidget& control) {
  const auto is_one = [](const QWidget* widget) {
    return dynamic_cast<const Widget*>(widget) != nullptr;
  };
  return is_one(&control) || std::ranges::any_of(control.findChildren<QWidget*>(), is_one);
}

/// Whether the control is made for that type, and for an object whether it has a row for each
/// field.
bool Suits(Control& control, const format::Type& type) {
  using format::Kind;
  const QString name = control.objectName();
  if (type.name == "Value") return Holds<ValueControl>(control);
  if (type.name == "Color") return Holds<ColorControl>(control);
  switch (type.kind) {
    case Kind::kBool:
      return Holds<QCheckBox>(control);
    case Kind::kNumber:
    case Kind::kInteger:
    case Kind::kExpression:
    case Kind::kTuple:
      return Holds<NumberField>(control);
    case Kind::kText:
    case Kind::kPath:
      return Holds<QLineEdit>(control);
    case Kind::kScript:
      return Holds<QPlainTextEdit>(control);
    case Kind::kChoice:
      return Holds<QComboBox>(control) &&
             control.findChild<QComboBox*>()->count() == std::ssize(type.choices);
    case Kind::kList:
    case Kind::kMap:
      return control.findChild<QWidget*>(name + ":add") != nullptr;
    case Kind::kOneOf:
      return control.findChild<QWidget*>(name + ":form") != nullptr || Holds<QComboBox>(control);
    default:
      break;
  }
  if (auto* more = control.findChild<QAbstractButton*>(name + ":more")) more->click();
  return std::ranges::all_of(type.fields, [&](const format::Field& field) {
    const auto adds = [&](const Addition& addition) {
      return addition.place == JsonPath{field.name};
    };
    // The list of emitters writes these two.
    return field.name == "emitters" || field.name == "remove" ||
           (type.name == "Emitter" && std::ranges::any_of(Additions(), adds)) ||
           control.findChild<QWidget*>(FromUtf8((control.slot().path / field.name).ToString()) +
                                       ":row") != nullptr;
  });
}

void CheckControls(const Slot& slot, std::set<const format::Type*>& seen, QStringList& faults) {
  const format::Type& type = *slot.type;
  if (type.name != "Value" && type.name != "Color" && !seen.insert(&type).second) return;
  const std::unique_ptr<Control> control(slot.controls->Make(slot));
  control->Refresh();
  if (!Suits(*control, type)) faults << FromUtf8(slot.path.ToString());
  if (type.name == "Value" || type.name == "Color") return;
  for (const format::Field& field : type.fields)
    CheckControls(slot.Child(field.name, *field.type), seen, faults);
  for (const format::TypePtr& part : type.parts) {
    const bool named = type.kind == format::Kind::kMap || slot.path == JsonPath{"emitters"};
    CheckControls(type.kind == format::Kind::kOneOf
                      ? slot.As(*part)
                      : slot.Child(named ? PathStep("green") : PathStep(0), *part),
                  seen, faults);
  }
}

}  // namespace

class EffectEditorTest final : public EffectFixture {
  Q_OBJECT

  void OpenTwo() {
    Write("two.fx.json", kTwo);
    Open("two.fx.json");
    ClickEmitter(1);
  }

  [[nodiscard]] int PixelsOf(QRgb color) const {
    const QImage picture = window().view().viewport()->grabFramebuffer();
    int count = 0;
    for (int y = 0; y < picture.height(); y += 2) {
      for (int x = 0; x < picture.width(); x += 2) count += picture.pixel(x, y) == color ? 1 : 0;
    }
    return count;
  }

  /// Makes what the editor makes for each of them, short of drawing.
  void OpenAll(const std::vector<converters::AssetSource>& sources, int least) {
    int opened = 0;
    for (const converters::AssetSource& source : sources) {
      if (source.format == nullptr || source.format->kind != AssetKind::kEffect) continue;
      Diagnostics ignored;
      const bool loads = converters::OpenAsset(source, {}, ignored).asset.has_value();
      Document effect({source.path, source.entry}, {});
      QVERIFY2((effect.playback().player() != nullptr) == loads && !effect.modified(),
               source.name.c_str());
      const std::vector<std::string> names = effect.definition().Names({"emitters"});
      QVERIFY2(EffectTracks(effect).tracks().size() >= names.size(), source.name.c_str());
      if (!loads || names.empty()) continue;
      const JsonPath emitter{"emitters", names[opened++ % names.size()]};
      std::unique_ptr<Control>(
          window().controls().Make(Slot::At(effect, emitter, window().controls())))
          ->Refresh();
      QVERIFY2(!effect.modified(), source.name.c_str());
    }
    qInfo("%d effects opened", opened);
    QVERIFY(opened >= least);
  }

 private Q_SLOTS:
  void EveryFieldHasAControlForItsType() {
    OpenTwo();
    std::set<const format::Type*> seen;
    QStringList faults;
    CheckControls(Slot::At(document(), {}, window().controls()), seen, faults);
    QCOMPARE(faults, QStringList());

    // The forms that values and colours take have their fields too.
    ClickEmitter(2);
    Choose("emitters.green.look.size:kind", {"Curve"});
    Choose("emitters.green.look.color:kind", {"Gradient"});
    Choose("emitters.green.init.size:kind", {"Random Range"});
    for (const auto& [path, type] :
         {std::pair("look.size", "Curve"), {"look.color", "Gradient"}, {"init.size", "Range"}}) {
      const QString name = QString("emitters.green.") + path;
      Choose(name + ":kind", {"All Options"});
      for (const format::Field& field : EffectType(type).fields) {
        const QString own = field.name == "curve" || field.name == "gradient" ? ":keys"
                            : type == std::string("Curve") && field.name == "interpolation"
                                ? ":interpolation"
                                : '.' + FromUtf8(field.name);
        QVERIFY2(Find(name + own).isVisible(), qPrintable(name + own));
      }
    }
  }

  void EverySampleEffectOpens() { OpenAll(converters::ShippedAssets(), 60); }

  void EveryCorpusEffectOpens() {
    const std::string corpus = qEnvironmentVariable("EMBERBOX_CORPUS").toStdString();
    if (corpus.empty() || !std::filesystem::is_directory(corpus))
      QSKIP("EMBERBOX_CORPUS names no folder");
    Diagnostics ignored;
    OpenAll(converters::FindAssets({&corpus, 1}, {}, ignored).assets, 1);
  }

  void WhateverCanBeAddedIsValid() {
    OpenTwo();
    for (const Starter& starter : EmitterStarters())
      Choose("add_emitter", {FromUtf8(starter.title)});
    QCOMPARE(document().definition().Names({"emitters"}).size(), 2 + EmitterStarters().size());
    QVERIFY(document().problems().empty());
    ClickEmitter(0);
    const auto tries = [&](const std::function<void(Edit&)>& change) {
      const bool changed = document().Change("Try", change);
      const QString problem =
          document().problems().empty() ? "" : FromUtf8(document().problems()[0].message);
      if (changed) document().history().undo();
      return problem;
    };
    const JsonPath green{"emitters", "green"};
    for (const Addition& addition : Additions()) {
      QCOMPARE(tries([&](Edit& edit) {
                 if (addition.title == "Weather") edit.Remove(green / "init");
                 AddToEmitter(edit, green, addition);
               }),
               "");
    }
    for (const std::string& type : EffectType("Shape").FindField("type")->type->choices) {
      QCOMPARE(tries([&](Edit& edit) {
                 SetVariant(edit, {"emitters", "red", "shape", "type"}, "Shape", type);
               }),
               "");
    }
  }

  void ScrubbingFromEitherSideGivesTheHashOfPlaying() {
    OpenTwo();
    Keys(Qt::Key_Home);
    std::vector<std::uint64_t> hashes{Hash()};
    for (int step = 1; step <= 200; ++step) {
      playback().Step(1);
      hashes.push_back(Hash());
    }
    double from = 9;
    for (const double to : {1.5, 0.1, 1.5, 3.2, 2.0, 0.0, 2.0}) {
      DragOn("effect_tracks", -1, std::exchange(from, to), to);
      QVERIFY(std::abs(playback().time() - to) < 0.02);
      QCOMPARE(Hash(), hashes.at(qRound(playback().time() * 60)));
    }
    Keys(Qt::Key_Comma);
    QCOMPARE(Hash(), hashes.at(qRound(playback().time() * 60)));

    DragOn("effect_tracks", -1, 4, 4.2, Qt::ShiftModifier);
    const Playback::Range range = playback().range().value();
    Keys(QKeySequence("Shift+R"));
    const std::uint64_t seed = playback().options().seed;
    QVERIFY(seed != 0);
    Run("pin_seed");
    Keys(Qt::Key_Space);
    QTRY_VERIFY_WITH_TIMEOUT(playback().options().seed != seed, 60'000);
    QVERIFY(playback().time() >= range.from && playback().time() < range.to);
  }

  void AChangeWhilePausedKeepsTheInstantAndTheParticles() {
    OpenTwo();
    playback().Seek(1.5);
    const std::vector<ParticleState> before = playback().player()->world().Particles();
    Type("emitters.red.init.size", "0.4");
    const std::vector<ParticleState> after = playback().player()->world().Particles();
    QCOMPARE(playback().time(), 1.5);
    QVERIFY(
        std::ranges::equal(before, after, {}, &ParticleState::position, &ParticleState::position));
    QCOMPARE(after.at(0).size[0], 0.4F);
    QCOMPARE(FromUtf8(Text()), QString(kTwo).replace(R"(0.5, "size": 0.2)", R"(0.5, "size": 0.4)"));

    Type("heat", "0");
    QCOMPARE(playback().player()->world().Stats().by_emitter.at("red"), 5U);
  }

  void SpansBurstsAndEventsDrag() {
    OpenTwo();
    const auto near = [this](const JsonPath& path, double value) {
      return std::abs(document().Get(path).number() - value) < 0.04;
    };
    const JsonPath red{"emitters", "red"};
    DragOn("effect_tracks", 0, 1.5, 2.5);
    QVERIFY(near(red / "clock" / "delay", 1.5) && near(red / "clock" / "duration", 2));
    DragOn("effect_tracks", 0, 3.5, 5.5);
    DragOn("effect_tracks", 0, 1.5, 1);
    QVERIFY(near(red / "clock" / "delay", 1) && near(red / "clock" / "duration", 4.5));
    DragOn("effect_tracks", 1, 1.5, 3);
    const JsonPath burst = red / "spawn" / "bursts" / 0;
    QVERIFY(near(burst / "time" / "min", 1.9) && near(burst / "time" / "max", 2.1));
    DragOn("effect_tracks", 2, 2, 4, Qt::AltModifier);
    QVERIFY(near(red / "events" / 0 / "at", 3) && near(red / "events" / 1 / "at", 1));
    Shot("effect-timeline");
    Keys(Qt::Key_Delete);
    QCOMPARE(document().Get(red / "events").items().size(), 1U);
    QCOMPARE(document().history().index(), 6);
    document().history().setIndex(0);
    QCOMPARE(Text(), kTwo);
  }

  void GizmosKeepRangesAndExpressions() {
    if (!window().view().failure().isEmpty()) QSKIP("there is no OpenGL");
    OpenTwo();
    document().SetCamera({.target = {}, .yaw = 0, .pitch = 0, .distance = 8, .orthographic = true});
    const int metre =
        qRound(window().view().viewport()->height() / document().camera().ViewHeight());
    DragHandle("shape.offset.x", {metre, 0});
    DragHandle("shape.radius", {-metre / 2, 0});
    QCOMPARE(
        JsonAt({"emitters", "red", "shape"}),
        R"({"type": "sphere", "radius": {"min": 0.7, "max": 0.9}, "offset": ["v.heat", 0, 0]})");
    Run("tool.direction");
    DragHandle("init.velocity", {0, -metre});
    QCOMPARE(JsonAt({"emitters", "red", "init", "velocity"}), "[0, 2.5, 0]");
    QCOMPARE(document().history().index(), 3);

    Run("tool.path");
    DragHandle("path.y", {0, -metre});
    QCOMPARE(playback().player()->emitter().position, (Position{0, 1, 0}));
    QTest::mouseClick(window().view().viewport(), Qt::LeftButton, {}, {60, 200});
    playback().Seek(2);
    QVERIFY(playback().player()->emitter().position[0] < -1);
    QCOMPARE(document().history().index(), 3);
    Run("show_bounds");
    Shot("effect-path");
  }

  void MuteSoloAndOverdrawChangeOnlyThePicture() {
    if (!window().view().failure().isEmpty()) QSKIP("there is no OpenGL");
    OpenTwo();
    playback().Seek(2);
    const std::uint64_t hash = Hash();
    const auto shown = [this] {
      return std::pair(PixelsOf(qRgb(255, 0, 0)) > 0, PixelsOf(qRgb(0, 255, 0)) > 0);
    };
    QCOMPARE(shown(), std::pair(true, true));
    ClickEmitter(1, 2);
    QCOMPARE(shown(), std::pair(false, true));
    ClickEmitter(1, 3);
    QCOMPARE(shown(), std::pair(true, false));
    Run("show_overdraw");
    QVERIFY(PixelsOf(qRgb(43, 16, 4)) > 0 && PixelsOf(qRgb(86, 32, 8)) > 0);
    Shot("effect-overdraw");
    QCOMPARE(Hash(), hash);
    QVERIFY(!document().modified());
  }

  void The2dSwitchFlattensTheEffectAndItsView() {
    OpenTwo();
    playback().Seek(2);
    const auto is_flat = [this] {
      playback().Settle();
      const std::vector<ParticleState> particles = playback().player()->world().Particles();
      return !particles.empty() && std::ranges::all_of(particles, [](const ParticleState& one) {
        return one.position[2] == 0;
      });
    };
    QVERIFY(!is_flat());
    Run("flat");
    QCOMPARE(JsonAt({"dimensions"}), "2");
    QVERIFY(is_flat());
    QTRY_VERIFY(document().camera().orthographic && document().camera().yaw == 0 &&
                document().camera().pitch == 0);
    Shot("effect-2d");
    Run("flat");
    QVERIFY(!is_flat());
    QTRY_VERIFY(!document().camera().orthographic);
  }

  void ExportsToBedrockAfterListingWhatIsLost() {
    Write(
        "comet.fx.json",
        R"({"emitters": [{"spawn": {"rate": 37}, "init": {"speed": 1}, "look": {"trail": {}}}]})");
    Open("comet.fx.json");
    OnDialog([this](QWidget& dialog) {
      const auto* losses = dialog.findChild<QListWidget*>("losses");
      const bool listed =
          losses != nullptr && !losses->findItems("trail", Qt::MatchContains).empty();
      const bool written = !Read("comet.particle.json").isEmpty();
      Shot("effect-bedrock");
      QTest::keyClick(&dialog, Qt::Key_Return);
      QVERIFY(listed && !written);
    });
    Run("export_bedrock");
    WaitForJobs();
    const QJsonValue components =
        QJsonDocument::fromJson(Read("comet.particle.json"))["particle_effect"]["components"];
    QCOMPARE(components["minecraft:emitter_rate_steady"]["spawn_rate"].toDouble(), 37.0);
  }

  void WarnsOfABudget() {
    OpenTwo();
    window().ShowPanel("cost");
    Pick("budget", "Console: 200 a layer");
    QCOMPARE(Find<QLabel>("budget_verdict").text(), "Within the budget");
    Type("emitters.red.spawn.rate", "400");
    QTRY_VERIFY(Find<QLabel>("budget_verdict").text().contains("over the budget of 200"));
  }

  void ARunawayValueLeavesTheWindowItsTurn() {
    OpenTwo();
    ClickEmitter(2);
    playback().Seek(9);
    Click("emitters.green.spawn:more");
    Type("emitters.green.spawn.max", "1000000000");
    Type("emitters.green.spawn.rate", "1000000000");
    // The edit is in, and the replay goes on in slices.
    QVERIFY(!playback().settled());
    QCOMPARE(playback().player()->world().particle_count(), playback().particle_limit());
    Shot("effect-runaway");
    Keys(QKeySequence::Undo);
    QCOMPARE(JsonAt({"emitters", "green", "spawn", "rate"}), "40");
    QTRY_VERIFY(playback().settled());
    QCOMPARE(playback().player()->time(), 9.0);
  }
};

}  // namespace emberbox::editor

EMBERBOX_EDITOR_TEST(emberbox::editor::EffectEditorTest)
#include "effect_editor_test.moc"
