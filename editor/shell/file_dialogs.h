#pragma once

#include <QImage>
#include <QString>
#include <QStringList>

#include "document/document.h"

class QWidget;

/// Each starts beside the file of `document`, and does nothing if the user cancels.
namespace emberbox::editor {

/// `document` may be null.
[[nodiscard]] QStringList AskForFiles(QWidget* parent, const Document* document);
[[nodiscard]] QString AskForFolder(QWidget* parent, const Document* document);

/// Writes the asset, as it is now posed, in a format that the user picks. Returns the file's name,
/// or nothing after showing what went wrong.
QString ExportDocument(QWidget* parent, const Document& document);
QString SavePicture(QWidget* parent, const Document& document, const QImage& picture);

/// Writes a PNG whole or not at all.
bool WritePng(const QImage& picture, const QString& path, Diagnostics& diagnostics);

}  // namespace emberbox::editor
