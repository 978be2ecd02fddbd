// The current clip's keys and events over time.

#include <QBoxLayout>
#include <QMenu>
#include <QScrollBar>
#include <optional>

#include "animate/clip_tracks.h"
#include "animate/install.h"
#include "animate/posing.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "timeline/follow_playback.h"

namespace emberbox::editor::animate {
namespace {

class KeyTimeline final : public Panel {
 public:
  explicit KeyTimeline(QMenu* key_menu) : key_menu_(key_menu) {
    view_->setObjectName("key_tracks");
    view_->SetPlaceholder(tr("Add a clip under Clips, then select a part and turn it."));
    Stack(this)->addWidget(view_);
    TrackView::Hooks& hooks = view_->hooks;
    hooks.choose_track = [this](int row) { ChooseRow(row); };
    hooks.selection_changed = [this] {
      if (document() == nullptr) return;
      SelectKeys(*document(), tracks_.KeysAfter(SessionOf(*document()).keys, view_->selection()));
    };
    hooks.drag = [this](const TrackDrag& drag) { Drag(drag); };
    hooks.add = [this](int row, double time) { Add(row, time); };
    hooks.remove = [this] { DeleteSelectedKeys(*document()); };
    hooks.menu = [this](int row, const std::string& /*id*/, double time, QPoint global) {
      if (tracks_.rows().empty()) return;
      QMenu* menu = MakePopup(this);
      if (row >= 0) menu->addAction(tr("Add Here"), this, [this, row, time] { Add(row, time); });
      menu->addSeparator();
      menu->addActions(key_menu_->actions());
      menu->addSeparator();
      AddRangeActions(*menu, *view_, document()->playback(), time);
      menu->popup(global);
    };
  }

 private:
  void Subscribe(Document& document) override {
    for (const auto signal : {&Document::DefinitionChanged, &Document::StateChanged}) {
      Follow(document, signal, [this] { ShowTracks(); });
    }
    Follow(document, &Document::SelectionChanged, [this] {
      ShowTracks();
      ScrollToSelection();
    });
    view_->FitLength();
  }

  void Rebuild() override {
    drag_.reset();
    Playback* playback = document() != nullptr ? &document()->playback() : nullptr;
    link_ = FollowPlayback(*view_, playback);
    // After that link, whose snapping this overrules.
    if (playback != nullptr)
      Follow(*playback, &Playback::TransportChanged, [this] { ShowTracks(); });
    ShowTracks();
  }

  void ShowTracks() {
    tracks_ = document() != nullptr ? ClipTracks(*document()) : ClipTracks();
    view_->SetTracks(tracks_.rows());
    if (document() == nullptr) return;
    const Session& session = SessionOf(*document());
    view_->SetSelection(tracks_.ItemsOf(session.keys));
    view_->SetSnap(session.frame_rate > 0 ? 1.0 / session.frame_rate : 0);
  }

  void ScrollToSelection() {
    if (view_->viewport()->underMouse()) return;
    const auto row = std::ranges::find(tracks_.rows(), true, &TrackRow::highlighted);
    if (row == tracks_.rows().end()) return;
    const int y = view_->PointAt(static_cast<int>(row - tracks_.rows().begin()), 0).y();
    QScrollBar& bar = *view_->verticalScrollBar();
    const int height = view_->viewport()->height();
    if (y < bar.singleStep() || y > height - bar.singleStep() / 2)
      bar.setValue(bar.value() + y - height / 2);
  }

  /// A click on a row's name takes all of its keys.
  void ChooseRow(int row) {
    if (document() == nullptr || row < 0) return;
    std::set<std::string> items;
    for (const TrackItem& item : tracks_.rows()[row].items) items.insert(item.id);
    SelectKeys(*document(), tracks_.KeysAfter({}, items));
  }

  void Drag(const TrackDrag& drag) {
    if (drag.phase == TrackDrag::Phase::kBegin && document() != nullptr) {
      drag_.emplace(*document());
      moved_ = 0;
    }
    if (!drag_) return;
    if (drag.phase == TrackDrag::Phase::kCancel) drag_->Cancel();
    if (drag.phase != TrackDrag::Phase::kMove || std::exchange(moved_, drag.delta) == drag.delta)
      return;
    drag_->Step(drag.copy ? tr("Copy keys") : tr("Move keys"),
                [&](Edit& edit, const std::string& clip) {
                  return MoveKeys(edit, clip, drag_->keys(), drag.delta, drag.copy);
                });
  }

  void Add(int row, double time) {
    if (document() == nullptr || row < 0) return;
    Document& edited = *document();
    const Lane* lane = tracks_.LaneAt(row);
    if (lane != nullptr && lane->is_events()) return AddEvent(edited, time);
    std::vector<Lane> lanes =
        lane != nullptr ? std::vector{*lane} : LanesOf(edited.Get(ClipPath(CurrentClip(edited))));
    std::erase_if(lanes, [&](const Lane& one) {
      return IsFormula(edited.Get(PathOf(CurrentClip(edited), one)));
    });
    AddKeys(edited, lanes, time);
    SelectKeys(edited, SessionOf(edited).keys);
    HoldTime(edited);
    edited.playback().Seek(time);
  }

  QMenu* key_menu_;
  TrackView* view_ = new TrackView;
  std::unique_ptr<QObject> link_;
  ClipTracks tracks_;
  std::optional<KeyDrag> drag_;
  double moved_ = 0;
};

}  // namespace

void InstallKeyTimeline(Shell& shell, QMenu* menu) {
  shell.AddPanel({"timeline", QObject::tr("Timeline"), Place::kBottom, kAnimateSpace, 0},
                 new KeyTimeline(menu));
}

}  // namespace emberbox::editor::animate
