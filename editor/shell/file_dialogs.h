#pragma once

#include <QImage>
#include <QString>
#include <QStringList>
#include <filesystem>
#include <vector>

#include "document/document.h"

class QWidget;

/// Those that ask give nothing if the user cancels.
namespace emberbox::editor {

/// Beside the file of `document`, which may be null, unless that is a shipped one.
[[nodiscard]] QString StartFolder(const Document* document);

[[nodiscard]] QStringList AskForFiles(QWidget* parent, const Document* document);
[[nodiscard]] QString AskForFolder(QWidget* parent, const Document* document);
/// A file to write in one of `formats`. A name without an extension gets that of the one chosen.
[[nodiscard]] std::filesystem::path AskForTarget(
    QWidget* parent, const QString& caption, const std::filesystem::path& suggestion,
    const std::vector<const converters::FileFormat*>& formats);

/// Lists them in a dialog, if there are any. `what` is what was being done: "Export wolf.glb".
void ShowProblems(QWidget* parent, const QString& what, const Diagnostics& diagnostics);

/// Writes a PNG whole or not at all.
bool WritePng(const QImage& picture, const QString& path, Diagnostics& diagnostics);

}  // namespace emberbox::editor
