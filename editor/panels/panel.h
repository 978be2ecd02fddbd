#pragma once

#include <QWidget>
#include <memory>
#include <utility>

#include "document/document.h"

namespace emberbox::editor {

/// A widget that shows whichever document is current. MainWindow keeps each one told.
class Panel : public QWidget {
 public:
  using QWidget::QWidget;

  /// Null is no document. The last one need only live until this returns.
  void SetDocument(Document* document) {
    link_ = std::make_unique<QObject>();
    document_ = document;
    if (document != nullptr) Subscribe(*document);
    Rebuild();
  }

 protected:
  [[nodiscard]] Document* document() const { return document_; }
  [[nodiscard]] const Player* player() const {
    return document_ != nullptr ? document_->playback().player() : nullptr;
  }

  /// Calls Follow for each signal of `document` that the panel needs.
  virtual void Subscribe(Document& document) = 0;
  /// Shows the current document, or none, from scratch.
  virtual void Rebuild() = 0;

  /// Connects until the document is next set.
  template <typename Sender, typename Signal, typename Slot>
  void Follow(const Sender& sender, Signal signal, Slot slot) {
    connect(&sender, signal, link_.get(), std::move(slot));
  }

 private:
  Document* document_ = nullptr;
  std::unique_ptr<QObject> link_;
};

}  // namespace emberbox::editor
