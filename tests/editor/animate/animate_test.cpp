// The Animate workspace, with mouse and keys.

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>
#include <QSlider>
#include <QTreeWidget>
#include <QUndoStack>

#include "animate/clip_sampler.h"
#include "animate/graph_view.h"
#include "animate/key_copies.h"
#include "document/strings.h"
#include "support/editor_fixture.h"
#include "support/posing_hands.h"
#include "timeline/track_view.h"

namespace emberbox::editor::animate {
namespace {

constexpr const char* kBeast = R"({
  "inputs": {"walk_distance": 0, "walk_speed": {"min": 0, "max": 1}, "sitting": false},
  "parts": [
    {"name": "body", "pos": [0, 8, 0], "boxes": [{"origin": [-4, 0, -2], "size": [8, 8, 4]}],
     "children": [
       {"name": "leg", "repeat": 2, "pos": ["v.i ? 2.5 : -2.5", 8, 0], "texOffs": [24, 0],
        "boxes": [{"origin": [-1, 0, -1], "size": [2, 8, 2]}]},
       {"name": "tail", "pos": [0, 2, 2], "rot": [30, 0, 0], "texOffs": [32, 0],
        "boxes": [{"origin": [-1, 0, 0], "size": [2, 2, 6]}]}]}
  ],
  "animations": {
    "walk": {"length": 1, "loop": true, "parts": {
      "leg0": {"rot": [
        {"time": 0, "value": [40, 10, 0]},
        {"time": 0.50, "value": [-40, 0, 0]}, // Furthest ahead.
        {"time": 1, "value": [20, 0, 0]}
      ]},
      "tail": {"rot": [0, "10 * q.anim_time", 0]}
    }},
    "crouch": {"parts": {"leg0": {"rot": [80, 0, 0]}}},
    "sit": {"auto": true, "weight": "q.sitting", "axes": "blockbench", "clock": "q.walk_distance",
      "parts": {"body": {"pos": [{"time": 0, "value": 0}, {"time": 2, "value": [0, -4, 0]}]}}}
  }
})";

constexpr int kEventRow = 1;
constexpr int kLegRow = 2;

}  // namespace

class AnimateTest : public EditorFixture {
  Q_OBJECT

  void Start(const char* text = kBeast) {
    Write("beast.model.json", text);
    Open("beast.model.json");
    Click("animate_space");
    QTRY_VERIFY(tracks().isVisible());
  }

  [[nodiscard]] TrackView& tracks() const { return Find<TrackView>("key_tracks"); }
  [[nodiscard]] QString Written(const char* part, const char* channel = "rot") const {
    return JsonAt(PathOf(CurrentClip(document()), Lane{part, channel}));
  }
  /// "0 0.5 1".
  [[nodiscard]] QString Times(const char* part) const {
    QStringList times;
    for (const Json& key : document().Get(PathOf("walk", Lane{part, "rot"})).items())
      times << QString::number(TimeOf(key));
    return times.join(' ');
  }
  [[nodiscard]] const PartPose& Posed(const char* part) const {
    const ModelPose& pose = *document().playback().player()->pose();
    return pose.parts[*pose.model->FindPart(part)];
  }
  void ClickTrack(int row, double time, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::mouseClick(tracks().viewport(), Qt::LeftButton, modifiers, tracks().PointAt(row, time));
  }
  void DragKey(int row, double from, double to, Qt::KeyboardModifiers modifiers = {}) const {
    Drag(*tracks().viewport(), tracks().PointAt(row, from), tracks().PointAt(row, to), modifiers);
  }
  void Seek(double time) const { ClickTrack(-1, time); }
  void ChooseClip(const QString& name) const {
    auto& list = Find<QTreeWidget>("clip_list");
    QTreeWidgetItem* item = list.findItems(name, Qt::MatchExactly).at(0);
    list.scrollToItem(item);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(item).center());
  }
  void Turn(double degrees) const { TurnAboutX(window(), degrees); }

 private Q_SLOTS:
  void ThePlayheadShowsTheClipAsItIsKeyed() {
    Start();
    QCOMPARE(CurrentClip(document()), "walk");
    Seek(0.25);
    QCOMPARE(Posed("leg0").rot, (Vec3{0, 5, 0}));
    Seek(1);  // A game would be at the start of the next loop.
    QCOMPARE(Posed("leg0").rot[0], 20.0F);
    ChooseClip("sit");  // Its own weight and clock are at 0.
    Seek(1);
    QCOMPARE(Posed("body").pos[1], 10.0F);
    QCOMPARE(ClipSampler(document()).At({"body", "pos"}, 1), Point(0, -2, 0));
    Click("model_space");
    QCOMPARE(Posed("body").pos[1], 8.0F);
    Click("animate_space");
    QCOMPARE(Posed("body").pos[1], 10.0F);
    QCOMPARE(Text(), kBeast);
  }

  void AGizmoKeysTheCopyThatWasClicked() {
    Start();
    Keys(Qt::Key_3);
    ClickOnModel(window(), {3.5, 22, 0});
    Seek(0.3);
    Turn(25);
    QCOMPARE(Written("leg1"), R"([{"time": 0.3, "value": [25, 0, 0]}])");
    QCOMPARE(document().history().count(), 1);
    Turn(10);
    QCOMPARE(Written("leg1"), R"([{"time": 0.3, "value": [35, 0, 0]}])");
    QCOMPARE(Posed("leg1").rot[0], 35.0F);
    Shot("animate_gizmo");

    // Between keys it starts from what the curve comes to, and an expression gains a term.
    SelectPart(document(), "leg0");
    Seek(0.25);
    Turn(15);
    QCOMPARE(JsonAt(PathOf("walk", KeyRef{{"leg0", "rot"}, 1})),
             R"({"time": 0.25, "value": [15, 5, 0]})");
    SelectPart(document(), "tail");
    Type("pose.rot[0]", "math.sin(q.anim_time)");
    Turn(-20);
    QCOMPARE(Written("tail"), R"(["math.sin(q.anim_time) - 20", "10 * q.anim_time", 0])");
    QCOMPARE(JsonAt({"parts", "tail", "rot"}), "[30, 0, 0]");
  }

  void TheMoveAndScaleGizmosKeyTheirChannels() {
    Start();
    Keys(Qt::Key_1);
    SelectPart(document(), "body");
    Seek(0.3);
    const auto pull = [this](const char* handle, const Point& by, Qt::KeyboardModifiers keys = {}) {
      const QPoint grip = window().view().FindHandle(handle).value().toPoint();
      Drag(*window().view().viewport(), grip,
           grip + OnModel(window(), by) - OnModel(window(), Point(0)), keys);
    };
    Keys(Qt::Key_V);
    pull("move.y", {0, -3, 0});
    QCOMPARE(Written("body", "pos"), R"([{"time": 0.3, "value": [0, -3, 0]}])");
    QCOMPARE(Posed("body").pos, (Vec3{0, 5, 0}));

    // 16 pixels of the model add 1.
    Keys(Qt::Key_S);
    pull("scale.x", {8, 0, 0});
    QCOMPARE(Written("body", "scale"), R"([{"time": 0.3, "value": [1.5, 1, 1]}])");
    pull("scale.x", {4, 0, 0}, Qt::AltModifier);
    QCOMPARE(Posed("body").scale, (Vec3{1.75F, 1.25F, 1.25F}));
    QCOMPARE(document().history().count(), 3);
  }

  void AGizmoFollowsTheMouseInAnotherToolsAxes() {
    Start();
    ChooseClip("sit");
    Keys(Qt::Key_3);
    SelectPart(document(), "body");
    Turn(30);
    QCOMPARE(Written("body"), R"([{"time": 0, "value": [-30, 0, 0]}])");
    QCOMPARE(Posed("body").rot[0], 30.0F);
  }

  void WithoutAutoKeyAPoseLastsOnlyIfItIsKeyed() {
    Start();
    Keys(Qt::Key_3);
    Keys(Qt::SHIFT | Qt::Key_K);
    SelectPart(document(), "leg1");
    Turn(30);
    QCOMPARE(Posed("leg1").rot[0], 30.0F);
    QCOMPARE(Text(), kBeast);
    Seek(0.5);
    QCOMPARE(Posed("leg1").rot[0], 0.0F);
    Turn(-15);
    Keys(Qt::Key_K);
    QCOMPARE(Written("leg1"), R"([{"time": 0.5, "value": [-15, 0, 0]}])");
  }

  void KeysAreMovedCopiedAndDeleted() {
    Start();
    DragKey(kLegRow, 0.5, 0.612);
    QCOMPARE(FromUtf8(Text()), QString(kBeast).replace("0.50", "0.6"));
    Keys(QKeySequence::Undo);
    // It passes over the key at 0.5, which must come through as it was.
    DragKey(kLegRow, 1, 0);
    QCOMPARE(Times("leg0"), "0 0.5");
    QCOMPARE(Posed("leg0").rot[0], 20.0F);
    QVERIFY(Text().find(R"(0.50, "value": [-40, 0, 0]})") != std::string::npos);
    QVERIFY(Text().find("// Furthest ahead.") != std::string::npos);
    Keys(QKeySequence::Undo);
    QCOMPARE(Text(), kBeast);

    DragKey(kLegRow, 0, 0.2, Qt::AltModifier);
    QCOMPARE(Times("leg0"), "0 0.2 0.5 1");
    ClickTrack(kLegRow, 1, Qt::ShiftModifier);
    DragKey(kLegRow, 0.2, 0.4);
    QCOMPARE(Times("leg0"), "0 0.4 0.5 1.2");
    QCOMPARE(JsonAt({"animations", "walk", "length"}), "1.2");
    Keys(Qt::Key_Delete);
    QCOMPARE(Times("leg0"), "0 0.5");
    Keys(QKeySequence::SelectAll);
    Keys(Qt::Key_Delete);
    QCOMPARE(JsonAt({"animations", "walk", "parts"}), "{}");
  }

  void KeysArePastedAsTheyAreOrMirrored() {
    Start();
    ClickTrack(0, 0);
    Keys(QKeySequence::Copy);
    Seek(0.75);
    Keys(QKeySequence::Paste);
    QCOMPARE(Times("leg0"), "0 0.5 0.75 1");
    Keys(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
    QCOMPARE(Written("leg1"), R"([{"time": 0.75, "value": [40, -10, 0]}])");
    ChooseClip("sit");
    Keys(QKeySequence::Paste);
    QCOMPARE(Written("leg0"), R"([{"time": 0, "value": [-40, -10, 0]}])");

    const std::string before = Text();
    ChooseClip("crouch");
    Keys(QKeySequence::Paste);  // Onto a formula.
    QGuiApplication::clipboard()->setText("{not keys");
    Keys(QKeySequence::Paste);
    QCOMPARE(Text(), before);
  }

  void APoseIsMirroredOrFlipped() {
    Start();
    Keys(Qt::Key_M);
    QCOMPARE(Posed("leg0").rot, (Vec3{0, 0, 0}));
    QCOMPARE(Posed("leg1").rot, (Vec3{40, -10, 0}));
    QCOMPARE(Written("tail"), R"([0, "10 * q.anim_time", 0])");
    SelectPart(document(), "leg1");
    Keys(Qt::Key_M);
    QCOMPARE(Posed("leg0").rot, (Vec3{40, 10, 0}));
    QCOMPARE(Posed("leg1").rot, (Vec3{40, -10, 0}));

    const Model& humanoid = *Open("emberbox:humanoid").asset()->model;
    for (const auto& [part, twin] :
         {std::pair("arm0", "arm1"), {"leg1", "leg0"}, {"head", "head"}, {"body", "body"}}) {
      QCOMPARE(TwinOf(humanoid, part), twin);
    }
  }

  void EachKeyHasItsOwnInterpolation() {
    Start();
    ClickTrack(kLegRow, 0);
    Seek(0.25);
    Click("interpolation.step");
    QCOMPARE(Posed("leg0").rot[0], 40.0F);
    Run("easing.in_quad");
    QCOMPARE(Posed("leg0").rot[0], 20.0F);  // A quarter of the way from 40 to -40.
    Click("interpolation.linear");
    QCOMPARE(Text(), kBeast);
  }

  void TheGraphDragsKeysAndHandles() {
    Start();
    ClickTrack(kLegRow, 1);
    Click("interpolation.catmullRom");  // Which must not keep the next key from having handles.
    ClickTrack(kLegRow, 0.5);
    Click("interpolation.bezier");
    window().ShowPanel("graph");
    auto& view = Find<GraphView>("graph_view");
    QTRY_VERIFY(view.isVisible());
    QCOMPARE(view.graph().curve.back().value, Point(20, 0, 0));
    const JsonPath key = PathOf("walk", KeyRef{{"leg0", "rot"}, 1});
    const auto number = [&](const char* field) { return document().Get(key / field / 0).number(); };

    Drag(view, view.PointOf({1, 0}).toPoint(), view.PointAt(0.4, -20).toPoint());
    QCOMPARE(JsonAt(key / "time"), "0.4");
    QVERIFY(std::abs(number("value") + 20) <= 2);
    QCOMPARE(document().history().count(), 3);
    Drag(view, view.PointOf({1, 0, 1}).toPoint(),
         view.PointAt(0.6, number("value") + 30).toPoint());
    QVERIFY(std::abs(number("rightTime") - 0.2) < 0.01);
    QVERIFY(std::abs(number("rightValue") - 30) <= 2);
    QVERIFY(std::abs(number("leftValue") / -0.1 - number("rightValue") / number("rightTime")) < 1);
    Shot("animate_graph");
    // Half way along a Bezier is (p0 + 3 p1 + 3 p2 + p3) / 8, in time and in value.
    document().playback().Seek((0.4 + 3 * (0.4 + number("rightTime")) + 3 * 0.9 + 1) / 8);
    const double middle = (4 * number("value") + 3 * number("rightValue") + 4 * 20) / 8;
    QVERIFY(std::abs(Posed("leg0").rot[0] - middle) < 0.01);
  }

  void AChannelTakesAnExpressionOrKeys() {
    Start();
    SelectPart(document(), "leg1");
    Type("pose.pos[1]", "-2 * q.anim_time");
    QCOMPARE(Written("leg1", "pos"), R"([0, "-2 * q.anim_time", 0])");
    Seek(0.5);
    QCOMPARE(Posed("leg1").pos[1], 7.0F);
    Click("pose.visible");
    QCOMPARE(Written("leg1", "visible"), R"([{"time": 0.5, "value": false}])");
    Keys(Qt::CTRL | Qt::Key_3);
    ClickOnModel(window(), {-3.5, 20, -3.4});  // The other copy, which is swung forwards.
    Click("pose.rot:formula");
    QCOMPARE(Written("leg0"), "[-40, 0, 0]");
    Click("pose.rot:key");
    QCOMPARE(Written("leg0"), R"([{"time": 0.5, "value": [-40, 0, 0]}])");
    Click("pose.rot:key");
    QCOMPARE(Written("leg0"), "null");
  }

  void EventsAreAddedNamedAndMoved() {
    Start();
    QTest::mouseDClick(tracks().viewport(), Qt::LeftButton, {}, tracks().PointAt(kEventRow, 0.3));
    Type("animations.walk.events[0].name", "step");
    DragKey(kEventRow, 0.3, 0.8, Qt::AltModifier);
    QCOMPARE(JsonAt({"animations", "walk", "events"}),
             R"([{"time": 0.3, "name": "step"}, {"time": 0.8, "name": "step"}])");
    Shot("animate_event");
  }

  void ClipsAreAddedRenamedAndRemoved() {
    Start();
    Click("duplicate_clip");
    QTest::keyClicks(&Find<QLineEdit>("clip_list"), "run");
    Keys(Qt::Key_Return);
    QTRY_COMPARE(CurrentClip(document()), "run");
    QCOMPARE(JsonAt({"animations", "run"}), JsonAt({"animations", "walk"}));
    Type("animations.run.length", "0.5");
    QCOMPARE(document().playback().length(), 0.5);
    Click("delete_clip");
    QCOMPARE(CurrentClip(document()), "walk");
    QCOMPARE(Text(), kBeast);
  }

  void AnInheritedClipGetsOnlyTheChannelThatChanged() {
    Write("base.model.json", kBeast);
    Start(R"({"extends": "base.model.json"})");
    DragKey(kLegRow, 0.5, 0.7);
    const Json& own = document().definition().own()["animations"]["walk"];
    QVERIFY(own["merge"].boolean());
    QCOMPARE(own["parts"].members().size(), 1U);
    QCOMPARE(Times("leg0"), "0 0.7 1");
    Seek(1);
    QCOMPARE(Posed("tail").rot[1], 10.0F);
    QCOMPARE(Posed("leg0").rot[0], 20.0F);
  }

  void TwoClipsBlend() {
    Start();
    auto& other = Find<QComboBox>("blend_clip");
    QTest::keyClicks(&other, "c");
    QCOMPARE(Posed("leg0").rot[0], 60.0F);
    QTest::keyClick(&Find<QSlider>("blend_share"), Qt::Key_End);
    QCOMPARE(Posed("leg0").rot, (Vec3{80, 0, 0}));
    ChooseClip("crouch");
    ChooseClip("walk");
    QCOMPARE(other.currentIndex(), 0);
    QCOMPARE(Posed("leg0").rot[0], 40.0F);
    QCOMPARE(Text(), kBeast);
  }

  void OnionSkinOutlinesTheKeysOnEitherSide() {
    Start();
    Keys(Qt::Key_3);
    Seek(0.25);
    // The foot is 8 pixels down the leg, which is turned by 40 degrees and then by -40.
    const auto tinted = [&](double z, int (*more)(QRgb)) {
      const QImage picture = window().view().viewport()->grabFramebuffer();
      const QPoint foot = OnModel(window(), {-2.5, 16 + 6.13, z});
      int count = 0;
      for (int i = 0; i < 41 * 41; ++i) {
        const QRgb pixel = picture.pixel(foot + QPoint(i % 41 - 20, i / 41 - 20));
        count += more(pixel) > qRed(pixel) + 60 ? 1 : 0;
      }
      return count;
    };
    QCOMPARE(tinted(5.14, qBlue) + tinted(-5.14, qGreen), 0);
    Keys(Qt::Key_O);
    QVERIFY(tinted(5.14, qBlue) > 10);
    QVERIFY(tinted(-5.14, qGreen) > 10);
    Shot("animate_onion");
  }

  void InputsDriveTheCatalogue() {
    Open("emberbox:humanoid");
    Click("animate_space");
    ChooseClip("No clip");
    QTest::keyClick(&Find<QSlider>("walk_speed"), Qt::Key_End);
    Seek(0.1);
    const float stride = Posed("leg0").rot[0];
    Seek(0.4);
    QVERIFY(std::abs(Posed("leg0").rot[0] - stride) > 5);
    const float upright = Posed("body").rot[0];
    Click("sneaking");
    QVERIFY(Posed("body").rot[0] > upright + 10);
    Shot("animate_inputs");
    Click("young");
    QCOMPARE(Posed("body").scale[0], 0.5F);
    QVERIFY(!document().modified());
  }
};

}  // namespace emberbox::editor::animate

EMBERBOX_EDITOR_TEST(emberbox::editor::animate::AnimateTest)
#include "animate_test.moc"
