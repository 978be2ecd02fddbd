#include "compile/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compile/builtins.h"
#include "emberbox/internal/color.h"
#include "emberbox/internal/curve.h"
#include "emberbox/internal/random.h"
#include "emberbox/internal/text.h"

namespace emberbox::fx {
namespace {

using random::HashName;
using vm::Interpolation;

/// One node, which stands for every component, or one for each.
using Components = std::vector<Node>;

Node At(const Components& value, std::size_t index) { return value[value.size() > 1 ? index : 0]; }

struct Key {
  float time = 0;
  Components left;
  Components right;
  Components left_slope;
  Components right_slope;
  Interpolation to_next = Interpolation::kLinear;
};

Interpolation InterpolationNamed(const std::string& name) {
  if (name == "step") return Interpolation::kStep;
  return name == "cubic" || name == "smooth" ? Interpolation::kCubic : Interpolation::kLinear;
}

class ValueCompiler {
 public:
  /// With `independent`, a range is drawn for each component even if its ends are single numbers.
  ValueCompiler(Pass& pass, std::size_t width, bool independent)
      : pass_(pass), width_(width), independent_(independent) {}

  Components Value(const Json& value, std::uint32_t site) {
    if (value.is_array()) return List(value, site);
    if (value.Has("curve")) return Curve(value, value["curve"], site, &ValueCompiler::Value);
    if (value.is_object()) return Range(value, site, &ValueCompiler::Value);
    pass_.place = value.span();
    return {molang::Compile(value, site, pass_, pass_.graph(), diagnostics())};
  }

  Components Color(const Json& value, std::uint32_t site) {
    if (value.is_array()) {
      Components rgba = ValueCompiler(pass_, value.items().size(), false).List(value, site);
      rgba.resize(4, pass_.Constant(1));
      return rgba;
    }
    if (value.is_string()) return NamedColor(value, pass_.Constant(0));
    if (value.Has("gradient")) return Curve(value, value["gradient"], site, &ValueCompiler::Color);
    if (value.Has("min")) return Range(value, site, &ValueCompiler::Color);
    if (value.Has("entry")) return NamedColor(value["entry"], Scalar(pass_, value["index"], site));
    const bool in = value.Has("fadeIn");
    Components rgba = Color(value[in ? "fadeIn" : "fadeOut"], site);
    const Node life = Clamp(Input(value, site), 0, 1);
    rgba[3] = rgba[3] * (in ? life : 1 - life);
    return rgba;
  }

 private:
  using Lower = Components (ValueCompiler::*)(const Json&, std::uint32_t);

  [[nodiscard]] Diagnostics& diagnostics() const { return pass_.build().diagnostics(); }

  Components List(const Json& list, std::uint32_t site) {
    const std::size_t size = list.items().size();
    const bool planar = size == 2 && width_ == 3 && pass_.build().system.flat();
    if (size != width_ && !planar) {
      diagnostics().Error(list.span(),
                          width_ == 1 ? "expected one value here, not a list"
                                      : fmt::format("expected {} values, not {}", width_, size));
      return {pass_.Constant(0)};
    }
    Components components(width_, pass_.Constant(0));
    for (std::uint32_t i = 0; i < size; ++i) {
      components[i] = Scalar(pass_, list[i], random::Hash(site, i));
    }
    return components;
  }

  Components NamedColor(const Json& text, Node index) {
    const std::string name(Trim(text.string()));
    const std::optional<Vec4> hex = ParseHexColor(name);
    if (name.starts_with('#')) {
      if (!hex) diagnostics().Error(text.span(), Quote(name) + " is not #rrggbb or #rrggbbaa");
      Components rgba;
      for (const float channel : hex.value_or(Vec4{})) rgba.push_back(pass_.Constant(channel));
      return rgba;
    }
    if (name == "surface") {
      pass_.place = text.span();
      const auto channel = [&](const char* letter) {
        return ReadBuiltin(pass_, std::string("surface_color.") + letter);
      };
      return {channel("r"), channel("g"), channel("b"), channel("a")};
    }
    SystemDefinition& system = pass_.build().system;
    if (!system.colors.contains(name)) {
      diagnostics().Warning(
          text.span(),
          fmt::format(
              R"({} is not among this file's "colors", so it is white until a game supplies it{})",
              Quote(name), DidYouMean(name, KeysOf(system.colors))));
      system.colors[name] = {static_cast<std::uint32_t>(system.out.colors.size())};
      system.AddColor(name, {1, 1, 1, 1});
    }
    const auto [first, count] = system.colors[name];
    Components rgba(4);
    for (std::uint32_t i = 0; i < count; ++i) {
      for (std::uint32_t c = 0; c < 4; ++c) {
        const Node channel = pass_.Load(Table::kWorld, world::kColors + 4 * (first + i) + c);
        rgba[c] = i == 0 ? channel : Select(index >= i, channel, rgba[c]);
      }
    }
    return rgba;
  }

  Components Range(const Json& range, std::uint32_t site, Lower lower) {
    const Components min = (this->*lower)(range["min"], HashName("min", site));
    const Components max = (this->*lower)(range["max"], HashName("max", site));
    const Node bias = Scalar(pass_, range["bias"], HashName("bias", site));
    const Node key = range["eachStep"].boolean() ? pass_.RandomKey() : pass_.LastingKey();
    Components result(independent_ ? width_ : std::max(min.size(), max.size()));
    for (std::uint32_t i = 0; i < result.size(); ++i) {
      const Node draw =
          Random(key, HashName("draw", random::Hash(site, range["together"].boolean() ? 0 : i)));
      const Node share = Pow(draw, Abs(bias) + 1);
      result[i] = Lerp(At(min, i), At(max, i), Select(bias < 0, 1 - share, share));
    }
    return result;
  }

  Node Input(const Json& curve, std::uint32_t site) {
    const Json& input = curve["input"];
    const bool of_emitter = pass_.phase() == Phase::kClock;
    std::string name = input.string();
    // Birth also takes the first part of a step, by when the particle has a position.
    if (input.is_null()) name = pass_.Find("position.x") ? "life" : "emitter";
    pass_.place = input.is_null() ? curve.span() : input.span();
    if (name == "life" || name == "speed") return ReadBuiltin(pass_, "particle_" + name);
    if (name == "age") return ReadBuiltin(pass_, of_emitter ? "emitter_age" : "particle_age");
    if (name == "distance") return ReadBuiltin(pass_, "camera_distance");
    if (name != "emitter") return Scalar(pass_, input, HashName("input", site));
    return ReadBuiltin(pass_, of_emitter ? "emitter_progress" : "particle_birth_progress");
  }

  /// The input after `start`, `repeat` and `mode`.
  Node Progress(const Json& curve, std::uint32_t site) {
    Node t = Input(curve, site);
    const float start = curve["start"].real(0);
    const float repeat = curve["repeat"].real(1);
    const std::string& mode = curve["mode"].string();
    if (start == 0 && repeat == 1 && (mode.empty() || mode == "forward")) return t;
    t = Max(t - start, 0) * repeat / (1 - start);
    t = Select(t > 1, t - Floor(t), t);
    if (mode == "reverse") return 1 - t;
    if (mode == "pulse" || mode == "flicker") t = 1 - Abs(2 * t - 1);
    return mode == "flicker" ? t * Lerp(0.7F, 1.0F, Random(pass_.RandomKey(), site)) : t;
  }

  Key ReadKey(const Json& json, float spread_time, std::uint32_t site, Lower lower) {
    const bool is_pair = json.items().size() == 2;
    const bool is_full = json.Has("time");
    const Json& value = is_pair ? json[1] : is_full ? json["value"] : json;
    Key key{is_pair ? json[0].real() : json["time"].real(spread_time)};
    key.right = (this->*lower)(value, site);
    key.left = json.Has("left") ? Value(json["left"], HashName("left", site)) : key.right;
    key.right_slope = Value(json["slope"], HashName("slope", site));
    key.left_slope = json.Has("leftSlope") ? Value(json["leftSlope"], HashName("leftSlope", site))
                                           : key.right_slope;
    return key;
  }

  Components Curve(const Json& curve, const Json& list, std::uint32_t site, Lower lower) {
    const Node t = Progress(curve, site);
    if (list.is_string()) {
      const Node held = Clamp(t, 0, 1);
      const Node rise = list.string().starts_with("ease") ? held * held : held;
      return {list.string().ends_with("In") ? rise : 1 - rise};
    }
    std::vector<Key> keys;
    std::size_t width = 1;
    const auto last = static_cast<float>(std::max<std::size_t>(list.items().size() - 1, 1));
    for (const Json& json : list.items()) {
      const auto index = static_cast<std::uint32_t>(keys.size());
      Key& key = keys.emplace_back(ReadKey(json, static_cast<float>(index) / last,
                                           HashName("key", random::Hash(site, index)), lower));
      const bool has_own = json.Has("time") && json.Has("interpolation");
      key.to_next = InterpolationNamed((has_own ? json : curve)["interpolation"].string());
      width = std::max({width, key.left.size(), key.right.size(), key.left_slope.size(),
                        key.right_slope.size()});
    }
    std::ranges::stable_sort(keys, {}, &Key::time);
    Components result(width);
    for (std::size_t c = 0; c < width; ++c) {
      result[c] = Sample(keys, c, curve["interpolation"].string() == "smooth", t);
    }
    return result;
  }

  static Node Sample(const std::vector<Key>& keys, std::size_t c, bool smooth, Node t) {
    std::vector<vm::CurveKey> channel;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Key& key = keys[i];
      channel.push_back({key.time, At(key.left, c), At(key.right, c), At(key.left_slope, c),
                         At(key.right_slope, c), key.to_next});
      if (!smooth) continue;
      const Key& before = keys[i > 0 ? i - 1 : i];
      const Key& after = keys[std::min(i + 1, keys.size() - 1)];
      channel.back().left_slope = channel.back().right_slope =
          (At(after.left, c) - At(before.right, c)) / (after.time - before.time);
    }
    return SampleCurve(channel, t);
  }

  Pass& pass_;
  std::size_t width_;
  bool independent_;
};

template <std::size_t kWidth>
std::array<Node, kWidth> Widen(const Components& value) {
  std::array<Node, kWidth> nodes;
  for (std::size_t i = 0; i < kWidth; ++i) nodes[i] = At(value, i);
  return nodes;
}

template <typename Lower>
auto EachStep(Pass& pass, const Lower& lower) {
  const bool outer = std::exchange(pass.each_step, true);
  const auto value = lower();
  pass.each_step = outer;
  return value;
}

}  // namespace

Node Scalar(Pass& pass, const Json& value, std::uint32_t site) {
  return ValueCompiler(pass, 1, false).Value(value, site)[0];
}

Fields::Fields(Pass& pass, std::string_view module)
    : Fields(pass, pass.build().definition.Child(module), HashName(module)) {}

std::uint32_t Fields::Site(std::string_view field) const { return HashName(field, site_); }

Fields Fields::Child(std::string_view field) const {
  return {*pass_, record_.Child(field), Site(field)};
}

std::vector<Fields> Fields::Children(std::string_view field) const {
  std::vector<Fields> children;
  for (const format::Record& child : record_.Children(field)) {
    const auto index = static_cast<std::uint32_t>(children.size());
    children.emplace_back(*pass_, child, random::Hash(Site(field), index));
  }
  return children;
}

Node Fields::Number(std::string_view field) const {
  return Scalar(*pass_, record_[field], Site(field));
}

Node Fields::NumberOr(std::string_view field, float otherwise) const {
  return Has(field) ? Number(field) : pass_->Constant(otherwise);
}

Node Fields::FreshNumber(std::string_view field) const {
  return EachStep(*pass_, [&] { return Number(field); });
}

Node Fields::Item(std::string_view field, std::uint32_t index) const {
  return Scalar(*pass_, record_[field][index], random::Hash(Site(field), index));
}

Node3 Fields::Vector(std::string_view field) const {
  Node3 vector = Widen<3>(ValueCompiler(*pass_, 3, true).Value(record_[field], Site(field)));
  if (pass_->build().system.flat() && record_[field].items().size() != 3) {
    vector[2] = pass_->Constant(0);
  }
  return vector;
}

Node3 Fields::FreshVector(std::string_view field) const {
  return EachStep(*pass_, [&] { return Vector(field); });
}

Node3 Fields::Factors3(std::string_view field) const {
  return Widen<3>(ValueCompiler(*pass_, 3, false).Value(record_[field], Site(field)));
}

Node2 Fields::Factors2(std::string_view field) const {
  return Widen<2>(ValueCompiler(*pass_, 2, false).Value(record_[field], Site(field)));
}

Node4 Fields::Color(std::string_view field) const {
  return Widen<4>(ValueCompiler(*pass_, 4, false).Color(record_[field], Site(field)));
}

Node Fields::Draw(std::string_view purpose) const {
  return Random(pass_->LastingKey(), HashName(purpose, ~site_));
}

void Fields::WarnIfGiven(std::string_view field, std::string_view reason) const {
  if (!Has(field)) return;
  pass_->build().diagnostics().Warning(record_[field].span(),
                                       fmt::format("{} has no effect {}", Quote(field), reason));
}

}  // namespace emberbox::fx
