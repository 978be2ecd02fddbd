#include "document/playback.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace emberbox::editor {
namespace {

constexpr double kEndlessLength = 10;  // Seconds.
constexpr double kLongestTick = 0.25;  // A slower machine plays slower, rather than falling behind.

bool Takes(const Asset& asset, const std::pair<std::string, std::string>& setting) {
  PlayerOptions options;
  options.settings.push_back(setting);
  Diagnostics ignored;
  return Player::Create(asset, options, ignored).has_value();
}

}  // namespace

Playback::Playback() {
  ticker_.setTimerType(Qt::PreciseTimer);
  ticker_.setInterval(16);
  connect(&ticker_, &QTimer::timeout, this, &Playback::Tick);
  survey_.setSingleShot(true);
  survey_.setInterval(300);
  connect(&survey_, &QTimer::timeout, this, [this] {
    Survey();
    Seek(time_);
  });
}

void Playback::SetAsset(Asset asset) {
  asset_ = std::move(asset);
  if (!asset_.model || !asset_.model->FindClip(options_.clip)) options_.clip.clear();
  std::erase_if(options_.settings, [&](const auto& setting) { return !Takes(asset_, setting); });
  std::erase_if(rates_, [&](const auto& entry) { return !Takes(asset_, {entry.first, "0"}); });
  Restart(true);
  UpdateTimer();
}

Silhouette Playback::Span() {
  Silhouette span;
  if (player_) {
    span.AddSpan(*player_, timing_.duration);
    player_->Seek(time_);
  }
  return span;
}

void Playback::SetClip(std::string clip) {
  options_.clip = std::move(clip);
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

void Playback::ResetOptions() {
  options_.settings.clear();
  options_.seed = 0;
  rates_.clear();
  stage_.reset();
  ApplyOptions(true);
}

bool Playback::MakePlayer() {
  options_.stage.reset();
  if (asset_.effect) options_.stage = stage_.value_or(asset_.effect->preview().stage);
  for (const auto& [name, per_second] : rates_) {
    Store(name, QString::number(per_second * time_, 'g', 9).toStdString());
  }
  Diagnostics ignored;  // The panels offer only what the asset has.
  std::optional<Player> player = Player::Create(asset_, options_, ignored);
  if (!player) return false;
  player_ = std::move(player);
  return true;
}

void Playback::Restart(bool survey) {
  if (!MakePlayer()) return;
  shown_ = {};
  if (survey) {
    Survey();
  } else {
    survey_.start();
  }
  Seek(time_);
}

void Playback::ApplyOptions(bool survey) {
  Restart(survey);
  Q_EMIT OptionsChanged();
}

void Playback::Survey() {
  survey_.stop();
  timing_ = SurveyTiming(*player_);
  Q_EMIT TransportChanged();
}

double Playback::length() const {
  return timing_.ends ? timing_.duration : std::max(timing_.duration, kEndlessLength);
}

void Playback::SetPlaying(bool playing) {
  if (playing && time_ >= length()) Seek(0);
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
  if (!rates_.empty()) MakePlayer();
  player_->Seek(time_);
  const ModelPose* pose = player_->pose();
  const bool had_particles = std::exchange(shown_particles_, player_->world().particle_count() > 0);
  const bool moved = pose == nullptr || had_particles || shown_particles_ ||
                     pose->bones != shown_.bones || pose->materials != shown_.materials;
  if (moved && pose != nullptr) shown_ = *pose;
  Q_EMIT TimeChanged(moved);
}

void Playback::Step(int steps) {
  const double rate = asset_.effect ? asset_.effect->tick_rate() : 60;
  SetPlaying(false);
  Seek((std::round(time_ * rate) + steps) / rate);
}

void Playback::Tick() {
  const double elapsed = static_cast<double>(clock_.restart()) / 1000;
  const double next = time_ + std::min(elapsed, kLongestTick) * speed_;
  Seek(looping_ ? std::fmod(next, length()) : next);
  if (!looping_ && next >= length()) SetPlaying(false);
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
