#include <muParser.h>

#include <cmath>
#include <numbers>

#include "contender.h"
#include "rows.h"

extern "C" void omp_set_num_threads(int);

namespace emberbox::bench {
namespace {

constexpr int kValues = 4096;

class MuParser final : public Contender {
 public:
  MuParser() {
    omp_set_num_threads(1);  // Its bulk mode would take every core.
    for (int i = 0; i < kValues; ++i) {
      ages_[i] = 2.0 * i / kValues;
      randoms_[i] = std::fmod(i * std::numbers::phi, 1);
    }
    parser_.DefineVar("age", ages_.data());
    parser_.DefineVar("random", randoms_.data());
    parser_.SetExpr("sin(age*6.283185307+random*1.570796327)*0.5+1");  // With degrees folded in.
  }

  void Step() override { parser_.Eval(results_.data(), kValues); }
  std::size_t Draw() override { return kValues; }

 private:
  std::vector<double> ages_ = std::vector<double>(kValues), randoms_ = ages_, results_ = ages_;
  mu::Parser parser_;
};

}  // namespace

/// Expressions run only within assets, so this is a whole step of particles that do nothing else.
void RunExpressionRow() {
  const auto costs =
      RaceOf(MakeEmberbox({{1, kValues}, EMBERBOX_WORKLOADS "/expression.fx.json"}),
             MakeEmberbox({{1, kValues}, EMBERBOX_WORKLOADS "/no_expression.fx.json"}),
             ContenderPtr(std::make_unique<MuParser>()));
  PrintRow("A step with the expression", costs[0].step, "muparser, bulk", costs[2].step);
  PrintRow("The same, less a step without it", costs[0].step - costs[1].step, "muparser, bulk",
           costs[2].step);
}

}  // namespace emberbox::bench
