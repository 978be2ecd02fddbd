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
    if (longest > 0) {
      return {.duration = std::min(longest, kLongestClip), .ends = longest <= kLongestClip};
    }
    if (any) break;
  }
  return {.duration = kEndlessClip};
}

/// How much there is to see: it grows with the ink of the quads, and with how far they have spread.
double Interest(const ParticleDrawList& list) {
  double ink = 0;
  double squares = 0;
  Position sum{};
  const auto add = [&](const Vec3& position, double area, int alpha) {
    const double weight = std::abs(area) * alpha / 255.0;
    ink += weight;
    sum = render::Along(sum, position, weight);
    squares += weight * (render::Dot(position, position) + weight / 4);
  };
  for (const ParticleBatch& batch : list.batches) {
    for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
      if (batch.kind == BatchKind::kWeather) {
        add({}, batch.weather.size[0] * batch.weather.size[1] * static_cast<float>(batch.count),
            255);
        break;
      }
      if (batch.kind != BatchKind::kStrip) {
        const ParticleInstance& quad = list.instances[i];
        add(quad.position, quad.size[0] * quad.size[1], quad.color[3]);
      } else if (i >= batch.first + 2) {
        const Vec3& corner = list.vertices[i].position;
        const Vec3 normal = render::Cross(render::Minus(list.vertices[i - 1].position, corner),
                                          render::Minus(list.vertices[i - 2].position, corner));
        add(corner, std::sqrt(render::Dot(normal, normal)) / 2, list.vertices[i].color[3]);
      }
    }
  }
  if (!(ink > 0)) return 0;
  const double variance = std::max(squares / ink - render::Dot(sum, sum) / (ink * ink), 0.0);
  return ink * std::pow(variance, 0.25);
}

struct Sample {
  double time;
  double interest;
};

/// The first instant that comes near the best, while a burst is still in its prime.
double Telling(const std::vector<Sample>& samples) {
  if (samples.empty()) return 0;
  const double enough = std::ranges::max(samples, {}, &Sample::interest).interest * 0.85;
  return std::ranges::find_if(samples, [&](const Sample& s) { return s.interest >= enough; })->time;
}

/// A model is shown at its best when what it wears is.
Timing WearerTiming(Player& player) {
  Timing timing = ModelTiming(player);
  if (player.model()->model()->attachments().empty()) return timing;
  std::vector<Sample> samples;
  ParticleDrawList list;
  std::size_t work = 0;
  const double last = std::min(timing.duration, kLongestSurvey);
  for (int tick = 0; tick <= last * 10 && work < kSurveyParticles; ++tick) {
    player.Seek(tick / 10.0);
    work += player.world().Draw({}, list);
    samples.push_back({player.time(), Interest(list)});
  }
  timing.telling = Telling(samples);
  return timing;
}

Timing EffectTiming(Player& player) {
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
  timing.telling = chosen ? *chosen : Telling(samples);
  return timing;
}

}  // namespace

Timing SurveyTiming(Player& player) {
  return player.model() != nullptr ? WearerTiming(player) : EffectTiming(player);
}

}  // namespace emberbox
