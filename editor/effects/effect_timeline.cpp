#include <QBoxLayout>
#include <QMenu>
#include <algorithm>

#include "document/values.h"
#include "effects/effect_tracks.h"
#include "effects/emitter_edits.h"
#include "effects/install.h"
#include "effects/value_kinds.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "timeline/follow_playback.h"

namespace emberbox::editor {
namespace {

/// An effect's emitters over time, or the effects that a model wears over its clip.
class EffectTimeline final : public Panel {
 public:
  EffectTimeline(const QString& name, const QString& placeholder) {
    view_->setObjectName(name);
    view_->SetPlaceholder(placeholder);
    Stack(this)->addWidget(view_);
    TrackView::Hooks& hooks = view_->hooks;
    hooks.choose_track = [this](int track) {
      if (document() == nullptr) return;
      document()->Select(track < 0 ? Selection() : Selection{tracks_.owner(track)});
    };
    hooks.selection_changed = [this] {
      if (view_->selection().size() != 1) return;
      document()->Reveal(tracks_.PathOf(*view_->selection().begin()));
    };
    hooks.drag = [this](const TrackDrag& drag) { Drag(drag); };
    hooks.add = [this](int track, double time) {
      if (track >= 0 && document()->kind() == AssetKind::kEffect)
        Add(tracks_.owner(track), time, true);
    };
    hooks.remove = [this] { Remove(); };
    hooks.menu = [this](int track, const std::string& id, double time, QPoint global) {
      if (document() == nullptr) return;
      QMenu* menu = MakePopup(this);
      if (track >= 0) FillMenu(*menu, tracks_.owner(track), tracks_.PathOf(id), time);
      AddRangeActions(*menu, *view_, document()->playback(), time);
      menu->popup(global);
    };
  }

 private:
  void Subscribe(Document& document) override {
    for (const auto signal :
         {&Document::DefinitionChanged, &Document::SelectionChanged, &Document::StateChanged}) {
      Follow(document, signal, [this] { ShowTracks(); });
    }
    Follow(document.playback(), &Playback::TransportChanged, [this] { ShowTracks(); });
    view_->FitLength();
  }

  void Rebuild() override {
    link_ = FollowPlayback(*view_, document() != nullptr ? &document()->playback() : nullptr);
    ShowTracks();
  }

  void ShowTracks() {
    tracks_ = document() != nullptr ? EffectTracks(*document()) : EffectTracks();
    view_->SetTracks(tracks_.tracks());
  }

  void Drag(const TrackDrag& drag) {
    if (document() == nullptr || drag.phase == TrackDrag::Phase::kEnd) return;
    if (drag.phase == TrackDrag::Phase::kCancel) return document()->CancelDrag(drag_);
    if (drag.phase == TrackDrag::Phase::kBegin) {
      held_ = tracks_;
      drag_ = document()->NewDrag();
    }
    document()->Change(tr("Change timing"), [&](Edit& edit) { held_.Drag(drag, edit); }, drag_);
  }

  void Add(const JsonPath& emitter, double time, bool burst) {
    const double within =
        Tidy(std::max(time - TypicalValue(document()->Get(emitter / "clock" / "delay")), 0.0));
    const JsonPath list = burst ? emitter / "spawn" / "bursts" : emitter / "events";
    const JsonPath added = list / document()->Get(list).items().size();
    Json item =
        JsonOf(burst ? R"({"count": 10})" : R"({"on": "time", "at": 0, "do": {"notify": "cue"}})");
    item.Set(burst ? "time" : "at", within);
    document()->Change(burst ? tr("Add burst") : tr("Add event"),
                       [&](Edit& edit) { edit.Insert(list, item); });
    document()->Reveal(added);
  }

  void Remove() {
    const std::set<std::string> ids = view_->selection();
    const EffectTracks tracks = tracks_;
    view_->SetSelection({});
    document()->Change(tr("Delete from the timeline"),
                       [&](Edit& edit) { tracks.Remove(ids, edit); });
  }

  void Drop(const QString& label, const JsonPath& owner,
            std::initializer_list<const char*> fields) {
    document()->Change(label, [&](Edit& edit) {
      for (const char* field : fields) edit.Set(owner / field, {});
    });
  }

  void FillMenu(QMenu& menu, const JsonPath& owner, const JsonPath& item, double time) {
    if (document()->kind() == AssetKind::kModel) {
      menu.addAction(tr("Play All the Time"), this,
                     [=, this] { Drop(tr("Play all the time"), owner, {"clip", "from", "to"}); })
          ->setEnabled(document()->definition().Has(owner / "clip"));
    } else {
      const JsonPath clock = owner / "clock";
      const bool ends = document()->definition().Has(clock / "duration");
      menu.addAction(tr("Add Burst"), this, [=, this] { Add(owner, time, true); });
      menu.addAction(tr("Add Event"), this, [=, this] { Add(owner, time, false); });
      menu.addAction(
              tr("Emit Without End"), this,
              [=, this] { Drop(tr("Emit without end"), clock, {"duration", "loop", "sleep"}); })
          ->setEnabled(ends);
      QAction* loop = menu.addAction(tr("Repeat"), this,
                                     [=, this](bool on) { document()->Set(clock / "loop", on); });
      loop->setCheckable(true);
      loop->setChecked(document()->Value(clock / "loop").boolean());
      loop->setEnabled(ends);
    }
    if (!item.empty() && item != owner / "clock") {
      menu.addAction(tr("Delete"), this, [this] { Remove(); });
    }
    menu.addSeparator();
  }

  TrackView* view_ = new TrackView;
  std::unique_ptr<QObject> link_;
  EffectTracks tracks_;
  EffectTracks held_;  // As the drag began.
  DragId drag_ = kNoDrag;
};

}  // namespace

void InstallEffectTimeline(Shell& shell) {
  shell.AddPanel(
      {"effect_timeline", QObject::tr("Timeline"), Place::kBottom, kEffectSpace, 0},
      new EffectTimeline("effect_tracks", QObject::tr("Each emitter gets a track here.")));
  shell.AddPanel(
      {"worn_effects", QObject::tr("Effects"), Place::kBottom, kAnimateSpace, 8},
      new EffectTimeline("worn_tracks",
                         QObject::tr("Drag an effect from the library onto the model.")));
}

}  // namespace emberbox::editor
