#pragma once

#include <QSyntaxHighlighter>

namespace emberbox::editor {

/// Colours JSON with comments.
class JsonHighlighter final : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override;
};

}  // namespace emberbox::editor
