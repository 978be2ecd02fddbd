#include "emberbox/internal/easing.h"

#include <algorithm>
#include <array>
#include <vector>

#include "emberbox/internal/node_math.h"

namespace emberbox::vm {
namespace {

Node BounceOut(Node t) {
  const auto arc = [t](float middle, float lowest) {
    const Node u = t - middle / 2.75F;
    return 7.5625F * u * u + lowest;
  };
  const Node late = Select(t < 2.5F / 2.75F, arc(2.25F, 0.9375F), arc(2.625F, 0.984375F));
  return Select(t < 1 / 2.75F, arc(0, 0), Select(t < 2 / 2.75F, arc(1.5F, 0.75F), late));
}

/// The "in" form of each of Robert Penner's easings. By convention, back overshoots further and
/// elastic swings slower where they are one `half` of an "in_out".
struct Family {
  std::string_view name;
  Node (*in)(Node t, bool half);
};

constexpr std::array<Family, 10> kFamilies{{
    {"quad", [](Node t, bool) { return t * t; }},
    {"cubic", [](Node t, bool) { return t * t * t; }},
    {"quart", [](Node t, bool) { return (t * t) * (t * t); }},
    {"quint", [](Node t, bool) { return (t * t) * (t * t) * t; }},
    {"sine", [](Node t, bool) { return 1 - Cos(t * 90); }},
    {"expo", [](Node t, bool) { return Select(Equal(t, 0), 0, Pow(2, 10 * t - 10)); }},
    {"circ", [](Node t, bool) { return 1 - Sqrt(1 - t * t); }},
    {"back",
     [](Node t, bool half) {
       const float overshoot = half ? 1.70158F * 1.525F : 1.70158F;
       return t * t * (overshoot * (t - 1) + t);
     }},
    {"elastic",
     [](Node t, bool half) {
       const float period = half ? 0.45F : 0.3F;
       return Select(Equal(t, 0), 0, Pow(2, 10 * t - 10) * Cos((t - 1) * (360 / period)));
     }},
    {"bounce", [](Node t, bool) { return 1 - BounceOut(1 - t); }},
}};

constexpr std::array<std::string_view, 3> kDirections{"in_", "out_", "in_out_"};

}  // namespace

std::span<const std::string> EasingNames() {
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names;
    for (const Family& family : kFamilies) {
      for (const std::string_view direction : kDirections) {
        names.push_back(std::string(direction).append(family.name));
      }
    }
    return names;
  }();
  return kNames;
}

std::optional<Node> Ease(std::string_view name, Node t) {
  const std::span<const std::string> names = EasingNames();
  const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) return std::nullopt;
  const auto in = kFamilies[index / kDirections.size()].in;
  switch (index % kDirections.size()) {
    case 0:
      return in(t, false);
    case 1:
      return 1 - in(1 - t, false);
    default: {
      const Node first_half = t < 0.5F;
      const Node rise = in(Select(first_half, t, 1 - t) * 2, true) * 0.5F;
      return Select(first_half, rise, 1 - rise);
    }
  }
}

}  // namespace emberbox::vm
