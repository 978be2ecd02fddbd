#pragma once

#include "compile/values.h"

namespace emberbox::fx {

/// A birthplace, in the emitter's frame.
struct ShapePoint {
  Node3 position;
  Node3 outward;  ///< A unit vector.
};

[[nodiscard]] ShapePoint SampleShape(const Fields& shape);

/// A unit vector spread evenly within `opening` degrees (the full angle) about the unit `axis`; in
/// 2D, within the XY plane. `purpose` names the draws.
[[nodiscard]] Node3 RandomDirection(const Fields& fields, const std::string& purpose,
                                    const Node3& axis, Node opening);
[[nodiscard]] Node3 RandomDirection(const Fields& fields, const std::string& purpose);

/// `vector` at length 1, or `otherwise` where it has no length.
[[nodiscard]] Node3 UnitOr(const Node3& vector, const Node3& otherwise);

/// Two unit vectors that make a right-handed frame with the unit `axis` as its third.
[[nodiscard]] std::array<Node3, 2> Perpendiculars(const Node3& axis);

}  // namespace emberbox::fx
