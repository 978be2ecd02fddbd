// The curves of one channel of the selected part.

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <optional>

#include "animate/graph_edits.h"
#include "animate/install.h"
#include "animate/posing.h"
#include "document/strings.h"
#include "document/values.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "viewport/overlay.h"

namespace emberbox::editor::animate {
namespace {

class GraphPanel final : public Panel {
 public:
  explicit GraphPanel(QMenu* key_menu)
      : view_(new GraphView({.seek = [this](double time, auto modifiers) { Seek(time, modifiers); },
                             .select = [this](const std::set<std::size_t>& keys) { Select(keys); },
                             .drag = [this](const GraphDrag& drag) { Drag(drag); },
                             .add = [this](double time) { Add(time); },
                             .menu =
                                 [this, key_menu](QPoint global) {
                                   QMenu* menu = MakePopup(this);
                                   menu->addActions(key_menu->actions());
                                   menu->addSeparator();
                                   menu->addAction(tr("Show All of the Graph"), this,
                                                   [this] { view_->Fit(); });
                                   menu->popup(global);
                                 }})) {
    view_->setObjectName("graph_view");
    QBoxLayout* row = Across(this);
    row->addWidget(MakeChooser());
    row->addWidget(view_, 1);
  }

 private:
  QWidget* MakeChooser() {
    auto* chooser = new QWidget;
    chooser->setFixedWidth(98);
    QBoxLayout* column = Stack(chooser);
    column->setContentsMargins(6, 4, 2, 4);
    column->addWidget(title_);
    title_->setTextFormat(Qt::PlainText);
    const QStringList names{tr("Position"), tr("Rotation"), tr("Scale")};
    auto* axes = new QHBoxLayout;
    axes->setSpacing(2);
    for (int i = 0; i < 3; ++i) {
      channels_[i] = MakeToolButton({}, {}, [this, i] {
        if (document() == nullptr) return;
        SessionOf(*document()).channel = kMotions[i];
        Q_EMIT document()->StateChanged();
      });
      channels_[i]->setObjectName(QString("graph.") + kMotions[i]);
      channels_[i]->setText(names[i]);
      auto* axis = new QToolButton;
      axis->setObjectName(QString("graph.") + QChar('x' + i));
      axis->setText(QChar('X' + i));
      axis->setToolTip(tr("Shows this axis"));
      axis->setStyleSheet("QToolButton:checked { color: " + kAxisColors[i].name() + "; }");
      for (QToolButton* button : {channels_[i], axis}) {
        button->setCheckable(true);
        button->setProperty("role", "chip");
        button->setFixedHeight(22);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
      }
      axis->setChecked(true);
      connect(axis, &QToolButton::toggled, this, [this, i](bool on) { view_->ShowAxis(i, on); });
      column->addWidget(channels_[i]);
      axes->addWidget(axis);
    }
    column->addSpacing(6);
    column->addLayout(axes);
    column->addStretch();
    return chooser;
  }

  void Subscribe(Document& document) override {
    for (const auto signal :
         {&Document::DefinitionChanged, &Document::SelectionChanged, &Document::StateChanged}) {
      Follow(document, signal, [this] { ShowGraph(); });
    }
    const Playback& playback = document.playback();
    Follow(playback, &Playback::OptionsChanged, [this] { ShowGraph(); });
    Follow(playback, &Playback::TimeChanged,
           [this, &playback] { view_->SetTime(playback.time()); });
    view_->SetTime(playback.time());
  }

  void Rebuild() override {
    drag_.reset();
    ShowGraph();
  }

  [[nodiscard]] std::optional<Lane> CurrentLane() const {
    if (document() == nullptr || CurrentClip(*document()).empty()) return std::nullopt;
    const std::vector<Target> parts = PosedParts(*document());
    if (parts.empty()) return std::nullopt;
    return LaneOf(*document(), parts.back().part, SessionOf(*document()).channel);
  }

  void ShowGraph() {
    const bool another = std::exchange(lane_, CurrentLane()) != lane_;
    title_->setText(lane_ ? FromUtf8(lane_->part) : QString());
    Graph graph = lane_ ? GraphOf(*document(), *lane_) : Graph();
    if (!lane_) {
      graph.note = tr("Choose a clip and select a part to see its curves.");
    } else if (Written().is_null()) {
      graph.note = tr("Double-click to add a key.\n\n");
    }
    view_->SetGraph(std::move(graph));
    if (another) view_->Fit();
    for (int i = 0; i < 3 && document() != nullptr; ++i)
      channels_[i]->setChecked(SessionOf(*document()).channel == kMotions[i]);
  }

  [[nodiscard]] const Json& Written() const {
    return document()->Get(PathOf(CurrentClip(*document()), *lane_));
  }

  [[nodiscard]] double Snapped(double time, Qt::KeyboardModifiers modifiers) const {
    return modifiers.testFlag(Qt::ControlModifier) ? Tidy(time) : OnFrame(*document(), time);
  }

  void Seek(double time, Qt::KeyboardModifiers modifiers) {
    if (document() == nullptr) return;
    HoldTime(*document());
    document()->playback().Seek(Snapped(time, modifiers));
  }

  void Select(const std::set<std::size_t>& indices) {
    if (!lane_) return;
    KeySet keys;
    for (const std::size_t index : indices) keys.insert({*lane_, index});
    SelectKeys(*document(), std::move(keys));
  }

  void Add(double time) {
    if (!lane_ || IsFormula(Written())) return;
    AddKeys(*document(), std::vector{*lane_}, OnFrame(*document(), time));
    Seek(time, {});
  }

  void Drag(const GraphDrag& drag) {
    if (!lane_) return;
    const GraphGrip& grip = drag.grip;
    if (drag.phase == GraphDrag::Phase::kBegin) {
      drag_.emplace(*document());
      held_time_ = TimeOf(Written()[grip.key]);
      return;
    }
    if (!drag_) return;
    if (drag.phase == GraphDrag::Phase::kCancel) return drag_->Cancel();
    const auto change = [&](Edit& edit, const std::string& clip) {
      if (grip.handle) {
        MoveHandle(edit, PathOf(clip, *lane_) / grip.key, *grip.handle, grip.axis, drag.time,
                   drag.value, !drag.modifiers.testFlag(Qt::AltModifier));
        return drag_->keys();
      }
      RaiseKeys(edit, clip, drag_->keys(), grip.axis, drag.value);
      const double to = Snapped(held_time_ + drag.time, drag.modifiers);
      return MoveKeys(edit, clip, drag_->keys(), drag.time == 0 ? 0 : to - held_time_);
    };
    drag_->Step(grip.handle ? tr("Move handle") : tr("Move keys"), change);
  }

  GraphView* view_;
  QLabel* title_ = new QLabel;
  std::array<QToolButton*, 3> channels_{};
  std::optional<Lane> lane_;
  std::optional<KeyDrag> drag_;
  double held_time_ = 0;
};

}  // namespace

void InstallGraphPanel(Shell& shell, QMenu* menu) {
  shell.AddPanel({"graph", QObject::tr("Graph"), Place::kBottom, kAnimateSpace, 1},
                 new GraphPanel(menu));
}

}  // namespace emberbox::editor::animate
