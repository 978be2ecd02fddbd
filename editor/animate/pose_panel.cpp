// The selected part's channels at the playhead, over the fields of the selected key or the clip.

#include <QBoxLayout>
#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

#include "animate/clip_form.h"
#include "animate/install.h"
#include "animate/key_icons.h"
#include "animate/posing.h"
#include "document/strings.h"
#include "document/values.h"
#include "inspector/number_field.h"
#include "inspector/suggestions.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "viewport/overlay.h"

namespace emberbox::editor::animate {
namespace {

/// The selected key or event, if there is just one.
std::optional<KeyRef> LoneKey(const Document& document) {
  const KeySet& keys = SessionOf(document).keys;
  if (keys.size() != 1 || !document.Get(PathOf(CurrentClip(document), *keys.begin())).is_object())
    return std::nullopt;
  return *keys.begin();
}

class DetailForm final : public ClipForm {
 public:
  explicit DetailForm(const Controls& controls)
      : ClipForm(controls, {}, [](const Document& document) {
          const std::optional<KeyRef> key = LoneKey(document);
          return key ? std::optional(PathOf(CurrentClip(document), *key)) : OfClip(document);
        }) {}

 private:
  [[nodiscard]] Control* MakeForm(const Slot& slot) const override {
    return new Form(slot, OptionsFor(slot));
  }

  [[nodiscard]] static FormOptions OptionsFor(const Slot& slot) {
    if (slot.path.size() == 2) {
      return {.skip = {"length", "loop", "parts", "events", "merge", "remove"},
              .main = {"interpolation", "auto", "weight", "clock"}};
    }
    if (slot.path.key(2) == "events") return {.main = {"time", "name", "type", "locator"}};
    return {.main = {"time", "value", "interpolation", "easing"}};
  }
};

class PosePanel final : public Panel {
 public:
  explicit PosePanel(const Controls& controls) : details_(new DetailForm(controls)) {
    QBoxLayout* column = Stack(this);
    for (QLabel* heading : {part_heading_, detail_heading_}) {
      heading->setTextFormat(Qt::PlainText);
      heading->setProperty("role", "heading");
      heading->setContentsMargins(12, 7, 8, 0);
      heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    auto* grid = new QGridLayout(channels_);
    grid->setContentsMargins(12, 3, 4, 0);
    grid->setSpacing(3);
    const QStringList names{tr("Position"), tr("Rotation"), tr("Scale"), tr("Visible")};
    for (int i = 0; i < kRows; ++i) AddRow(*grid, i, names[i]);
    column->addWidget(part_heading_);
    column->addWidget(channels_);
    column->addWidget(detail_heading_);
    column->addWidget(details_, 1);
  }

 private:
  static constexpr int kRows = 4;  // The first of kChannels.

  struct Row {
    std::array<NumberField*, 3> fields{};
    QCheckBox* box = nullptr;
    QToolButton* key = nullptr;
    QToolButton* formula = nullptr;
    std::optional<KeyIcon> icon;
  };

  void AddRow(QGridLayout& grid, int i, const QString& name) {
    Row& row = rows_[i];
    const QString id = QString("pose.%1").arg(kChannels[i]);
    grid.addWidget(MakeNote(name), i, 0);
    if (i < 3) {
      for (int axis = 0; axis < 3; ++axis) {
        grid.addWidget(row.fields[axis] = MakeField(i, axis), i, 1 + axis);
        grid.setColumnStretch(1 + axis, 1);
      }
    } else {
      grid.addWidget(row.box = new QCheckBox, i, 1);
      grid.addWidget(row.fields[0] = MakeField(i, 0), i, 1, 1, 3);
      row.box->setObjectName(id);
      connect(row.box, &QCheckBox::clicked, this, [this, i](bool on) { Set(i, 0, on, kNoDrag); });
    }
    row.key = MakeToolButton({}, tr("Adds a key at the playhead, or takes it away"),
                             [this, i] { ToggleKey(i); });
    row.key->setObjectName(id + ":key");
    row.formula = MakeToolButton({}, tr("A formula for the whole clip, in place of keys"),
                                 [this, i] { ToggleFormula(i); });
    row.formula->setObjectName(id + ":formula");
    row.formula->setText(QStringLiteral("ƒ"));
    row.formula->setCheckable(true);
    row.key->setProperty("role", "small");
    row.formula->setProperty("role", "chip");
    row.key->setFixedSize(20, 22);
    row.formula->setFixedSize(20, 22);
    grid.addWidget(row.key, i, 4);
    grid.addWidget(row.formula, i, 5);
  }

  NumberField* MakeField(int row, int axis) {
    constexpr std::array<double, kRows> kSteps{0.25, 1, 0.05, 1};
    auto* field = new NumberField({.step = kSteps[row],
                                   .expressions = true,
                                   .stripe = row < 3 ? kAxisColors[axis] : QColor()});
    field->setObjectName(QString("pose.%1[%2]").arg(kChannels[row]).arg(axis));
    field->names = [this] {
      return document() != nullptr ? ExpressionNames(*document()) : QStringList();
    };
    field->on_drag_start = [this] {
      drag_ = document()->NewDrag();
      unkeyed_ = SessionOf(*document()).unkeyed;
    };
    field->on_drag_cancel = [this] {
      document()->CancelDrag(drag_);
      SetUnkeyed(*document(), unkeyed_);
    };
    field->on_change = [this, row, axis](const Json& value, bool dragging) {
      Set(row, axis, value.is_null() ? Json(row < 2 ? 0 : 1) : value, dragging ? drag_ : kNoDrag);
    };
    return field;
  }

  void Subscribe(Document& document) override {
    for (const auto signal :
         {&Document::DefinitionChanged, &Document::SelectionChanged, &Document::StateChanged}) {
      Follow(document, signal, [this] { Refresh(); });
    }
    Follow(document.playback(), &Playback::TimeChanged, [this] { ShowChannels(); });
  }

  void Rebuild() override {
    details_->SetDocument(document());
    Refresh();
  }

  void Refresh() {
    const std::string clip = document() != nullptr ? CurrentClip(*document()) : std::string();
    const std::vector<Target> parts =
        clip.empty() ? std::vector<Target>() : PosedParts(*document());
    lanes_.clear();
    for (int i = 0; i < kRows && !parts.empty(); ++i)
      lanes_.push_back(LaneOf(*document(), parts.back().part, kChannels[i]));
    channels_->setEnabled(!lanes_.empty());
    QString heading = clip.empty() ? tr("Choose or add a clip") : tr("Select a part to pose");
    if (!lanes_.empty()) heading = tr("%1, at the playhead").arg(FromUtf8(lanes_[1].part));
    if (parts.size() > 1) heading += tr(", and %1 more").arg(parts.size() - 1);
    part_heading_->setText(heading);
    heading = clip.empty() ? QString() : tr("Clip %1").arg(FromUtf8(clip));
    if (const auto key = clip.empty() ? std::nullopt : LoneKey(*document())) {
      heading =
          key->lane.is_events()
              ? tr("Event")
              : tr("Key of %1 · %2").arg(FromUtf8(key->lane.part), FromUtf8(key->lane.channel));
    }
    detail_heading_->setText(heading);
    ShowChannels();
  }

  [[nodiscard]] const Json& Written(const Lane& lane) const {
    return document()->Get(PathOf(CurrentClip(*document()), lane));
  }

  void ShowChannels() {
    const double time = lanes_.empty() ? 0 : document()->playback().time();
    const Posture posture = lanes_.empty() ? Posture() : ReadPosture(*document(), lanes_, time);
    for (int i = 0; i < kRows; ++i) {
      Row& row = rows_[i];
      const Json written = lanes_.empty() ? Json() : Written(lanes_[i]);
      const Json value = lanes_.empty() ? Json() : posture.at(lanes_[i]);
      const bool unkeyed = !lanes_.empty() && SessionOf(*document()).unkeyed.contains(lanes_[i]);
      for (int axis = 0; axis < 3 && row.fields[axis] != nullptr; ++axis)
        row.fields[axis]->SetValue(AxisOf(value, axis), written.is_null() && !unkeyed);
      if (row.box != nullptr) {
        const bool typed = IsFormula(written) || IsExpression(value);
        row.box->setChecked(value.boolean());
        row.box->setVisible(!typed);
        row.fields[0]->setVisible(typed);
      }
      row.formula->setChecked(IsFormula(written));
      const KeyIcon icon = unkeyed                ? KeyIcon::kUnkeyed
                           : KeyAt(written, time) ? KeyIcon::kKey
                                                  : KeyIcon::kNoKey;
      if (std::exchange(row.icon, icon) != icon) row.key->setIcon(MakeKeyIcon(icon));
    }
  }

  /// The row's lane of each selected part.
  [[nodiscard]] std::vector<Lane> LanesOfRow(int row) const {
    std::vector<Lane> lanes;
    if (lanes_.empty()) return lanes;
    for (const Target& part : PosedParts(*document()))
      lanes.push_back(LaneOf(*document(), part.part, kChannels[row]));
    return lanes;
  }

  void Set(int row, int axis, const Json& item, DragId drag) {
    const std::vector<Lane> lanes = LanesOfRow(row);
    if (lanes.empty()) return;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
    const Json typed = item;  // It may be the field's own value, which pausing changes.
    Posture posture = ReadPosture(*document(), lanes, HoldTime(*document()));
    std::erase_if(posture, [&](const auto& entry) {
      return entry.first != lanes.back() && IsExpression(AxisOf(entry.second, axis));
    });
    for (auto& [lane, value] : posture)
      value = lane.is_motion() ? WithAxis(value, axis, typed) : typed;
    if (row < 3) SessionOf(*document()).channel = kChannels[row];
    Pose(*document(), tr("Pose"), posture, drag);
  }

  void ToggleKey(int row) {
    const std::vector<Lane> lanes = LanesOfRow(row);
    if (lanes.empty()) return;
    const double time = HoldTime(*document());
    if (rows_[row].icon != KeyIcon::kKey) return AddKeys(*document(), lanes, time);
    KeySet keys;
    for (const Lane& lane : lanes) {
      if (const auto index = KeyAt(Written(lane), time)) keys.insert({lane, *index});
    }
    SessionOf(*document()).keys = std::move(keys);
    DeleteSelectedKeys(*document());
  }

  void ToggleFormula(int row) {
    if (lanes_.empty()) return;
    const std::vector<Lane> lanes{lanes_[row]};
    const double time = HoldTime(*document());
    if (IsFormula(Written(lanes[0]))) return AddKeys(*document(), lanes, time);
    const Json value = ReadPosture(*document(), lanes, time).at(lanes[0]);
    ChangeKeys(*document(), tr("Use a formula"), [&](Edit& edit, const std::string& clip) {
      edit.Set(PathOf(clip, lanes[0]), value);
      return KeySet();
    });
    rows_[row].fields[0]->setFocus();
    rows_[row].fields[0]->selectAll();
  }

  QLabel* part_heading_ = new QLabel;
  QWidget* channels_ = new QWidget;
  QLabel* detail_heading_ = new QLabel;
  DetailForm* details_;
  std::array<Row, kRows> rows_;
  std::vector<Lane> lanes_;  // One for each row, or none.
  DragId drag_ = kNoDrag;
  Posture unkeyed_;  // As that drag began.
};

}  // namespace

void InstallPosePanel(Shell& shell) {
  shell.AddPanel({"pose", QObject::tr("Pose"), Place::kRight, kAnimateSpace, -1},
                 new PosePanel(shell.controls()));
}

}  // namespace emberbox::editor::animate
