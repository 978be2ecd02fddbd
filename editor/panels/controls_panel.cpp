#include "panels/controls_panel.h"

#include <QScrollArea>
#include <QScrollBar>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>

#include "document/strings.h"
#include "panels/value_rows.h"

namespace emberbox::editor {
namespace {

constexpr double kUnbounded = 1e9;

/// Where the file gives no range, the slider spans a guess from the initial value and the name.
NumberRange RangeOf(const QString& name, double initial, double min, double max, bool whole) {
  const bool angle = name.contains("yaw") || name.contains("pitch") || name.contains("rotation");
  const double fallback = angle ? 180 : 10;
  const double reach = initial == 0 || angle ? fallback : std::abs(initial) * 2;
  NumberRange range{
      .min = std::max(min, -kUnbounded), .max = std::min(max, kUnbounded), .whole = whole};
  range.slider_min =
      min > -kUnbounded ? min : std::min(initial > 0 && !angle ? 0 : -reach, max - reach);
  range.slider_max = max < kUnbounded ? max : std::max(reach, min + reach);
  return range;
}

std::string Text(double value) { return QString::number(value, 'g', 9).toStdString(); }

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

template <typename Shown, typename Field>
Binding<Shown> StageBinding(Playback& playback, const QString& name, const QString& help,
                            Field StageOptions::* field) {
  return {name, help,
          [&playback, field] { return static_cast<Shown>((*playback.options().stage).*field); },
          [&playback, field](Shown value) {
            StageOptions stage = *playback.options().stage;
            stage.*field = static_cast<Field>(value);
            playback.SetStage(stage);
          }};
}

}  // namespace

ControlsPanel::ControlsPanel() : scroll_(new QScrollArea) {
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll_->setMinimumWidth(272);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(scroll_);
}

void ControlsPanel::Subscribe(Document& document) {
  scroll_->verticalScrollBar()->setValue(0);
  Follow(document, &Document::AssetChanged, [this] { Rebuild(); });
  Follow(document.playback(), &Playback::OptionsChanged, [this] { rows_->Refresh(); });
}

void ControlsPanel::Rebuild() {
  const int scrolled = scroll_->verticalScrollBar()->value();
  // A field that is being typed in commits as it goes, and its document may have gone already.
  if (rows_ != nullptr) {
    for (QObject* control : rows_->children()) control->disconnect(rows_);
  }
  rows_ = new ValueRows;
  if (player() != nullptr) {
    const Asset& asset = player()->asset();
    const std::string_view about =
        asset.model ? asset.model->description() : asset.effect->description();
    if (!about.empty()) rows_->AddNote(FromUtf8(about));
    if (asset.model) {
      AddSkins(*asset.model);
      AddSettings(*asset.model, SettingKind::kInput);
      AddLayers(*asset.model);
      AddSettings(*asset.model, SettingKind::kParam);
    } else {
      AddParams(*asset.effect);
      AddStage();
    }
    rows_->AddHeading(tr("Randomness"));
    rows_->AddNumber(
        {tr("Seed"), tr("The same seed always plays the same way."),
         [this] { return static_cast<double>(playback().options().seed); },
         [this](double seed) { playback().SetSeed(static_cast<std::uint64_t>(seed)); }},
        {.max = kUnbounded, .slider_max = 99, .whole = true});
    rows_->AddButton(tr("Reset"), tr("Go back to the values in the file"),
                     [this] { playback().ResetOptions(); });
  }
  rows_->Finish();
  scroll_->setWidget(rows_);
  scroll_->verticalScrollBar()->setValue(scrolled);
}

void ControlsPanel::AddSkins(const Model& model) {
  if (model.skins().empty()) return;
  rows_->AddHeading(tr("Look"));
  QStringList skins{tr("Default")};
  for (const Skin& skin : model.skins()) skins << FromUtf8(skin.name);
  const auto get = [this] {
    const std::uint32_t skin = player()->model()->skin();
    return skin == kNoIndex ? 0 : static_cast<int>(skin) + 1;
  };
  const auto set = [this, skins](int i) {
    playback().Set("skin", i > 0 ? skins[i].toStdString() : "");
  };
  rows_->AddChoice({tr("Skin"), tr("Another look for the model."), get, set}, skins);
}

void ControlsPanel::AddLayers(const Model& model) {
  if (!model.layers().empty()) rows_->AddHeading(tr("Layers"));
  for (std::uint32_t i = 0; i < model.layers().size(); ++i) {
    const std::string_view name = model.layers()[i].name;
    const std::string key = "layer." + std::string(name);
    const auto get = [this, i, key] {
      const QString chosen = Chosen(playback(), key);
      return chosen.isEmpty() ? IsLayerDrawn(*player()->pose(), i) : chosen == "true";
    };
    rows_->AddSwitch({FromUtf8(name), tr("Shows this layer."), get,
                      [this, key](bool on) { playback().Set(key, on ? "true" : "false"); }});
  }
}

void ControlsPanel::AddSettings(const Model& model, SettingKind kind) {
  const bool input = kind == SettingKind::kInput;
  if (std::ranges::count(model.settings(), kind, &Setting::kind) == 0) return;
  rows_->AddHeading(input ? tr("Inputs") : tr("Params"));
  for (std::uint32_t i = 0; i < model.settings().size(); ++i) {
    const Setting& setting = model.settings()[i];
    if (setting.kind != kind) continue;
    const QString name = FromUtf8(setting.name);
    const std::string key = (input ? "q." : "v.") + std::string(setting.name);
    const auto get = [this, i] { return player()->model()->Get(i); };
    const auto set = [this, key](double value) { playback().Set(key, Text(value)); };
    if (setting.type == SettingType::kBool) {
      rows_->AddSwitch({name, FromUtf8(setting.help), [get] { return get() != 0; }, set});
    } else {
      rows_->AddNumber({name, FromUtf8(setting.help), get, set},
                       RangeOf(name, setting.initial, setting.min, setting.max,
                               setting.type == SettingType::kInteger));
    }
    // An input such as walk_distance shows its motion only while it grows.
    if (input && name.contains("distance")) {
      rows_->AddNumber({tr("… each second"), tr("Makes %1 grow with time.").arg(name),
                        [this, key] { return playback().rate(key); },
                        [this, key](double rate) { playback().SetRate(key, rate); }},
                       {.min = -1000, .max = 1000, .slider_max = 8});
    }
  }
}

void ControlsPanel::AddParams(const Effect& effect) {
  if (!effect.params().empty()) rows_->AddHeading(tr("Params"));
  for (const EffectParam& param : effect.params()) {
    const QString name = FromUtf8(param.name);
    const auto get = [this, param] {
      const QString chosen = Chosen(playback(), param.name);
      return chosen.isEmpty() ? param.initial : chosen.toDouble();
    };
    const auto set = [this, key = param.name](double value) { playback().Set(key, Text(value)); };
    rows_->AddNumber({name, FromUtf8(param.help), get, set},
                     RangeOf(name, param.initial, param.min, param.max, false));
  }
}

void ControlsPanel::AddStage() {
  Playback& p = playback();
  rows_->AddHeading(tr("Stage"));
  rows_->AddSwitch(
      StageBinding<bool>(p, tr("Ground"), tr("Solid below y = 0."), &StageOptions::ground));
  rows_->AddSwitch(
      StageBinding<bool>(p, tr("Blocks"), tr("A few blocks to hit."), &StageOptions::blocks));
  rows_->AddSwitch(
      StageBinding<bool>(p, tr("Water"), tr("A pool around the origin."), &StageOptions::water));
  rows_->AddNumber(
      StageBinding<double>(p, tr("Light"), tr("The sky's level."), &StageOptions::light),
      {.max = 15, .slider_max = 15, .whole = true});
  rows_->AddNumber(StageBinding<double>(p, tr("Height"), tr("Of the emitter, in metres."),
                                        &StageOptions::height),
                   {.min = -1000, .max = 1000, .slider_min = -2, .slider_max = 6});
  rows_->AddChoice(
      StageBinding<int>(p, tr("Motion"), tr("How the emitter moves."), &StageOptions::motion),
      {tr("Still"), tr("Circle"), tr("Shuttle")});
}

}  // namespace emberbox::editor
