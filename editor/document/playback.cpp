#include "document/playback.h"

#include <QRandomGenerator>
#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "emberbox/internal/effect_warm_up.h"

namespace emberbox::editor {
namespace {

constexpr double kEndlessLength = 10;  // Seconds.
constexpr double kLongestTick = 0.25;  // A slower machine plays slower, rather than falling behind.

constexpr double kMostParticles = 250'000;
/// Particle steps in one slice of a seek, which is about 50 ms of plain particles, and the time
/// after which a slice of costly ones ends anyway.
constexpr std::size_t kSliceWork = 12'000'000;
constexpr qint64 kSliceMilliseconds = 250;
/// Particle steps for what cannot be sliced: warming up, and the survey.
constexpr double kWarmUpWork = 30e6;
constexpr double kSurveyWork = 4e6;

bool Takes(const Asset& asset, const std::pair<std::string, std::string>& setting) {
  PlayerOptions options;
  options.limits.particles = 1;
  options.settings.push_back(setting);
  Diagnostics ignored;
  return Player::Create(asset, options, ignored).has_value();
}

}  // namespace

Playback::Playback() : ticker_(this), catch_up_(this), survey_(this) {
  ticker_.setTimerType(Qt::PreciseTimer);
  ticker_.setInterval(16);
  connect(&ticker_, &QTimer::timeout, this, &Playback::Tick);
  survey_.setSingleShot(true);
  survey_.setInterval(300);
  connect(&survey_, &QTimer::timeout, this, [this] {
    Survey();
    Show();
  });
  catch_up_.setInterval(0);
  connect(&catch_up_, &QTimer::timeout, this, &Playback::Show);
}

void Playback::SetAsset(Asset asset) {
  // An edit to the file's own stage is meant to be seen.
  if (asset_.effect && asset.effect &&
      asset_.effect->preview().stage != asset.effect->preview().stage) {
    stage_.reset();
  }
  // Finding the length costs a fifth of an edit, so it waits unless a clip's has changed.
  const auto same_length = [](const Clip& a, const Clip& b) {
    return std::tie(a.name, a.length, a.start_delay, a.loop_delay, a.loop, a.automatic) ==
           std::tie(b.name, b.length, b.start_delay, b.loop_delay, b.loop, b.automatic);
  };
  const bool retimed =
      asset.model && !(asset_.model && std::ranges::equal(asset_.model->clips(),
                                                          asset.model->clips(), same_length));
  asset_ = std::move(asset);
  if (!asset_.model || !asset_.model->FindClip(options_.clip)) options_.clip.clear();
  std::erase_if(options_.settings, [&](const auto& setting) { return !Takes(asset_, setting); });
  std::erase_if(rates_, [&](const auto& entry) { return !Takes(asset_, {entry.first, "0"}); });
  Restart(!player_ || retimed);
  UpdateTimer();
}

Silhouette Playback::Span() const {
  Silhouette span;
  if (std::optional<Player> scout = MakeScout()) span.AddSpan(*scout, timing_.duration);
  return span;
}

std::size_t Playback::particle_limit() const {
  const double steps = asset_.effect ? std::max(WarmUpSteps(*asset_.effect), 1.0) : 1;
  return static_cast<std::size_t>(std::min(kMostParticles, kWarmUpWork / steps));
}

double Playback::step_rate() const { return asset_.effect ? asset_.effect->tick_rate() : 60; }

void Playback::SetClip(std::string clip) {
  options_.clip = std::move(clip);
  range_.reset();
  time_ = 0;
  ApplyOptions(true);
}

void Playback::Store(const std::string& name, std::string value) {
  std::erase_if(options_.settings, [&](const auto& setting) { return setting.first == name; });
  if (!value.empty()) options_.settings.emplace_back(name, std::move(value));
}

void Playback::Set(const std::string& name, std::string value) {
  rates_.erase(name);
  Store(name, std::move(value));
  ApplyOptions(false);
}

void Playback::SetRate(const std::string& name, double rate) {
  if (rate == 0) return Set(name, {});
  rates_[name] = rate;
  ApplyOptions(false);
}

double Playback::rate(const std::string& name) const {
  const auto found = rates_.find(name);
  return found == rates_.end() ? 0 : found->second;
}

void Playback::SetStage(const StageOptions& stage) {
  stage_ = stage;
  ApplyOptions(false);
}

void Playback::SetSeed(std::uint64_t seed) {
  options_.seed = seed;
  ApplyOptions(false);
}

void Playback::SetPath(EmitterPath path) {
  options_.path = std::move(path);
  ApplyOptions(false);
}

void Playback::Reroll() {
  constexpr std::uint32_t kSeeds = 10'000;  // Few enough to note one down.
  SetSeed((options_.seed + QRandomGenerator::global()->bounded(1U, kSeeds)) % kSeeds);
}

void Playback::PinSeed(bool pinned) {
  seed_pinned_ = pinned;
  Q_EMIT OptionsChanged();
}

void Playback::ResetOptions() {
  options_.path = {};
  options_.settings.clear();
  options_.seed = 0;
  rates_.clear();
  stage_.reset();
  ApplyOptions(true);
}

bool Playback::ReplacePlayer() {
  options_.stage.reset();
  if (asset_.effect) options_.stage = stage_.value_or(asset_.effect->preview().stage);
  for (const auto& [name, per_second] : rates_) {
    Store(name, QString::number(per_second * time_, 'g', 9).toStdString());
  }
  std::optional<Player> player = MakePlayer(particle_limit());
  if (!player) return false;
  player_ = std::move(player);
  return true;
}

std::optional<Player> Playback::MakePlayer(std::size_t most_particles) const {
  PlayerOptions limited = options_;
  limited.limits.particles = most_particles;
  Diagnostics ignored;  // The panels offer only what the asset has.
  return Player::Create(asset_, limited, ignored);
}

std::optional<Player> Playback::MakeScout() const {
  const double steps =
      kEndlessLength * step_rate() + (asset_.effect ? WarmUpSteps(*asset_.effect) : 0);
  return MakePlayer(static_cast<std::size_t>(std::min(kSurveyWork / steps, 10'000.0)));
}

void Playback::Restart(bool survey) {
  if (!ReplacePlayer()) return;
  shown_ = {};
  if (survey) {
    Survey();
  } else {
    survey_.start();
  }
  Show();
}

void Playback::ApplyOptions(bool survey) {
  Restart(survey);
  Q_EMIT OptionsChanged();
}

void Playback::Survey() {
  survey_.stop();
  if (std::optional<Player> scout = MakeScout()) timing_ = SurveyTiming(*scout);
  Q_EMIT TransportChanged();
}

double Playback::length() const {
  if (chosen_length_ > 0) return chosen_length_;
  return timing_.ends ? timing_.duration : std::max(timing_.duration, kEndlessLength);
}

void Playback::SetLength(double seconds) {
  chosen_length_ = seconds;
  Q_EMIT TransportChanged();
}

void Playback::SetRange(std::optional<Range> range) {
  range_ = range && range->from < range->to ? range : std::nullopt;
  Q_EMIT TransportChanged();
}

void Playback::SetPlaying(bool playing) {
  if (playing && time_ >= (range_ ? std::min(range_->to, length()) : length())) {
    Seek(range_ ? range_->from : 0);
  }
  playing_ = playing;
  UpdateTimer();
  Q_EMIT TransportChanged();
}

void Playback::SetLooping(bool looping) {
  looping_ = looping;
  Q_EMIT TransportChanged();
}

void Playback::SetSpeed(double speed) {
  speed_ = speed;
  Q_EMIT TransportChanged();
}

void Playback::SetVisible(bool visible) {
  visible_ = visible;
  UpdateTimer();
}

void Playback::Seek(double time) {
  if (!player_) return;
  time_ = std::clamp(time, 0.0, length());
  if (!rates_.empty()) ReplacePlayer();
  Show();
}

void Playback::Settle() {
  while (!settled()) Show();
}

void Playback::Show() {
  QElapsedTimer slice;
  slice.start();
  std::size_t work = 0;
  const auto spent = [&] {
    work += player_->world().particle_count();
    return work > kSliceWork || slice.hasExpired(kSliceMilliseconds);
  };
  if (player_->Approach(time_, spent)) {
    catch_up_.stop();
  } else {
    catch_up_.start();
  }
  const ModelPose* pose = player_->pose();
  const bool had_particles = std::exchange(shown_particles_, player_->world().particle_count() > 0);
  const bool moved = pose == nullptr || had_particles || shown_particles_ ||
                     pose->bones != shown_.bones || pose->materials != shown_.materials;
  if (moved && pose != nullptr) shown_ = *pose;
  Q_EMIT TimeChanged(moved);
}

void Playback::Step(int steps) {
  const double rate = step_rate();
  SetPlaying(false);
  Seek((std::round(time_ * rate) + steps) / rate);
}

void Playback::Tick() {
  const double elapsed = static_cast<double>(clock_.restart()) / 1000;
  if (!settled()) return;
  const Range played = range_ && range_->from < length()
                           ? Range{range_->from, std::min(range_->to, length())}
                           : Range{0, length()};
  const double next = std::max(time_, played.from) + std::min(elapsed, kLongestTick) * speed_;
  if (next < played.to) return Seek(next);
  if (!looping_) {
    Seek(played.to);
    return SetPlaying(false);
  }
  time_ = played.from +
          std::fmod(std::min(next - played.to, elapsed * speed_), played.to - played.from);
  if (!seed_pinned_) Reroll();
  Seek(time_);
}

void Playback::UpdateTimer() {
  if (!playing_ || !visible_ || !player_) {
    ticker_.stop();
  } else if (!ticker_.isActive()) {
    clock_.start();
    ticker_.start();
  }
}

}  // namespace emberbox::editor
