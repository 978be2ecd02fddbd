#pragma once

#include <array>

#include "emberbox/api.h"
#include "emberbox/geometry.h"
#include "emberbox/particle_draw.h"

namespace emberbox {

/// Where the world is seen from. Its projection is OpenGL's usual one, so a game that builds its
/// own from the same numbers can share a depth buffer with the renderer.
struct EMBERBOX_API Camera {
  Position eye{};
  /// Unit vectors in world space. The camera looks along up × right.
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  bool orthographic = false;
  float field_of_view = 60;  ///< Degrees from the bottom to the top, in perspective.
  float height = 2;          ///< Metres from the bottom to the top, when orthographic.
  float near_plane = 0.05F;
  float far_plane = 1000;

  [[nodiscard]] Vec3 forward() const;
  /// To give EffectWorld::Draw.
  [[nodiscard]] View ToView() const;
  /// Column-major, from positions relative to `eye` to clip space. `aspect` is width over height.
  [[nodiscard]] std::array<float, 16> ViewProjection(float aspect) const;
};

/// A camera that circles a point. Angles are in degrees.
struct EMBERBOX_API OrbitCamera {
  Position target{0, 0.5, 0};
  double yaw = 30;    ///< 0 looks at a model's front, from +Z; 90 looks from +X.
  double pitch = 20;  ///< 90 looks straight down.
  double distance = 4;
  double field_of_view = 30;
  /// Shows things at the size that perspective gives them at `target`.
  bool orthographic = false;

  /// The pitch stops at the poles.
  void Orbit(double yaw_change, double pitch_change);
  /// Slides the camera, in heights of the view at `target`.
  void Pan(double rightwards, double upwards);
  /// Above 1 makes things larger.
  void Zoom(double factor);
  /// Keeps the direction and makes `bounds` fill the view. See Silhouette for a tighter fit.
  void Frame(const WorldBounds& bounds, double aspect);

  /// Metres from the bottom of the view to its top, at `target`.
  [[nodiscard]] double ViewHeight() const;
  [[nodiscard]] Camera ToCamera() const;

  friend bool operator==(const OrbitCamera&, const OrbitCamera&) = default;
};

}  // namespace emberbox
