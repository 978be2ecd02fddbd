// An artist's job from a bare model to a finished export, with mouse and keys.

#include <tiny_gltf.h>

#include <QLabel>

#include "paint_fixture.h"

namespace emberbox::editor {
namespace {

constexpr QRgb kEye = 0xff12'ab34;

/// Both boxes start at (0, 0), so they overlap. The leg is turned and mirrored.
constexpr const char* kModel = R"({
  // Not yet unwrapped.
  "texture": "beast.png",
  "parts": [
    {"name": "body", "pos": [0, 4, 0], "boxes": [{"origin": [-3, 0, -2], "size": [6, 8, 4]}]},
    {"name": "leg", "pos": [4, 12, 0], "rot": [0, 90, 0], "mirror": true,
     "boxes": [{"origin": [-2, 0, -1], "size": [4, 6, 2]}]}
  ]
})";

/// A pixel's colour tells where it started.
QImage Numbered() {
  QImage image(64, 32, QImage::Format_RGBA8888);
  for (int i = 0; i < 64 * 32; ++i)
    image.setPixel(i % 64, i / 64, qRgb(i % 64 * 4, i / 64 * 8, 90));
  return image;
}

}  // namespace

class FinishCreatureTest : public PaintFixture {
  Q_OBJECT

  void Unwrap() {
    QVERIFY(Find<QLabel>("texture_trouble").isVisible());
    const QImage look = viewport().Picture();
    Confirm("auto_pack");
    QVERIFY(!Find<QLabel>("texture_trouble").isVisible());
    // The body's unwrap is 20 wide, and the leg's is too large for its corners.
    QCOMPARE(JsonAt({"parts", "leg", "texOffs"}), "[20, 0]");
    QCOMPARE(Pixels().pixel(23, 5), Numbered().pixel(3, 5));
    QCOMPARE(viewport().Picture(), look);
  }

  void Paint() {
    const QImage before = Pixels();
    Type("brush_color", "#12ab34");
    Keys(Qt::Key_B);
    // The turn takes the leg's point (2, 1.5, 0.5) here, facing the front. That is on its +X side,
    // which `mirror` gives the first rectangle of the unwrap: column 0, and row 1 below the depth.
    QTest::mouseClick(&viewport(), Qt::LeftButton, {}, OnModel(4.5, 13.5, -2));
    QCOMPARE(Differences(before, Pixels()), "20,3");
    QCOMPARE(Pixels().pixel(20, 3), kEye);
  }

  /// Reads it with another program's loader.
  [[nodiscard]] tinygltf::Model ExportGlb() {
    AnswerFile("beast.glb");
    Keys(Qt::CTRL | Qt::Key_E);
    WaitForJobs();
    tinygltf::Model model;
    std::string error;
    std::string warning;
    tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning,
                                            Path("beast.glb").toStdString());
    if (!error.empty()) QTest::qFail(error.c_str(), __FILE__, __LINE__);
    return model;
  }

 private Q_SLOTS:
  void UnwrapsPaintsSavesAndExports() {
    WriteImage("beast.png", Numbered());
    Write("beast.model.json", kModel);
    Open("beast.model.json");
    Click("paint_space");
    QTRY_VERIFY(canvas().isVisible());
    Unwrap();
    Paint();
    const QImage painted = Pixels();

    Keys(QKeySequence::Save);
    Keys(Qt::CTRL | Qt::Key_W);
    QVERIFY(window().document() == nullptr);
    QCOMPARE(Differences(painted, QImage(Path("beast.png"))), "");
    QVERIFY(Read("beast.model.json").contains("// Not yet unwrapped."));
    Open("beast.model.json");
    QCOMPARE(JsonAt({"parts", "leg", "texOffs"}), "[20, 0]");
    QCOMPARE(Differences(painted, Pixels()), "");

    const tinygltf::Model glb = ExportGlb();
    QCOMPARE(glb.images.size(), 1U);
    const tinygltf::Image& image = glb.images[0];
    QCOMPARE(image.component, 4);
    QCOMPARE(Differences(painted, QImage(image.image.data(), image.width, image.height,
                                         QImage::Format_RGBA8888)),
             "");
  }
};

}  // namespace emberbox::editor

EMBERBOX_EDITOR_TEST(emberbox::editor::FinishCreatureTest)
#include "finish_creature_test.moc"
