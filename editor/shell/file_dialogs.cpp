#include "shell/file_dialogs.h"

#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <vector>

#include "document/strings.h"
#include "emberbox/converters/export.h"

namespace emberbox::editor {
namespace {

using converters::FileFormat;

QString Folder(const Document* document) {
  return document != nullptr ? FromPath(document->location().path.parent_path()) : QString();
}

QString Filter(std::string_view title, std::string_view extension) {
  return QString("%1 (*%2)").arg(FromUtf8(title), FromUtf8(extension));
}

/// `extensions` has one entry a filter, which a name with none gets.
QString AskForTarget(QWidget* parent, const Document& document, const QString& caption,
                     const QStringList& filters, const QStringList& extensions) {
  QFileDialog dialog(parent, caption, Folder(&document));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  dialog.setDefaultSuffix(extensions[0]);
  dialog.selectFile(FromUtf8(document.asset()->name).section('/', -1));
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
    dialog.setDefaultSuffix(extensions.value(filters.indexOf(filter)));
  });
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString Conclude(QWidget* parent, const QString& path, bool written,
                 const Diagnostics& diagnostics) {
  if (!diagnostics.all().empty()) {
    QMessageBox box(written ? QMessageBox::Warning : QMessageBox::Critical, "Emberbox",
                    written ? QObject::tr("The file was written, with warnings.")
                            : QObject::tr("Nothing was written."),
                    QMessageBox::Ok, parent);
    box.setInformativeText(FromUtf8(diagnostics.all().front().message));
    box.setDetailedText(FromUtf8(diagnostics.ToString()));
    box.exec();
  }
  return written ? path : QString();
}

}  // namespace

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
  return QFileDialog::getOpenFileNames(parent, QObject::tr("Open"), Folder(document),
                                       filters.join(";;"));
}

QString AskForFolder(QWidget* parent, const Document* document) {
  return QFileDialog::getExistingDirectory(parent, QObject::tr("Open Folder"), Folder(document));
}

QString ExportDocument(QWidget* parent, const Document& document) {
  const AssetKind kind = document.asset()->model ? AssetKind::kModel : AssetKind::kEffect;
  QStringList filters;
  QStringList extensions;
  for (const FileFormat& format : converters::AllFormats()) {
    if (!format.writable() || !format.Holds(kind)) continue;
    filters << Filter(format.title, format.extension);
    extensions << FromUtf8(format.extension);
  }
  // The clock runs on behind the dialog.
  const converters::ExportOptions options{.player = document.playback().options(),
                                          .time = document.playback().time()};
  const QString path = AskForTarget(parent, document, QObject::tr("Export"), filters, extensions);
  if (path.isEmpty()) return {};
  Diagnostics diagnostics;
  const bool written =
      converters::ExportAsset(document.opened(), ToPath(path), options, diagnostics);
  return Conclude(parent, path, written, diagnostics);
}

QString SavePicture(QWidget* parent, const Document& document, const QImage& picture) {
  const QString path = AskForTarget(parent, document, QObject::tr("Save Picture"),
                                    {Filter("PNG", ".png")}, {".png"});
  if (path.isEmpty()) return {};
  Diagnostics diagnostics;
  const bool written = converters::ProtectedFiles(document.opened().dependencies)
                           .CheckOutput(ToPath(path), diagnostics) &&
                       WritePng(picture, path, diagnostics);
  return Conclude(parent, path, written, diagnostics);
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
