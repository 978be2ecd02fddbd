#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QProcess>
#include <QPushButton>
#include <QSaveFile>
#include <QSlider>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>
#include <memory>

#include "panels/library_panel.h"
#include "shell/document_tabs.h"
#include "shell/main_window.h"
#include "shell/theme.h"
#include "viewport/view_area.h"
#include "viewport/viewport.h"

namespace emberbox::editor {
namespace {

constexpr const char* kRobot = R"({"texture": "art/skin.png", "texSize": [64, 64],
  "params": {"reach": {"default": 2, "min": 0, "max": 8}}, "inputs": {"shy": false, "walk_distance": 0},
  "skins": {"blue": "blue.png"},
  "materials": {"steel": {"textured": false, "color": "#ffff00"}},
  "layers": {"helmet": {"parts": ["head"], "grow": 0.5, "material": "steel", "visible": false}},
  "parts": [{"name": "body", "boxes": [{"origin": [-4, 8, -4], "size": [8, 16, 8]}], "children": [
    {"name": "head", "pos": ["v.reach", 8, "q.walk_distance"], "visible": "!q.shy", "texOffs": [0, 32],
     "boxes": [{"origin": [-3, -6, -3], "size": [6, 6, 6]}]}]}],
  "animations": {"nod": {"length": 2, "loop": true, "parts": {"head": {"rot": ["q.anim_time * 20", 0, 0]}}}}})";

constexpr const char* kSparks = R"({"params": {"count": 7}, "emitters": [
  {"name": "flash", "layer": "glow", "spawn": {"bursts": [{"count": "v.count"}]},
   "init": {"lifetime": 2, "speed": 1, "size": 0.3}, "look": {"color": "#ff8020", "blend": "add"}},
  {"name": "smoke", "spawn": {"bursts": [{"count": 3, "time": 1}]}, "look": {"color": "#202020"}}]})";

/// About how many pixels are of a pure `hue`, whatever their shading.
int CountHue(const QImage& image, Qt::GlobalColor hue) {
  const QColor wanted(hue);
  const auto is = [](int level, int full) { return full > 0 ? level > 120 : level < 20; };
  int count = 0;
  for (int y = 0; y < image.height(); y += 2) {
    for (int x = 0; x < image.width(); x += 2) {
      const QRgb pixel = image.pixel(x, y);
      count += is(qRed(pixel), wanted.red()) && is(qGreen(pixel), wanted.green()) &&
                       is(qBlue(pixel), wanted.blue())
                   ? 4
                   : 0;
    }
  }
  return count;
}

struct Outcome {
  int status;
  QString errors;
};

Outcome Run(const QString& program, const QStringList& arguments,
            const QStringList& settings = {}) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const QString& setting : settings)
    environment.insert(setting.section('=', 0, 0), setting.section('=', 1));
  QProcess process;
  process.setProcessEnvironment(environment);
  process.start(program, arguments);
  const bool exited =
      process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardError()};
}

}  // namespace

class EditorTest final : public QObject {
  Q_OBJECT

  [[nodiscard]] QString Path(const QString& name) const { return folder_->filePath(name); }

  /// By rename, as most text editors save.
  void Save(const QString& name, const QString& text) const {
    QSaveFile file(Path(name));
    QVERIFY(file.open(QIODevice::WriteOnly));
    file.write(text.toUtf8());
    QVERIFY(file.commit());
  }

  /// In place.
  void Paint(const QString& name, Qt::GlobalColor color) const {
    QImage image(64, 64, QImage::Format_RGB32);
    image.fill(color);
    QVERIFY(QDir().mkpath(QFileInfo(Path(name)).path()));
    QVERIFY(image.save(Path(name)));
  }

  template <typename Widget>
  [[nodiscard]] Widget& Find(const QString& name) const {
    auto* widget = window_->findChild<Widget*>(name);
    if (widget == nullptr) qFatal("there is no widget called %s", qPrintable(name));
    return *widget;
  }

  Document& OpenPaused(const QString& name) {
    window_->Open(Path(name));
    playback().SetPlaying(false);
    for (int depth = 0; depth < 8; ++depth) QApplication::processEvents();  // Layouts take turns.
    return *window_->document();
  }

  [[nodiscard]] Playback& playback() const { return window_->document()->playback(); }
  [[nodiscard]] Viewport& viewport() const { return Find<Viewport>("viewport"); }
  [[nodiscard]] QImage Frame() const {
    return viewport().grabFramebuffer().convertToFormat(QImage::Format_RGB32);
  }
  void Press(const QString& button) const {
    QTest::mouseClick(&Find<QToolButton>(button), Qt::LeftButton);
  }
  void Toggle(const QString& name) const {
    auto& box = Find<QCheckBox>(name);
    QTest::mouseClick(&box, Qt::LeftButton, {}, {6, box.height() / 2});
  }
  void Type(const QString& name, const QString& text) const {
    auto& field = Find<QDoubleSpinBox>(name);
    field.selectAll();
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
  }
  void Drag(Qt::MouseButton button, const QPoint& by) const {
    const QPoint from(100, 100);
    QTest::mousePress(&viewport(), button, {}, from);
    QTest::mouseMove(&viewport(), from + by);
    QTest::mouseRelease(&viewport(), button, {}, from + by);
  }

  std::unique_ptr<QTemporaryDir> folder_;
  std::unique_ptr<MainWindow> window_;

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<QTemporaryDir>();
    Save("robot.model.json", kRobot);
    Save("sparks.fx.json", kSparks);
    Paint("art/skin.png", Qt::red);
    Paint("blue.png", Qt::blue);
    window_ = std::make_unique<MainWindow>();
    window_->library().SetAssets("Library", {});
    window_->show();
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window_.get()));
    window_->ShowPanel("problems");
  }

  void cleanup() { window_.reset(); }

  void TreeShowsPartsAndAClickOutlinesOne() {
    const Document& document = OpenPaused("robot.model.json");
    auto& tree = Find<QTreeWidget>("outline");
    QCOMPARE(tree.topLevelItemCount(), 1);
    QCOMPARE(tree.topLevelItem(0)->text(0), "body");
    QCOMPARE(tree.topLevelItem(0)->child(0)->text(0), "box 1");
    const QTreeWidgetItem* head = tree.topLevelItem(0)->child(1);
    QCOMPARE(head->text(0), "head");
    const QImage plain = Frame();
    QVERIFY(CountHue(plain, Qt::red) > 5000);

    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualItemRect(head).center());
    QCOMPARE(document.current().ToString(), "parts.head");
    QVERIFY(Frame() != plain);
    QTest::keyClick(window_.get(), Qt::Key_Escape);
    QVERIFY(tree.selectedItems().empty());
    QCOMPARE(Frame(), plain);
  }

  void EmittersShowLiveCountsAndFollowAParam() {
    OpenPaused("sparks.fx.json");
    const auto& tree = Find<QTreeWidget>("emitters");
    QCOMPARE(tree.topLevelItem(2)->text(0), "smoke");
    QCOMPARE(tree.topLevelItem(2)->text(1), "0");
    playback().Seek(1.5);
    Type("count", "12");
    QTRY_COMPARE(tree.topLevelItem(1)->text(1), "12");
    QCOMPARE(tree.topLevelItem(2)->text(1), "3");
    QTRY_VERIFY(Find<QLabel>("counts").text().contains("Particles 15 (glow 12)"));

    const QImage air = Frame();
    Toggle("Ground");
    QVERIFY(playback().player()->stage()->options().ground);
    QVERIFY(Frame() != air);
    QCOMPARE(playback().time(), 1.5);
  }

  void PlaysPausesScrubsAndRestarts() {
    window_->Open(Path("robot.model.json"));
    QTest::keyClick(&Find<QComboBox>("clip"), Qt::Key_Down);
    QCOMPARE(playback().length(), 2.0);
    QTRY_VERIFY(playback().time() > 0);
    Press("play");
    const double paused = playback().time();
    QTest::qWait(60);
    QCOMPARE(playback().time(), paused);

    QTest::keyClick(&Find<QSlider>("time"), Qt::Key_Home);
    QTest::keyClick(&Find<QSlider>("time"), Qt::Key_PageUp);
    QCOMPARE(playback().player()->pose()->parts[1].rot[0], 0.25F * 20);
    Press("step");
    QCOMPARE(playback().time(), 16 / 60.0);
    Press("restart");
    QCOMPARE(playback().time(), 0.0);

    Press("loop");
    playback().Seek(1.95);
    QTest::keyClick(window_.get(), Qt::Key_Space);
    QVERIFY(playback().playing());
    QTRY_VERIFY(!playback().playing());
    QCOMPARE(playback().time(), 2.0);
  }

  void ControlsSetParamsInputsSkinsAndLayers() {
    OpenPaused("robot.model.json");
    const auto head = [this] { return playback().player()->pose()->parts[1]; };
    QTest::keyClick(&Find<QSlider>("reach"), Qt::Key_End);
    QCOMPARE(head().pos[0], 8.0F);
    QCOMPARE(Find<QDoubleSpinBox>("reach").text(), "8");
    QTest::keyClick(&Find<QComboBox>("Skin"), Qt::Key_Down);
    QVERIFY(CountHue(Frame(), Qt::blue) > 5000);
    Toggle("helmet");
    QVERIFY(CountHue(Frame(), Qt::yellow) > 1000);
    Toggle("shy");
    QVERIFY(!head().visible);
    Type("… each second", "3");
    playback().Seek(1.5);
    QCOMPARE(head().pos[2], 4.5F);

    QTest::mouseClick(&Find<QPushButton>("Reset"), Qt::LeftButton);
    QVERIFY(head().pos == (Vec3{2, 8, 0}));
    QVERIFY(!Find<QCheckBox>("shy").isChecked());
    QVERIFY(CountHue(Frame(), Qt::red) > 5000);
  }

  void MouseOrbitsPansAndZooms() {
    const Document& document = OpenPaused("robot.model.json");
    const OrbitCamera first = document.camera();
    const QImage before = Frame();
    Drag(Qt::LeftButton, {50, 25});
    QCOMPARE(document.camera().yaw, first.yaw - 20);
    QCOMPARE(document.camera().pitch, first.pitch + 10);
    QVERIFY(Frame() != before);
    Drag(Qt::RightButton, {0, 40});
    QVERIFY(document.camera().target[1] > first.target[1]);
    QWheelEvent wheel({9, 9}, {9, 9}, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&viewport(), &wheel);
    QCOMPARE(document.camera().distance, first.distance / 1.15);
    QTest::keyClick(window_.get(), Qt::Key_0);
    QCOMPARE(Frame(), before);
  }

  void AnErrorIsListedAndTheLastGoodStateStays() {
    const Document& document = OpenPaused("robot.model.json");
    playback().SetClip("nod");
    playback().Seek(0.5);
    Type("reach", "5");
    Drag(Qt::LeftButton, {30, 0});
    const OrbitCamera camera = document.camera();
    const QImage good = Frame();
    const auto& problems = Find<QListWidget>("problems");
    QCOMPARE(problems.item(0)->text(), "No problems");

    Save("robot.model.json", "{\n  \"parts\": oops}");
    QTRY_VERIFY(problems.item(0)->text().startsWith("robot.model.json:2:12: error: "));
    QVERIFY(Find<QLabel>("notice").isVisible());
    QCOMPARE(Frame(), good);

    Save("robot.model.json", QString(kRobot).replace("\"body\"", "\"torso\""));
    QTRY_COMPARE(Find<QTreeWidget>("outline").topLevelItem(0)->text(0), "torso");
    QVERIFY(!Find<QLabel>("notice").isVisible());
    QVERIFY(document.camera() == camera);
    QCOMPARE(playback().time(), 0.5);
    QCOMPARE(playback().length(), 2.0);
    QCOMPARE(Frame(), good);

    // The clip and the param that were chosen are gone.
    Save("robot.model.json", R"({"parts": [{"name": "only"}]})");
    QTRY_COMPARE(Find<QTreeWidget>("outline").topLevelItem(0)->text(0), "only");
  }

  void FollowsItsBaseAndItsTextureEvenIntoANewFolder() {
    QVERIFY(QDir(Path("art")).removeRecursively());
    Save("child.model.json", R"({"extends": "robot.model.json"})");
    const Document& document = OpenPaused("child.model.json");
    QVERIFY(Find<QListWidget>("problems").item(0)->text().contains("warning"));

    Paint("art/skin.png", Qt::green);
    QTRY_VERIFY(document.problems().empty());
    QVERIFY(CountHue(Frame(), Qt::green) > 5000);
    Paint("art/skin.png", Qt::blue);
    QTRY_VERIFY(CountHue(Frame(), Qt::blue) > 5000);
    for (const QString name : {"chest", "trunk"}) {
      Save("robot.model.json", QString(kRobot).replace("body", name));
      QTRY_COMPARE(Find<QTreeWidget>("outline").topLevelItem(0)->text(0), name);
    }
  }

  void AFileThatIsNotThereYetOpensOnceItIs() {
    const Document& document = OpenPaused("later.model.json");
    QVERIFY(document.has_errors());
    QVERIFY(!Find<QToolButton>("play").isEnabled());
    Save("later.model.json", kRobot);
    QTRY_VERIFY(CountHue(Frame(), Qt::red) > 5000);
    QVERIFY(Find<QToolButton>("play").isEnabled());
  }

  void DroppedFilesGetATabEach() {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(Path("robot.model.json")),
                  QUrl::fromLocalFile(Path("sparks.fx.json")),
                  QUrl::fromLocalFile(Path("art/../robot.model.json"))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, {}, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, {}, {});
    QApplication::sendEvent(window_.get(), &enter);
    QApplication::sendEvent(window_.get(), &drop);
    QCOMPARE(window_->tabs().count(), 2);
    window_->tabs().moveTab(0, 1);
    QCOMPARE(window_->document()->title(), "robot.model.json");

    QTest::keyClick(window_.get(), Qt::Key_W, Qt::ControlModifier);
    QCOMPARE(Find<QTreeWidget>("emitters").topLevelItem(1)->text(0), "flash");
    QTest::keyClick(window_.get(), Qt::Key_W, Qt::ControlModifier);
    QVERIFY(window_->document() == nullptr);
    QCOMPARE(Find<QTreeWidget>("outline").topLevelItemCount(), 0);
  }

  void AFolderFillsTheLibrary() {
    window_->Open(folder_->path());
    const auto& list = Find<QListWidget>("library");
    QCOMPARE(list.count(), 2);
    QCOMPARE(window_->document()->title(), "robot.model.json");
    QTRY_VERIFY(CountHue(list.item(0)->icon().pixmap(68).toImage(), Qt::red) > 500);

    Paint("art/skin.png", Qt::green);
    QTRY_VERIFY(CountHue(list.item(0)->icon().pixmap(68).toImage(), Qt::green) > 500);

    QTest::keyClicks(&Find<QLineEdit>("search"), "spa");
    QVERIFY(list.item(0)->isHidden());
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                      list.visualItemRect(list.item(1)).center());
    QCOMPARE(window_->document()->title(), "sparks.fx.json");
    QCOMPARE(window_->tabs().count(), 1);
  }

  void ScreenshotShowsTheWindowOrSaysWhyThereIsNoPreview() {
    const QStringList arguments{Path("robot.model.json"), "--screenshot", Path("shot.png")};
    QCOMPARE(Run(EMBERBOX_EDITOR, arguments).status, 0);
    QVERIFY(CountHue(QImage(Path("shot.png")), Qt::red) > 10'000);

    for (const QStringList& settings : {QStringList{"QT_QPA_PLATFORM=offscreen"},
                                        {"QT_XCB_GL_INTEGRATION=none"},
                                        {"MESA_GL_VERSION_OVERRIDE=2.1"},
                                        {"QT_QPA_PLATFORM=", "DISPLAY=", "WAYLAND_DISPLAY="}}) {
      QVERIFY(QFile::remove(Path("shot.png")));
      const Outcome outcome = Run(EMBERBOX_EDITOR, arguments, settings);
      QCOMPARE(outcome.status, 0);
      QVERIFY2(outcome.errors.contains("there is no preview"), qPrintable(outcome.errors));
      QCOMPARE(QImage(Path("shot.png")).size(), QSize(1366, 768));
    }
    QCOMPARE(Run(EMBERBOX_EDITOR, {"--no-such-option"}).status, 2);
  }
};

}  // namespace emberbox::editor

int main(int argc, char** argv) {
  QSurfaceFormat::setDefaultFormat(emberbox::editor::Viewport::Format());
  QApplication application(argc, argv);
  emberbox::editor::theme::Apply(application);
  const QTemporaryDir home;
  qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
  emberbox::editor::EditorTest test;
  return QTest::qExec(&test, argc, argv);
}

#include "editor_test.moc"
