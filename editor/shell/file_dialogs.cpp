#include "shell/file_dialogs.h"

#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <algorithm>

#include "document/references.h"
#include "document/strings.h"
#include "emberbox/internal/files.h"
#include "shell/recent_files.h"

namespace emberbox::editor {
namespace {

using converters::FileFormat;

QString Filter(std::string_view title, std::string_view extension) {
  return QString("%1 (*%2)").arg(FromUtf8(title), FromUtf8(extension));
}

}  // namespace

QString StartFolder(const Document* document) {
  if (document == nullptr || IsShipped(document->location().path, {})) return WorkFolder();
  return FromPath(document->location().path.parent_path());
}

QStringList AskForFiles(QWidget* parent, const Document* document) {
  QStringList patterns{"*.json"};
  QStringList filters;
  for (const FileFormat& format : converters::AllFormats()) {
    if (!format.readable()) continue;
    if (!format.extension.ends_with(".json")) patterns << '*' + FromUtf8(format.extension);
    filters << Filter(format.title, format.extension);
  }
  filters.prepend(QObject::tr("Models and effects (%1)").arg(patterns.join(' ')));
  filters << QObject::tr("All files (*)");
  return QFileDialog::getOpenFileNames(parent, QObject::tr("Open"), StartFolder(document),
                                       filters.join(";;"));
}

QString AskForFolder(QWidget* parent, const Document* document) {
  return QFileDialog::getExistingDirectory(parent, QObject::tr("Open Folder"),
                                           StartFolder(document));
}

std::filesystem::path AskForTarget(QWidget* parent, const QString& caption,
                                   const std::filesystem::path& suggestion,
                                   const std::vector<const FileFormat*>& formats) {
  QStringList filters;
  for (const FileFormat* format : formats) filters << Filter(format->title, format->extension);
  QFileDialog dialog(parent, caption, FromPath(suggestion.parent_path()));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  dialog.selectFile(FromPath(suggestion.filename()));
  while (dialog.exec() == QDialog::Accepted) {
    QString path = dialog.selectedFiles().value(0);
    const auto fits = [&](const FileFormat* format) {
      return path.endsWith(FromUtf8(format->extension), Qt::CaseInsensitive);
    };
    if (std::ranges::any_of(formats, fits)) return ToPath(path);
    // Qt's own default suffix passes over any name with a dot in it.
    const QString extension = FromUtf8(
        formats[std::max<qsizetype>(filters.indexOf(dialog.selectedNameFilter()), 0)]->extension);
    if (extension.endsWith(".json") && path.endsWith(".json")) path.chop(5);
    path += extension;
    if (!QFileInfo::exists(path) ||
        QMessageBox::question(
            parent, caption,
            QObject::tr("%1 already exists. Replace it?").arg(QFileInfo(path).fileName())) ==
            QMessageBox::Yes) {
      return ToPath(path);
    }
  }
  return {};
}

void ShowProblems(QWidget* parent, const QString& what, const Diagnostics& diagnostics) {
  constexpr int kListed = 6;
  if (diagnostics.all().empty()) return;
  const bool failed = diagnostics.error_count() > 0;
  QMessageBox box(failed ? QMessageBox::Critical : QMessageBox::Warning, "Emberbox",
                  (failed ? QObject::tr("%1: failed, and nothing was written.")
                          : QObject::tr("%1: done, with warnings."))
                      .arg(what),
                  QMessageBox::Ok, parent);
  QStringList lines;
  for (const Diagnostic& problem : diagnostics.all()) {
    if ((problem.severity == Severity::kError) == failed) lines << "• " + FromUtf8(problem.message);
  }
  box.setTextFormat(Qt::PlainText);
  box.setInformativeText(lines.mid(0, kListed).join('\n'));
  box.setDetailedText(FromUtf8(diagnostics.ToString()));
  box.exec();
}

bool WritePng(const QImage& picture, const QString& path, Diagnostics& diagnostics) {
  QBuffer png;
  if (!picture.save(&png, "PNG")) {
    diagnostics.Add(FileError(ToPath(path), "there is no picture to write"));
    return false;
  }
  const OutputFile file{ToPath(path), Bytes(png.data().begin(), png.data().end())};
  return WriteFiles({&file, 1}, diagnostics);
}

}  // namespace emberbox::editor
