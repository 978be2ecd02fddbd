#pragma once

#include <QTabBar>
#include <functional>
#include <memory>
#include <vector>

#include "document/document.h"

namespace emberbox::editor {

/// Owns the open documents, shows a tab for each, and lets each see the others' unsaved work.
class DocumentTabs final : public QTabBar {
  Q_OBJECT

 public:
  explicit DocumentTabs(LoadOptions options);

  /// Makes the asset current, opening it if need be. The tab of a `glance` is taken over by the
  /// next one, so that browsing does not pile up tabs.
  Document& Open(Location location, bool glance = false, std::optional<Draft> draft = {});
  /// The two halves of a job that opens a file: the first runs on any thread, and the second here.
  [[nodiscard]] std::pair<std::function<void()>, std::function<void()>> OpenLater(
      Location location);
  /// Does nothing if `may_close` says no.
  void Close(int index);
  std::function<bool(Document&)> may_close;

  [[nodiscard]] Document* current() const { return current_; }
  [[nodiscard]] std::vector<Document*> documents() const;
  [[nodiscard]] Document* Find(const Location& location) const;
  [[nodiscard]] int IndexOf(const Document* document) const;

 Q_SIGNALS:
  /// A document that is being closed outlives this signal.
  void CurrentDocumentChanged(emberbox::editor::Document* document);
  void Opened(emberbox::editor::Document& document);
  void Closing(emberbox::editor::Document& document);

 protected:
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  Document& Add(std::unique_ptr<Document> loaded);
  void Adopt(Document& document);
  /// Has the documents that use any file of this one's load it again when they are next shown.
  void Outdate(const Document& document, const std::filesystem::path& file);
  void Decorate(const Document& document);
  void SyncCurrent();

  LoadOptions options_;
  std::vector<std::unique_ptr<Document>> documents_;  // In the order of the tabs.
  Document* current_ = nullptr;
  Document* glance_ = nullptr;
};

}  // namespace emberbox::editor
