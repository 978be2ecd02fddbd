#pragma once

#include <QTabBar>
#include <memory>
#include <vector>

#include "document/document.h"

namespace emberbox::editor {

/// Owns the open documents, and shows a tab for each.
class DocumentTabs final : public QTabBar {
  Q_OBJECT

 public:
  explicit DocumentTabs(LoadOptions options);

  /// Makes the asset current, opening it if need be. The tab of a `glance` is taken over by the
  /// next one, so that browsing does not pile up tabs.
  Document& Open(Location location, bool glance = false);
  void Close(int index);

  [[nodiscard]] Document* current() const { return current_; }

 Q_SIGNALS:
  /// A document that is being closed outlives this signal.
  void CurrentDocumentChanged(emberbox::editor::Document* document);

 protected:
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] int IndexOf(const Document* document) const;
  void Decorate(const Document& document);
  void SyncCurrent();

  LoadOptions options_;
  std::vector<std::unique_ptr<Document>> documents_;  // In the order of the tabs.
  Document* current_ = nullptr;
  Document* glance_ = nullptr;
};

}  // namespace emberbox::editor
