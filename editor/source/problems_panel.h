#pragma once

namespace emberbox::editor {

class Shell;

/// The list of errors and warnings. A click selects the cause, and a double click shows it in the
/// source, opening another file if it is there.
void InstallProblems(Shell& shell);

}  // namespace emberbox::editor
