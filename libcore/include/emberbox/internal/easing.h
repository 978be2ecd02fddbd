#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "emberbox/internal/graph.h"

namespace emberbox::vm {

/// The thirty names {in, out, in_out}_{quad, cubic, quart, quint, sine, expo, circ, back, elastic,
/// bounce}.
[[nodiscard]] std::span<const std::string> EasingNames();

/// The easing `name` at `t`, which runs from 0 to 1. Nothing if there is no such name.
[[nodiscard]] std::optional<Node> Ease(std::string_view name, Node t);

}  // namespace emberbox::vm
