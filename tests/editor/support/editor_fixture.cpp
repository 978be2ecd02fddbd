#include "support/editor_fixture.h"

#include <QAbstractButton>
#include <QApplication>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSaveFile>
#include <QSettings>
#include <QSurfaceFormat>
#include <QTabBar>
#include <QTimer>
#include <algorithm>

#include "document/storage.h"
#include "document/strings.h"
#include "panels/library_panel.h"
#include "shell/recent_files.h"
#include "shell/theme.h"
#include "viewport/viewport.h"

namespace emberbox::editor {

int EditorFixture::Main(int argc, char** argv, const std::function<QObject*()>& make) {
  const QTemporaryDir home;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(name, home.path().toUtf8());
  QSettings::setDefaultFormat(QSettings::IniFormat);
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, home.path());
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QSurfaceFormat::setDefaultFormat(Viewport::Format());
  QApplication application(argc, argv);
  QApplication::setOrganizationName("Emberbox");
  theme::Apply(application);
  const std::unique_ptr<QObject> test(make());
  return QTest::qExec(test.get(), argc, argv);
}

void EditorFixture::init() {
  folder_ = std::make_unique<QTemporaryDir>();
  QSettings().clear();
  NoteRecentFile(folder_->path());  // So that new files start there.
  window_ = std::make_unique<MainWindow>();
  if (!qEnvironmentVariableIsSet("EMBERBOX_SHOTS")) window_->library().SetAssets("Library", {});
  auto* watch = new QTimer(window_.get());
  // A timer is not heard while its own slot runs, and one dialog may lead to another.
  connect(watch, &QTimer::timeout, this,
          [this] { QTimer::singleShot(0, window_.get(), [this] { AnswerDialog(); }); });
  watch->start(20);
  window_->show();
  window_->activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(window_.get(), 30'000));
}

void EditorFixture::cleanup() {
  window_.reset();
  QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  QVERIFY2(std::exchange(answers_, {}).empty(), "a dialog that was expected did not open");
}

QString EditorFixture::JsonAt(const JsonPath& path) const {
  return FromUtf8(WriteJsonLine(document().Get(path)));
}

void EditorFixture::Write(const QString& name, const QByteArray& bytes) const {
  QVERIFY(QDir().mkpath(QFileInfo(Path(name)).path()));
  QSaveFile file(Path(name));
  QVERIFY(file.open(QIODevice::WriteOnly));
  file.write(bytes);
  QVERIFY(file.commit());
}

QByteArray EditorFixture::Read(const QString& name) const {
  QFile file(Path(name));
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Document& EditorFixture::Open(const QString& name) {
  window_->Open(name.startsWith("emberbox:") ? name : Path(name));
  document().playback().SetPlaying(false);
  Settle();
  return document();
}

Document& EditorFixture::New(const QString& template_name, const QString& name) {
  OnDialog([=](QWidget& gallery) {
    auto& list = *gallery.findChild<QListWidget*>("templates");
    QListWidgetItem* item = list.findItems(template_name, Qt::MatchExactly).value(0);
    if (item == nullptr) qFatal("there is no template called %s", qPrintable(template_name));
    auto& kinds = *gallery.findChild<QTabBar*>("template_kinds");
    if (item->isHidden())
      QTest::mouseClick(&kinds, Qt::LeftButton, {},
                        kinds.tabRect(1 - kinds.currentIndex()).center());
    list.scrollToItem(item);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(item).center());
    QTest::keyClicks(gallery.findChild<QLineEdit*>("template_name"), name);
    QTest::keyClick(&gallery, Qt::Key_Return);
  });
  Keys(QKeySequence::New);
  return document();
}

void EditorFixture::SaveAs(const QString& name) {
  if (!document().storage().can_save_in_place()) AnswerFile(name);
  Keys(QKeySequence::Save);
}

QWidget* EditorFixture::FindWidget(const QString& name,
                                   const std::function<bool(QWidget*)>& fits) const {
  QApplication::processEvents();
  const QList<QWidget*> named = window_->findChildren<QWidget*>(name);
  QList<QWidget*> found = named;
  for (const QWidget* holder : named) found << holder->findChildren<QWidget*>();
  found.removeIf(std::not_fn(fits));
  if (found.empty()) qFatal("there is no such widget called %s", qPrintable(name));
  const auto visible =
      std::ranges::find_if(found, [](QWidget* widget) { return widget->isVisible(); });
  return visible != found.end() ? *visible : found[0];
}

void EditorFixture::Click(const QString& name) const {
  QWidget* widget = &Find(name);
  if (dynamic_cast<Control*>(widget) != nullptr) widget = &Find<QAbstractButton>(name);
  const bool at_left = qobject_cast<QCheckBox*>(widget) != nullptr || name.endsWith(":row");
  QTest::mouseClick(widget, Qt::LeftButton, {},
                    at_left ? QPoint(7, std::min(widget->height() / 2, 12)) : QPoint());
  Settle();
}

void EditorFixture::Type(const QString& name, const QString& text) const {
  auto& field = Find<QLineEdit>(name);
  QTest::mouseClick(&field, Qt::LeftButton);
  field.selectAll();
  QTest::keyClick(&field, Qt::Key_Backspace);
  QTest::keyClicks(&field, text);
  QTest::keyClick(&field, Qt::Key_Return);
  Settle();
}

void EditorFixture::Keys(const QKeySequence& keys) const {
  Settle();
  QTest::keySequence(
      QApplication::focusWidget() != nullptr ? QApplication::focusWidget() : window_.get(), keys);
  Settle();
}

void EditorFixture::Run(const QString& id) const {
  auto* action = window_->findChild<QAction*>(id);
  QVERIFY2(action != nullptr && action->isEnabled(), qPrintable(id + " cannot be run"));
  action->trigger();
  Settle();
}

void EditorFixture::Drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers,
                         Qt::MouseButton button) {
  constexpr int kSteps = 4;
  QTest::mousePress(&widget, button, modifiers, from);
  for (int step = 1; step <= kSteps; ++step) {
    const QPoint at = from + (to - from) * step / kSteps;
    QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, button,
                     modifiers);
    QApplication::sendEvent(&widget, &move);
  }
  QTest::mouseRelease(&widget, button, modifiers, to);
}

void EditorFixture::Settle() const {
  QApplication::processEvents();
  if (QApplication::activeModalWidget() != nullptr || QApplication::activePopupWidget() != nullptr)
    return;
  if (window_->isActiveWindow()) return;
  window_->activateWindow();  // With no window manager, nothing else does after a dialog.
  QVERIFY(QTest::qWaitForWindowActive(window_.get(), 30'000));
}

void EditorFixture::OnDialog(std::function<void(QWidget& dialog)> answer) {
  answers_.push_back(std::move(answer));
}

void EditorFixture::AnswerButton(const QString& text) {
  OnDialog([text](QWidget& dialog) {
    for (QAbstractButton* button : dialog.findChildren<QAbstractButton*>()) {
      if (button->text().remove('&') == text) return QTest::mouseClick(button, Qt::LeftButton);
    }
    qFatal("the dialog has no button %s", qPrintable(text));
  });
}

void EditorFixture::AnswerFile(const QString& name) {
  OnDialog([this, name](QWidget& dialog) {
    auto* field = dialog.findChild<QLineEdit*>("fileNameEdit");
    if (field == nullptr) qFatal("the dialog does not ask for a file");
    field->setText(Path(name));
    static_cast<QDialog&>(dialog).accept();
  });
}

void EditorFixture::AnswerDialog() {
  QWidget* dialog = QApplication::activeModalWidget();
  if (dialog == nullptr || std::ranges::count(answering_, dialog) > 0) return;
  if (answers_.empty()) {
    QStringList words{dialog->windowTitle()};
    for (const QLabel* label : dialog->findChildren<QLabel*>()) words << label->text();
    dialog->close();
    QFAIL(qPrintable("an unexpected dialog: " + words.join(' ')));
  }
  const std::function<void(QWidget&)> answer = std::move(answers_.front());
  answers_.erase(answers_.begin());
  answering_.push_back(dialog);
  answer(*dialog);
  answering_.pop_back();
}

void EditorFixture::WaitForJobs() const {
  QTRY_VERIFY_WITH_TIMEOUT(!window_->busy(), 120'000);
  Settle();
}

void EditorFixture::Shot(const QString& name) const {
  const QString folder = qEnvironmentVariable("EMBERBOX_SHOTS");
  if (folder.isEmpty()) return;
  QTest::qWait(200);
  while (window_->library().DrawThumbnail()) continue;
  QWidget* front = QApplication::activeModalWidget();
  if (front == nullptr) front = QApplication::activePopupWidget();
  QVERIFY((front != nullptr ? front : window_.get())->grab().save(folder + '/' + name + ".png"));
}

}  // namespace emberbox::editor
