#include "effects/cost.h"

#include <QElapsedTimer>
#include <QObject>
#include <algorithm>

#include "document/strings.h"

namespace emberbox::editor {
namespace {

/// Ageing, births and deaths cost a particle about as much as this many instructions.
constexpr double kFixedInstructions = 8;
constexpr int kTimedSteps = 3;
constexpr std::size_t kPeakWork = 20'000'000;  // Particle steps.
constexpr qint64 kPeakMilliseconds = 500;

double SecondsOfAStep(const Player& player) {
  EffectWorld world = player.world();
  const double step = 1 / player.asset().effect->tick_rate();
  world.Advance(step);  // A copy's first step also makes its scratch memory.
  qint64 least = std::numeric_limits<qint64>::max();
  QElapsedTimer clock;
  for (int i = 0; i < kTimedSteps; ++i) {
    clock.start();
    world.Advance(step);
    least = std::min(least, clock.nsecsElapsed());
  }
  return static_cast<double>(least) / 1e9;
}

void Raise(std::map<std::string, std::size_t>& peaks,
           const std::map<std::string, std::size_t>& now) {
  for (const auto& [name, count] : now) peaks[name] = std::max(peaks[name], count);
}

}  // namespace

std::vector<EmitterCost> MeasureCosts(const Player& player) {
  std::vector<EmitterCost> costs;
  if (!player.asset().effect) return costs;
  WorldStats stats = player.world().Stats();
  double total = 0;
  for (const EmitterInfo& emitter : player.asset().effect->emitters()) {
    const std::size_t live = stats.by_emitter[emitter.name];
    const double weight = static_cast<double>(live) *
                          (kFixedInstructions + static_cast<double>(emitter.step_instructions));
    costs.push_back({emitter.name, emitter.layer, live, live * emitter.bytes_per_particle, weight});
    total += weight;
  }
  if (total == 0) return costs;
  const double seconds = SecondsOfAStep(player);
  for (EmitterCost& cost : costs) cost.step_seconds *= seconds / total;
  return costs;
}

WorldStats FindPeaks(Player player, double seconds) {
  WorldStats peaks;
  std::size_t work = 0;
  QElapsedTimer clock;
  clock.start();
  const auto look = [&] {
    const WorldStats now = player.world().Stats();
    peaks.particles = std::max(peaks.particles, now.particles);
    peaks.emitters = std::max(peaks.emitters, now.emitters);
    peaks.bytes = std::max(peaks.bytes, now.bytes);
    peaks.dropped_particles = now.dropped_particles;
    Raise(peaks.layers, now.layers);
    Raise(peaks.by_emitter, now.by_emitter);
    work += now.particles;
    return work > kPeakWork || clock.hasExpired(kPeakMilliseconds);
  };
  look();
  player.Approach(seconds, look);
  look();
  return peaks;
}

QStringList Overruns(const WorldStats& counts, const WorldLimits& budget) {
  QStringList found;
  const auto check = [&](const QString& what, std::size_t count, std::size_t most) {
    if (count <= most) return;
    found << QObject::tr("%1: %L2, over the budget of %L3").arg(what).arg(count).arg(most);
  };
  check(QObject::tr("Particles"), counts.particles, budget.particles);
  check(QObject::tr("Emitters"), counts.emitters, budget.emitters);
  for (const auto& [name, count] : counts.by_emitter) {
    check(QObject::tr("Emitter “%1”").arg(FromUtf8(name)), count, budget.particles_per_emitter);
  }
  std::size_t least = WorldLimits::kNone;
  for (const auto& [layer, cap] : budget.layers) least = std::min(least, cap);
  for (const auto& [layer, count] : counts.layers) {
    const auto cap = budget.layers.find(layer);
    check(layer.empty() ? QObject::tr("Particles with no layer")
                        : QObject::tr("Layer “%1”").arg(FromUtf8(layer)),
          count, cap == budget.layers.end() ? least : cap->second);
  }
  return found;
}

}  // namespace emberbox::editor
