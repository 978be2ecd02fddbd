#include "emberbox/internal/molang.h"

#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <set>

#include "emberbox/internal/node_math.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

constexpr double kPi = std::numbers::pi;

/// q.x is slot 0, and each lane has a random key of its own.
struct TestScope final : molang::Scope {
  explicit TestScope(vm::Graph& own) : graph(own) {}

  std::optional<vm::Node> Read(molang::Space space, const std::string& name) override {
    if (space == molang::Space::kQuery)
      return name == "x" ? std::optional(graph.Load(0)) : std::nullopt;
    return variables.contains(name) ? std::optional(variables[name]) : std::nullopt;
  }
  bool Write(const std::string& name, vm::Node value) override {
    variables[name] = value;
    return true;
  }
  vm::Node RandomKey() override { return Hash(graph.Bits(1), graph.Load(0)); }

  vm::Graph& graph;
  std::map<std::string, vm::Node> variables;
};

/// The value of `text` for each q.x, which must be the same on every instruction set.
std::vector<float> ValuesOf(const std::string& text, std::vector<float> xs,
                            std::string* problems = nullptr) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  vm::Graph graph;
  TestScope scope(graph);
  graph.Store(1, molang::Compile(ParseText(context, WriteJsonLine(text), "f"), 0, scope, graph,
                                 diagnostics));
  if (problems != nullptr) *problems = diagnostics.ToString();
  EXPECT_TRUE(problems != nullptr || diagnostics.all().empty()) << diagnostics.ToString();
  const vm::Program program = graph.Finish().value();
  const std::size_t count = xs.size();
  xs.resize(vm::Padded(count));
  std::set<std::vector<float>> results;
  for (const Simd simd : SupportedSimd()) {
    std::vector<float> out(xs.size());
    std::vector<vm::Binding> bindings;
    bindings.reserve(program.slots.size());
    for (const vm::Slot& slot : program.slots)
      bindings.push_back(vm::Binding::Lanes(slot.id == 0 ? xs.data() : out.data()));
    vm::Machine(simd).Run(program, bindings, count);
    out.resize(count);
    results.insert(out);
  }
  EXPECT_EQ(results.size(), 1) << text;
  return *results.begin();
}

float ValueOf(const std::string& text, float x = 0) { return ValuesOf(text, {x})[0]; }

std::string ProblemsOf(const std::string& text) {
  std::string problems;
  EXPECT_EQ(ValuesOf(text, {0}, &problems)[0], 0) << text;
  return problems;
}

std::vector<float> Counting(int count) {
  std::vector<float> xs(count);
  for (int i = 0; i < count; ++i) xs[i] = static_cast<float>(i);
  return xs;
}

TEST(Molang, OperatorsAndStatements) {
  const std::vector<std::pair<std::string, float>> cases{
      {"1 + 2 * 3 - 8 / 4 / 2", 6},
      {"-2 * -(1 + q.x)", 2},
      {"!0 + 1", 2},
      {"1 < 2 == 2 >= 2", 1},
      {"1 || 1 && 0", 1},
      {"0 ? 1 : 0 ? 2 : 3", 3},
      {"1 ? 0 ? 1 : 2 : 3", 2},
      {"0 ? 5", 0},
      {"7 / q.x", 0},
      {"1e38 * (10 + q.x)", 0},
      {"0.5f + MATH.Abs(Query.X - 1)", 1.5},
      {"true + false", 1},
      {"'a' == 'a' && 'a' != 'A'", 1},
      {"", 0},
      {"v.none ?? 0 ? 1 : 4", 4},
      {"q.x ?? 4", 0},
      {"v.a = (v.a ?? 5) + 1; return v.a ?? 9;", 6},
      {"v.a = 1; v.a + 1;", 0},
      {"v.a = 1; v.a + 1", 0},
      {"return 1; return 2;", 1},
      {"temp.a = t.b = 2; variable.c.d = 3; return t.a * t.b * v.c.d;", 12},
      {"q.x ? {v.a = 1;} : {v.a = 2;}; return v.a;", 2},
      {"q.x ? v.a = 1 : v.a = 2; return v.a;", 2},
      {"v.a = 1; q.x && (v.a = 2); !q.x || (v.a = 3); return v.a;", 1}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(ValueOf(text), expected) << text;
}

TEST(Molang, EachLaneLoopsBreaksAndReturnsByItself) {
  const auto reference = [](int x) {
    int a = 0;
    int b = 1;
    for (int i = 0; i < x; ++i) {
      std::swap(a, b);
      if (i == 2) continue;
      for (int j = 0; j < 5; ++j) {
        if (j > i) break;
        a += j;
        if (a > 40) return -a;
      }
      ++b;
    }
    return a * 100 + b;
  };
  const std::vector<float> values = ValuesOf(
      "t.a = 0; t.b = 1; t.i = -1; loop(q.x, { t.i = t.i + 1; t.s = t.a; t.a = t.b; t.b = t.s; t.i "
      "== 2 ? continue;"
      "t.j = 0; loop(5, { t.j > t.i ? break; t.a = t.a + t.j; t.a > 40 ? { return -t.a; }; t.j = "
      "t.j + 1; });"
      "t.b = t.b + 1; }); return t.a * 100 + t.b;",
      Counting(300));
  for (int x = 0; x < 300; ++x) EXPECT_EQ(values[x], reference(x)) << x;
}

TEST(Molang, LoopsStopAtTheirLimits) {
  EXPECT_EQ(ValueOf("loop(q.x, {t.n = t.n + 1;}); return t.n;", 1e9F), 1024);
  EXPECT_EQ(ValueOf("loop(100, loop(100, {t.n = t.n + 1;})); return t.n;"), 10'000);
  EXPECT_NEAR(ValueOf("loop(1024, loop(1024, loop(1024, {t.n = t.n + 1;}))); return t.n;"), 65'536,
              100);
}

TEST(Molang, FunctionsGiveExactValuesWhereThereAreAny) {
  const std::vector<std::pair<std::string, float>> cases{{"ceil(x - 1.5)", -1},
                                                         {"floor(x - 1.5)", -2},
                                                         {"round(x - 2.5)", -3},
                                                         {"round(x + 0.49999997)", 0},
                                                         {"trunc(x - 1.5)", -1},
                                                         {"sqrt(x - 1)", 0},
                                                         {"ln(x)", 0},
                                                         {"exp(x)", 1},
                                                         {"pow(10, x + 3)", 1000},
                                                         {"pow(-2, x - 3)", -0.125},
                                                         {"pow(-2, x + 0.5)", 0},
                                                         {"pow(x, x)", 1},
                                                         {"mod(x - 7, 3)", -1},
                                                         {"mod(7.5, x - 2)", 1.5},
                                                         {"mod(7, x)", 0},
                                                         {"min(x, -1)", -1},
                                                         {"max(x, -1)", 0},
                                                         {"clamp(x, 1, 2)", 1},
                                                         {"sign(x)", -1},
                                                         {"sign(x + 3)", 1},
                                                         {"copy_sign(3, x - 1)", -3},
                                                         {"lerp(2, 4, x + 1.5)", 5},
                                                         {"inverse_lerp(2, 4, x + 3)", 0.5},
                                                         {"lerprotate(350, 10, x + 0.5)", 360},
                                                         {"min_angle(x + 180)", -180},
                                                         {"min_angle(x - 190)", 170},
                                                         {"hermite_blend(x + 0.25)", 0.15625},
                                                         {"sin(x + 180)", 0},
                                                         {"sin(x - 450)", -1},
                                                         {"cos(x + 90)", 0},
                                                         {"cos(x + 720)", 1},
                                                         {"asin(x + 1)", 90},
                                                         {"acos(x - 1)", 180},
                                                         {"asin(x + 2)", 0},
                                                         {"atan(x + 1)", 45},
                                                         {"atan2(x - 1, -1)", -135},
                                                         {"atan2(x, x)", 0},
                                                         {"pi", 3.14159265F}};
  for (const auto& [call, expected] : cases) {
    for (const char* x : {"q.x", "0"}) {  // At run time, and folded.
      std::string text = "math." + call;
      for (std::size_t at = text.find('('); (at = text.find('x', at)) != text.npos; at += 3)
        text.replace(at, 1, x);
      EXPECT_EQ(ValueOf(text), expected) << text;
    }
  }
}

TEST(Molang, FunctionsAgreeWithTheCLibrary) {
  struct Case {
    const char* text;
    std::function<double(double)> reference;
    double reach;
  };
  const std::vector<Case> cases{
      {"math.sin(q.x)", [](double x) { return std::sin(x * kPi / 180); }, 100'000},
      {"math.cos(q.x)", [](double x) { return std::cos(x * kPi / 180); }, 1000},
      {"math.asin(q.x)", [](double x) { return std::asin(x) * 180 / kPi; }, 1},
      {"math.acos(q.x)", [](double x) { return std::acos(x) * 180 / kPi; }, 1},
      {"math.atan2(q.x, -2)", [](double x) { return std::atan2(x, -2) * 180 / kPi; }, 30},
      {"math.exp(q.x)", [](double x) { return std::exp(x); }, 80},
      {"math.ln(q.x * q.x + 0.001)", [](double x) { return std::log(x * x + 0.001); }, 1000},
      {"math.pow(1.5, q.x)", [](double x) { return std::pow(1.5, x); }, 10}};
  for (const auto& [text, reference, reach] : cases) {
    std::vector<float> xs = Counting(2000);
    for (float& x : xs) x = static_cast<float>((x / 999.5 - 1) * reach);
    const std::vector<float> values = ValuesOf(text, xs);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      ASSERT_NEAR(values[i], reference(xs[i]), 6e-7 * std::max(std::abs(reference(xs[i])), 1.0))
          << text << " at " << xs[i];
    }
  }
}

TEST(Molang, EasingsMatchPennersEquations) {
  // Each family's in at 0.3, out at 0.3, and in_out at 0.3.
  const std::map<std::string, std::array<double, 3>> expected{
      {"quad", {0.09, 0.51, 0.18}},
      {"cubic", {0.027, 0.657, 0.108}},
      {"quart", {0.0081, 0.7599, 0.0648}},
      {"quint", {0.00243, 0.83193, 0.03888}},
      {"sine", {1 - std::cos(0.15 * kPi), std::sin(0.15 * kPi), (1 - std::cos(0.3 * kPi)) / 2}},
      {"expo", {1 / 128.0, 0.875, 1 / 32.0}},
      {"circ", {1 - std::sqrt(0.91), std::sqrt(0.51), 0.1}},
      {"back",
       {2.70158 * 0.027 - 1.70158 * 0.09, 1 - 2.70158 * 0.343 + 1.70158 * 0.49,
        0.36 * (3.5949095 * 0.6 - 2.5949095) / 2}},
      {"elastic",
       {-std::sin(-7.75 * 2 * kPi / 3) / 128, std::sin(2.25 * 2 * kPi / 3) / 8 + 1,
        -std::sin(-5.125 * 2 * kPi / 4.5) / 32}},
      {"bounce",
       {1 - (7.5625 * std::pow(0.7 - 1.5 / 2.75, 2) + 0.75), 7.5625 * 0.09,
        (0.25 - 7.5625 * std::pow(0.4 - 1.5 / 2.75, 2)) / 2}}};
  const std::array<std::string, 3> directions{"in_", "out_", "in_out_"};
  for (const auto& [family, values] : expected) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::string name = directions[i] + family;
      const std::vector<float> eased =
          ValuesOf("math.ease_" + name + "(1, 3, q.x)", {0, 0.3F, 1, 0.7F});
      EXPECT_NEAR(eased[0], 1, 1e-5) << name;
      EXPECT_NEAR(eased[1], 1 + 2 * values[i], 1e-5) << name;
      EXPECT_NEAR(eased[2], 3, 1e-5) << name;
      EXPECT_NEAR(eased[3], 3 - 2 * values[i == 2 ? 2 : 1 - i], 1e-5) << name;
    }
  }
}

TEST(Molang, EachCallAndEachTurnDrawsAnew) {
  const auto moments = [](const std::string& text) {
    double sum = 0;
    double squares = 0;
    for (const double value : ValuesOf(text, Counting(20'000))) {
      sum += value / 20'000;
      squares += value * value / 20'000;
    }
    return std::pair(sum, squares - sum * sum);
  };
  const std::vector<std::tuple<std::string, double, double>> cases{
      {"math.random(2, 8)", 5, 3},
      {"math.random(0, 6) - math.random(0, 6)", 0, 6},
      {"math.random_integer(1, 6)", 3.5, 35 / 12.0},
      {"math.die_roll(4, 0, 3)", 6, 3},
      {"math.die_roll_integer(2, 1, 6)", 7, 35 / 6.0},
      {"loop(3, {t.s = t.s + math.random(0, 6);}); return t.s;", 9, 9}};
  for (const auto& [text, mean, variance] : cases) {
    EXPECT_NEAR(moments(text).first, mean, 0.07) << text;
    EXPECT_NEAR(moments(text).second, variance, variance * 0.04) << text;
  }
}

TEST(Molang, ProblemsPointInsideTheString) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1 2", R"(f:1:4: error: expected an operator, found "2")"},
      {"1 +", "f:1:5: error: expected a value, but the expression ends here"},
      {"1,5", "decimals take a point"},
      {"5 % 2", "f:1:4: error: unexpected \"%\"; use math.mod"},
      {"\n\nmath.sine(1)", R"(f:1:6: error: unknown function "math.sine"; did you mean "sin"?)"},
      {"math.min(1)", "math.min takes 2 arguments, not 1"},
      {"varaible.x", R"(did you mean "variable"?)"},
      {"speed * 2", "unknown word \"speed\""},
      {"q.x = 1", "only v. and t. names can be assigned"},
      {"'a' + 1", "a string can only be compared"},
      {"break;", "not inside a loop"},
      {"loop(1025, {});", "at most 1024 turns"},
      {"v.unset", "warning: \"v.unset\" is never set"},
      {"c.owner->v.x + array.skins[1]", "needs a game's entities"},
      {"for_each(t.a, q.all, {break;});", "for_each needs a game's entities"},
      {std::string(129, '(') + "1" + std::string(129, ')'), "nested more than 128 deep"},
      {std::string(60'000, '-'), "nested more than 128 deep"},
      {std::string(65'537, ' '), "longer than 64 KiB"}};
  for (const auto& [text, message] : cases) EXPECT_TRUE(Contains(ProblemsOf(text), message));
}

TEST(Molang, TheLongestAndDeepestExpressionsWork) {
  EXPECT_EQ(ValueOf(std::string(128, '(') + "1" + std::string(128, ')')), 1);
  std::string sum = "q.x";
  while (sum.size() + 4 <= 65'536) sum += "+q.x";
  EXPECT_EQ(ValueOf(sum, 1), 16'384);
}

}  // namespace
}  // namespace emberbox::test
