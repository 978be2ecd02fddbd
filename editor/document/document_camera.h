#pragma once

namespace emberbox::editor {

class Document;

/// Backs the camera away, if that is what it takes to see all that is selected in a view of this
/// width over height.
void KeepSelectionInView(Document& document, double aspect);

}  // namespace emberbox::editor
