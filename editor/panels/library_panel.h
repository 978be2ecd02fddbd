#pragma once

#include <QFileSystemWatcher>
#include <QImage>
#include <QTimer>
#include <QWidget>
#include <functional>
#include <vector>

#include "document/document.h"

class QComboBox;
class QLineEdit;
class QListWidget;
class QListWidgetItem;
class QMenu;

namespace emberbox::editor {

/// The assets of a folder, a pack or the shipped samples, as thumbnails with a search field.
/// They can be dragged out as files.
class LibraryPanel final : public QWidget {
  Q_OBJECT

 public:
  /// Draws a square picture of so many pixels; null if it cannot.
  using Painter = std::function<QImage(Player& player, int side)>;

  LibraryPanel(LoadOptions options, Painter painter);

  void SetAssets(const QString& title, std::vector<converters::AssetSource> assets);
  /// Shows a folder, and follows the files that come and go in it.
  void Browse(const std::filesystem::path& folder);
  /// As if it had been clicked. Models come before effects.
  void ChooseFirst();
  /// Highlights the item of `document`, if there is one.
  void Highlight(const Document* document);
  /// Has the thumbnail of `document` drawn again.
  void Outdate(const Document& document);
  /// Draws the next thumbnail that is in sight and has none. False if there is no such one.
  bool DrawThumbnail();

 Q_SIGNALS:
  /// A click is a `glance`, and a double click is not.
  void Chosen(const emberbox::editor::Location& location, bool glance);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void Filter();
  void AddSources(QMenu& menu);
  /// -1 if it is not here.
  [[nodiscard]] int RowOf(const Document& document) const;
  void Choose(const QListWidgetItem* item, bool glance);

  LoadOptions options_;
  Painter painter_;
  std::vector<converters::AssetSource> assets_;  // By row.
  std::vector<bool> drawn_;
  QLineEdit* search_;
  QComboBox* kind_;
  QListWidget* list_;
  std::filesystem::path folder_;  // Empty unless it is browsing one.
  std::filesystem::path beside_;  // The current document's.
  QFileSystemWatcher watcher_;
  QTimer rescan_;
  QTimer idle_;  // One thumbnail at a time keeps the window responsive.
};

}  // namespace emberbox::editor
