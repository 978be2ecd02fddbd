#pragma once

#include <QStringList>

namespace emberbox::editor {

/// The newest first, of those that still exist.
[[nodiscard]] QStringList RecentFiles();
void NoteRecentFile(const QString& path);
void ClearRecentFiles();

/// Where new files go: beside the most recent one, or else among the user's documents.
[[nodiscard]] QString WorkFolder();

}  // namespace emberbox::editor
