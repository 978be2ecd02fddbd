#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "emberbox/framing.h"
#include "emberbox/player.h"

namespace emberbox::editor {

/// Plays one asset: the clock, and the choices that only change how it is shown. None of this is
/// saved in the file.
class Playback final : public QObject {
  Q_OBJECT

 public:
  struct Range {
    double from = 0;
    double to = 0;
  };

  Playback();

  /// Keeps the time, and every choice that the new asset still has.
  void SetAsset(Asset asset);
  /// Null until there is an asset. Any call that is not const may replace it.
  [[nodiscard]] const Player* player() const { return player_ ? &*player_ : nullptr; }
  [[nodiscard]] const Timing& timing() const { return timing_; }
  /// Finds the timing now. After a change to an effect, that waits until the changes pause.
  void Survey();
  /// The room that the asset takes up over its whole timing.
  [[nodiscard]] Silhouette Span() const;
  /// The preview drops births past this many live particles, so that no value can stall it.
  [[nodiscard]] std::size_t particle_limit() const;
  /// Another player of the same asset and choices, at time 0.
  [[nodiscard]] std::optional<Player> MakePlayer(std::size_t most_particles) const;

  [[nodiscard]] const PlayerOptions& options() const { return options_; }
  /// Starts the clip from its beginning. An empty name is none.
  void SetClip(std::string clip);
  /// As PlayerOptions::settings. An empty value goes back to the file's.
  void Set(const std::string& name, std::string value);
  /// Makes a setting `rate` times the time, until it is next Set or the rate is 0.
  void SetRate(const std::string& name, double rate);
  [[nodiscard]] double rate(const std::string& name) const;
  /// In place of the one that the effect's file asks for.
  void SetStage(const StageOptions& stage);
  void SetPath(EmitterPath path);
  void SetSeed(std::uint64_t seed);
  /// Takes another seed at random.
  void Reroll();
  /// A seed that is not pinned is rolled again each time that the timeline loops.
  [[nodiscard]] bool seed_pinned() const { return seed_pinned_; }
  void PinSeed(bool pinned);
  /// Forgets every choice but the clip.
  void ResetOptions();

  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] bool looping() const { return looping_; }
  [[nodiscard]] double speed() const { return speed_; }
  [[nodiscard]] double time() const { return time_; }
  /// Seconds on the timeline.
  [[nodiscard]] double length() const;
  /// In place of the asset's own length, which 0 goes back to.
  void SetLength(double seconds);
  /// The part of the timeline that plays; with none, all of it.
  [[nodiscard]] const std::optional<Range>& range() const { return range_; }
  void SetRange(std::optional<Range> range);
  /// Steps a second.
  [[nodiscard]] double step_rate() const;
  void SetPlaying(bool playing);
  void SetLooping(bool looping);
  void SetSpeed(double speed);
  /// The clock stands still while nobody is looking.
  void SetVisible(bool visible);
  /// Held within the timeline. A seek that takes long goes on between events, and until it is
  /// settled the player is at an earlier time. So does the replay after a change.
  void Seek(double time);
  [[nodiscard]] bool settled() const { return !catch_up_.isActive(); }
  /// Finishes that now, however long it takes.
  void Settle();
  /// Pauses, and moves by whole steps of an effect, or sixtieths of a second.
  void Step(int steps);

 Q_SIGNALS:
  void OptionsChanged();
  /// Playing, looping, the speed, the length or the range.
  void TransportChanged();
  /// `moved` is false if the picture is the same as before.
  void TimeChanged(bool moved);

 private:
  void Store(const std::string& name, std::string value);
  bool ReplacePlayer();
  /// One with few particles, which is quick to play through.
  [[nodiscard]] std::optional<Player> MakeScout() const;
  void Show();
  void Restart(bool survey);
  void ApplyOptions(bool survey);
  void Tick();
  void UpdateTimer();

  Asset asset_;
  PlayerOptions options_;
  std::map<std::string, double> rates_;
  std::optional<StageOptions> stage_;
  std::optional<Player> player_;
  Timing timing_;
  ModelPose shown_;
  bool shown_particles_ = false;
  double time_ = 0;
  double speed_ = 1;
  double chosen_length_ = 0;
  std::optional<Range> range_;
  bool seed_pinned_ = true;
  bool playing_ = true;
  bool looping_ = true;
  bool visible_ = false;
  QTimer ticker_;
  QTimer catch_up_;
  QTimer survey_;  // Puts the costly survey off until a slider comes to rest.
  QElapsedTimer clock_;
};

}  // namespace emberbox::editor
