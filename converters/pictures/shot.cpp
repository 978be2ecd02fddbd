#include "pictures/shot.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace emberbox::pictures {
namespace {

/// A camera for each angle of `plan`, and then those that a turntable passes through.
std::vector<OrbitCamera> Directions(const Player& player, const CameraPlan& plan) {
  std::vector<OrbitCamera> cameras;
  for (int turn = 0; turn < 360; turn += plan.turntable ? 10 : 360) {
    for (const Angle& angle : plan.angles) {
      OrbitCamera camera = DefaultCamera(player);
      camera.yaw = angle.yaw.value_or(camera.yaw) + turn;
      camera.pitch = angle.pitch.value_or(camera.pitch);
      camera.orthographic |= angle.orthographic;
      cameras.push_back(camera);
    }
  }
  return cameras;
}

}  // namespace

Shot::Shot(std::string label, Player player, PlayerOptions options, std::vector<Sweep> sweeps)
    : label_(std::move(label)),
      player_(std::move(player)),
      options_(std::move(options)),
      sweeps_(std::move(sweeps)),
      timing_(SurveyTiming(player_)) {}

void Shot::Plan(std::vector<double> times, const CameraPlan& plan, bool steady) {
  times_ = std::move(times);
  turntable_ = plan.turntable;
  const std::uint32_t focus = asset().model && !plan.focus.empty()
                                  ? asset().model->FindPart(plan.focus).value_or(kNoIndex)
                                  : kNoIndex;
  Silhouette silhouette;
  for (std::size_t frame = 0; frame < times_.size(); ++frame) {
    GoTo(frame);
    if (focus == kNoIndex) {
      silhouette.Add(player_);
    } else {
      silhouette.Add(*player_.pose(), focus);
    }
  }
  blank_ = silhouette.empty();
  cameras_ = Directions(player_, plan);
  bool placed = false;
  if (steady && focus == kNoIndex) {
    // The span alone decides where it can, or each instant would nudge the camera.
    Silhouette span;
    span.AddSpan(player_, timing_.duration);
    span.FitAll(cameras_, plan.fit);
    placed = !span.empty() && std::ranges::all_of(cameras_, [&](const OrbitCamera& camera) {
      return silhouette.IsSeenBy(camera, {.aspect = plan.fit.aspect, .fill = 1, .strays = 0.03});
    });
    if (!placed) silhouette.AddSpan(player_, timing_.duration);
  }
  if (!placed) silhouette.FitAll(cameras_, plan.fit);
  cameras_.resize(plan.angles.size());
  for (OrbitCamera& camera : cameras_) camera.Zoom(plan.zoom);
}

bool Shot::Draw(std::size_t frame, std::size_t angle, Preview& preview,
                const PreviewOptions& options) {
  GoTo(frame);
  OrbitCamera camera = cameras_[angle];
  if (turntable_) camera.Orbit(-360 * Progress(frame), 0);
  return preview.Draw(&player_, camera, options);
}

void Shot::GoTo(std::size_t frame) {
  if (!sweeps_.empty()) {
    PlayerOptions options = options_;
    for (const Sweep& sweep : sweeps_) {
      const double value = sweep.from + (sweep.to - sweep.from) * Progress(frame);
      options.settings.emplace_back(sweep.name, fmt::format("{}", value));
    }
    Diagnostics ignored;  // The names were checked when the first player was made.
    if (auto player = Player::Create(asset(), options, ignored)) player_ = *std::move(player);
  }
  player_.Seek(times_[frame]);
}

double Shot::Progress(std::size_t frame) const {
  return static_cast<double>(frame) / static_cast<double>(times_.size());
}

}  // namespace emberbox::pictures
