// What a game would set on a model: its inputs, layers, skin and params. None of it is saved.

#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <algorithm>
#include <cmath>
#include <utility>

#include "animate/install.h"
#include "document/strings.h"
#include "panels/panel.h"
#include "panels/seed_rows.h"
#include "panels/value_rows.h"
#include "panels/widgets.h"

namespace emberbox::editor::animate {
namespace {

constexpr double kUnbounded = 1e9;
constexpr double kStrollingPace = 1;  // Metres a second.

/// Where the file gives no range, the slider spans a guess from the initial value and the name.
NumberRange RangeOf(const Setting& setting) {
  const QString name = FromUtf8(setting.name);
  const double initial = setting.initial;
  const double min = setting.min;
  const double max = setting.max;
  const bool angle = name.contains("yaw") || name.contains("pitch") || name.contains("rotation");
  const double fallback = angle ? 180 : 10;
  const double reach = initial == 0 || angle ? fallback : std::abs(initial) * 2;
  NumberRange range{.min = std::max(min, -kUnbounded),
                    .max = std::min(max, kUnbounded),
                    .whole = setting.type == SettingType::kInteger};
  range.slider_min =
      min > -kUnbounded ? min : std::min(initial > 0 && !angle ? 0 : -reach, max - reach);
  range.slider_max = max < kUnbounded ? max : std::max(reach, min + reach);
  return range;
}

bool IsLayerDrawn(const ModelPose& pose, std::uint32_t layer) {
  const auto bones = pose.model->bones();
  for (std::size_t i = 0; i < bones.size(); ++i) {
    if (bones[i].layer == layer && pose.bones[i] != kHiddenBone) return true;
  }
  return false;
}

/// What the user has chosen for `name`; empty if nothing.
QString Chosen(const Playback& playback, const std::string& name) {
  for (const auto& [key, value] : playback.options().settings) {
    if (key == name) return FromUtf8(value);
  }
  return {};
}

/// All that the rows depend on. Most edits leave it as it was.
QStringList OutlineOf(const Model& model) {
  QStringList outline;
  for (const Setting& setting : model.settings()) {
    const NumberRange range = RangeOf(setting);
    outline << FromUtf8(setting.name) << FromUtf8(setting.help)
            << QString::asprintf("%d %d %g %g %g %g", static_cast<int>(setting.kind),
                                 static_cast<int>(setting.type), range.min, range.max,
                                 range.slider_min, range.slider_max);
  }
  for (const Layer& layer : model.layers()) outline << "layer" << FromUtf8(layer.name);
  for (const Skin& skin : model.skins()) outline << "skin" << FromUtf8(skin.name);
  return outline;
}

class InputsPanel final : public Panel {
 public:
  InputsPanel() {
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll_->setMinimumWidth(272);
    Stack(this)->addWidget(scroll_);
  }

 private:
  [[nodiscard]] Playback& playback() const { return document()->playback(); }
  [[nodiscard]] const Model* model() const {
    return player() != nullptr ? player()->asset().model.get() : nullptr;
  }

  void Subscribe(Document& document) override {
    scroll_->verticalScrollBar()->setValue(0);
    Follow(document, &Document::AssetChanged, [this] { Refresh(); });
    Follow(document.playback(), &Playback::OptionsChanged, [this] { Refresh(); });
  }

  void Refresh() {
    if (model() == nullptr || OutlineOf(*model()) != outline_) return Rebuild();
    rows_->Refresh();
  }

  void Rebuild() override {
    const int scrolled = scroll_->verticalScrollBar()->value();
    // A field that is being typed in commits as it goes, and its document may have gone already.
    if (rows_ != nullptr) {
      for (QObject* control : rows_->children()) control->disconnect(rows_);
    }
    rows_ = new ValueRows;
    outline_.reset();
    if (model() != nullptr) {
      outline_ = OutlineOf(*model());
      AddSkins();
      AddSettings(SettingKind::kInput);
      AddLayers();
      AddSettings(SettingKind::kParam);
      if (outline_->empty()) {
        rows_->AddNote(
            tr("Use a name such as q.walk_speed in any expression, and its slider "
               "appears here. So do layers and skins."));
      }
      AddSeedRows(
          *rows_, [this]() -> Playback& { return playback(); },
          tr("Goes back to the values in the file"));
    }
    rows_->Finish();
    scroll_->setWidget(rows_);
    scroll_->verticalScrollBar()->setValue(scrolled);
  }

  void AddSkins() {
    if (model()->skins().empty()) return;
    QStringList skins{tr("Default")};
    for (const Skin& skin : model()->skins()) skins << FromUtf8(skin.name);
    const auto get = [this] {
      const std::uint32_t skin = player()->model()->skin();
      return skin == kNoIndex ? 0 : static_cast<int>(skin) + 1;
    };
    const auto set = [this, skins](int i) {
      playback().Set("skin", i > 0 ? skins[i].toStdString() : "");
    };
    rows_->AddChoice({tr("Skin"), tr("Another look for the model."), get, set}, skins);
  }

  void AddLayers() {
    if (!model()->layers().empty()) rows_->AddHeading(tr("Layers"));
    for (std::uint32_t i = 0; i < model()->layers().size(); ++i) {
      const std::string_view name = model()->layers()[i].name;
      const std::string key = "layer." + std::string(name);
      const auto get = [this, i, key] {
        const QString chosen = Chosen(playback(), key);
        return chosen.isEmpty() ? IsLayerDrawn(*player()->pose(), i) : chosen == "true";
      };
      rows_->AddSwitch({FromUtf8(name), tr("Shows this layer."), get,
                        [this, key](bool on) { playback().Set(key, on ? "true" : "false"); }});
    }
  }

  void AddSettings(SettingKind kind) {
    const bool input = kind == SettingKind::kInput;
    if (std::ranges::count(model()->settings(), kind, &Setting::kind) == 0) return;
    rows_->AddHeading(input ? tr("Inputs") : tr("Params"));
    for (std::uint32_t i = 0; i < model()->settings().size(); ++i) {
      const Setting& setting = model()->settings()[i];
      if (setting.kind != kind) continue;
      const QString name = FromUtf8(setting.name);
      const std::string key = (input ? "q." : "v.") + std::string(setting.name);
      const auto get = [this, i] { return player()->model()->Get(i); };
      const auto set = [this, key](double value) { Set(key, value); };
      if (setting.type == SettingType::kBool) {
        rows_->AddSwitch({name, FromUtf8(setting.help), [get] { return get() != 0; }, set});
      } else {
        rows_->AddNumber({name, FromUtf8(setting.help), get, set}, RangeOf(setting));
      }
      if (input && name.contains("distance")) {
        rows_->AddNumber({tr("… each second"), tr("Makes %1 grow with time.").arg(name),
                          [this, key] { return playback().rate(key); },
                          [this, key](double rate) { playback().SetRate(key, rate); }},
                         {.min = -1000, .max = 1000, .slider_max = 8});
      }
    }
  }

  void Set(const std::string& key, double value) {
    playback().Set(key, QString::number(value, 'g', 9).toStdString());
    // With walk_speed alone the legs would part and stay there, so walk_distance starts to grow.
    const std::string distance = FromUtf8(key).replace("_speed", "_distance").toStdString();
    if (distance != key && model()->FindSetting(distance) && Chosen(playback(), distance).isEmpty())
      playback().SetRate(distance, kStrollingPace);
  }

  QScrollArea* scroll_ = new QScrollArea;
  ValueRows* rows_ = nullptr;
  std::optional<QStringList> outline_;
};

}  // namespace

void InstallInputsPanel(Shell& shell) {
  shell.AddPanel({"inputs", QObject::tr("Inputs"), Place::kRightLower, kModelSpaces, 5},
                 new InputsPanel);
}

}  // namespace emberbox::editor::animate
