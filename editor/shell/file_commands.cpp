#include <QDesktopServices>
#include <QDir>
#include <QMenu>
#include <QUrl>
#include <algorithm>

#include "document/storage.h"
#include "document/strings.h"
#include "document/templates.h"
#include "emberbox/converters/export.h"
#include "shell/command_set.h"
#include "shell/document_tabs.h"
#include "shell/file_dialogs.h"
#include "shell/icons.h"
#include "shell/main_window.h"
#include "shell/recent_files.h"
#include "shell/saving.h"
#include "shell/standard_commands.h"
#include "shell/template_gallery.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;
using converters::FileFormat;

fs::path Suggestion(const Document& document) {
  return ToPath(StartFolder(&document)) /
         PathFromUtf8(converters::NameOfFile(document.storage().text_path()));
}

void Export(Shell& shell, const Document& document) {
  if (document.has_errors()) return shell.Say(Shell::tr("Fix the errors before exporting."));
  std::vector<const FileFormat*> formats;
  for (const FileFormat& format : converters::AllFormats()) {
    if (format.writable() && format.Holds(document.kind())) formats.push_back(&format);
  }
  std::ranges::stable_partition(
      formats, [](const FileFormat* format) { return format->extension == ".glb"; });
  // The clock runs on behind the dialog.
  converters::ExportOptions options{.player = document.playback().options(),
                                    .time = document.playback().time()};
  const fs::path path = AskForTarget(&shell, Shell::tr("Export"), Suggestion(document), formats);
  if (path.empty()) return;
  const std::string extension = PathToUtf8(path.extension());
  if (extension != ".glb" && extension != ".gltf" && extension != ".obj")
    options = {};  // Only these are posed.
  const auto work = [opened = document.opened(), path, options](Job& job) {
    const auto files = converters::PrepareExport(opened, path, options, job.diagnostics());
    if (files && !job.cancelled()) WriteFiles(*files, job.diagnostics());
  };
  shell.RunJob(Shell::tr("Export %1").arg(FromPath(path.filename())), work,
               [&shell, path] { shell.Say(Shell::tr("Wrote %1").arg(FromPath(path))); });
}

void SavePicture(Shell& shell, const Document& document) {
  const QImage picture = shell.view().Picture();
  const FileFormat png{.title = "PNG", .extension = ".png"};
  const fs::path path =
      AskForTarget(&shell, Shell::tr("Save Picture"), Suggestion(document) += "_view", {&png});
  if (path.empty()) return;
  Diagnostics diagnostics;
  if (converters::ProtectedFiles(document.opened().dependencies).CheckOutput(path, diagnostics) &&
      WritePng(picture, FromPath(path), diagnostics)) {
    shell.Say(Shell::tr("Wrote %1").arg(FromPath(path)));
  }
  ShowProblems(&shell, Shell::tr("Save Picture"), diagnostics);
}

void AddRecentMenu(MainWindow& window) {
  QMenu* menu = window.commands().Menu("File").addMenu(Shell::tr("Open &Recent"));
  menu->setObjectName("recent");
  QObject::connect(menu, &QMenu::aboutToShow, menu, [&window, menu] {
    menu->clear();
    for (const QString& path : RecentFiles()) {
      menu->addAction(QDir::toNativeSeparators(path).replace('&', "&&"), &window,
                      [&window, path] { window.Open(path); });
    }
    const bool any = !menu->isEmpty();
    menu->addSeparator();
    menu->addAction(Shell::tr("Clear"), &ClearRecentFiles)->setEnabled(any);
  });
}

}  // namespace

void NewDocument(MainWindow& window, AssetKind kind) {
  TemplateGallery gallery(window, kind);
  if (gallery.exec() != QDialog::Accepted) return;
  const QString suffix = gallery.kind() == AssetKind::kModel ? ".model.json" : ".fx.json";
  const QDir folder(StartFolder(window.document()));
  fs::path path = ToPath(folder.filePath(gallery.name() + suffix));
  for (int number = 2; QFileInfo::exists(FromPath(path)) || window.tabs().Find({path}) != nullptr;
       ++number) {
    path = ToPath(folder.filePath(gallery.name() + QString::number(number) + suffix));
  }
  Diagnostics diagnostics;
  std::optional<Draft> draft =
      gallery.source() != nullptr
          ? CopyDraft(*gallery.source(), path, window.load_options(), diagnostics)
          : EmptyDraft(gallery.kind());
  if (!draft) return ShowProblems(&window, Shell::tr("New"), diagnostics);
  window.tabs().Open({path}, false, std::move(draft));
}

void AddFileCommands(MainWindow& window) {
  CommandSet& commands = window.commands();
  const auto has_document = [&window] { return window.document() != nullptr; };
  const auto add = [&](const char* id, const QString& text, const QKeySequence& keys,
                       const std::function<void()>& run, const std::function<bool()>& enabled = {},
                       const QIcon& icon = {}) {
    commands.Add({.id = id,
                  .menu = "File",
                  .text = text,
                  .icon = icon,
                  .keys = keys,
                  .tool_group = icon.isNull() ? "" : "file"},
                 run, enabled);
  };
  add(
      "new", Shell::tr("&New…"), QKeySequence::New,
      [&window] {
        NewDocument(window,
                    window.workspace() == kEffectSpace ? AssetKind::kEffect : AssetKind::kModel);
      },
      {}, MakeIcon(Icon::kNew));
  add(
      "open", Shell::tr("&Open…"), QKeySequence::Open,
      [&window] {
        for (const QString& path : AskForFiles(&window, window.document())) window.Open(path);
      },
      {}, MakeIcon(Icon::kFolder));
  add("open_folder", Shell::tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, [&window] {
    const QString path = AskForFolder(&window, window.document());
    if (!path.isEmpty()) window.Open(path);
  });
  AddRecentMenu(window);
  add("samples", Shell::tr("&Browse Samples"), {}, [&window] {
    window.ShowSamples();
    window.ShowPanel("library");
  });
  window.AddSeparator("File");
  add(
      "save", Shell::tr("&Save"), QKeySequence::Save,
      [&window] { SaveDocument(window, *window.document()); }, has_document, MakeIcon(Icon::kSave));
  add(
      "save_as", Shell::tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
      [&window] { SaveDocumentAs(window, *window.document()); }, has_document);
  add(
      "save_all", Shell::tr("Save A&ll"), Qt::CTRL | Qt::ALT | Qt::Key_S,
      [&window] {
        for (Document* document : window.documents()) {
          if (document->modified() && !SaveDocument(window, *document)) return;
        }
      },
      has_document);
  add(
      "reload", Shell::tr("Reloa&d"), QKeySequence::Refresh,
      [&window] { window.document()->storage().CheckDisk(); }, has_document);
  add(
      "edit_elsewhere", Shell::tr("Edit in Another Pro&gram"), {},
      [&window] {
        QDesktopServices::openUrl(
            QUrl::fromLocalFile(FromPath(window.document()->location().path)));
      },
      [&window] { return window.document() != nullptr && !window.document()->storage().is_new(); });
  window.AddSeparator("File");
  commands.Add({.id = "export",
                .menu = "File",
                .text = Shell::tr("&Export…"),
                .keys = Qt::CTRL | Qt::Key_E,
                .run = [&window](const Document& document) { Export(window, document); }});
  commands.Add({.id = "save_picture",
                .menu = "File",
                .text = Shell::tr("Save &Picture…"),
                .keys = Qt::CTRL | Qt::SHIFT | Qt::Key_E,
                .run = [&window](const Document& document) { SavePicture(window, document); }});
}

void AddClosingCommands(MainWindow& window) {
  window.AddSeparator("File");
  window.commands().Add(
      {.id = "close", .menu = "File", .text = Shell::tr("&Close"), .keys = Qt::CTRL | Qt::Key_W},
      [&window] { window.tabs().Close(window.tabs().currentIndex()); },
      [&window] { return window.document() != nullptr; });
  window.commands().Add(
      {.id = "quit", .menu = "File", .text = Shell::tr("&Quit"), .keys = Qt::CTRL | Qt::Key_Q},
      [&window] { window.close(); });
}

}  // namespace emberbox::editor
