// The Paint workspace, driven with mouse and keys.

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QUndoStack>

#include "document/storage.h"
#include "paint/swatches.h"
#include "paint_fixture.h"

namespace emberbox::editor {
namespace {

constexpr QRgb kGrey = 0xff64'6464;
constexpr QRgb kRed = 0xffff'0000;

/// The front of the body runs from (4, 4) to (11, 11), and that of the arm from (34, 2) to (37, 9).
constexpr const char* kModel = R"({
  "texture": "skin.png",
  "parts": [
    {"name": "body", "pos": [0, 12, 0], "boxes": [{"origin": [-4, 0, -2], "size": [8, 8, 4]}]},
    {"name": "arm", "pos": [4, 12, 0], "texOffs": [32, 0],
     "boxes": [{"origin": [0, 0, -1], "size": [4, 8, 2]}]}
  ]
})";

QImage Plain(QRgb color, int density = 1) {
  QImage image(64 * density, 32 * density, QImage::Format_RGBA8888);
  image.fill(QColor::fromRgba(color));
  return image;
}

QString Row(int y, int first, int last) {
  QStringList texels;
  for (int x = first; x <= last; ++x) texels << QString("%1,%2").arg(x).arg(y);
  return texels.join(' ');
}

}  // namespace

class PaintTest : public PaintFixture {
  Q_OBJECT

  void Begin(const QImage& image = Plain(kGrey), const QByteArray& model = kModel) {
    WriteImage("skin.png", image);
    Write("thing.model.json", model);
    Open("thing.model.json");
    window().SetWorkspace(kPaintSpace);
    QTRY_VERIFY(canvas().isVisible());
    Type("brush_color", "#ff0000");
    document().LookFrom(0, 0, true);
  }
  void Tap(int x, int y, Qt::KeyboardModifiers keys = {}) const {
    QTest::mouseClick(&canvas(), Qt::LeftButton, keys, OnCanvas(x, y));
  }
  [[nodiscard]] QString Painted() const { return Differences(Plain(kGrey), Pixels()); }

 private Q_SLOTS:
  void AFastStrokeHasNoGapsAndIsOneStep() {
    Begin();
    QTest::mousePress(&canvas(), Qt::LeftButton, {}, OnCanvas(2, 20));
    QTest::mouseMove(&canvas(), OnCanvas(30, 20));
    QTest::mouseMove(&canvas(), OnCanvas(60, 20));
    QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, OnCanvas(60, 20));
    QCOMPARE(Painted(), Row(20, 2, 60));
    QCOMPARE(Pixels().pixel(40, 20), kRed);
    Keys(QKeySequence::Undo);
    QCOMPARE(Painted(), "");
    QVERIFY(!document().modified());

    QTest::mousePress(&canvas(), Qt::LeftButton, {}, OnCanvas(5, 5));
    QCOMPARE(Painted(), "5,5");
    QTest::keyClick(&canvas(), Qt::Key_Escape);
    QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, OnCanvas(9, 9));
    QCOMPARE(Painted(), "");
  }

  void EachToolHasItsKey() {
    Begin();
    Keys(Qt::Key_N);
    QTest::mousePress(&canvas(), Qt::LeftButton, {}, OnCanvas(0, 20));
    QTest::mouseMove(&canvas(), OnCanvas(9, 30));
    QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, OnCanvas(63, 20));
    QCOMPARE(Painted(), Row(20, 0, 63));
    Keys(Qt::SHIFT | Qt::Key_K);
    Tap(3, 25);
    QCOMPARE(Pixels().pixel(63, 31), kRed);
    QCOMPARE(Pixels().pixel(3, 19), kGrey);
    document().history().setIndex(0);

    Keys(Qt::Key_K);
    Tap(35, 1);
    QCOMPARE(Painted(), Row(0, 34, 37) + ' ' + Row(1, 34, 37));
    Keys(Qt::Key_D);
    Tap(0, 0);
    QCOMPARE(Pixels().pixel(0, 0), qRgb(85, 85, 85));
    Keys(Qt::SHIFT | Qt::Key_D);
    Tap(1, 0);
    QCOMPARE(Pixels().pixel(1, 0), qRgb(123, 123, 123));
    Keys(Qt::Key_E);
    Tap(2, 0);
    QCOMPARE(qAlpha(Pixels().pixel(2, 0)), 0);
    Keys(Qt::Key_I);
    Tap(0, 0);
    Keys(Qt::Key_B);
    Keys(Qt::Key_X);
    Tap(5, 6);
    QCOMPARE(Pixels().pixel(10, 6), qRgb(85, 85, 85));

    auto& palette = Find<Swatches>("palette");
    QTest::mouseClick(&palette, Qt::LeftButton, {}, palette.CellOf(7).center());
    Tap(20, 20);
    QCOMPARE(Pixels().pixel(20, 20), palette.colors()[7]);
  }

  void AStrokeOnTheModelCrossesFacesWithNoGaps() {
    // With so many texels, a pixel of the view spans several.
    constexpr int kDensity = 32;
    Begin(Plain(kGrey, kDensity));
    OrbitCamera camera = document().camera();
    camera.Zoom(0.5);
    document().SetCamera(camera);
    const QImage unpainted = viewport().Picture();
    Flick(viewport(), OnModel(-3, 14.5, -2), OnModel(7, 14.5, -1));
    const QImage image = Pixels();
    const auto marked = [&](int x, int top) {
      int count = 0;
      for (int y = top * kDensity; y < (top + 1) * kDensity; ++y)
        count += image.pixel(x, y) == kRed;
      return count;
    };
    for (int x = 6 * kDensity; x < 12 * kDensity; ++x) QCOMPARE(marked(x, 6), 1);
    for (int x = 34 * kDensity; x < 36 * kDensity; ++x) QCOMPARE(marked(x, 4), 1);
    QCOMPARE(marked(12 * kDensity, 6) + marked(34 * kDensity - 1, 4), 0);
    QCOMPARE(document().history().count(), 1);

    Keys(Qt::Key_K);
    QTest::mouseClick(&viewport(), Qt::LeftButton, {}, OnModel(0, 17, -2));
    const QRgb seen = viewport().Picture().pixel(OnModel(0, 17, -2));
    QVERIFY(qRed(seen) > 100 && qGreen(seen) == 0);
    document().history().setIndex(0);
    QCOMPARE(viewport().Picture(), unpainted);
  }

  void TheBrushReachesUnderAClearLayerUnlessThatIsSelected() {
    QImage image = Plain(kGrey);
    for (int i = 0; i < 32 * 32; ++i) image.setPixel(32 + i % 32, i / 32, 0);
    Begin(image, R"({"texture": "skin.png", "parts": [{"name": "head", "pos": [0, 12, 0], "boxes": [
      {"origin": [-4, 0, -4], "size": [8, 8, 8]},
      {"origin": [-4, 0, -4], "size": [8, 8, 8], "texOffs": [32, 0], "grow": 0.5}]}]})");
    QTest::mouseClick(&viewport(), Qt::LeftButton, {}, OnModel(0.5, 16.5, -4));
    QCOMPARE(Differences(image, Pixels()), "12,12");
    document().Select({{"parts", "head", "boxes", 1}});
    QTest::mouseClick(&viewport(), Qt::LeftButton, {}, OnModel(0.5, 16.5, -4));
    QCOMPARE(Differences(image, Pixels()), "12,12 44,12");
  }

  void BoxesAndFacesAreSelectedAndDragged() {
    Begin();
    Keys(Qt::Key_U);
    const JsonPath arm{"parts", "arm", "boxes", 0};
    QTest::mouseClick(&viewport(), Qt::LeftButton, {}, OnModel(6, 15, -1));
    QVERIFY(arm.StartsWith(document().current().First(4)) && !document().current().empty());
    Drag(canvas(), OnCanvas(35, 5), OnCanvas(20, 8));
    QCOMPARE(JsonAt({"parts", "arm", "texOffs"}), "[17, 3]");
    QVERIFY(Find<QLabel>("texture_trouble").isVisible());
    Shot("uv_overlap");
    Keys(QKeySequence::Undo);
    QVERIFY(!Find<QLabel>("texture_trouble").isVisible());
    Keys(Qt::Key_Down);
    QCOMPARE(JsonAt({"parts", "arm", "texOffs"}), "[32, 1]");

    Tap(5, 5);
    QCOMPARE(document().current().ToString(), "parts.body.boxes[0]");
    QTest::mouseDClick(&canvas(), Qt::LeftButton, {}, OnCanvas(5, 5));
    const JsonPath front{"parts", "body", "boxes", 0, "faces", "front"};
    QCOMPARE(document().current(), front);
    Drag(canvas(), OnCanvas(7, 7), OnCanvas(7, 21));
    QCOMPARE(JsonAt(front), "[4, 18, 12, 26]");
    Drag(canvas(), canvas().view().map(QPoint(12, 26)), canvas().view().map(QPoint(20, 30)));
    QCOMPARE(JsonAt(front), "[4, 18, 20, 30]");
    Shot("uv_face");

    Drag(canvas(), OnCanvas(50, 15), OnCanvas(40, 5));
    QCOMPARE(document().selection(), Selection{arm});
    Click("per_face_uv");
    QCOMPARE(JsonAt(arm / "faces" / "top"), "[34, 1, 38, 3]");
    Click("per_face_uv");
    QVERIFY(document().Get(arm / "faces").is_null());
  }

  void MakesATemplateAndResizesIt() {
    Begin(Plain(kGrey),
          R"({"parts": [{"name": "a", "boxes": [{"size": [4, 4, 4]}, {"size": [2, 2, 2]}]}]})");
    Confirm("make_template");
    QCOMPARE(JsonAt({"texture"}), R"("thing.png")");
    QCOMPARE(JsonAt({"parts", "a", "boxes", 1, "texOffs"}), "[12, 0]");
    const QImage made = Pixels();
    QCOMPARE(made.size(), QSize(64, 32));
    QCOMPARE(qAlpha(made.pixel(0, 0)), 0);
    QCOMPARE(qAlpha(made.pixel(15, 3)), 255);
    QVERIFY(made.pixel(5, 5) != made.pixel(9, 5));

    OnDialog([](QWidget& dialog) {
      dialog.findChild<QSpinBox*>("width")->setValue(32);
      dialog.findChild<QComboBox*>("density")->setCurrentText("2");
      QTest::keyClick(&dialog, Qt::Key_Return);
    });
    Click("resize_texture");
    QCOMPARE(JsonAt({"texSize"}), "[32, 32]");
    QCOMPARE(Pixels().size(), QSize(64, 64));
    QCOMPARE(Pixels().pixel(31, 7), made.pixel(15, 3));
  }

  void AnotherProgramsSaveReloadsUnlessThereAreStrokes() {
    constexpr int kPatience = 30'000;
    Begin();
    WriteImage("skin.png", Plain(0xff00'00ff));
    QTRY_COMPARE_WITH_TIMEOUT(canvas().image().pixel(0, 0), 0xff00'00ff, kPatience);
    QVERIFY(!document().modified());

    Tap(1, 1);
    bool asked = false;
    connect(&document(), &Document::Conflicted, this, [&] { asked = true; });
    AnswerButton("Keep Mine");
    WriteImage("skin.png", Plain(0xff00'ff00));
    QTRY_VERIFY_WITH_TIMEOUT(asked && document().storage().conflicts().empty(), kPatience);
    QCOMPARE(Differences(Plain(0xff00'00ff), Pixels()), "1,1");

    AnswerButton("Reload");
    WriteImage("skin.png", Plain(kGrey));
    QTRY_COMPARE_WITH_TIMEOUT(canvas().image().pixel(1, 1), kGrey, kPatience);
    Keys(QKeySequence::Undo);
    QCOMPARE(Pixels().pixel(1, 1), kRed);
  }

  void PaintsAnEffectsSprite() {
    Write("dust.fx.json", R"({"emitters": [{"name": "motes", "spawn": {"rate": 5}}]})");
    Open("dust.fx.json");
    window().ShowPanel("sprite_paint");
    Click("new_sprite");
    QCOMPARE(JsonAt({"emitters", "motes", "look", "texture"}), R"("dust_motes.png")");
    const QImage before = Pixels();
    Click("sprite_mirror_paint");
    auto& sprite = Find<PixelCanvas>("sprite_canvas");
    QTest::mouseClick(&sprite, Qt::LeftButton, {}, sprite.view().map(QPointF(1.5, 2.5)).toPoint());
    Shot("sprite_paint");
    Keys(QKeySequence::Save);
    QCOMPARE(Differences(before, QImage(Path("dust_motes.png"))), "1,2 14,2");
  }
};

}  // namespace emberbox::editor

EMBERBOX_EDITOR_TEST(emberbox::editor::PaintTest)
#include "paint_test.moc"
