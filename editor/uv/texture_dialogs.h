#pragma once

class QWidget;

/// Each asks for its options, and then changes the document's current sheet, which must exist.
namespace emberbox::editor {

class Document;

void AskAutoPack(QWidget* parent, Document& document);
void AskResizeTexture(QWidget* parent, Document& document);
void AskTemplate(QWidget* parent, Document& document);

}  // namespace emberbox::editor
