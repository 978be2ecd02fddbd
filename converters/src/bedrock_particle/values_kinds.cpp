// Ranges, curves and colours as Molang.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bedrock_particle/values.h"
#include "emberbox/internal/color.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

constexpr std::string_view kLife = "v.particle_age / v.particle_lifetime";

const Term& At(const std::vector<Term>& value, std::size_t index) {
  return value[std::min(index, value.size() - 1)];
}

Term FreshDraw() { return Term::Call("random", {0, 1}); }

/// The nodes of a Bedrock "linear" curve through these points, if a few even steps hit them all.
Json EvenNodes(const std::vector<std::pair<double, double>>& points) {
  constexpr int kMostSegments = 20;
  for (int segments = 2; segments <= kMostSegments; ++segments) {
    if (!std::ranges::all_of(points, [&](const auto& point) {
          const double steps = point.first * segments;
          return steps >= 0 && point.first <= 1 && std::abs(steps - std::round(steps)) < 1e-5;
        })) {
      continue;
    }
    Json nodes;
    for (int i = 0; i <= segments; ++i) {
      const double x = static_cast<double>(i) / segments;
      double y = points[0].second;
      for (std::size_t k = 1; k < points.size(); ++k) {
        const auto& [x0, y0] = points[k - 1];
        y += (points[k].second - y0) * std::clamp((x - x0) / (points[k].first - x0), 0.0, 1.0);
      }
      nodes.Push(Term(std::abs(y) < 1e-9 ? 0 : y).ToJson());
    }
    return nodes;
  }
  return {};
}

}  // namespace

struct Values::Key {
  double time = 0;
  Terms left;
  Terms right;
  Terms left_slope{0};
  Terms right_slope{0};
  std::string interpolation;
};

Term Values::Number(const Json& value, When when) { return Lower(value, {when})[0]; }

Term3 Values::Vector(const Json& value, When when) {
  const Terms terms = Lower(value, {when, 3});
  const bool planar = system_->flat() && value.items().size() != 3;
  return {At(terms, 0), At(terms, 1), planar ? 0 : At(terms, 2)};
}

Term2 Values::Factors2(const Json& value, When when) {
  const Terms terms = Lower(value, {when});
  return {At(terms, 0), At(terms, 1)};
}

Term3 Values::Factors3(const Json& value, When when) {
  const Terms terms = Lower(value, {when});
  return {At(terms, 0), At(terms, 1), terms.size() == 2 ? 0 : At(terms, 2)};
}

Term4 Values::Color(const Json& value, When when) {
  const Terms terms = Lower(value, {when, 1, true});
  return {At(terms, 0), At(terms, 1), At(terms, 2), At(terms, 3)};
}

Values::Terms Values::Lower(const Json& value, const Slot& slot) {
  if (slot.color) return LowerColor(value, slot);
  if (value.is_string()) return {sheet_.Adopt(Translate(value, slot.when))};
  if (value.is_array()) {
    Terms terms;
    for (const Json& item : value.items()) terms.push_back(Number(item, slot.when));
    return terms;
  }
  if (value.Has("min")) return Range(ledger_->Open(value, "Range"), slot);
  if (value.Has("curve")) {
    const Fields curve = ledger_->Open(value, "Curve");
    return Curve(curve, curve["curve"], slot);
  }
  if (value.is_object()) ledger_->Lose(value, "this kind of value", "it is 0");
  return {value.is_bool() ? static_cast<double>(value.boolean()) : value.number()};
}

Values::Terms Values::NamedColor(const Json& name, const Term& index) const {
  const std::string text(Trim(name.string()));
  if (text == "surface") {
    ledger_->Lose(name, "the colour of a model's surface", "it is white");
    return {1, 1, 1, 1};
  }
  const Json& entry = text.starts_with('#') ? name : (*system_->json)["colors"][text];
  const std::span<const Json> colors = entry.is_array() ? entry.items() : std::span(&entry, 1);
  Terms rgba(4, 0);
  Vec4 before{};
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const Vec4 color = ParseHexColor(Trim(colors[i].string())).value_or(Vec4{1, 1, 1, 1});
    const Term reached = i == 0 ? 1 : Term::Test(index, ">=", static_cast<double>(i));
    for (std::size_t c = 0; c < 4; ++c)
      rgba[c] = rgba[c] + reached * (double{color[c]} - before[c]);
    before = color;
  }
  return rgba;
}

Values::Terms Values::LowerColor(const Json& value, const Slot& slot) {
  if (value.is_string()) return NamedColor(value, 0);
  if (value.is_array()) {
    Terms rgba = Lower(value, {slot.when});
    rgba.resize(4, 1);
    return rgba;
  }
  if (value.Has("min")) return Range(ledger_->Open(value, "Color range"), slot);
  if (value.Has("entry")) {
    return NamedColor(value["entry"], sheet_.Share(Number(value["index"], slot.when)));
  }
  if (value.Has("gradient")) {
    const Fields gradient = ledger_->Open(value, "Gradient");
    return Curve(gradient, gradient["gradient"], slot);
  }
  const bool in = value.Has("fadeIn");
  if (!in && !value.Has("fadeOut")) {
    ledger_->Lose(value, "this kind of colour", "it is white");
    return {1, 1, 1, 1};
  }
  Terms rgba = LowerColor(value[in ? "fadeIn" : "fadeOut"], slot);
  const Term life = Builtin("particle_life", value, slot.when);
  rgba[3] = rgba[3] * (in ? life : 1 - life);
  return rgba;
}

Values::Terms Values::Range(const Fields& range, const Slot& slot) {
  // Its ends stand in the result more than once.
  const Slot inner{slot.when == When::kOnce ? When::kBirth : slot.when, slot.draws, slot.color};
  const Terms min = Lower(range["min"], inner);
  const Terms max = Lower(range["max"], inner);
  const Term bias = Number(range["bias"], inner.when);
  const bool together = range["together"].boolean();
  const bool of_emitter = slot.when == When::kEmitter || slot.when == When::kFiring;
  const bool stepped = range["eachStep"].boolean() && slot.when != When::kBirth;
  Terms result(std::max({min.size(), max.size(), slot.draws}));
  const bool fresh = stepped || slot.when == When::kFresh || slot.when == When::kFiring ||
                     (slot.when == When::kOnce && !(together && result.size() > 1));
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (At(min, i).text() == At(max, i).text()) {
      result[i] = At(min, i);
    } else if (fresh && bias.Is(0)) {
      result[i] = Term::Call("random", {At(min, i), At(max, i)});
    } else {
      Term share = fresh ? FreshDraw()
                         : sheet_.Draw(&range.json(), std::to_string(together ? 0 : i), of_emitter);
      if (!bias.Is(0)) share = Term::Call("pow", {share, Term::Call("abs", {bias}) + 1});
      result[i] = Lerp(At(min, i), At(max, i), Select(Term::Test(bias, "<", 0), 1 - share, share));
    }
  }
  return result;
}

Term Values::Progress(const Fields& curve, When when) {
  const Json& input = curve["input"];
  const Json& place = input.is_null() ? curve.json() : input;
  const bool of_emitter = when == When::kEmitter || when == When::kFiring;
  std::string name = input.string();
  if (input.is_null()) name = when == When::kStep || when == When::kFresh ? "life" : "emitter";
  if (name == "age" && of_emitter)
    name = "emitter_age";
  else if (name == "life" || name == "speed" || name == "age")
    name = "particle_" + name;
  else if (name == "distance")
    name = "camera_distance";
  else if (name == "emitter")
    name = of_emitter ? "emitter_progress" : "particle_birth_progress";
  else
    name.clear();
  Term t = name.empty() ? Number(input, when == When::kOnce ? When::kBirth : when)
                        : Builtin(name, place, when);

  const double start = curve["start"].number();
  const double repeat = curve["repeat"].number();
  const std::string& mode = curve["mode"].string();
  if (start == 0 && repeat == 1 && mode == "forward") return t;
  t = sheet_.Share(Term::Call("max", {t - start, 0}) * repeat / (1 - start));
  t = Select(Term::Test(1, "<", t), t - Floor(t), t);
  if (mode == "reverse") return 1 - t;
  if (mode != "forward") t = 1 - Term::Call("abs", {t * 2 - 1});
  return mode == "flicker" ? t * Term::Call("random", {0.7, 1}) : t;
}

Values::Key Values::ReadKey(const Json& json, const Fields& curve, const Slot& slot) {
  const Slot inner{slot.when == When::kOnce ? When::kBirth : slot.when, slot.draws, slot.color};
  Key key{.interpolation = curve["interpolation"].string()};
  if (!json.Has("time")) {
    const bool is_pair = json.items().size() == 2;
    key.time = is_pair ? json[0].number() : std::nan("");
    key.left = key.right = Lower(is_pair ? json[1] : json, inner);
    return key;
  }
  const Fields full = ledger_->Open(json, "Key");
  key.time = full["time"].number();
  key.right = Lower(full["value"], inner);
  key.left = full.Has("left") ? Lower(full["left"], inner) : key.right;
  key.right_slope = Lower(full["slope"], inner);
  key.left_slope = full.Has("leftSlope") ? Lower(full["leftSlope"], inner) : key.right_slope;
  if (full.Has("interpolation")) key.interpolation = full["interpolation"].string();
  return key;
}

// The curve is a sum with one term for each segment, which is 0 before the segment and holds its
// last value after it. That is exact, and has no nested conditions.
Term Values::Sample(const std::vector<Key>& keys, std::size_t c, const Term& input, bool smooth) {
  const auto slope = [&](std::size_t i, const Terms& own) {
    if (!smooth) return At(own, c);
    const Key& before = keys[i > 0 ? i - 1 : i];
    const Key& after = keys[std::min(i + 1, keys.size() - 1)];
    return (At(after.left, c) - At(before.right, c)) / (after.time - before.time);
  };
  const auto change = [](const Term& from, const Term& to) {
    return from.text() == to.text() ? Term(0) : to - from;
  };
  Term sum = At(keys[0].left, c);
  Term reached = sum;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Key& key = keys[i];
    sum = sum + change(reached, At(key.right, c)) * Term::Test(input, ">=", key.time);
    reached = At(key.right, c);
    if (i + 1 == keys.size() || key.interpolation == "step" || keys[i + 1].time == key.time)
      continue;
    const double width = keys[i + 1].time - key.time;
    const Term rise = change(reached, At(keys[i + 1].left, c));
    const bool spans_life = key.time == 0 && width == 1 && input.text() == kLife;
    const Term u = spans_life ? input : Clamp((input - key.time) / width, 0, 1);
    reached = At(keys[i + 1].left, c);
    if (key.interpolation == "linear") {
      sum = sum + rise * u;
      continue;
    }
    const Term from = slope(i, key.right_slope) * width;
    const Term to = slope(i + 1, keys[i + 1].left_slope) * width;
    const Term s = sheet_.Share(u);
    sum = sum + s * (from + s * (rise * 3 - from * 2 - to + s * (from + to - rise * 2)));
  }
  return sum;
}

Values::Terms Values::Curve(const Fields& curve, const Json& list, const Slot& slot) {
  const Term input = sheet_.Share(Progress(curve, slot.when));
  if (list.is_string()) {
    curve.Skip({"interpolation"});
    const Term held = input.text() == kLife ? input : sheet_.Share(Clamp(input, 0, 1));
    const Term rise = list.string().starts_with("ease") ? held * held : held;
    return {list.string().ends_with("In") ? rise : 1 - rise};
  }
  std::vector<Key> keys;
  std::size_t width = 1;
  for (const Json& json : list.items()) {
    const auto index = static_cast<double>(keys.size());
    Key& key = keys.emplace_back(ReadKey(json, curve, slot));
    if (std::isnan(key.time)) {
      key.time = index / static_cast<double>(std::max<std::size_t>(list.items().size() - 1, 1));
    }
    width = std::max(
        {width, key.left.size(), key.right.size(), key.left_slope.size(), key.right_slope.size()});
  }
  std::ranges::stable_sort(keys, {}, &Key::time);

  Terms result;
  for (std::size_t c = 0; c < width; ++c) {
    // Where it can be one of Bedrock's own curves, Snowstorm shows it as one.
    std::vector<std::pair<double, double>> points;
    for (const Key& key : keys) {
      const std::optional<double>& value = At(key.right, c).constant();
      const bool plain = value && At(key.left, c).Is(*value) && key.interpolation == "linear";
      if (plain && (points.empty() || points.back().first < key.time)) {
        points.emplace_back(key.time, *value);
      }
    }
    const bool fits = points.size() == keys.size() && keys.size() > 2 && input.text() == kLife;
    Json nodes = fits && !slot.color ? EvenNodes(points) : Json();
    result.push_back(nodes.is_null()
                         ? Sample(keys, c, input, curve["interpolation"].string() == "smooth")
                         : sheet_.AddCurve(Json::Object{{"type", "linear"},
                                                        {"input", "v.particle_age"},
                                                        {"horizontal_range", "v.particle_lifetime"},
                                                        {"nodes", std::move(nodes)}}));
  }
  return result;
}

}  // namespace emberbox::converters::bedrock_particle
