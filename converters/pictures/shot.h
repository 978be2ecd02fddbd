#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "emberbox/framing.h"
#include "emberbox/player.h"
#include "emberbox/preview.h"

namespace emberbox::pictures {

/// A direction to look from. What it leaves open is as in DefaultCamera.
struct Angle {
  std::string name;
  std::optional<double> yaw;
  std::optional<double> pitch;
  bool orthographic = false;
};

/// A param or input that changes evenly from the first frame to the one after the last.
struct Sweep {
  std::string name;
  double from = 0;
  double to = 1;
};

struct CameraPlan {
  std::vector<Angle> angles{{}};
  double zoom = 1;
  bool turntable = false;  ///< One turn over all the frames.
  std::string focus;       ///< The part of a model to frame; empty for all of it.
  FitOptions fit;
};

/// One asset as it is filmed: what it does at each frame, and the cameras that stay on it.
class Shot {
 public:
  /// `player` was made with `options`, and takes the settings that `sweeps` name.
  Shot(std::string label, Player player, PlayerOptions options, std::vector<Sweep> sweeps);

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] const Asset& asset() const { return player_.asset(); }
  [[nodiscard]] const Timing& timing() const { return timing_; }

  /// Gives the time of each frame, and places the cameras to see all of them. With `steady` they
  /// see the rest of what the asset does too, so that pictures of different instants compare.
  void Plan(std::vector<double> times, const CameraPlan& plan, bool steady);
  /// Whether there is nothing to see in any frame.
  [[nodiscard]] bool is_blank() const { return blank_; }

  [[nodiscard]] const OrbitCamera& camera(std::size_t angle) const { return cameras_[angle]; }

  bool Draw(std::size_t frame, std::size_t angle, Preview& preview, const PreviewOptions& options);

 private:
  void GoTo(std::size_t frame);
  [[nodiscard]] double Progress(std::size_t frame) const;

  std::string label_;
  Player player_;
  PlayerOptions options_;
  std::vector<Sweep> sweeps_;
  Timing timing_;
  std::vector<double> times_;
  std::vector<OrbitCamera> cameras_;  // One for each angle.
  bool turntable_ = false;
  bool blank_ = false;
};

}  // namespace emberbox::pictures
