#pragma once

#include <cstdint>
#include <span>

#include "emberbox/internal/graph.h"

namespace emberbox::vm {

enum class Interpolation : std::uint8_t { kStep, kLinear, kCubic };

struct CurveKey {
  float time = 0;
  Node left;   ///< The value that the curve arrives at.
  Node right;  ///< The value at `time`, which the curve leaves from.
  /// Change per unit of time, on either side. Only cubic (Hermite) segments read them.
  Node left_slope;
  Node right_slope;
  Interpolation to_next = Interpolation::kLinear;
};

/// The curve at `x`; the end values hold outside the keys. `keys` is sorted and not empty.
///
/// Constant keys become a table, whose cost hardly depends on its length. Curves with the same
/// times, such as the channels of a gradient, share one search.
[[nodiscard]] Node SampleCurve(std::span<const CurveKey> keys, Node x);

}  // namespace emberbox::vm
