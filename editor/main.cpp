#include <QApplication>
#include <QCommandLineParser>
#include <QStandardPaths>
#include <QSurfaceFormat>
#include <QTimer>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "document/strings.h"
#include "panels/library_panel.h"
#include "shell/file_dialogs.h"
#include "shell/main_window.h"
#include "shell/theme.h"
#include "viewport/view_area.h"
#include "viewport/viewport.h"

namespace emberbox::editor {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

void Say(const char* severity, const QString& message) {
  std::fprintf(stderr, "emberbox-editor: %s: %s\n", severity, qUtf8Printable(message));
}

int Fail(int status, const QString& message) {
  Say("error", message);
  return status;
}

/// Qt aborts if it cannot reach the display, which is no fault of the program's.
void OnStartupMessage(QtMsgType type, const QMessageLogContext& /*context*/, const QString& text) {
  if (type == QtFatalMsg) std::_Exit(Fail(kFailure, "cannot open the display"));
  if (!text.contains("XDG_RUNTIME_DIR")) Say("warning", text);
}

bool HasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
  return !qEnvironmentVariableIsEmpty("DISPLAY") ||
         !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
         !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
  return true;
#endif
}

void Declare(QCommandLineParser& parser) {
  parser.setApplicationDescription(
      "Edits models and effects, and shows them as a game will play them.");
  parser.addPositionalArgument("FILE", "A model or an effect, or a folder or pack to browse.",
                               "[FILE...]");
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addOptions(
      {{"screenshot", "Draw the window once into a PNG, and exit.", "OUT.png"},
       {"size", "The size of the window (default 1366x768).", "WxH"},
       {"time", "Start paused at this time.", "SECONDS"},
       {"search", "Another place for textures and child effects; repeatable.", "DIR"}});
}

int Screenshot(MainWindow& window, const QString& path) {
  window.show();
  QApplication::processEvents();
  window.grab();  // Lays the window out and starts OpenGL, which thumbnails need.
  while (window.library().DrawThumbnail()) continue;
  if (window.document() != nullptr) window.document()->playback().Settle();
  Diagnostics diagnostics;
  if (WritePng(window.grab().toImage(), path, diagnostics)) return 0;
  std::fputs(diagnostics.ToString().c_str(), stderr);
  return kFailure;
}

int Interact(MainWindow& window, bool keep_size) {
  window.Remember(!keep_size);
  window.show();
  QTimer::singleShot(0, &window, [&window] {
    window.StartRecovery(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) +
                         "/recovery");
  });
  return QApplication::exec();
}

int Run(bool has_display) {
  QCommandLineParser parser;
  Declare(parser);
  if (!parser.parse(QApplication::arguments())) return Fail(kBadUsage, parser.errorText());
  parser.process(QApplication::arguments());  // Answers --help and --version.
  const QStringList sides = parser.value("size").split('x');
  const QSize size(sides[0].toInt(), sides.value(1).toInt());
  if (parser.isSet("size") &&
      (sides.size() != 2 || size.isEmpty() || size.boundedTo({8192, 8192}) != size)) {
    return Fail(kBadUsage, "--size: expected a size such as 1366x768");
  }
  bool numeric = false;
  const double time = parser.value("time").toDouble(&numeric);
  if (parser.isSet("time") && !(numeric && time >= 0)) {
    return Fail(kBadUsage, "--time: expected a number of seconds");
  }
  const bool screenshot = parser.isSet("screenshot");
  if (!has_display && !screenshot) {
    return Fail(kFailure, "there is no display; `emberbox render` draws without one");
  }

  LoadOptions options;
  for (const QString& folder : parser.values("search")) options.search.push_back(ToPath(folder));
  MainWindow window(options);
  if (parser.isSet("size")) window.resize(size);
  if (!window.view().failure().isEmpty())
    Say("warning", "there is no preview: " + window.view().failure());
  for (const QString& path : parser.positionalArguments()) {
    window.Open(path);
    Document* document = window.document();
    if (document == nullptr || !(screenshot || numeric)) continue;
    document->playback().SetPlaying(false);
    document->playback().Seek(numeric ? time : document->playback().timing().telling);
    for (const Diagnostic& problem : document->problems()) {
      std::fprintf(stderr, "%s\n", problem.ToString().c_str());
    }
  }
  return screenshot ? Screenshot(window, parser.value("screenshot"))
                    : Interact(window, parser.isSet("size"));
}

}  // namespace
}  // namespace emberbox::editor

int main(int argc, char** argv) {
  namespace editor = emberbox::editor;
  // With no display it can still answer --help, and take a screenshot of its panels.
  const bool has_display = editor::HasDisplay();
  if (!has_display) qputenv("QT_QPA_PLATFORM", "offscreen");
  QSurfaceFormat::setDefaultFormat(editor::Viewport::Format());
  qInstallMessageHandler(editor::OnStartupMessage);
  QApplication application(argc, argv);
  qInstallMessageHandler(nullptr);
  QApplication::setOrganizationName("Emberbox");
  QApplication::setApplicationName("emberbox-editor");
  QApplication::setApplicationVersion(editor::FromUtf8(emberbox::Version()));
  editor::theme::Apply(application);
  return editor::Run(has_display);
}
