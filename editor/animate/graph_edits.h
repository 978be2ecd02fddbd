#pragma once

#include <string>

#include "animate/graph_view.h"
#include "animate/session.h"

/// Between a lane and its graph.
namespace emberbox::editor::animate {

[[nodiscard]] Graph GraphOf(const Document& document, const Lane& lane);

/// Adds to one axis of the keys' values, on both sides of a jump. Expressions stay expressions.
void RaiseKeys(Definition& definition, const std::string& clip, const KeySet& keys, int axis,
               double by);

/// Moves one axis of a Bezier handle: `side` 0 is the one before the key. With `in_line`, the other
/// handle turns to match, so that the curve has no corner.
void MoveHandle(Definition& definition, const JsonPath& key, int side, int axis, double seconds,
                double value, bool in_line);

}  // namespace emberbox::editor::animate
