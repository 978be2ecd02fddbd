#include "luanti/export_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/internal/luanti_translation.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"

namespace emberbox::luanti {
namespace {

constexpr int kSamples = 512;

Vec3 All(float value) { return {value, value, value}; }

/// To a thousandth, which is all that a measurement is good for.
float Rounded(double value) { return static_cast<float>(std::round(value * 1000) / 1000); }

bool SamePace(const Tween<Vec3>& a, const Tween<Vec3>& b) {
  return a.style == b.style && a.reps == b.reps && a.start == b.start;
}

/// Whether an expression reads nothing but params.
bool IsFixed(const std::string& expression, const Json& effect, const Json& emitter) {
  const std::string text = ToLower(expression);
  if (text.find("random") != std::string::npos || text.find("die_roll") != std::string::npos) {
    return false;
  }
  std::vector<molang::NameUse> assigned;
  for (const JsonMember& script : emitter["vars"].members()) {
    for (molang::NameUse& use : molang::FindNames(script.value.string())) {
      if (use.assigned) assigned.push_back(std::move(use));
    }
  }
  return std::ranges::all_of(molang::FindNames(expression), [&](const molang::NameUse& use) {
    const auto names_it = [&](const JsonMember& param) { return ToLower(param.key) == use.name; };
    return std::ranges::any_of(effect["params"].members(), names_it) &&
           std::ranges::count(assigned, use.name, &molang::NameUse::name) == 0;
  });
}

}  // namespace

Range<Vec3> FitRange(std::span<const Vec3> samples) {
  Range<Vec3> range;
  const auto count = static_cast<double>(samples.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [least, most] =
        std::ranges::minmax(samples, {}, [&](const Vec3& sample) { return sample[axis]; });
    range.min[axis] = range.max[axis] = least[axis];
    if (least[axis] == most[axis]) continue;
    double mean = 0;
    double variance = 0;
    for (const Vec3& sample : samples) mean += sample[axis] / count;
    for (const Vec3& sample : samples)
      variance += (sample[axis] - mean) * (sample[axis] - mean) / count;
    const double reach = std::sqrt(3 * variance);
    range.min[axis] = Rounded(std::max<double>(mean - reach, least[axis]));
    range.max[axis] = Rounded(std::min<double>(mean + reach, most[axis]));
  }
  return range;
}

Tween<Range<float>> FirstComponent(const Ranged& value) {
  const auto first = [](const Range<Vec3>& r) { return Range<float>{r.min[0], r.max[0], r.bias}; };
  return {first(value.first), first(value.last), value.style, value.reps, value.start};
}

const Json& ValueExporter::Field(std::string_view path) const {
  const Json* field = &emitter_;
  while (!path.empty()) {
    const std::string_view key = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(key.size() + 1, path.size()));
    field = &(*field)[key];
  }
  return *field;
}

void ValueExporter::Warn(std::string_view path, std::string_view text) const {
  std::string_view written = path;
  while (Field(written).span().source == nullptr && !written.empty()) {
    written =
        written.substr(0, written.find('.') != std::string_view::npos ? written.rfind('.') : 0);
  }
  diagnostics_.Warning(Field(written).span(), fmt::format("{}: Luanti {}", path, text));
}

void ValueExporter::WarnOfOthers(const Json& object, std::string_view path,
                                 std::initializer_list<std::string_view> handled) const {
  for (const JsonMember& member : object.members()) {
    if (std::ranges::count(handled, member.key) > 0) continue;
    diagnostics_.Warning(member.key_span,
                         fmt::format("{}{}{}: Luanti has nothing like it, so it is left out", path,
                                     path.empty() ? "" : ".", member.key));
  }
}

std::optional<Range<Vec3>> ValueExporter::Measure(const Json& value) {
  Json emitter = Pick(emitter_, {"vars"});
  Json init = Pick(emitter_["init"], {"lifetime"});
  // `size` takes two components, and `velocity` one or three.
  const bool is_pair = value.items().size() == 2;
  init.Set("velocity", is_pair ? Json(Json::Array{value[0], value[1], 0}) : value);
  emitter.Set("init", std::move(init));
  const std::optional<EffectWorld> world = probe_.Start(std::move(emitter), kSamples);
  if (!world) return std::nullopt;
  std::vector<Vec3> samples;
  for (const ParticleState& particle : world->Particles()) samples.push_back(particle.velocity);
  return FitRange(samples);
}

std::optional<Vec3> ValueExporter::AsConstant(const Json& value) {
  if (value.is_number()) return All(value.real());
  if (value.is_bool()) return All(value.boolean() ? 1 : 0);
  if (value.is_string() && IsFixed(value.string(), probe_.effect(), emitter_)) {
    const std::optional<Range<Vec3>> measured = Measure(value);
    return measured ? std::optional(All(measured->min[0])) : std::nullopt;
  }
  if (!value.is_array() || value.items().size() > 3) return std::nullopt;
  Vec3 vector{};
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    const std::optional<Vec3> component = AsConstant(value[i]);
    if (!component) return std::nullopt;
    vector[i] = (*component)[0];
  }
  return vector;
}

/// An imported flicker is a named curve that a variable keeps from birth; others pace themselves.
const Json& ValueExporter::Pacer(const Json& curve) const {
  for (const JsonMember& named : probe_.effect()["curves"].members()) {
    const std::string statement = fmt::format("{} = v.{};", curve["input"].string(), named.key);
    const bool is_unit = named.value["curve"] == Json(Json::Array{Vec2{0, 0}, Vec2{1, 1}});
    if (is_unit && curve["input"].is_string() &&
        emitter_["vars"]["birth"].string().find(statement) != std::string::npos) {
      return named.value;
    }
  }
  return curve;  // NOLINT(bugprone-return-const-ref-from-parameter): it is part of the definition.
}

std::optional<Line> ValueExporter::AsLine(const Json& value, bool per_step) {
  if (const std::optional<Vec3> constant = AsConstant(value)) return Line{{*constant}};
  const Json& keys = value["curve"];
  std::optional<Vec3> first;
  std::optional<Vec3> last;
  if (keys.string().starts_with("fade")) {
    first = All(keys.string() == "fadeIn" ? 0 : 1);
    last = All(1 - (*first)[0]);
  } else if (keys.items().size() == 2 && keys[0][0] == Json(0) && keys[1][0] == Json(1)) {
    first = AsConstant(keys[0][1]);
    last = AsConstant(keys[1][1]);
  }
  const Json& pace = Pacer(value);
  const double repeat = pace["repeat"].number(1);
  const bool straight = !value.Has("interpolation") || value["interpolation"].string() == "linear";
  if (!first || !last || !straight || repeat != std::floor(repeat) || repeat > 65535) return {};

  Line line{{*first, *last}};
  line.tween.reps = static_cast<std::uint16_t>(repeat);
  line.tween.start = std::min(pace["start"].real(), 0.999F);
  const std::string& mode = pace["mode"].string();
  if (mode == "reverse") line.tween.style = TweenStyle::kReverse;
  if (mode == "pulse") line.tween.style = TweenStyle::kPulse;
  if (mode == "flicker") line.tween.style = TweenStyle::kFlicker;
  const std::string input = pace.Has("input") ? pace["input"].string()
                            : per_step        ? "life"
                                              : "emitter";
  const bool is_birth_time =
      input.starts_with(kBirthInput) &&
      std::abs(Json(input.substr(kBirthInput.size())).number() / (duration_ + kTweenSlack) - 1) <
          1e-5;
  line.has_slack = input == kLifeInput || is_birth_time;
  line.input = input == "life" || input == kLifeInput ? Line::Input::kLife : Line::Input::kEmitter;
  const bool is_known = line.has_slack || input == "life" || input == "emitter";
  return is_known ? std::optional(line) : std::nullopt;
}

std::optional<Tween<Vec3>> ValueExporter::AsBirthTween(const Json& value, bool per_step) {
  std::optional<Line> line = AsLine(value, per_step);
  if (!line || line->input == Line::Input::kLife) return std::nullopt;
  Tween<Vec3>& tween = line->tween;
  if (line->input == Line::Input::kNone) return tween;
  if (duration_ <= 0) return std::nullopt;
  if (!line->has_slack && tween.style == TweenStyle::kForward && tween.reps == 1) {
    // Luanti's runs on past the spawner's end, so it must aim further to follow the same line.
    const double end = duration_ / (duration_ + kTweenSlack);
    const double share = (end - tween.start * end) / (1 - tween.start * end);
    tween.start = static_cast<float>(tween.start * end);
    for (std::size_t i = 0; i < 3; ++i) {
      tween.last[i] = static_cast<float>(tween.first[i] + (tween.last[i] - tween.first[i]) / share);
    }
  }
  return tween;
}

std::optional<Ranged> ValueExporter::AsRanged(const Json& value, bool per_step) {
  const bool is_range = value.Has("min");
  const std::optional<Tween<Vec3>> min = AsBirthTween(is_range ? value["min"] : value, per_step);
  const std::optional<Tween<Vec3>> max = is_range ? AsBirthTween(value["max"], per_step) : min;
  const std::optional<Vec3> bias = value.Has("bias") ? AsConstant(value["bias"]) : Vec3{};
  if (min && max && bias) {
    const Tween<Vec3>& pace = min->first != min->last ? *min : *max;
    if (max->first != max->last && !SamePace(pace, *max)) return std::nullopt;
    return Ranged{{min->first, max->first, (*bias)[0]},
                  {min->last, max->last, (*bias)[0]},
                  pace.style,
                  pace.reps,
                  pace.start};
  }
  if (!value.is_array() || value.items().size() > 3) return std::nullopt;
  // A list of ranges, which can have only one bias between them.
  Range<Vec3> range;
  bool has_bias = false;
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    const std::optional<Ranged> part = AsRanged(value[i], per_step);
    if (!part || part->first != part->last) return std::nullopt;
    range.min[i] = part->first.min[0];
    range.max[i] = part->first.max[0];
    if (range.min[i] == range.max[i]) continue;
    if (std::exchange(has_bias, true) && range.bias != part->first.bias) return std::nullopt;
    range.bias = part->first.bias;
  }
  return Ranged{range};
}

Ranged ValueExporter::Value(const Json& value, std::string_view path, float otherwise,
                            bool per_step) {
  const Ranged usual{{All(otherwise), All(otherwise)}};
  if (value.is_null()) return usual;
  if (const std::optional<Ranged> exact = AsRanged(value, per_step)) {
    if (value["together"].boolean()) Warn(path, "draws each component of a range separately");
    if (value["eachStep"].boolean() && path != "motion.jitter" && path != "collide.bounce") {
      Warn(path, "draws this range once for each particle");
    }
    return *exact;
  }
  const std::optional<Range<Vec3>> measured = Measure(value);
  Warn(path, measured ? "cannot express this value, so it gets the range that it has at birth"
                      : "cannot express this value, so it is left out");
  return measured ? Ranged{*measured} : usual;
}

Ranged ValueExporter::Value(std::string_view path, float otherwise, bool per_step) {
  return Value(Field(path), path, otherwise, per_step);
}

float ValueExporter::Number(const Json& value, std::string_view path, float otherwise) {
  if (value.is_null()) return otherwise;
  if (const std::optional<Vec3> constant = AsConstant(value)) return (*constant)[0];
  const std::optional<Range<Vec3>> measured = Measure(value);
  const float number = measured ? measured->min[0] / 2 + measured->max[0] / 2 : otherwise;
  Warn(path, fmt::format("takes one number here, so it is {:.4g}", number));
  return number;
}

}  // namespace emberbox::luanti
