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
  Playback();

  /// Keeps the time, and every choice that the new asset still has.
  void SetAsset(Asset asset);
  /// Null until there is an asset. Any call that is not const may replace it.
  [[nodiscard]] const Player* player() const { return player_ ? &*player_ : nullptr; }
  [[nodiscard]] const Timing& timing() const { return timing_; }
  /// The room that the asset takes up over its whole timing.
  [[nodiscard]] Silhouette Span();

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
  void SetSeed(std::uint64_t seed);
  /// Forgets every choice but the clip.
  void ResetOptions();

  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] bool looping() const { return looping_; }
  [[nodiscard]] double speed() const { return speed_; }
  [[nodiscard]] double time() const { return time_; }
  /// Seconds on the timeline.
  [[nodiscard]] double length() const;
  void SetPlaying(bool playing);
  void SetLooping(bool looping);
  void SetSpeed(double speed);
  /// The clock stands still while nobody is looking.
  void SetVisible(bool visible);
  /// Held within the timeline.
  void Seek(double time);
  /// Pauses, and moves by whole steps of an effect, or sixtieths of a second.
  void Step(int steps);

 Q_SIGNALS:
  void OptionsChanged();
  /// Playing, looping, the speed or the length.
  void TransportChanged();
  /// `moved` is false if the picture is the same as before.
  void TimeChanged(bool moved);

 private:
  void Store(const std::string& name, std::string value);
  bool MakePlayer();
  void Restart(bool survey);
  void ApplyOptions(bool survey);
  void Survey();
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
  bool playing_ = true;
  bool looping_ = true;
  bool visible_ = false;
  QTimer ticker_;
  QTimer survey_;  // Puts the costly survey off until a slider comes to rest.
  QElapsedTimer clock_;
};

}  // namespace emberbox::editor
