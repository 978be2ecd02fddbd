#include <algorithm>
#include <cmath>
#include <vector>

#include "emberbox/framing.h"
#include "vectors.h"

namespace emberbox {
namespace {

constexpr double kEndlessClip = 2;    // Seconds to show of a model whose clips have no length.
constexpr double kEndlessEffect = 3;  // The same, from its first particle, of an endless effect.
constexpr double kLongestClip = 600;
constexpr double kLongestSurvey = 12;
constexpr std::size_t kSurveyParticles = 3'000'000;  // Summed over the instants looked at.

Timing ModelTiming(Player& player) {
  player.Seek(0);
  const ModelInstance& instance = *player.model();
  const auto clips = instance.model()->clips();
  // The clip that was asked for outranks those that play by themselves.
  for (const bool automatic : {false, true}) {
    bool any = false;
    double longest = 0;
    for (std::uint32_t i = 0; i < clips.size(); ++i) {
      const Clip& clip = clips[i];
      if (clip.automatic != automatic || !instance.IsPlaying(i)) continue;
      any = true;
      if (clip.length > 0 && !clip.has_clock) {
        longest = std::max<double>(longest, clip.start_delay + clip.length + clip.loop_delay);
      }
    }
    if (longest > 0)
      return {.duration = std::min(longest, kLongestClip), .ends = longest <= kLongestClip};
    if (any) break;
  }
  return {.duration = kEndlessClip};
}

/// How much there is to see: it grows with the ink of the quads, and with how far they have spread.
double Interest(const ParticleDrawList& list) {
  double ink = 0;
  double squares = 0;
  Position sum{};
  for (const ParticleBatch& batch : list.batches) {
    for (const ParticleInstance& quad :
         std::span(list.instances).subspan(batch.first, batch.count)) {
      const double weight = std::abs(quad.size[0] * quad.size[1]) * quad.color[3] / 255.0;
      ink += weight;
      sum = render::Along(sum, quad.position, weight);
      squares += weight * (render::Dot(quad.position, quad.position) + weight / 4);
    }
  }
  if (!(ink > 0)) return 0;
  const double variance = std::max(squares / ink - render::Dot(sum, sum) / (ink * ink), 0.0);
  return ink * std::pow(variance, 0.25);
}

Timing EffectTiming(Player& player) {
  struct Sample {
    double time;
    double interest;
  };
  std::vector<Sample> samples;
  ParticleDrawList list;
  Timing timing;
  std::size_t work = 0;
  // Twentieths of a second at first, when most happens, and then fifths.
  for (int tick = 0; tick <= kLongestSurvey * 20 && work < kSurveyParticles;
       tick += tick < 40 ? 1 : 4) {
    const double time = tick / 20.0;
    player.Seek(time);
    work += player.world().Draw({}, list);
    const double interest = Interest(list);
    if (interest > 0) samples.push_back({time, interest});
    timing.duration = time;
    timing.ends = tick > 0 && player.world().Stats().effects == 0;
    if (timing.ends) break;
  }
  const std::optional<float> chosen = player.asset().effect->preview().time;
  if (!timing.ends) {
    const double first = samples.empty() ? 0 : std::floor(samples.front().time);
    timing.duration = std::max<double>(first + kEndlessEffect, std::ceil(chosen.value_or(0)));
  }
  std::erase_if(samples, [&](const Sample& sample) { return sample.time > timing.duration; });
  if (chosen) {
    timing.telling = *chosen;
  } else if (!samples.empty()) {
    // The first instant that comes near the best, while a burst is still in its prime.
    const double enough = std::ranges::max(samples, {}, &Sample::interest).interest * 0.85;
    timing.telling =
        std::ranges::find_if(samples, [&](const Sample& s) { return s.interest >= enough; })->time;
  }
  return timing;
}

}  // namespace

Timing SurveyTiming(Player& player) {
  return player.model() != nullptr ? ModelTiming(player) : EffectTiming(player);
}

}  // namespace emberbox
