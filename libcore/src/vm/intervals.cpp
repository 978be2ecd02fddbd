// Interval arithmetic over a graph, which bounds a formula without running it.

#include <algorithm>
#include <bit>
#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/graph.h"

namespace emberbox::vm {
namespace {

Interval Exactly(double value) { return {value, value}; }

Interval Negated(const Interval& a) { return {-a.high, -a.low}; }

Interval Magnitude(const Interval& a) {
  return {std::max({a.low, -a.high, 0.0}), std::max(a.high, -a.low)};
}

Interval Quotient(const Interval& a, const Interval& b) {
  if (b.low > 0 || b.high < 0) return a * Interval{1 / b.high, 1 / b.low};
  return b.low == b.high ? Exactly(0) : Interval();
}

Interval Power(const Interval& base, const Interval& exponent) {
  const bool within_one = base.low >= 0 && base.high <= 1 && exponent.low >= 0;
  return within_one ? Interval{0, 1} : Interval();
}

Interval Exponential(const Interval& a) {
  const auto exp = [](double x) {
    return ExactExp(static_cast<float>(std::clamp(x, -99.0, 99.0)));
  };
  return {exp(a.low), exp(a.high)};
}

/// A cubic stays within its four Bezier control values. The last piece of a curve is constant.
Interval TableRange(Op op, const std::vector<float>& table) {
  if (op == Op::kLookup) return {std::ranges::min(table), std::ranges::max(table)};
  const std::size_t size = table.size() / TableRows(op);
  Interval range = Exactly(table[size]);
  for (std::size_t i = 0; i < size; ++i) {
    const double width = i + 1 < size ? table[i + 1] - table[i] : 0;
    const double p = table[size + i];
    const double q = table[2 * size + i] * width;
    const double r = op == Op::kCubic ? table[3 * size + i] * width * width : 0;
    const double s = op == Op::kCubic ? table[4 * size + i] * width * width * width : 0;
    for (const double control : {p, p + q / 3, p + (2 * q + r) / 3, p + q + r + s}) {
      range = Hull(range, Exactly(control));
    }
  }
  return range;
}

Interval ResultRange(Op op, const Interval& a, const Interval& b, const Interval& c) {
  switch (op) {
    case Op::kCopy:
      return a;
    case Op::kAdd:
      return a + b;
    case Op::kSubtract:
      return a + Negated(b);
    case Op::kMultiply:
      return a * b;
    case Op::kDivide:
      return Quotient(a, b);
    case Op::kMin:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::kMax:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::kNegate:
      return Negated(a);
    case Op::kAbs:
      return Magnitude(a);
    case Op::kFloor:
    case Op::kCeil:
    case Op::kTrunc:
      return {std::floor(a.low), std::ceil(a.high)};
    case Op::kSqrt:
      return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0))};
    case Op::kCopySign:
      return Hull(a, Negated(a));
    case Op::kMod:
      return Magnitude(b) * Interval{a.low < 0 ? -1.0 : 0.0, 1};
    case Op::kSelect:
      return a.low > 0 || a.high < 0 ? b : a.low == a.high ? c : Hull(b, c);
    case Op::kFinite:
      return a;
    case Op::kSin:
    case Op::kCos:
      return {-1, 1};
    case Op::kAtan2:
      return {-180, 180};
    case Op::kExp:
      return Exponential(a);
    case Op::kPow:
      return Power(a, b);
    default:
      return op == Op::kRandom || (op >= Op::kLess && op <= Op::kOr) ? Interval{0, 1} : Interval();
  }
}

}  // namespace

Interval operator+(const Interval& a, const Interval& b) {
  return {a.low + b.low, a.high + b.high};
}

Interval operator*(const Interval& a, const Interval& b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] = std::minmax(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

Interval Hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

std::vector<Interval> Graph::Intervals(
    const std::function<Interval(std::uint32_t slot)>& of_slot) const {
  std::vector<Interval> ranges(entries_.size());
  for (std::size_t id = 0; id < entries_.size(); ++id) {
    const Entry& entry = entries_[id];
    const auto& [a, b, c] = entry.operands;
    Interval range;
    if (entry.role == Role::kConstant) {
      range = Exactly(std::bit_cast<float>(entry.detail));
    } else if (entry.role == Role::kLoad) {
      range = of_slot(entry.detail);
    } else if (entry.role != Role::kCompute || entry.op == Op::kSearch) {
      continue;
    } else if (TableRows(entry.op) != 0) {
      range = TableRange(entry.op, tables_[entry.detail]);
    } else if (entry.op == Op::kMultiply && a == b) {
      range = Magnitude(ranges[a]) * Magnitude(ranges[a]);
    } else {
      range = ResultRange(entry.op, ranges[a], ranges[b], ranges[c]);
    }
    if (range.low <= range.high) ranges[id] = range;  // Not NaN.
  }
  return ranges;
}

}  // namespace emberbox::vm
