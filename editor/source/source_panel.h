#pragma once

namespace emberbox::editor {

class Shell;

/// The document's text, in step with everything else both ways: typing is an edit, the cursor
/// selects, and a selection scrolls to its text.
void InstallSource(Shell& shell);

}  // namespace emberbox::editor
