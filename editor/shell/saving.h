#pragma once

#include "document/recovery.h"
#include "shell/shell.h"

/// The questions that keep work from being lost. Those that return a bool give false if the user
/// cancelled, or it failed and they have been told why.
namespace emberbox::editor {

/// Asks for a name if the document needs one.
bool SaveDocument(Shell& shell, Document& document);
bool SaveDocumentAs(Shell& shell, Document& document);
/// Offers to save it, if it has unsaved work.
bool ConfirmClose(Shell& shell, Document& document);
/// Asks which side of its conflicts with the disk to keep, if it has any.
void AskAboutConflicts(Shell& shell, Document& document);

enum class RecoveryChoice : std::uint8_t { kRecover, kDiscard, kLater };
[[nodiscard]] RecoveryChoice AskAboutLostWork(Shell& shell, std::span<const LostWork> lost);

}  // namespace emberbox::editor
