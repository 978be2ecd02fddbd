// An artist's job from a bare model to a finished export, with mouse and keys.

#include <tiny_gltf.h>

#include <QLabel>
#include <QLineEdit>
#include <QTreeWidget>
#include <algorithm>
#include <cstring>

#include "paint_fixture.h"
#include "support/posing_hands.h"
#include "timeline/track_view.h"

namespace emberbox::editor {
namespace {

constexpr QRgb kEye = 0xff12'ab34;

/// Both boxes start at (0, 0), so they overlap. The leg is turned and mirrored.
constexpr const char* kModel = R"({
  // Not yet unwrapped.
  "texture": "beast.png",
  "parts": [
    {"name": "body", "pos": [0, 4, 0], "boxes": [{"origin": [-3, 0, -2], "size": [6, 8, 4]}]},
    {"name": "hip", "pos": [4, 12, 0]},
    {"name": "leg", "parent": "hip", "rot": [0, 90, 0], "mirror": true,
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

std::vector<float> FloatsOf(const tinygltf::Model& glb, int index) {
  const tinygltf::Accessor& accessor = glb.accessors.at(index);
  const tinygltf::BufferView& view = glb.bufferViews.at(accessor.bufferView);
  std::vector<float> floats(accessor.count * tinygltf::GetNumComponentsInType(accessor.type));
  std::memcpy(floats.data(), &glb.buffers[view.buffer].data[view.byteOffset + accessor.byteOffset],
              floats.size() * sizeof(float));
  return floats;
}

constexpr const char* kStride =
    R"([{"time": 0, "value": [30, 0, 0]}, {"time": 0.5, "value": [-20, 0, 0]}, )"
    R"({"time": 1, "value": [30, 0, 0]}])";

/// A turn about X is the quaternion (s, 0, 0, c), with the sine and cosine of half the angle.
void CheckStride(const tinygltf::Model& glb) {
  QCOMPARE(glb.animations.size(), 1U);
  const tinygltf::Animation& walk = glb.animations[0];
  QCOMPARE(walk.name, "walk");
  QCOMPARE(walk.channels.size(), 1U);
  QCOMPARE(glb.nodes.at(walk.channels[0].target_node).name, "hip");
  QCOMPARE(walk.channels[0].target_path, "rotation");
  const tinygltf::AnimationSampler& sampler = walk.samplers.at(walk.channels[0].sampler);
  const std::vector<float> times = FloatsOf(glb, sampler.input);
  const std::vector<float> turns = FloatsOf(glb, sampler.output);
  for (const auto& [time, degrees] : {std::pair(0.0F, 30), {0.5F, -20}, {1.0F, 30}}) {
    const auto found = std::ranges::find(times, time);
    QVERIFY(found != times.end());
    const float* q = &turns.at(4 * (found - times.begin()));
    const double s = std::sin(degrees * std::numbers::pi / 360);
    const double c = std::cos(degrees * std::numbers::pi / 360);
    QVERIFY(std::abs(q[0] * s + q[3] * c) > 0.99999);
  }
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

  void KeyWalk() {
    Click("animate_space");
    Click("add_clip");
    QTest::keyClicks(&Find<QLineEdit>("clip_list"), "walk");
    Keys(Qt::Key_Return);
    QTRY_COMPARE(animate::CurrentClip(document()), "walk");
    auto& tracks = Find<TrackView>("key_tracks");
    const auto click = [&](int row, double time) {
      QTest::mouseClick(tracks.viewport(), Qt::LeftButton, {}, tracks.PointAt(row, time));
    };
    click(-1, 0);
    Keys(Qt::Key_3);
    auto& outline = Find<QTreeWidget>("outline");
    const QRect hip = outline.visualItemRect(outline.findItems("hip", Qt::MatchExactly).at(0));
    QTest::mouseClick(outline.viewport(), Qt::LeftButton, {}, hip.center());
    animate::TurnAboutX(window(), 30);
    click(-1, 0.5);
    animate::TurnAboutX(window(), -50);
    click(0, 0);
    Keys(QKeySequence::Copy);
    click(-1, 1);
    Keys(QKeySequence::Paste);
    QCOMPARE(JsonAt({"animations", "walk", "parts", "hip", "rot"}), kStride);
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
  void UnwrapsPaintsKeysSavesAndExports() {
    WriteImage("beast.png", Numbered());
    Write("beast.model.json", kModel);
    Open("beast.model.json");
    Click("paint_space");
    QTRY_VERIFY(canvas().isVisible());
    Unwrap();
    Paint();
    const QImage painted = Pixels();
    KeyWalk();

    Keys(QKeySequence::Save);
    Keys(Qt::CTRL | Qt::Key_W);
    QVERIFY(window().document() == nullptr);
    QCOMPARE(Differences(painted, QImage(Path("beast.png"))), "");
    QVERIFY(Read("beast.model.json").contains("// Not yet unwrapped."));
    Open("beast.model.json");
    QCOMPARE(JsonAt({"parts", "leg", "texOffs"}), "[20, 0]");
    QCOMPARE(Differences(painted, Pixels()), "");
    QCOMPARE(JsonAt({"animations", "walk", "parts", "hip", "rot"}), kStride);

    const tinygltf::Model glb = ExportGlb();
    CheckStride(glb);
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
