#include "molang/functions.h"

#include <algorithm>
#include <numbers>

#include "emberbox/internal/easing.h"
#include "emberbox/internal/node_math.h"

namespace emberbox::molang {
namespace {

using vm::Node;

/// The same direction, from -180 up to but not including 180.
Node ShortestAngle(Node degrees) { return degrees - Floor((degrees + 180) / 360) * 360; }

Node OtherLeg(Node sine) { return Sqrt((1 - sine) * (1 + sine)); }

Node RandomReal(const Call& a) { return Lerp(a[0], a[1], Random(a.key, a.site)); }

Node RandomInteger(const Call& a) {
  const Node low = Round(Min(a[0], a[1]));
  const Node high = Round(Max(a[0], a[1]));
  return Min(low + Floor(Random(a.key, a.site) * (high - low + 1)), high);
}

std::vector<Function> MakeFunctions() {
  std::vector<Function> functions{
      {"pi", 0, [](const Call& a) { return a.graph.Constant(std::numbers::pi_v<float>); }},
      {"round", 1, [](const Call& a) { return Round(a[0]); }},
      {"clamp", 3, [](const Call& a) { return Clamp(a[0], a[1], a[2]); }},
      {"sign", 1, [](const Call& a) { return Select(a[0] > 0, 1, -1); }},
      {"lerp", 3, [](const Call& a) { return Lerp(a[0], a[1], a[2]); }},
      {"inverse_lerp", 3, [](const Call& a) { return (a[2] - a[0]) / (a[1] - a[0]); }},
      {"lerprotate", 3, [](const Call& a) { return ShortestAngle(a[1] - a[0]) * a[2] + a[0]; }},
      {"min_angle", 1, [](const Call& a) { return ShortestAngle(a[0]); }},
      {"hermite_blend", 1, [](const Call& a) { return a[0] * a[0] * (3 - 2 * a[0]); }},
      {"asin", 1,
       [](const Call& a) { return Select(Abs(a[0]) <= 1, Atan2(a[0], OtherLeg(a[0])), 0); }},
      {"acos", 1,
       [](const Call& a) { return Select(Abs(a[0]) <= 1, Atan2(OtherLeg(a[0]), a[0]), 0); }},
      {"atan", 1, [](const Call& a) { return Atan2(a[0], 1); }},
      {"random", 2, RandomReal, true},
      {"random_integer", 2, RandomInteger, true},
      {"die_roll", 3, RandomReal, true, true},
      {"die_roll_integer", 3, RandomInteger, true, true},
  };
  using vm::Op;
  constexpr std::pair<const char*, Op> kInstructions[]{
      {"abs", Op::kAbs},     {"ceil", Op::kCeil},   {"floor", Op::kFloor},
      {"trunc", Op::kTrunc}, {"sqrt", Op::kSqrt},   {"exp", Op::kExp},
      {"ln", Op::kLn},       {"pow", Op::kPow},     {"mod", Op::kMod},
      {"min", Op::kMin},     {"max", Op::kMax},     {"sin", Op::kSin},
      {"cos", Op::kCos},     {"atan2", Op::kAtan2}, {"copy_sign", Op::kCopySign}};
  for (const auto& [name, op] : kInstructions) {
    functions.push_back(
        {name, static_cast<std::size_t>(OperandCount(op)),
         [op = op](const Call& a) { return a.graph.Apply(op, a[0], a.arguments.back()); }});
  }
  for (const std::string& easing : vm::EasingNames()) {
    functions.push_back({"ease_" + easing, 3, [&easing](const Call& a) {
                           return Lerp(a[0], a[1], *vm::Ease(easing, a[2]));
                         }});
  }
  return functions;
}

const std::vector<Function>& Functions() {
  static const std::vector<Function> kFunctions = MakeFunctions();
  return kFunctions;
}

}  // namespace

const Function* FindFunction(std::string_view name) {
  const auto found = std::ranges::find(Functions(), name, &Function::name);
  return found != Functions().end() ? &*found : nullptr;
}

std::vector<std::string> FunctionNames() {
  std::vector<std::string> names;
  for (const Function& function : Functions()) names.push_back(function.name);
  return names;
}

}  // namespace emberbox::molang
