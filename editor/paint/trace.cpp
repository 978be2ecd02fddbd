#include "paint/trace.h"

#include <QLineF>
#include <algorithm>
#include <cmath>

namespace emberbox::editor {
namespace {

/// An edge is found to within a pixel halved this many times.
constexpr int kHalvings = 7;
constexpr double kMostSteps = 16384;

struct Sample {
  QPointF at;
  std::optional<Touch> touch;

  [[nodiscard]] bool IsBeside(const Sample& other) const {
    return touch && other.touch ? touch->face == other.touch->face : !touch && !other.touch;
  }
};

}  // namespace

std::vector<Crossing> Trace(const QPointF& from, const QPointF& to,
                            const std::function<std::optional<Touch>(const QPointF&)>& probe) {
  std::vector<Crossing> crossings;
  Sample last{from};
  const auto add = [&](const Sample& sample) {
    if (sample.touch && sample.IsBeside(last)) {
      crossings.back().to = sample.touch->uv;
    } else if (sample.touch) {
      crossings.push_back({sample.touch->face, sample.touch->uv, sample.touch->uv});
    }
    last = sample;
  };
  const auto reach = [&](const auto& self, const Sample& next, int halvings) -> void {
    if (halvings == 0 || next.IsBeside(last)) return add(next);
    const QPointF middle = (last.at + next.at) / 2;
    self(self, Sample{middle, probe(middle)}, halvings - 1);
    self(self, next, halvings - 1);
  };
  add({from, probe(from)});
  const auto steps = static_cast<int>(std::min(std::ceil(QLineF(from, to).length()), kMostSteps));
  for (int step = 1; step <= steps; ++step) {
    const QPointF at = from + (to - from) * step / steps;
    reach(reach, Sample{at, probe(at)}, kHalvings);
  }
  return crossings;
}

}  // namespace emberbox::editor
