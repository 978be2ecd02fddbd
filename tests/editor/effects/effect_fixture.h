#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <QMenu>
#include <QTreeWidget>
#include <QUndoStack>

#include "support/editor_fixture.h"
#include "timeline/track_view.h"
#include "viewport/view_area.h"
#include "viewport/viewport.h"

namespace emberbox::editor {

/// What the tests of the effect editor do with mouse and keys.
class EffectFixture : public EditorFixture {
 protected:
  [[nodiscard]] Playback& playback() const { return document().playback(); }
  [[nodiscard]] std::uint64_t Hash() const {
    playback().Settle();
    return playback().player()->world().Hash();
  }

  /// Clicks a button, and then an item of its menu, or of each menu on the way to one.
  void Choose(const QString& button, const QStringList& items) const {
    QTest::mouseClick(&Find<QAbstractButton>(button), Qt::LeftButton);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (const QString& item : items) {
      const QList<QAction*> actions = menu != nullptr ? menu->actions() : QList<QAction*>();
      const auto found = std::ranges::find(actions, item, &QAction::text);
      if (found == actions.end()) qFatal("%s has no item %s", qPrintable(button), qPrintable(item));
      QMenu* next = (*found)->menu();
      menu->setActiveAction(*found);
      QTest::keyClick(menu, Qt::Key_Return);
      menu = next;
    }
    Settle();
  }

  void Pick(const QString& name, const QString& text) const {
    auto& box = Find<QComboBox>(name);
    const int index = box.findText(text);
    if (index < 0) qFatal("%s does not offer %s", qPrintable(name), qPrintable(text));
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(index, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    Settle();
  }

  /// Row 0 is the whole effect. Columns 2 and 3 are mute and solo.
  void ClickEmitter(int row, int column = 0) const {
    auto& tree = Find<QTreeWidget>("emitters");
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                      tree.visualRect(tree.model()->index(row, column)).center());
    Settle();
  }

  void RenameSelected(const QString& name) const {
    Keys(Qt::Key_F2);
    QTest::keyClicks(QApplication::focusWidget(), name);
    Keys(Qt::Key_Return);
  }

  void DragOn(const QString& name, int track, double from, double to,
              Qt::KeyboardModifiers keys = {}) const {
    auto& view = Find<TrackView>(name);
    Drag(*view.viewport(), view.PointAt(track, from), view.PointAt(track, to), keys);
    Settle();
  }

  void DragHandle(const QString& id, QPoint by) const {
    const std::optional<QPointF> at = window().view().FindHandle(id);
    if (!at) qFatal("there is no handle %s", qPrintable(id));
    Drag(*window().view().viewport(), at->toPoint(), at->toPoint() + by);
    Settle();
  }

  /// Fills in an output dialog's fields by name, and confirms it.
  void AnswerOutput(const QString& file, const std::map<QString, QString>& fields = {},
                    const QString& shot = {}) {
    OnDialog([=, this](QWidget& dialog) {
      std::map<QString, QString> all = fields;
      all["output_file"] = file;
      for (const auto& [name, text] : all) {
        auto* field = dialog.findChild<QWidget*>(name);
        if (qobject_cast<QComboBox*>(field) == nullptr)
          QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClicks(field, text);
      }
      if (!shot.isEmpty()) Shot(shot);
      QTest::mouseClick(dialog.findChild<QWidget*>("output_go"), Qt::LeftButton);
    });
  }
};

}  // namespace emberbox::editor
