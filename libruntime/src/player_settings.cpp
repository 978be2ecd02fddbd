#include "player_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "emberbox/internal/json.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

template <typename List>
std::vector<std::string> NamesOf(const List& list) {
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const auto& item : list) names.emplace_back(item.name);
  return names;
}

void ReportUnknown(std::string_view kind, std::string_view name,
                   const std::vector<std::string>& known, Diagnostics& diagnostics) {
  constexpr std::size_t kMostListed = 12;
  std::string hint = DidYouMean(name, known);
  if (hint.empty() && !known.empty() && known.size() <= kMostListed) {
    hint = fmt::format("; it has {}", fmt::join(known, ", "));
  }
  diagnostics.Error({}, fmt::format("there is no {} {}{}", kind, Quote(name), hint));
}

/// A number, true or false, a hexadecimal mask, or a Molang string in single quotes.
std::optional<double> ParseValue(const std::string& name, std::string_view text,
                                 Diagnostics& diagnostics) {
  const Json json(text);
  if (json.ToNumber()) return std::clamp(json.number(), -3e38, 3e38);
  if (json.ToBool()) return json.boolean() ? 1 : 0;
  if (text.size() >= 2 && text.starts_with('\'') && text.ends_with('\'')) {
    return molang::StringValue(text.substr(1, text.size() - 2));
  }
  std::uint32_t mask = 0;
  const char* end = text.data() + text.size();
  if (text.size() > 2 && text.starts_with("0x") &&
      std::from_chars(text.data() + 2, end, mask, 16).ptr == end)
    return mask;
  diagnostics.Error(
      {}, fmt::format("{} takes a number, true or false, not {}", Quote(name), Quote(text)));
  return std::nullopt;
}

void WarnIfOutside(const std::string& name, double value, float min, float max,
                   Diagnostics& diagnostics) {
  if (static_cast<float>(value) >= min && static_cast<float>(value) <= max) return;
  diagnostics.Warning({},
                      fmt::format("{} is held within its range, {} to {}", Quote(name), min, max));
}

void ApplyNumber(const std::string& name, double value, ModelInstance& instance,
                 Diagnostics& diagnostics) {
  const ModelPtr model = instance.model();
  if (const std::optional<std::uint32_t> setting = model->FindSetting(name)) {
    WarnIfOutside(name, value, model->settings()[*setting].min, model->settings()[*setting].max,
                  diagnostics);
    if (instance.Set(*setting, static_cast<float>(value))) return;
  } else if (name.starts_with("layer.")) {
    const std::optional<std::uint32_t> layer = model->FindLayer(name.substr(6));
    if (!layer)
      return ReportUnknown("layer", name.substr(6), NamesOf(model->layers()), diagnostics);
    if (instance.ShowLayer(*layer, value != 0)) return;
  } else if (name.starts_with("clip.")) {
    const std::optional<std::uint32_t> clip = model->FindClip(name.substr(5));
    if (!clip) return ReportUnknown("clip", name.substr(5), NamesOf(model->clips()), diagnostics);
    if (instance.Play(*clip, {.weight = static_cast<float>(value)})) return;
  } else if (name == "anim_overrides") {
    if (value >= 0 && value <= 0xffff'ffffU)
      return instance.SetAnimOverrides(static_cast<std::uint32_t>(value));
  } else if (instance.Set(name, static_cast<float>(value))) {
    return;
  } else if (name != "skin") {
    return ReportUnknown("param or input", name, NamesOf(model->settings()), diagnostics);
  }
  diagnostics.Error({}, fmt::format("{} cannot be {}", Quote(name), value));
}

}  // namespace

void ApplySettings(const PlayerOptions& options, ModelInstance& instance,
                   Diagnostics& diagnostics) {
  const ModelPtr model = instance.model();
  if (const std::optional<std::uint32_t> clip = model->FindClip(options.clip)) {
    instance.Play(*clip);
  } else if (!options.clip.empty()) {
    ReportUnknown("clip", options.clip, NamesOf(model->clips()), diagnostics);
  }
  // A skin brings settings of its own, which the others should overrule.
  const auto names_skin = [&](const std::string& name, const std::string& text) {
    return name == "skin" && !model->FindSetting(name) &&
           (model->FindSkin(text) || !ParseNumber(text));
  };
  for (const auto& [name, text] : options.settings) {
    if (!names_skin(name, text)) continue;
    if (const std::optional<std::uint32_t> skin = model->FindSkin(text)) {
      instance.SetSkin(*skin);
    } else {
      ReportUnknown("skin", text, NamesOf(model->skins()), diagnostics);
    }
  }
  for (const auto& [name, text] : options.settings) {
    if (names_skin(name, text)) continue;
    if (const std::optional<double> value = ParseValue(name, text, diagnostics)) {
      ApplyNumber(name, *value, instance, diagnostics);
    }
  }
}

std::vector<ParamValue> ResolveSettings(const PlayerOptions& options, const Effect& effect,
                                        Diagnostics& diagnostics) {
  if (!options.clip.empty()) ReportUnknown("clip", options.clip, {}, diagnostics);
  std::vector<ParamValue> values;
  for (const auto& [name, text] : options.settings) {
    const std::optional<std::uint32_t> param = effect.FindParam(name);
    const std::optional<double> value = ParseValue(name, text, diagnostics);
    if (!param) ReportUnknown("param or input", name, NamesOf(effect.params()), diagnostics);
    if (!param || !value) continue;
    WarnIfOutside(name, *value, effect.params()[*param].min, effect.params()[*param].max,
                  diagnostics);
    values.push_back({*param, static_cast<float>(*value)});
  }
  return values;
}

}  // namespace emberbox
