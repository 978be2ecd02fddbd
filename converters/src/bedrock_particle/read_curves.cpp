// Bedrock's four curve types as keys. A cubic Bezier whose control points are evenly spaced in time
// is a Hermite segment with the slopes 3 (p1 - p0) and 3 (p3 - p2), so nothing is approximated.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bedrock_particle/import.h"
#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/term.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

using Object = Json::Object;

class CurveReader {
 public:
  /// `curves` gets the curve, after any helpers that it needs.
  CurveReader(const Import& in, const JsonMember& curve, Json& curves)
      : in_(in), name_(curve.key), theirs_(curve.value), curves_(curves) {}

  Json Read() {
    const std::string& type = theirs_["type"].string();
    const bool is_chain = type == "bezier_chain";
    Json curve = ObjectAt(theirs_);
    Json keys = is_chain                ? Chain()
                : type == "bezier"      ? Bezier()
                : type == "catmull_rom" ? CatmullRom()
                                        : Linear();
    if (keys.is_null()) return 0;
    curve.Set("curve", std::move(keys));
    if (!type.empty() && type != "linear") curve.Set("interpolation", "cubic");
    // Where the particle has no position yet, our default input would be the emitter's progress.
    const Json input = is_chain ? Or(theirs_["input"], 0) : Input();
    curve.Set("input", IsLife(input) ? "life" : input);
    return curve;
  }

 private:
  /// A list of statements cannot stand inside a formula, so it gets a name of its own.
  Term Operand(const Json& value) {
    if (!value.is_string()) return value.number();
    if (value.string().find(';') == std::string::npos) return Term::Of(value.string());
    const auto [helper, is_new] =
        helpers_.try_emplace(&value, fmt::format("{}.part{}", name_, helpers_.size() + 1));
    if (is_new) Append(curves_, helper->second, value);
    return Term::Of("v." + helper->second);
  }

  Json Input() {
    const Json& input = theirs_["input"];
    const Json& range = theirs_["horizontal_range"];
    if (range.is_null() || range.ToNumber() == 1) return Or(input, 0);
    return (Operand(input) / Operand(range)).ToJson().At(input.span());
  }

  /// Empty, with an error, unless there are from `least` to `most`.
  [[nodiscard]] std::span<const Json> Nodes(std::size_t least, std::size_t most) const {
    const std::span<const Json> nodes = theirs_["nodes"].items();
    if (nodes.size() >= least && nodes.size() <= most) return nodes;
    in_.context.diagnostics().Error(
        theirs_.span(), fmt::format("curve {} needs a list of {}{} nodes, not {}", Quote(name_),
                                    least, least == most ? "" : " or more", nodes.size()));
    return {};
  }

  static Json Time(std::size_t index, std::size_t segments) {
    return static_cast<float>(index) / static_cast<float>(std::max<std::size_t>(segments, 1));
  }

  static Json Key(Json time, const Json& value, const Term& slope) {
    Json key = Object{{"time", std::move(time)}, {"value", value}};
    Carry(key, "slope", slope.ToJson(), 0);
    return key;
  }

  Json Linear() {
    const std::span<const Json> nodes = Nodes(1, SIZE_MAX);
    Json keys;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      keys.Push(Json::Array{Time(i, nodes.size() - 1), nodes[i]});
    }
    return keys;
  }

  Json Bezier() {
    const std::span<const Json> p = Nodes(4, 4);
    if (p.empty()) return {};
    return Json::Array{Key(0, p[0], (Operand(p[1]) - Operand(p[0])) * 3),
                       Key(1, p[3], (Operand(p[3]) - Operand(p[2])) * 3)};
  }

  Json CatmullRom() {
    const std::span<const Json> p = Nodes(4, SIZE_MAX);
    Json keys;
    for (std::size_t i = 1; i + 1 < p.size(); ++i) {
      const std::size_t segments = p.size() - 3;
      keys.Push(Key(Time(i - 1, segments), p[i],
                    (Operand(p[i + 1]) - Operand(p[i - 1])) * (static_cast<double>(segments) / 2)));
    }
    return keys;
  }

  /// Snowstorm measures a slope against its segment, whatever that segment's width.
  Json Chain() {
    std::map<double, const Json*> knots;
    for (const JsonMember& member : theirs_["nodes"].members()) {
      if (const std::optional<double> time = NumberOfKey(member, in_)) knots[*time] = &member.value;
    }
    if (knots.empty()) {
      in_.context.diagnostics().Error(
          theirs_.span(), fmt::format("curve {} needs an object of nodes", Quote(name_)));
    }
    Json keys;
    for (auto at = knots.begin(); at != knots.end(); ++at) {
      const auto& [time, knot] = *at;
      const auto side = [knot = knot](const char* own, const char* both) -> const Json& {
        return (*knot)[knot->Has(own) ? own : both];
      };
      const double before = at == knots.begin() ? 0 : time - std::prev(at)->first;
      const double after = std::next(at) == knots.end() ? 0 : std::next(at)->first - time;
      const Json& left = side("left_value", "value");
      const Json value = Or(side("right_value", "value"), Or(left, 0));
      const Term slope = Operand(side("right_slope", "slope")) / after;
      const Term left_slope = Operand(side("left_slope", "slope")) / before;
      Json& key = keys.Push(Key(time, value, slope));
      if (left != value) Carry(key, "left", left);
      if (before > 0 && left_slope.text() != slope.text())
        key.Set("leftSlope", left_slope.ToJson());
    }
    return keys;
  }

  const Import& in_;
  const std::string& name_;
  const Json& theirs_;
  Json& curves_;
  std::map<const Json*, std::string> helpers_;
};

}  // namespace

bool IsLife(const Json& input) {
  std::string text = ReplaceWords(input.string(), [](const Word& word) {
    return word.space == 'v' ? std::optional("v." + word.name) : std::nullopt;
  });
  std::erase(text, ' ');
  return text == "v.particle_age/v.particle_lifetime" ||
         text == "(v.particle_age/v.particle_lifetime)";
}

Json ReadCurves(const Import& in) {
  Json curves;
  for (const JsonMember& curve : in.effect["curves"].members()) {
    Json ours = CurveReader(in, curve, curves).Read();
    curves.MutableMembers().push_back({curve.key, std::move(ours), curve.key_span});
  }
  return curves;
}

}  // namespace emberbox::converters::bedrock_particle
