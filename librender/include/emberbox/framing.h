#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/camera.h"
#include "emberbox/player.h"

/// Where to point a camera, and when to look, to show an asset well.
namespace emberbox {

struct Timing {
  double duration = 0;  ///< Seconds from 0 that show all it does.
  double telling = 0;   ///< The instant for a thumbnail.
  bool ends = false;    ///< It is over, or starts again, after `duration`.
};

/// For a model, the length of the clips that play. An effect is played to find out, which leaves
/// `player` at some other time.
[[nodiscard]] EMBERBOX_API Timing SurveyTiming(Player& player);

/// The front three-quarter view, or the orthographic front for a 2D effect. It is not yet framed.
[[nodiscard]] EMBERBOX_API OrbitCamera DefaultCamera(const Player& player);

struct FitOptions {
  double aspect = 1;   ///< Width over height.
  double fill = 0.88;  ///< The share of the view's width or height to take up.
  /// The share of a crowd of particles that may fall outside each edge, so that a few strays do not
  /// make the rest small.
  double strays = 0.004;
};

/// The room that something takes up at one or many instants. A stage's scenery takes up none.
class EMBERBOX_API Silhouette {
 public:
  struct Ball {
    Position centre{};
    double radius = 0;
  };

  void Add(const WorldBounds& bounds);
  /// The posed model, or one part of it.
  void Add(const ModelPose& pose, std::uint32_t part = kNoIndex);
  /// The model and the visible particles, as they are now.
  void Add(const Player& player);
  /// The same at instants from 0 to `duration`. It leaves `player` at some other time.
  void AddSpan(Player& player, double duration);

  [[nodiscard]] bool empty() const { return solid_.empty() && particles_.empty(); }

  /// `camera`, moved but not turned, so that all of this fills its view.
  [[nodiscard]] OrbitCamera Fit(OrbitCamera camera, const FitOptions& options) const;
  /// The same with one target and one distance for the directions of all `cameras`.
  void FitAll(std::span<OrbitCamera> cameras, const FitOptions& options) const;
  /// Whether `camera` already has all of this within the part of its view to fill.
  [[nodiscard]] bool IsSeenBy(const OrbitCamera& camera, const FitOptions& options) const;

 private:
  [[nodiscard]] std::vector<Ball> Outline(const OrbitCamera& camera, double strays) const;

  std::vector<Ball> solid_;
  std::vector<Ball> particles_;
  ParticleDrawList scratch_;
};

}  // namespace emberbox
