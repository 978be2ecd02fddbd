#pragma once

#include <QMainWindow>
#include <vector>

#include "document/document.h"

class QDockWidget;
class QLabel;

namespace emberbox::editor {

class DocumentTabs;
class LibraryPanel;
class Panel;
class TransportBar;
class ViewArea;

/// Lays out the panels, and keeps each one on the current document.
class MainWindow final : public QMainWindow {
 public:
  explicit MainWindow(const LoadOptions& options = {});
  ~MainWindow() override;

  /// A file gets a tab. A folder or a pack fills the library, and shows its first asset.
  void Open(const QString& path);
  void ShowSamples();

  /// Null while there is none.
  [[nodiscard]] Document* document() const;
  [[nodiscard]] DocumentTabs& tabs() const { return *tabs_; }
  [[nodiscard]] ViewArea& view() const { return *view_; }
  [[nodiscard]] TransportBar& transport() const { return *transport_; }
  [[nodiscard]] LibraryPanel& library() const { return *library_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QDockWidget* AddDock(const char* name, const QString& title, QWidget* content,
                       Qt::DockWidgetArea area);
  void AddDocks();
  void Show(Document* document);
  void ShowCounts();

  DocumentTabs* tabs_;
  ViewArea* view_;
  TransportBar* transport_;
  LibraryPanel* library_;
  QDockWidget* problems_ = nullptr;
  QLabel* counts_;
  std::vector<Panel*> panels_;
  std::unique_ptr<QObject> link_;  // Holds the connections to the current document.
};

}  // namespace emberbox::editor
