// Whole jobs of an effect artist, with mouse and keys. The first is docs/first-effect.md.

#include <QListWidget>
#include <QMimeData>
#include <QScrollArea>

#include "document/strings.h"
#include "effects/curve_editor.h"
#include "effects/effect_fixture.h"
#include "effects/gradient_editor.h"
#include "emberbox/pack.h"
#include "paint/pixel_canvas.h"

namespace emberbox::editor {

class EffectJobTest final : public EffectFixture {
  Q_OBJECT

  void ScrollTo(const QString& name) const {
    QWidget& widget = Find(name);
    for (QWidget* above = &widget; above != nullptr; above = above->parentWidget()) {
      if (auto* area = qobject_cast<QScrollArea*>(above)) area->ensureWidgetVisible(&widget, 0, 60);
    }
  }

  void MakeFlames() {
    Choose("add_emitter", {"Plain"});
    RenameSelected("flames");
    const QString flames = "emitters.flames.";
    Type(flames + "spawn.rate", "70");
    Pick(flames + "shape.type", "disc");
    Type(flames + "shape.radius", "0.2");
    Choose(flames + "init.lifetime:kind", {"Random Range"});
    Type(flames + "init.speed", "0");
    Type(flames + "init.velocity[1]", "0.9");
    Type(flames + "init.size", "0.24");
    DragOn("effect_tracks", -1, 1, 2);
    Keys(Qt::Key_A);
    Shot("effect-emitter");

    for (const char* module : {"spawn", "shape", "init"}) Click(flames + module + ":row");
    Choose(flames + "look.size:kind", {"Curve"});
    auto& curve = Find<CurveEditor>(flames + "look.size:keys");
    Drag(curve, curve.PointAt(0, 1).toPoint(), curve.PointAt(0, 0.5).toPoint(),
         Qt::ControlModifier);
    QTest::mouseDClick(&curve, Qt::LeftButton, {}, curve.PointAt(0.25, 1.1).toPoint());
    Type(flames + "look.size:time", "0.25");
    Type(flames + "look.size.curve[1][1]", "1.1");
    const int steps = document().history().index();
    Drag(curve, curve.PointAt(1, 1).toPoint(), curve.PointAt(1, 0).toPoint());
    QCOMPARE(document().history().index(), steps + 1);
    Pick(flames + "look.size:interpolation", "Smooth");
    QCOMPARE(JsonAt({"emitters", "flames", "look", "size"}),
             R"({"curve": [[0, 0.5], [0.25, 1.1], [1, 0]], "interpolation": "smooth"})");

    Choose(flames + "look.color:kind", {"Gradient"});
    auto& gradient = Find<GradientEditor>(flames + "look.color:keys");
    QTest::mouseClick(&gradient, Qt::LeftButton, {}, gradient.StopAt(0).toPoint());
    Type(flames + "look.color.gradient[0][1]", "ffb44060");
    QTest::mouseClick(&gradient, Qt::LeftButton, {}, gradient.StopAt(1).toPoint());
    Type(flames + "look.color.gradient[1][1]", "#80100000");
    QTest::mouseDClick(&gradient, Qt::LeftButton, {}, gradient.StopAt(0.6).toPoint());
    Type(flames + "look.color.gradient[1][1]", "#f0500c");
    Drag(gradient, gradient.StopAt(0.6).toPoint(), gradient.StopAt(0.4).toPoint());
    Drag(gradient, gradient.AlphaAt(0.4, 1).toPoint(), gradient.AlphaAt(0.4, 0.5).toPoint());
    QCOMPARE(JsonAt({"emitters", "flames", "look", "color"}),
             "{\"gradient\": [[0, \"#ffb44060\"], [0.4, \"#f0500c80\"], [1, \"#80100000\"]]}");
    Pick(flames + "look.blend", "add");
  }

  /// Drags the folder's campfire from the library to a point in a part's frame, in metres.
  void DropOnto(const char* part, const Vec3& offset) {
    window().ShowPanel("library");
    Choose("library_source", {"This File's Folder"});
    auto& library = Find<QListWidget>("library");
    const QListWidgetItem* item = library.findItems("campfire", Qt::MatchExactly).value(0);
    QVERIFY(item != nullptr);
    const std::unique_ptr<QMimeData> dragged(
        library.model()->mimeData({library.indexFromItem(item)}));
    Viewport& viewport = *window().view().viewport();
    const ModelPose& pose = *playback().player()->pose();
    const Vec3 pivot = PartFrame(pose.matrices[pose.model->FindPart(part).value()]).Point(offset);
    const QPoint at = Lens(document().camera(), viewport.size()).Project(ToPoint(pivot))->toPoint();
    QDragEnterEvent enter(at, Qt::CopyAction, dragged.get(), Qt::LeftButton, {});
    QDragMoveEvent move(at, Qt::CopyAction, dragged.get(), Qt::LeftButton, {});
    QDropEvent drop(at, Qt::CopyAction, dragged.get(), Qt::LeftButton, {});
    for (QEvent* event : std::initializer_list<QEvent*>{&enter, &move, &drop}) {
      QApplication::sendEvent(&viewport, event);
    }
    Settle();
  }

  [[nodiscard]] std::uint64_t PackedHash(const char* name, const PlayerOptions& options,
                                         double time) const {
    Diagnostics diagnostics;
    const Pack pack = Pack::Open(ToPath(Path("game.ebpack")), diagnostics).value();
    Player player =
        Player::Create(pack.Load(name, diagnostics).value(), options, diagnostics).value();
    player.Seek(time);
    return player.world().Hash();
  }

 private Q_SLOTS:
  void MakesACampfireAndShipsIt() {
    if (!window().view().failure().isEmpty()) QSKIP("there is no OpenGL");
    Document& fire = New("Empty effect", "campfire");
    playback().SetPlaying(false);
    Shot("effect-empty");
    MakeFlames();
    if (QTest::currentTestFailed()) return;
    Choose("add_emitter", {"Smoke"});
    DragOn("effect_tracks", 1, 5, 5.5, Qt::NoModifier);
    QVERIFY(std::abs(fire.Get({"emitters", "smoke", "clock", "delay"}).number() - 0.5) < 0.04);
    Run("night");
    DragOn("effect_tracks", -1, 2, 3);
    Keys(Qt::Key_A);
    ClickEmitter(1);
    QTest::mouseClick(
        &Find("emitters.flames.look.size:keys"), Qt::LeftButton, {},
        Find<CurveEditor>("emitters.flames.look.size:keys").PointAt(0.25, 1.1).toPoint());
    ScrollTo("emitters.flames.look.blend");
    Shot("effect-curves");
    SaveAs("campfire.fx.json");
    QVERIFY(!fire.modified() && fire.problems().empty());
    QCOMPARE(Read("campfire.fx.json").toStdString(), Text());
    const WorldStats stats = playback().player()->world().Stats();
    QVERIFY(stats.by_emitter.at("flames") > 50 && stats.by_emitter.at("smoke") > 10);

    AnswerOutput("sheet.png", {{"film_columns", "3"}, {"film_rows", "2"}, {"film_width", "48"}},
                 "effect-flipbook");
    Run("bake_flipbook");
    WaitForJobs();
    const QImage sheet(Path("sheet.png"));
    QCOMPARE(sheet.size(), QSize(144, 256));
    QCOMPARE(qAlpha(sheet.pixel(0, 0)), 0);
    QVERIFY(sheet.copy(0, 0, 48, 128) != sheet.copy(96, 128, 48, 128));

    Write("totem.model.json", R"({"version": 1, "extends": "emberbox:villager_golem",
      "animations": {"cast": {"length": 3, "loop": true, "parts": {"head": {"rot": [0, "math.sin(q.anim_time * 120) * 50", 0]}}}}})");
    Document& totem = Open("totem.model.json");
    DropOnto("head", {0, 0.2F, 0});
    QCOMPARE(JsonAt({"effects", "campfire", "effect"}), R"("campfire.fx.json")");
    QVERIFY(totem.definition().Has({"effects", "campfire", "part"}));
    Pick("clip", "cast");
    DragOn("worn_tracks", 0, 0, 0.5);
    QCOMPARE(JsonAt({"effects", "campfire", "clip"}), R"("cast")");
    DragOn("worn_tracks", -1, 0.1, 0.3);
    QCOMPARE(playback().player()->world().particle_count(), 0U);
    DragOn("worn_tracks", -1, 0.3, 2);
    const std::size_t worn = playback().player()->world().particle_count();
    QVERIFY(worn > 50);
    Shot("effect-worn");
    SaveAs("totem.model.json");

    // The model shows an edit to its effect before that is saved.
    Open("campfire.fx.json");
    Click("emitters.flames.spawn:row");
    Type("emitters.flames.spawn.rate", "200");
    Open("totem.model.json");
    QVERIFY(fire.modified() && playback().player()->world().particle_count() > 2 * worn);

    AnswerOutput("game", {{"pack_contents", "Every"}}, "effect-pack");
    Keys(QKeySequence("Ctrl+B"));
    WaitForJobs();
    QCOMPARE(PackedHash("totem", playback().options(), playback().time()), Hash());
    QCOMPARE(PackedHash("campfire", {}, fire.playback().time()),
             fire.playback().player()->world().Hash());
  }

  void DropsAnEffectOnALocator() {
    if (!window().view().failure().isEmpty()) QSKIP("there is no OpenGL");
    Write("campfire.fx.json", R"({"emitters": [{"spawn": {"rate": 20}}]})");
    Write("post.model.json", R"({"parts": [{"name": "post", "pos": [0, 24, 0],
      "boxes": [{"origin": [-2, -16, -2], "size": [4, 16, 4]}],
      "locators": [{"name": "foot"}, {"name": "top", "pos": [0, -16, 0]}]}]})");
    Open("post.model.json");
    DropOnto("post", {0, 1, 0});
    QCOMPARE(JsonAt({"effects", "campfire"}),
             R"({"effect": "campfire.fx.json", "locator": "top"})");
    playback().Seek(0.5);
    const Position born = playback().player()->world().Particles().at(0).position;
    QVERIFY(std::hypot(born[0], born[1] - 1, born[2]) < 1e-5);
  }

  void MakesAFirework() {
    New("Empty effect", "firework");
    playback().SetPlaying(false);
    Choose("add_emitter", {"For Events"});
    RenameSelected("stars");
    Type("emitters.stars.init.speed", "2.5");
    Type("emitters.stars.init.lifetime", "1.2");
    Choose("add_module", {"Motion"});
    Type("emitters.stars.motion.drag", "1.5");
    Choose("add_module", {"Trail"});
    Choose("emitters.stars.look.color:kind", {"Gradient"});
    Choose("emitters.stars.look.color:presets", {"Magic"});
    Choose("add_emitter", {"Burst"});
    Type("emitters.burst.spawn.bursts[0].count", "1");
    Click("emitters.burst.motion:remove");
    Choose("emitters.burst.init.speed:kind", {"Constant"});
    Click("emitters.burst.init:more");
    Pick("emitters.burst.init.direction", "This way:");
    Choose("add_module", {"Event", "When a Particle Dies"});
    Type("emitters.burst.events[0].do.count", "80");
    ClickEmitter(1);
    RenameSelected("petals");
    QCOMPARE(JsonAt({"emitters", "burst", "events"}),
             R"([{"on": "death", "do": {"emit": "petals", "count": 80}}])");
    playback().Survey();
    DragOn("effect_tracks", -1, 0.2, 1.4);
    QCOMPARE(playback().player()->world().Stats().by_emitter.at("petals"), 80U);
    QVERIFY(document().problems().empty());
    ClickEmitter(2);
    Keys(Qt::Key_A);
    Run("tool.direction");
    Run("show_paths");
    ScrollTo("emitters.burst.events[0].do.count");
    Shot("effect-firework");

    OnDialog([this](QWidget& dialog) {
      QVERIFY(
          !dialog.findChild<QListWidget*>("losses")->findItems("event", Qt::MatchContains).empty());
      Shot("effect-losses");
      QTest::keyClick(&dialog, Qt::Key_Return);
    });
    Run("export_luanti");
    WaitForJobs();
    QVERIFY(Read("firework.lua").contains("add_particle"));
    if (!window().view().failure().isEmpty()) return;
    AnswerOutput("firework.gif", {{"film_width", "32"}, {"film_height", "24"}, {"film_rate", "5"}},
                 "effect-gif");
    Run("record_gif");
    WaitForJobs();
    QVERIFY(Read("firework.gif").startsWith(QByteArray("GIF89a\x20\0\x18\0", 10)));
  }

  void MakesARuneWhirl() {
    if (!window().view().failure().isEmpty()) QSKIP("there is no OpenGL");
    New("Empty effect", "whirl");
    playback().SetPlaying(false);
    Choose("add_emitter", {"Plain"});
    Pick("emitters.emitter.shape.type", "circle");
    Type("emitters.emitter.shape.radius", "0.6");
    Type("emitters.emitter.init.speed", "0");
    Type("emitters.emitter.init.lifetime", "3");
    Type("emitters.emitter.init.size", "0.2");
    Type("emitters.emitter.init.velocity[1]", "0.7");
    Choose("add_module", {"Force", "Vortex"});
    Choose("add_module", {"Kill Plane"});
    DragOn("effect_tracks", -1, 1, 4);
    Keys(Qt::Key_A);
    Run("tool.forces");
    DragHandle("kill.plane[3]", {0, -60});
    const double ceiling = -document().Get({"emitters", "emitter", "kill", "plane", 3}).number();
    QVERIFY(ceiling > 1);
    double highest = 0;
    for (const ParticleState& particle : playback().player()->world().Particles()) {
      highest = std::max(highest, particle.position[1]);
    }
    QVERIFY(highest > ceiling - 0.1 && highest < ceiling);
    Shot("effect-forces");

    window().ShowPanel("sprite");
    QVERIFY(QFile::copy(EMBERBOX_SAMPLES "/effects/console/particles.png", Path("sprites.png")));
    Type("emitters.emitter.look.texture", "sprites.png");
    Pick("sprite_mode", "Slots of a sheet");
    auto& canvas = Find<PixelCanvas>("sprite_picker");
    const auto cell = [&](int column, int row) {
      return canvas.view()
          .map(QPointF(column + 0.5, row + 0.5) * canvas.image().width() / 16)
          .toPoint();
    };
    Drag(canvas, cell(7, 11), cell(0, 11));
    QCOMPARE(JsonAt({"emitters", "emitter", "look", "slot"}), "176");
    QCOMPARE(JsonAt({"emitters", "emitter", "look", "frames"}), R"({"count": 8, "reverse": true})");
    Click("add_sprite");
    Drag(canvas, cell(3, 14), cell(3, 14));
    QCOMPARE(JsonAt({"emitters", "emitter", "look", "sprites"}),
             R"([{}, {"slot": 227, "frames": {"count": 1}}])");
    QVERIFY(document().problems().empty());
    window().ShowPanel("cost");
    Run("night");
    Run("tool.shape");
    Keys(Qt::Key_A);
    Shot("effect-sprite");
  }
};

}  // namespace emberbox::editor

EMBERBOX_EDITOR_TEST(emberbox::editor::EffectJobTest)
#include "effect_job_test.moc"
