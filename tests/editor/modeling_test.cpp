// Building a model with the mouse and keys.

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QProcess>
#include <QTreeWidget>
#include <QUndoStack>

#include "document/strings.h"
#include "model/nodes.h"
#include "support/editor_fixture.h"
#include "viewport/view_area.h"
#include "viewport/viewport.h"

namespace emberbox::editor {
namespace {

constexpr const char* kRobot = R"({
  "params": {"reach": 6},
  "parts": [
    {"name": "body", "pos": [0, 24, 0], "boxes": [{"origin": [-4, -8, -4], "size": [8, 8, 8]}]},
    {"name": "arm", "pos": ["v.reach", 18, 0], "texOffs": [32, 0], "boxes": [{"origin": [0, -2, -2], "size": [4, 4, 4]}]}
  ]
})";

constexpr const char* kFence =
    R"({"parts": [{"name": "gate", "pos": [0, 20, 0], "boxes": [{"size": [4, 4, 4]}]},
      {"name": "post", "repeat": 1600, "visible": false, "boxes": [{"size": [1, 1, 1]}]}]})";

constexpr const char* kVeil = R"({"texture": "skin.png", "parts": [
      {"name": "veil", "pos": [-4, 16, -2], "boxes": [{"size": [8, 8, 0], "faceMask": 16}]},
      {"name": "face", "pos": [-4, 16, 0], "boxes": [{"texOffs": [20, 0], "size": [8, 8, 1]}]}]})";

constexpr const char* kSparks =
    R"({"emitters": [{"spawn": {"rate": 40}, "init": {"speed": 2, "size": 0.3},
                                              "look": {"color": "#ff8020c0"}}]})";

constexpr const char* kRedCube = R"({"materials": {"default": {"texture": "red.png"}}, "parts": [
      {"name": "a", "pos": [0, 24, 0], "boxes": [{"origin": [-4, -8, -4], "size": [8, 8, 8]}]}]})";

/// Model space to the world.
Point InWorld(const Point& pixels) { return Point(pixels.x, 24 - pixels.y, -pixels.z) / 16.0; }

}  // namespace

class ModelingTest final : public EditorFixture {
  Q_OBJECT

  [[nodiscard]] Viewport& viewport() const { return Find<Viewport>("viewport"); }
  [[nodiscard]] QImage Frame() const {
    return viewport().grabFramebuffer().convertToFormat(QImage::Format_RGB32);
  }
  [[nodiscard]] QPoint Pixel(const Point& pixels) const {
    return viewport().Context().lens.Project(InWorld(pixels))->toPoint();
  }
  void ClickAt(const Point& pixels, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::mouseClick(&viewport(), Qt::LeftButton, modifiers, Pixel(pixels));
  }
  [[nodiscard]] QPoint Grip(const QString& handle) const {
    const std::optional<QPointF> grip = window().view().FindHandle(handle);
    if (!grip) qFatal("there is no handle %s", qPrintable(handle));
    return grip->toPoint();
  }
  /// By pixels of the model, in an orthographic view.
  void Pull(const QString& handle, const Point& by, Qt::KeyboardModifiers modifiers = {}) const {
    Drag(viewport(), Grip(handle), Grip(handle) + Pixel(by) - Pixel(Point(0)), modifiers);
  }
  /// Takes a ring that faces the camera a quarter of the way round, clockwise on screen.
  void QuarterTurn(const QString& handle, const Point& pivot) const {
    const QPoint arm = Grip(handle) - Pixel(pivot);
    Drag(viewport(), Grip(handle), Pixel(pivot) + QPoint(-arm.y(), arm.x()));
  }

  [[nodiscard]] QTreeWidget& outline() const { return Find<QTreeWidget>("outline"); }
  [[nodiscard]] QPoint Row(const QString& name, int column = 0) const {
    QTreeWidgetItem* item = outline().findItems(name, Qt::MatchRecursive).at(0);
    return outline().visualRect(outline().indexFromItem(item, column)).center();
  }
  void ClickRow(const QString& name, int column = 0) const {
    QTest::mouseClick(outline().viewport(), Qt::LeftButton, {}, Row(name, column));
  }
  void TypeName(const QString& name) const {
    QVERIFY(qobject_cast<QLineEdit*>(QApplication::focusWidget()) != nullptr);
    QTest::keyClicks(QApplication::focusWidget(), name);
    Keys(Qt::Key_Return);
    QTRY_VERIFY(Text().find('"' + name.toStdString() + '"') != std::string::npos);
  }
  void AddPart(const QString& name) const {
    Keys(Qt::Key_N);
    Keys(Qt::Key_F2);
    TypeName(name);
  }
  void OpenRobot() {
    Write("robot.model.json", kRobot);
    Open("robot.model.json");
    viewport().setFocus();
    Keys(Qt::Key_1);
  }

  /// Around a part's faces, in model space.
  [[nodiscard]] QString Extent(const std::string& part) const {
    const ModelPose& pose = *document().playback().player()->pose();
    const std::uint32_t index = pose.model->FindPart(part).value();
    Bounds bounds;
    for (const ModelVertex& vertex : pose.model->vertices()) {
      if (vertex.bone == index) bounds.Include(pose.matrices[index].Point(vertex.position));
    }
    QStringList ranges;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto round = [](float value) { return std::round(value * 100) / 100 + 0.0; };
      ranges << QString("%1..%2").arg(round(bounds.min[axis])).arg(round(bounds.max[axis]));
    }
    return ranges.join(' ');
  }

 private Q_SLOTS:
  void AnArtistsWholeJob() {
    New("Empty model");
    viewport().setFocus();
    Keys(Qt::Key_1);
    AddPart("body");
    QCOMPARE(Extent("body"), "-4..4 16..24 -4..4");
    Pull("move.y", {0, -4, 0});
    Keys(Qt::Key_S);
    Pull("resize.-y", {0, -2, 0});
    QCOMPARE(Extent("body"), "-4..4 10..20 -4..4");

    AddPart("head");
    Keys(Qt::Key_A);
    Pull("resize.+x", {1, 0, 0}, Qt::AltModifier);
    QCOMPARE(Extent("head"), "-3..3 6..10 -2..2");

    Keys(Qt::Key_Escape);
    AddPart("arm_left");
    Keys(Qt::Key_A);
    QCOMPARE(Extent("arm_left"), "6..10 20..24 -2..2");
    Keys(Qt::Key_P);
    Pull("pivot.xy", {-2, -2, 0});
    QCOMPARE(JsonAt({"parts", "arm_left", "pos"}), "[6, 22, 0]");
    QCOMPARE(Extent("arm_left"), "6..10 20..24 -2..2");
    Keys(Qt::Key_V);
    Pull("move.free", {0, -10, 0});
    Keys(Qt::Key_R);
    QuarterTurn("rotate.z", {6, 12, 0});
    QCOMPARE(JsonAt({"parts", "arm_left", "rot"}), "[0, 0, 90]");
    QCOMPARE(Extent("arm_left"), "4..8 12..16 -2..2");

    Drag(*outline().viewport(), Row("arm_left"), Row("body"));
    QCOMPARE(JsonAt({"parts", "arm_left", "pos"}), "[6, -8, 0]");
    QCOMPARE(Extent("arm_left"), "4..8 12..16 -2..2");
    Keys(Qt::Key_M);
    QCOMPARE(Extent("arm_right"), "-8..-4 12..16 -2..2");

    window().ShowPanel("overrides");
    auto& bit = Find<QCheckBox>("animOverrides.SingleArms");
    QTest::mouseClick(&bit, Qt::LeftButton, {}, {8, bit.height() / 2});
    QCOMPARE(JsonAt({"animOverrides"}), R"(["SingleArms"])");
    Shot("whole_job");

    SaveAs("golem.model.json");
    const std::string saved = Text();
    Keys(Qt::CTRL | Qt::Key_W);
    QVERIFY(window().document() == nullptr);
    Open("golem.model.json");
    QCOMPARE(Text(), saved);
    QCOMPARE(document().playback().player()->model()->anim_overrides(), 1U << 6);
    QCOMPARE(Extent("arm_right"), "-8..-4 12..16 -2..2");

    AnswerFile("golem.glb");
    Keys(Qt::CTRL | Qt::Key_E);
    WaitForJobs();
    const QByteArray glb = Read("golem.glb");
    QVERIFY(glb.startsWith("glTF"));
    for (const char* part : {"body", "head", "arm_left", "arm_right"})
      QVERIFY2(glb.contains(part), part);
    const QString node = EMBERBOX_NODE_TOOLS;
    if (!QFileInfo::exists(node + "/node_modules")) {
      QSKIP("run \"npm ci\" in tests/node to have the glTF Validator judge the export");
    }
    QCOMPARE(QProcess::execute("node", {node + "/validate.js", "gltf", Path("golem.glb")}), 0);
  }

  void ClicksSelectAndADragIsOneStep() {
    OpenRobot();
    ClickAt({0, 20, -4});
    QCOMPARE(document().selection(), Selection{PartPath("body")});
    ClickAt({-2, 18, -4});
    QCOMPARE(document().current(), PartPath("body") / "boxes" / 0);
    QCOMPARE(outline().selectedItems().at(0)->text(0), "box 1");
    ClickAt({-2, 18, -4});
    ClickAt({9, 17, -2}, Qt::ShiftModifier);
    QCOMPARE(document().selection(), (Selection{PartPath("body"), PartPath("arm")}));

    Pull("move.x", {-3, 0, 0});
    QCOMPARE(Text(), QString(kRobot)
                         .replace("[0, 24", "[-3, 24")
                         .replace("\"v.reach\",", "\"v.reach - 3\",")
                         .toStdString());
    QCOMPARE(document().history().count(), 1);
    Keys(QKeySequence::Undo);
    QCOMPARE(Text(), kRobot);
    Pull("move.y", {0, -1.25, 0}, Qt::ShiftModifier);
    Keys(Qt::Key_Up);
    QCOMPARE(JsonAt({"parts", "body", "pos"}), "[0, 21.75, 0]");

    const std::string before = Text();
    const QPoint grip = Grip("move.x");
    QTest::mousePress(&viewport(), Qt::LeftButton, {}, grip);
    QTest::mouseMove(&viewport(), grip - QPoint(120, 0));
    QVERIFY(Text() != before);
    Keys(Qt::Key_Escape);
    QTest::mouseRelease(&viewport(), Qt::LeftButton, {}, grip - QPoint(120, 0));
    QCOMPARE(Text(), before);
    QCOMPARE(document().selection().size(), 2U);

    QTest::mouseClick(&viewport(), Qt::LeftButton, {}, {3, 3});
    QVERIFY(document().selection().empty());
    Drag(viewport(), Pixel({5, 10, 0}), Pixel({10.4, 22, 0}), Qt::ControlModifier);
    QCOMPARE(document().selection(), Selection{PartPath("arm")});
  }

  void ALargeModelIsEditedWhenTheMouseRests() {
    Write("fence.model.json", kFence);
    Open("fence.model.json").Select({PartPath("gate")});
    Run("look.front");
    const QPoint grip = Grip("move.x");
    const QPoint pixel = Pixel({1, 0, 0}) - Pixel(Point(0));
    QTest::mousePress(&viewport(), Qt::LeftButton, {}, grip);
    QTest::mouseMove(&viewport(), grip - pixel);
    QTRY_COMPARE(JsonAt({"parts", "gate", "pos"}), "[-1, 20, 0]");
    QTest::mouseMove(&viewport(), grip - pixel * 2);
    QTest::mouseRelease(&viewport(), Qt::LeftButton, {}, grip - pixel * 2);
    QCOMPARE(JsonAt({"parts", "gate", "pos"}), "[-2, 20, 0]");
    QCOMPARE(document().history().count(), 1);
  }

  void AClickPassesThroughClearTexels() {
    QImage skin(64, 32, QImage::Format_ARGB32);
    skin.fill(Qt::red);
    for (int texel = 0; texel < 64; ++texel)
      skin.setPixel(texel % 8, texel / 8, texel % 8 < 4 ? 0 : 0xff00ff00);
    QVERIFY(skin.save(Path("skin.png")));
    Write("veil.model.json", kVeil);
    Open("veil.model.json");
    Run("look.front");
    ClickAt({-2, 20, -2});
    QCOMPARE(document().current(), PartPath("face"));
    ClickAt({2, 20, -2});
    QCOMPARE(document().current(), PartPath("veil"));
  }

  void HiddenAndLockedPartsAreOutOfReach() {
    OpenRobot();
    const QPoint arm = Pixel({8.3, 17.3, -2});
    const QRgb shown = Frame().pixel(arm);
    ClickRow("arm", 2);
    ClickAt({8, 18, -2});
    QVERIFY(document().selection().empty());
    ClickRow("arm");
    QVERIFY(!window().view().FindHandle("move.x"));
    ClickRow("arm", 3);
    QVERIFY(Frame().pixel(arm) != shown);
    Keys(Qt::SHIFT | Qt::Key_H);
    QCOMPARE(Frame().pixel(arm), shown);
    QVERIFY(window().view().FindHandle("move.x"));
    QCOMPARE(Text(), kRobot);
  }

  void TheEditMenuWorksOnNodes() {
    OpenRobot();
    ClickRow("arm");
    Keys(Qt::CTRL | Qt::Key_D);
    QCOMPARE(document().current(), PartPath("arm2"));
    Keys(QKeySequence::Cut);
    QVERIFY(!document().definition().Has(PartPath("arm2")));
    ClickRow("body");
    Keys(QKeySequence::Paste);
    QCOMPARE(outline().selectedItems().at(0)->parent()->text(0), "body");
    Keys(Qt::Key_Delete);
    QCOMPARE(document().definition().parts().size(), 2U);
  }

  void PanelsEditParamsOffsetsAndSkinBoxes() {
    OpenRobot();
    ClickRow("arm");
    window().ShowPanel("params");
    Type("params.reach.default", "7");
    QCOMPARE(Extent("arm"), "7..11 16..20 -2..2");
    Find<QTreeWidget>("params.list").setFocus();
    Keys(Qt::Key_F2);
    TypeName("span");
    QCOMPARE(JsonAt({"parts", "arm", "pos", 0}), R"("v.span")");
    Shot("params");

    window().ShowPanel("map_tex");
    Click("mapTex.add");
    TypeName("limb");
    Click("mapTex.use");
    QCOMPARE(JsonAt({"mapTex"}), R"({"limb": [32, 0]})");
    QCOMPARE(JsonAt({"parts", "arm", "texOffs"}), R"("limb")");
    Shot("map_tex");

    window().ShowPanel("skin_boxes");
    Click("skinBoxes.add");
    Type("skinBoxes[0].size[1]", "3");
    QCOMPARE(JsonAt({"skinBoxes", 0, "part"}), R"("arm")");
    QCOMPARE(JsonAt({"skinBoxes", 0, "size"}), "[2, 3, 2]");
    QCOMPARE(outline().selectedItems().at(0)->text(0), "skin box 1");
    Shot("skin_boxes");
    Click("skinBoxes.remove");
    QCOMPARE(document().asset()->model->shapes().size(), 2U);
  }

  void ABoxShowsAndKeepsTheOffsetOfItsPart() {
    OpenRobot();
    document().Select({PartPath("arm") / "boxes" / 0});
    Type("parts.arm.boxes[0].texOffs[1]", "5");
    QCOMPARE(JsonAt({"parts", "arm", "boxes", 0, "texOffs"}), "[32, 5]");
  }

  void WithoutOverlaysTheViewIsTheRenderCommands() {
    Write("wolf.model.json", R"({"extends": "emberbox:wolf"})");
    Write("sparks.fx.json", kSparks);
    for (const QString name : {"wolf.model.json", "sparks.fx.json"}) {
      Open(name).playback().Seek(1.25);
      if (name.startsWith("wolf")) document().Select({PartPath("head")});
      const QImage overlaid = Frame();
      Run("overlays");
      const QImage shown = Frame();
      Run("overlays");
      QVERIFY(shown != overlaid);
      const QString size = QString("%1x%2").arg(shown.width()).arg(shown.height());
      QCOMPARE(QProcess::execute(EMBERBOX_PROGRAM, {"render", Path(name), "--time", "1.25",
                                                    "--size", size, "-o", Path("cli.png")}),
               0);
      QCOMPARE(shown, QImage(Path("cli.png")).convertToFormat(QImage::Format_RGB32));
    }
  }

  void SolidHasNoTextureAndWireNoFaces() {
    Write("red.model.json", kRedCube);
    QImage red(64, 32, QImage::Format_RGB32);
    red.fill(Qt::red);
    QVERIFY(red.save(Path("red.png")));
    Open("red.model.json");
    Run("look.front");
    const auto face = [&] { return Frame().pixelColor(Pixel({1.5, 18.5, -4})); };
    QVERIFY(face().red() > 200 && face().green() == 0);
    Run("mode.solid");
    QVERIFY(face().green() > 150);
    Run("mode.wire");
    QCOMPARE(face(), QColor(72, 80, 96));
  }
};

}  // namespace emberbox::editor

EMBERBOX_EDITOR_TEST(emberbox::editor::ModelingTest)

#include "modeling_test.moc"
