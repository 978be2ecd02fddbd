#include "shell/saving.h"

#include <QFileInfo>
#include <QLocale>
#include <QMessageBox>
#include <QPushButton>
#include <algorithm>

#include "document/references.h"
#include "document/storage.h"
#include "document/strings.h"
#include "emberbox/converters/names.h"
#include "shell/file_dialogs.h"
#include "shell/recent_files.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;

struct Answer {
  QString text;
  QMessageBox::ButtonRole role;
};

/// The index of the answer. The first is the default, and Escape gives the last.
std::size_t Ask(Shell& shell, const QString& question, const QString& detail,
                const std::vector<Answer>& answers) {
  QMessageBox box(QMessageBox::Warning, "Emberbox", question, QMessageBox::NoButton, &shell);
  box.setTextFormat(Qt::PlainText);
  box.setInformativeText(detail);
  std::vector<QPushButton*> buttons;
  buttons.reserve(answers.size());
  for (const Answer& answer : answers) buttons.push_back(box.addButton(answer.text, answer.role));
  box.setDefaultButton(buttons.front());
  box.setEscapeButton(buttons.back());
  box.exec();
  return std::ranges::find(buttons.begin(), buttons.end() - 1, box.clickedButton()) -
         buttons.begin();
}

bool Conclude(Shell& shell, const Document& document, bool saved, const Diagnostics& diagnostics) {
  ShowProblems(&shell, Shell::tr("Save %1").arg(document.title()), diagnostics);
  if (!saved) return false;
  shell.Say(Shell::tr("Saved %1").arg(document.title()));
  NoteRecentFile(FromPath(document.location().path));
  return true;
}

}  // namespace

bool SaveDocument(Shell& shell, Document& document) {
  Storage& storage = document.storage();
  // Strokes on another tool's texture file need no file of ours.
  const bool only_images = !storage.is_ours() && !storage.text_modified() && document.modified();
  if (!storage.can_save_in_place() && !only_images) return SaveDocumentAs(shell, document);
  storage.CheckDisk();
  AskAboutConflicts(shell, document);
  Diagnostics diagnostics;
  return Conclude(shell, document, storage.Save(diagnostics), diagnostics);
}

bool SaveDocumentAs(Shell& shell, Document& document) {
  Storage& storage = document.storage();
  bool convert = !storage.has_text();
  if (!storage.is_ours() && !convert) {
    const std::size_t answer = Ask(
        shell, Shell::tr("%1 is another tool's file, and stays as it is.").arg(document.title()),
        Shell::tr("A converted copy stands alone, and everything in it can be edited.\n\nAn "
                  "extension is a "
                  "small file with only your changes. It follows the original as that is edited."),
        {{Shell::tr("Converted Copy…"), QMessageBox::AcceptRole},
         {Shell::tr("Extension…"), QMessageBox::AcceptRole},
         {Shell::tr("Cancel"), QMessageBox::RejectRole}});
    if (answer == 2) return false;
    convert = answer == 0;
  }
  fs::path suggestion = storage.text_path();
  if (IsShipped(suggestion, shell.load_options()))
    suggestion = ToPath(WorkFolder()) / suggestion.filename();
  const converters::FileFormat* format =
      converters::FindFormat(document.kind() == AssetKind::kModel ? "model" : "fx");
  const fs::path path = AskForTarget(&shell, Shell::tr("Save As"), suggestion, {format});
  if (path.empty()) return false;
  Diagnostics diagnostics;
  for (const Document* other : shell.documents()) {
    if (other == &document ||
        converters::FileIdentity(other->location().path) != converters::FileIdentity(path))
      continue;
    diagnostics.Add(FileError(path, "cannot write: it is open in another tab"));
    return Conclude(shell, document, false, diagnostics);
  }
  const bool saved =
      convert ? storage.SaveConverted(path, diagnostics) : storage.SaveAs(path, diagnostics);
  return Conclude(shell, document, saved, diagnostics);
}

bool ConfirmClose(Shell& shell, Document& document) {
  if (!document.modified()) return true;
  const std::size_t answer = Ask(shell, Shell::tr("Save the changes to %1?").arg(document.title()),
                                 Shell::tr("If you don't, they are lost."),
                                 {{Shell::tr("Save"), QMessageBox::AcceptRole},
                                  {Shell::tr("Don't Save"), QMessageBox::DestructiveRole},
                                  {Shell::tr("Cancel"), QMessageBox::RejectRole}});
  return answer == 1 || (answer == 0 && SaveDocument(shell, document));
}

void AskAboutConflicts(Shell& shell, Document& document) {
  struct Asking {
    bool now = false;
  };
  if (document.storage().conflicts().empty() || std::exchange(document.State<Asking>().now, true))
    return;
  QStringList names;
  for (const fs::path& file : document.storage().conflicts()) names << FromPath(file.filename());
  const std::size_t answer =
      Ask(shell, Shell::tr("Another program has changed %1.").arg(names.join(", ")),
          Shell::tr("You have unsaved changes to it here. If you reload, Undo brings them back. If "
                    "you keep them, "
                    "saving replaces the other program's."),
          {{Shell::tr("Reload"), QMessageBox::AcceptRole},
           {Shell::tr("Keep Mine"), QMessageBox::RejectRole}});
  document.storage().Resolve(answer == 0);
  document.State<Asking>().now = false;
}

RecoveryChoice AskAboutLostWork(Shell& shell, std::span<const LostWork> lost) {
  QStringList lines;
  for (const LostWork& work : lost) {
    lines << Shell::tr("%1, as of %2")
                 .arg(FromPath(work.location.path.filename()),
                      QLocale().toString(work.time, QLocale::ShortFormat));
    if (QFileInfo(FromPath(work.location.path)).lastModified() > work.time)
      lines.back() += Shell::tr(" (the file has changed since)");
  }
  return static_cast<RecoveryChoice>(
      Ask(shell, Shell::tr("The editor stopped with unsaved work. Recover it?"), lines.join('\n'),
          {{Shell::tr("Recover"), QMessageBox::AcceptRole},
           {Shell::tr("Discard"), QMessageBox::DestructiveRole},
           {Shell::tr("Later"), QMessageBox::RejectRole}}));
}

}  // namespace emberbox::editor
