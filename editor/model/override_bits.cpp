#include "model/override_bits.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <utility>

#include "document/strings.h"
#include "panels/widgets.h"

namespace emberbox::editor {
namespace {

struct Wording {
  const char* label;
  const char* help;
};

constexpr std::array<Wording, kAnimOverrideCount> kWordings{{
    {"Arms down", "The arms do not swing."},
    {"Arms out front", "The arms point ahead, unless they are down."},
    {"Still legs", "The legs do not swing."},
    {"Sits when idle", "It sits down while the input idle is on."},
    {"Always apply", "Every bit applies, even for a player who has custom animations off."},
    {"Legs as one", "The legs swing together."},
    {"Arms as one", "The arms swing together."},
    {"Statue of Liberty", "The arms are still, and the right one is raised unless it is in use."},
    {"No armour", "Layers that are marked as armour are hidden."},
    {"No bobbing", "For the game alone: the view does not bob."},
    {"Head", nullptr},
    {"Right arm", nullptr},
    {"Left arm", nullptr},
    {"Torso", nullptr},
    {"Right leg", nullptr},
    {"Left leg", nullptr},
    {"Hair", nullptr},
}};

bool IsHex(const Json& value) {
  return FromUtf8(value.string()).startsWith("0x", Qt::CaseInsensitive);
}

}  // namespace

std::optional<std::uint32_t> ReadOverrideBits(const Json& value) {
  if (IsHex(value)) return FromUtf8(value.string()).toUInt(nullptr, 16);
  if (const std::optional<double> number = value.ToNumber()) {
    return static_cast<std::uint32_t>(std::clamp(*number, 0.0, 4294967295.0));
  }
  if (value.is_string()) {
    const std::optional<AnimOverride> bit = FindAnimOverride(value.string());
    return bit ? std::optional(MaskOf(*bit)) : std::nullopt;
  }
  std::uint32_t mask = 0;
  for (const Json& name : value.items()) mask |= ReadOverrideBits(name).value_or(0);
  return mask;
}

Json WithOverrideBit(const Json& value, AnimOverride bit, bool on) {
  const std::uint32_t mask =
      (ReadOverrideBits(value).value_or(0) & ~MaskOf(bit)) | (on ? MaskOf(bit) : 0);
  if (IsHex(value)) return "0x" + QString::number(mask, 16).toStdString();
  if (value.number() != 0) return mask;
  Json::Array names(value.items().begin(), value.items().end());
  if (FindAnimOverride(value.string())) names.push_back(value);
  std::erase_if(names, [&](const Json& name) { return FindAnimOverride(name.string()) == bit; });
  if (on) names.emplace_back(AnimOverrideName(bit));
  return names;
}

OverrideBits::OverrideBits(Slot place) : Control(std::move(place)) {
  constexpr int kFirstHiding = static_cast<int>(AnimOverride::kDisableRenderHead);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(4, 2, 0, 2);
  layout->setVerticalSpacing(3);
  layout->addWidget(MakeNote(tr("Hide the boxes of")), 0, 1);
  QLabel* note =
      MakeNote(tr("A humanoid obeys these. Other models can read them as q.override.NAME."));
  note->setWordWrap(true);
  layout->addWidget(note, kFirstHiding, 0, 1, 2);
  for (int index = 0; index < static_cast<int>(kAnimOverrideCount); ++index) {
    const auto bit = static_cast<AnimOverride>(index);
    const auto [label, help] = kWordings[index];
    const QString name = FromUtf8(AnimOverrideName(bit));
    auto* box = boxes_[index] = new QCheckBox(tr(label));
    box->setObjectName(FromUtf8(slot().path.ToString()) + '.' + name);
    box->setToolTip(tr("%1, bit %2\n%3")
                        .arg(name)
                        .arg(index)
                        .arg(help != nullptr ? tr(help) : tr("Its skin boxes and children stay.")));
    const bool hiding = index >= kFirstHiding;
    layout->addWidget(box, hiding ? index - kFirstHiding + 1 : index, hiding ? 1 : 0);
    connect(box, &QCheckBox::clicked, this, [this, bit](bool on) {
      slot().Set(WithOverrideBit(slot().value(), bit, on));
      Refresh();
    });
  }
}

void OverrideBits::Refresh() {
  const std::optional<std::uint32_t> mask = ReadOverrideBits(slot().value());
  setEnabled(mask.has_value());
  setToolTip(mask ? QString() : tr("An expression gives these. Change it in the source."));
  for (std::size_t bit = 0; bit < boxes_.size(); ++bit) {
    boxes_[bit]->setChecked((mask.value_or(0) >> bit & 1U) != 0);
  }
}

}  // namespace emberbox::editor
