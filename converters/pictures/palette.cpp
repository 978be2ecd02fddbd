#include "pictures/palette.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace emberbox::pictures {
namespace {

using Point = std::array<double, 3>;

/// How much the eye minds an error in each channel.
constexpr Point kImportance{3, 4, 2};

struct Sample {
  Point color;
  double pixels;
  double weight;  // Grows slower than `pixels`, so that small details get colours too.
  std::size_t bin;
};

struct Mean {
  Point sum{};
  double weight = 0;

  void Add(const Point& color, double amount) {
    for (std::size_t c = 0; c < 3; ++c) sum[c] += color[c] * amount;
    weight += amount;
  }
  [[nodiscard]] Point Value() const { return {sum[0] / weight, sum[1] / weight, sum[2] / weight}; }
};

struct Cluster {
  explicit Cluster(std::span<Sample> members) : samples(members) {
    Mean all;
    for (const Sample& sample : samples) all.Add(sample.color, sample.weight);
    mean = all.Value();
    if (samples.size() < 2) return;
    Point errors{};
    for (const Sample& sample : samples) {
      for (std::size_t c = 0; c < 3; ++c) {
        const double gap = sample.color[c] - mean[c];
        errors[c] += gap * gap * kImportance[c] * sample.weight;
      }
    }
    widest = std::ranges::max_element(errors) - errors.begin();
    error = errors[0] + errors[1] + errors[2];
  }

  std::span<Sample> samples;
  Point mean{};
  std::size_t widest = 0;
  double error = 0;
};

/// Halves the cluster with the largest error, again and again.
std::vector<Point> Split(std::span<Sample> samples, std::size_t count) {
  std::vector<Cluster> clusters{Cluster(samples)};
  while (clusters.size() < count) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    if (worst.error == 0) break;
    const std::span<Sample> members = worst.samples;
    const auto upper = std::ranges::partition(members, [&](const Sample& sample) {
      return sample.color[worst.widest] < worst.mean[worst.widest];
    });
    const std::size_t lower =
        std::clamp<std::size_t>(members.size() - upper.size(), 1, members.size() - 1);
    worst = Cluster(members.first(lower));
    clusters.emplace_back(members.subspan(lower));
  }
  std::vector<Point> centres(clusters.size());
  std::ranges::transform(clusters, centres.begin(), &Cluster::mean);
  return centres;
}

std::size_t Nearest(std::span<const Point> centres, const Point& color) {
  std::size_t nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < centres.size(); ++i) {
    double distance = 0;
    for (std::size_t c = 0; c < 3; ++c) {
      distance += (color[c] - centres[i][c]) * (color[c] - centres[i][c]) * kImportance[c];
    }
    if (distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return nearest;
}

}  // namespace

Palette::Palette() : bins_(std::size_t{1} << 18) {}

void Palette::Add(const Rgb& color, std::uint32_t pixels) {
  Bin& bin = bins_[BinOf(color)];
  for (std::size_t c = 0; c < 3; ++c) bin.sum[c] += std::uint64_t{color[c]} * pixels;
  bin.pixels += pixels;
}

std::vector<Rgb> Palette::Choose(std::size_t count) {
  std::vector<Sample> samples;
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    if (bins_[i].pixels == 0) continue;
    const auto pixels = static_cast<double>(bins_[i].pixels);
    const auto mean = [&](std::size_t c) { return static_cast<double>(bins_[i].sum[c]) / pixels; };
    samples.push_back({{mean(0), mean(1), mean(2)}, pixels, std::pow(pixels, 0.7), i});
  }
  if (samples.empty()) return {};

  // A few rounds of k-means. The last counts true pixels, so that flat areas keep their colour.
  std::vector<Point> centres = Split(samples, count);
  for (const auto amount : {&Sample::weight, &Sample::weight, &Sample::pixels}) {
    std::vector<Mean> means(centres.size());
    for (const Sample& sample : samples) {
      const std::size_t nearest = Nearest(centres, sample.color);
      bins_[sample.bin].choice = static_cast<std::uint8_t>(nearest);
      means[nearest].Add(sample.color, sample.*amount);
    }
    for (std::size_t i = 0; i < centres.size(); ++i) {
      if (means[i].weight > 0) centres[i] = means[i].Value();
    }
  }
  std::vector<Rgb> colors(centres.size());
  for (std::size_t i = 0; i < centres.size(); ++i) {
    std::ranges::transform(centres[i], colors[i].begin(), [](double value) {
      return static_cast<std::uint8_t>(std::lround(value));
    });
  }
  return colors;
}

}  // namespace emberbox::pictures
