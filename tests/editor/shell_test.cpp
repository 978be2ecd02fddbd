// The window: inspector, source, problems, prompts, recovery and layout, by mouse and keys.

#include <QAbstractItemView>
#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProcess>
#include <QStatusBar>
#include <QTextBlock>
#include <QThread>
#include <QToolButton>
#include <QUndoStack>

#include "document/storage.h"
#include "document/strings.h"
#include "emberbox/internal/image.h"
#include "inspector/number_field.h"
#include "shell/document_tabs.h"
#include "shell/recent_files.h"
#include "support/editor_fixture.h"

namespace emberbox::editor {
namespace {

constexpr const char* kCrab = R"({
  // Sidles.
  "params": {"reach": 2},
  "parts": [
    {"name": "shell", "pos": [0, 20, "v.reach"], "boxes": [{"size": [8, 4, 6]}]},
    {"name": "claw", "pos": [9, 20, 0], "boxes": [{"size": [2, 2, 2], "texOffs": [0, 20]}]}
  ]
}
)";

QByteArray CrabWith(const char* before, const char* after) {
  return QByteArray(kCrab).replace(before, after);
}

}  // namespace

class ShellTest final : public EditorFixture {
  Q_OBJECT

  Document& OpenCrab(const QByteArray& text = kCrab) {
    Write("crab.model.json", text);
    Open("crab.model.json").Select({{"parts", "shell"}});
    return document();
  }

  [[nodiscard]] QByteArray Bytes() const { return QByteArray::fromStdString(Text()); }

 private Q_SLOTS:
  void NumbersAreTypedAndDragged() {
    OpenCrab();
    Shot("inspector");
    Type("parts.shell.pos[0]", "1,5");
    QCOMPARE(Bytes(), CrabWith("[0, 20, \"v", "[1.5, 20, \"v"));
    Drag(Find<NumberField>("parts.shell.pos[2]"), {10, 8}, {28, 8});
    QCOMPARE(JsonAt({"parts", "shell", "pos"}), R"([1.5, 20, "v.reach + 3"])");
    QCOMPARE(document().asset()->model->parts()[0].pos[2], 5.0F);
    Keys(QKeySequence::Undo);
    Keys(QKeySequence::Undo);
    QCOMPARE(Bytes(), kCrab);
    QCOMPARE(Find<NumberField>("parts.shell.pos[0]").text(), "0");

    auto& field = Find<NumberField>("parts.shell.pos[1]");
    QTest::mousePress(&field, Qt::LeftButton, {}, {5, 8});
    QTest::mouseMove(&field, {35, 8});
    QCOMPARE(JsonAt({"parts", "shell", "pos", 1}), "25");
    QTest::keyClick(&field, Qt::Key_Escape);
    QTest::mouseRelease(&field, Qt::LeftButton);
    QCOMPARE(Bytes(), kCrab);
  }

  void AFieldSetsAllThatIsSelected() {
    OpenCrab().Select({{"parts", "shell"}, {"parts", "claw"}});
    Type("parts.claw.pos[1]", "7");
    QCOMPARE(Bytes(), CrabWith(", 20, ", ", 7, "));
    Drag(Find<NumberField>("parts.claw.pos[2]"), {10, 8}, {22, 8});
    QCOMPARE(JsonAt({"parts", "claw", "pos", 2}), "2");
    QCOMPARE(JsonAt({"parts", "shell", "pos", 2}), "\"v.reach\"");
  }

  void ExpressionsCompleteAndShowTheirErrorsInPlace() {
    OpenCrab();
    auto& field = Find<NumberField>("parts.shell.rot[0]");
    QTest::mouseClick(&field, Qt::LeftButton);
    QTest::keyClicks(&field, "2 * rea");
    QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
    QTest::keyClick(&field, Qt::Key_Return);
    QCOMPARE(JsonAt({"parts", "shell", "rot"}), R"(["2 * v.reach", 0, 0])");

    Type("parts.shell.rot[0]", "2 *");
    QVERIFY(Find<QLabel>("parts.shell.rot:problem").isVisible());
    QVERIFY(Find<QLabel>("parts.shell.rot:problem")
                .text()
                .contains(FromUtf8(document().problems()[0].message).toHtmlEscaped()));
    QCOMPARE(document().asset()->model->parts()[0].rot[0], 4.0F);
    Shot("inline_error");
    Click("parts.shell.rot:revert");
    QCOMPARE(Bytes(), kCrab);
  }

  void AnOverrideIsMarkedAndRevertsFromItsRow() {
    Write("crab.model.json", kCrab);
    Write("king.model.json", R"({"extends": "crab.model.json"})");
    Open("king.model.json").Select({{"parts", "claw"}});
    Type("parts.claw.pos[0]", "12");
    QCOMPARE(Bytes(),
             R"({"extends": "crab.model.json", "parts": [{"name": "claw", "pos": [12, 20, 0]}]})");
    QVERIFY(Find("parts.claw.pos:revert").toolTip().contains("inherited"));
    Shot("override");
    Click("parts.claw.pos:revert");
    QCOMPARE(Bytes(), R"({"extends": "crab.model.json"})");
    QCOMPARE(Find<NumberField>("parts.claw.pos[0]").text(), "9");
  }

  void ListsAndMapsGrowAndShrink() {
    OpenCrab().Select({});
    Click("materials:row");
    Click("materials:add");
    Click("materials.material.emissive");
    QCOMPARE(JsonAt({"materials"}), R"({"material": {"emissive": true}})");
    Shot("model_form");
    Click("materials.material:remove");
    QCOMPARE(JsonAt({"materials"}), "{}");
    document().Select({{"parts", "claw"}});
    Click("parts.claw.boxes:add");
    QCOMPARE(document().asset()->model->shapes().size(), 3U);
  }

  void TheSourceFollowsAndLeads() {
    const QByteArray text = CrabWith("Sidles", "Sidles 🦀").replace('\n', "\r\n");
    OpenCrab(text);
    Keys(Qt::CTRL | Qt::Key_U);
    auto& source = Find<QPlainTextEdit>("source");
    QCOMPARE(source.textCursor().blockNumber(), 4);
    Type("parts.shell.pos[0]", "3");
    QVERIFY(source.textCursor().block().text().contains("[3, 20"));

    source.setFocus();
    QVERIFY(source.find("[9"));
    QCOMPARE(document().current().ToString(), "parts.claw");
    QTest::keyClicks(&source, "[11");
    QCOMPARE(Bytes(), QByteArray(text).replace("[0, 20, ", "[3, 20, ").replace("[9", "[11"));
    QCOMPARE(Find<NumberField>("parts.claw.pos[0]").text(), "11");
    Shot("source");

    QTest::keyClicks(&source, "{");
    QVERIFY(!document().Set({"scale"}, 2));
    QVERIFY(window().statusBar()->currentMessage().contains("syntax error"));
    QCOMPARE(document().asset()->model->parts()[1].pos[0], 11.0F);
    while (document().history().canUndo()) Keys(QKeySequence::Undo);
    QCOMPARE(Bytes(), text);
    QCOMPARE(source.toPlainText(), QString::fromUtf8(text).remove('\r'));
  }

  void AClickOnAProblemSelectsItsCause() {
    OpenCrab();
    document().Set({"parts", "claw", "boxes", 0, "material"}, "brass");
    Click("problem_count");
    auto& list = Find<QListWidget>("problems");
    const QPoint first = list.visualItemRect(list.item(0)).center();
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, first);
    QCOMPARE(document().current().ToString(), "parts.claw.boxes[0]");
    QVERIFY(Find<QLabel>("parts.claw.boxes[0].material:problem").text().contains("brass"));
    QTest::mouseDClick(list.viewport(), Qt::LeftButton, {}, first);
    const QTextCursor cursor = Find<QPlainTextEdit>("source").textCursor();
    QVERIFY(cursor.block().text().mid(cursor.positionInBlock()).startsWith("\"brass\""));
    Shot("problems");
  }

  void ATemplateBecomesAFileWithItsOwnTexture() {
    Shot("start");
    OnDialog([this](QWidget& gallery) {
      if (qEnvironmentVariableIsSet("EMBERBOX_SHOTS")) QTest::qWait(6000);
      Shot("gallery");
      gallery.close();
    });
    Run("new");
    QVERIFY(window().document() == nullptr);
    New("cow", "ox");
    QVERIFY(document().modified() && document().problems().empty());
    QVERIFY(QDir(Path("")).isEmpty());
    SaveAs("ox");
    QVERIFY(!document().modified());
    QCOMPARE(document().title(), "ox.model.json");
    QVERIFY(Read("ox.model.json").contains("\"ox.png\"") && !Read("ox.png").isEmpty());
    QCOMPARE(RecentFiles()[0], Path("ox.model.json"));
  }

  void ClosingAsksAboutUnsavedWork() {
    OpenCrab();
    QTest::mouseClick(&Find<NumberField>("parts.shell.pos[0]"), Qt::LeftButton);
    QTest::keyClicks(&Find<NumberField>("parts.shell.pos[0]"), "4");  // Still being typed.
    AnswerButton("Cancel");
    QVERIFY(!window().close());
    QVERIFY(window().tabs().tabText(0).endsWith("•"));
    AnswerButton("Save");
    Keys(Qt::CTRL | Qt::Key_W);
    QCOMPARE(Read("crab.model.json"), CrabWith("[0, 20, ", "[4, 20, "));
    OpenCrab().Set({"scale"}, 2);
    AnswerButton("Don't Save");
    Keys(Qt::CTRL | Qt::Key_W);
    QCOMPARE(window().tabs().count(), 0);
    QCOMPARE(Read("crab.model.json"), kCrab);
  }

  void AConflictWithTheDiskAsks() {
    OpenCrab().Set({"scale"}, 2);
    const QByteArray mine = Bytes();
    AnswerButton("Keep Mine");
    Write("crab.model.json", CrabWith("claw", "pincer"));
    Run("save");
    QCOMPARE(Read("crab.model.json"), mine);
    document().Set({"scale"}, 3);
    AnswerButton("Reload");
    Write("crab.model.json", kCrab);
    QTRY_COMPARE_WITH_TIMEOUT(Bytes(), kCrab, 30'000);
  }

  void AnotherToolsFileIsNeverOverwritten() {
    const QByteArray geometry = R"({"format_version": "1.12.0", "minecraft:geometry": [{
      "description": {"identifier": "geometry.a"}, "bones": [{"name": "a", "pivot": [0, 4, 0]}]}]})";
    Write("a.geo.json", geometry);
    Open("a.geo.json").Set({"scale"}, 2);
    AnswerButton("Extension…");
    AnswerFile("a");
    Run("save");
    QCOMPARE(Read("a.model.json"), "{\n  \"extends\": \"a.geo.json\",\n  \"scale\": 2\n}\n");
    QCOMPARE(Read("a.geo.json"), geometry);
  }

  void TabsSeeEachOthersUnsavedWork() {
    Write("king.model.json", R"({"extends": "crab.model.json"})");
    OpenCrab().Set({"parts", "claw", "pos", 0}, 5);
    const Document& king = Open("king.model.json");
    QCOMPARE(king.asset()->model->parts()[1].pos[0], 5.0F);
    Keys(Qt::CTRL | Qt::Key_Tab);
    Keys(QKeySequence::Undo);
    Keys(Qt::CTRL | Qt::Key_Tab);
    QCOMPARE(king.asset()->model->parts()[1].pos[0], 9.0F);
  }

  void ThePaletteFindsAndRunsACommand() {
    OpenCrab().Set({"scale"}, 2);
    Keys(Qt::CTRL | Qt::Key_K);
    Shot("palette");
    QTest::keyClicks(&Find("palette_search"), "undo sca");
    QTest::keyClick(&Find("palette_search"), Qt::Key_Return);
    QTRY_COMPARE(Bytes(), kCrab);
  }

  void ExportRunsAsAJobAndAJobCanBeCancelled() {
    OpenCrab().Set({"parts", "claw", "name"}, "unsaved_name");
    AnswerFile("crab.glb");
    Run("export");
    WaitForJobs();
    QVERIFY(Read("crab.glb").startsWith("glTF") && Read("crab.glb").contains("unsaved_name"));

    bool done = false;
    window().RunJob(
        "Waiting",
        [](Job& job) {
          while (!job.cancelled()) QThread::msleep(1);
        },
        [&done] { done = true; });
    Click("cancel_job");
    WaitForJobs();
    QVERIFY(!done);
  }

  void ALargeFileOpensAsAJobAndStillFollowsTheDisk() {
    const auto write = [this](const char* part) {
      Write("large.model.json", R"({"parts": [{"name": ")" + QByteArray(part) + R"("}]})" +
                                    QByteArray(999, ' ').append('\n').repeated(1100));
    };
    write("before");
    const QString path = Path("large.model.json");
    window().Open(path);
    window().findChild<QToolButton*>("cancel_job")->click();  // Before any event can end the job.
    WaitForJobs();
    QVERIFY(window().document() == nullptr);

    window().Open(path);
    QVERIFY(window().document() == nullptr);
    WaitForJobs();
    QVERIFY(window().document() != nullptr);
    const Document& document = *window().document();
    for (const QObject* object : document.findChildren<QObject*>())
      QCOMPARE(object->thread(), thread());
    QVERIFY(document.definition().Has({"parts", "before"}));
    write("after");
    QTRY_VERIFY_WITH_TIMEOUT(document.definition().Has({"parts", "after"}), 30'000);
  }

  void EachWorkspaceRemembersItsLayout() {
    const auto shows_source = [](const MainWindow& shown) {
      return shown.findChild<QDockWidget*>("source_dock")->isVisible();
    };
    window().Remember(false);
    OpenCrab();
    Run("source_panel");
    Run("paint_space");
    QVERIFY(!shows_source(window()));
    Run("model_space");
    QVERIFY(shows_source(window()));
    QVERIFY(window().close());
    MainWindow next;
    next.Remember(true);
    next.show();
    QVERIFY(shows_source(next));
  }

  void EveryWorkspaceFitsASmallScreenAndHasNoClashingKeys() {
    const QStringList sides = qEnvironmentVariable("EMBERBOX_SIZE", "1366x768").split('x');
    const QSize screen(sides[0].toInt(), sides[1].toInt());
    window().resize(screen);
    Run("reset_layout");
    for (const QString workspace : {"model", "paint", "animate", "effect"}) {
      const bool effect = workspace == "effect";
      Open(effect ? "emberbox:showcase/summoning" : "emberbox:cow");
      Run(workspace + "_space");
      document().playback().Seek(0.9);
      document().Select({effect
                             ? JsonPath{"emitters", document().definition().Names({"emitters"})[0]}
                             : JsonPath{"parts", "head"}});
      Shot(workspace);
      QMap<QKeySequence, QString> users;
      for (const QAction* action : window().findChildren<QAction*>(Qt::FindDirectChildrenOnly)) {
        for (const QKeySequence& keys :
             action->isVisible() ? action->shortcuts() : QList<QKeySequence>()) {
          QVERIFY2(!users.contains(keys), qPrintable(users.value(keys) + " and " + action->text()));
          users[keys] = action->text();
        }
      }
      for (QDockWidget* dock : window().findChildren<QDockWidget*>()) {
        if (dock->isHidden() || !dock->visibleRegion().isEmpty()) continue;
        dock->raise();
        Settle();
        Shot(workspace + '_' + dock->objectName());
      }
      Settle();
      QCOMPARE(window().size(), screen);
    }
  }

  /// What the next test runs in another process, and kills.
  void EditUntilKilled() {
    const QString folder = qEnvironmentVariable("EMBERBOX_VICTIM");
    if (folder.isEmpty()) return;
    window().StartRecovery(folder + "/recovery");
    window().Open(folder + "/crab.model.json");
    document().Select({{"parts", "shell"}});
    Type("parts.shell.pos[0]", "6");
    document().Change("Paint", [&](Edit& edit) {
      edit.SetImage(ToPath(folder + "/crab.png"),
                    std::make_shared<const Texture>(MakeTexture("", 1, 1, {1, 2, 3, 255})));
    });
    QTest::qWait(120'000);
  }

  void KillingTheEditorLosesNothing() {
    Write("crab.model.json", kCrab);
    QProcess victim;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("EMBERBOX_VICTIM", Path(""));
    environment.insert("TMPDIR", Path(""));
    environment.insert("QT_QPA_PLATFORM", "offscreen");
    victim.setProcessEnvironment(environment);
    victim.start(QCoreApplication::applicationFilePath(), {"EditUntilKilled"});
    const auto has_all = [this] {
      const QString folder =
          "recovery/" +
          QDir(Path("recovery")).entryList(QDir::Dirs | QDir::NoDotAndDotDot).value(0);
      return Read(folder + "/0.draft").contains("PNG");
    };
    QTRY_VERIFY_WITH_TIMEOUT(has_all(), 120'000);
    window().StartRecovery(Path("recovery"));  // A living editor's work is not on offer.
    victim.kill();
    QVERIFY(victim.waitForFinished(60'000));

    AnswerButton("Later");
    window().StartRecovery(Path("recovery"));
    QVERIFY(window().document() == nullptr);
    AnswerButton("Recover");
    window().StartRecovery(Path("recovery"));
    QCOMPARE(Bytes(), CrabWith("[0, 20, ", "[6, 20, "));
    QCOMPARE(document().Image(ToPath(Path("crab.png")))->rgba[2], 3);
    QCOMPARE(Read("crab.model.json"), kCrab);
    Run("undo");
    QCOMPARE(Bytes(), kCrab);
    window().StartRecovery(Path("recovery"));  // It is offered only once.
  }
};

}  // namespace emberbox::editor

EMBERBOX_EDITOR_TEST(emberbox::editor::ShellTest)
#include "shell_test.moc"
