#include "emberbox/framing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "emberbox/animator.h"
#include "vectors.h"

namespace emberbox {
namespace {

using render::Along;
using render::Dot;
using Ball = Silhouette::Ball;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kFarthest = 1e9;      // Metres. Whatever is beyond cannot be drawn anyway.
constexpr double kLeastHeight = 0.01;  // Metres of view, for something of no size.

/// Appends the `count` balls that `at` gives or, of very many, an even sample and the outermost.
template <typename At>
void Sample(std::size_t count, const At& at, std::vector<Ball>& out) {
  constexpr std::size_t kKept = 4096;
  const std::size_t stride = (count / kKept + 1) | 1;  // Odd, to meet every corner of quads.
  std::array<Ball, 6> outermost{};
  std::array<double, 6> reaches{};
  reaches.fill(-kInfinity);
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<Ball> ball = at(i);
    if (!ball || !(std::sqrt(Dot(ball->centre, ball->centre)) + ball->radius < kFarthest)) continue;
    if (i % stride == 0) out.push_back(*ball);
    for (std::size_t side = 0; stride > 1 && side < 6; ++side) {
      const double reach = ball->centre[side / 2] * (side % 2 == 0 ? 1 : -1) + ball->radius;
      if (reach <= reaches[side]) continue;
      reaches[side] = reach;
      outermost[side] = *ball;
    }
  }
  if (reaches[0] > -kInfinity) out.insert(out.end(), outermost.begin(), outermost.end());
}

/// Looks in a direction that no author would choose. A quad that turns with the camera then gives
/// itself away, by having an axis square to that direction.
constexpr View kProbe{
    .right = {0.8F, 0, -0.6F}, .up = {-0.168F, 0.96F, -0.224F}, .orthographic = true};

bool IsFixed(const ParticleAxes& axes) {
  const Vec3 sight = render::Cross(kProbe.up, kProbe.right);
  return std::min(std::abs(Dot(axes.right, sight)), std::abs(Dot(axes.up, sight))) > 1e-4F;
}

/// A corner of a batch's quad or, if that turns with the camera, the ball that it turns in. Nothing
/// if it cannot be seen.
std::optional<Ball> QuadCorner(const ParticleDrawList& list, const ParticleBatch& batch,
                               std::size_t index, std::size_t corner) {
  constexpr int kFaintest = 6;  // Of 255.
  const ParticleInstance& quad = list.instances[batch.first + index];
  const bool fades = batch.blend != ParticleBlend::kOpaque &&
                     batch.blend != ParticleBlend::kScreen &&
                     batch.blend != ParticleBlend::kPremultiplied;
  const double side = std::max(std::abs(quad.size[0]), std::abs(quad.size[1]));
  if (side == 0 || (fades && quad.color[3] < kFaintest)) return std::nullopt;
  const Position centre = render::ToPosition(quad.position);
  const ParticleAxes& axes = batch.has_axes ? list.axes[batch.first + index] : batch.axes;
  if (!IsFixed(axes)) {
    const bool upright = quad.angle == 0 && !batch.has_axes;
    return Ball{centre, (upright ? side : std::hypot(quad.size[0], quad.size[1])) / 2};
  }
  const double x = quad.size[0] * (corner % 2 == 0 ? -0.5 : 0.5);
  const double y = quad.size[1] * (corner < 2 ? -0.5 : 0.5);
  const double sine = std::sin(render::Radians(quad.angle));
  const double cosine = std::cos(render::Radians(quad.angle));
  return Ball{
      Along(Along(centre, axes.right, x * cosine - y * sine), axes.up, x * sine + y * cosine)};
}

/// How far a model extends from where it stands, in its pose at time 0.
float Reach(const ModelPtr& model) {
  ModelInstance instance(model);
  ModelPose pose;
  Animator().Pose(instance, pose);
  float squared = 0;
  for (const ModelVertex& vertex : model->vertices()) {
    const Vec3 point = pose.bones[vertex.bone].Point(vertex.position);
    squared = std::max(squared, Dot(point, point));
  }
  return std::sqrt(squared);
}

Position Centre(std::span<const Ball> balls) {
  WorldBounds bounds;
  for (const Ball& ball : balls) {
    bounds.Include(Along(ball.centre, {1, 1, 1}, -ball.radius));
    bounds.Include(Along(ball.centre, {1, 1, 1}, ball.radius));
  }
  return {(bounds.min[0] + bounds.max[0]) / 2, (bounds.min[1] + bounds.max[1]) / 2,
          (bounds.min[2] + bounds.max[2]) / 2};
}

/// The tangents of half the angles, across and up, of the part of the view to fill.
std::array<double, 2> Slopes(const OrbitCamera& camera, const FitOptions& options) {
  const double slope = std::tan(render::Radians(camera.field_of_view) / 2) * options.fill;
  return {slope * options.aspect, slope};
}

/// The least distance from its target at which `camera` sees all of `balls`.
double Distance(const OrbitCamera& camera, std::span<const Ball> balls, const FitOptions& options) {
  const Camera lens = camera.ToCamera();
  const Vec3 forward = lens.forward();
  const auto [across, up] = Slopes(camera, options);
  double distance = kLeastHeight / 2 / up;
  for (const Ball& ball : balls) {
    const Position p = render::Minus(ball.centre, camera.target);
    const double needed = std::max((std::abs(Dot(p, lens.right)) + ball.radius) / across,
                                   (std::abs(Dot(p, lens.up)) + ball.radius) / up);
    // The second term keeps something long and thin from reaching the near plane.
    const double nearer = camera.orthographic ? 0 : -Dot(p, forward);
    distance = std::max({distance, needed + nearer, nearer * 1.25});
  }
  return distance;
}

/// Slides `camera` so that the picture of `balls` is in the middle of its view.
void Recentre(OrbitCamera& camera, std::span<const Ball> balls) {
  const Camera lens = camera.ToCamera();
  const Vec3 forward = lens.forward();
  for (const Vec3& axis : {lens.right, lens.up}) {
    // The outermost ball on each side, as its place in the picture and its magnification.
    std::pair low(kInfinity, 1.0);
    std::pair high(-kInfinity, 1.0);
    for (const Ball& ball : balls) {
      const Position p = render::Minus(ball.centre, camera.target);
      const double scale =
          camera.orthographic ? 1 : camera.distance / (camera.distance + Dot(p, forward));
      low = std::min(low, {(Dot(p, axis) - ball.radius) * scale, scale});
      high = std::max(high, {(Dot(p, axis) + ball.radius) * scale, scale});
    }
    camera.target =
        Along(camera.target, axis, (low.first + high.first) / (low.second + high.second));
  }
}

}  // namespace

OrbitCamera DefaultCamera(const Player& player) {
  const Asset& asset = player.asset();
  if (!asset.effect) return {};
  if (asset.effect->is_2d()) return {.yaw = 0, .pitch = 0, .orthographic = true};
  const StageOptions stage = player.stage() != nullptr ? player.stage()->options() : StageOptions();
  const bool sunk = stage.ground && stage.water && stage.height < 0;  // The bank is in the way.
  return {.pitch = sunk ? 50.0 : 15.0};
}

void Silhouette::Add(const WorldBounds& bounds) {
  if (bounds.empty()) return;
  const auto corner = [&](std::size_t bits) {
    Ball ball;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      ball.centre[axis] = ((bits >> axis & 1) != 0 ? bounds.max : bounds.min)[axis];
    }
    return std::optional(ball);
  };
  Sample(8, corner, solid_);
}

void Silhouette::Add(const ModelPose& pose, std::uint32_t part) {
  const Model& model = *pose.model;
  std::vector<Position> points;
  for (const ModelVertex& vertex : model.vertices()) {
    const Affine& bone = pose.bones[vertex.bone];
    if (bone != kHiddenBone && (part == kNoIndex || model.bones()[vertex.bone].part == part)) {
      points.push_back(render::ToPosition(bone.Point(vertex.position)));
    }
  }
  Sample(points.size(), [&](std::size_t i) { return std::optional(Ball{points[i]}); }, solid_);
}

void Silhouette::Add(const Player& player) {
  if (const ModelPose* pose = player.pose()) Add(*pose);
  player.world().Draw(kProbe, scratch_);
  for (const ParticleBatch& batch : scratch_.batches) {
    const auto corner = [&](std::size_t i) { return QuadCorner(scratch_, batch, i / 4, i % 4); };
    if (batch.kind == BatchKind::kWeather) continue;  // It is wherever the camera is.
    if (batch.kind == BatchKind::kStrip) {
      const auto vertex = [&](std::size_t i) {
        return std::optional(Ball{render::ToPosition(scratch_.vertices[batch.first + i].position)});
      };
      Sample(batch.count, vertex, particles_);
    } else if (batch.kind == BatchKind::kModels) {
      const float reach = Reach(*batch.model);
      const auto ball = [&](std::size_t i) {
        const ParticleInstance& particle = scratch_.instances[batch.first + i];
        return std::optional(
            Ball{render::ToPosition(particle.position), std::abs(particle.size[0]) * reach});
      };
      Sample(batch.count, ball, particles_);
    } else if (batch.has_axes || IsFixed(batch.axes)) {
      Sample(std::size_t{4} * batch.count, corner, particles_);
    } else {
      Sample(batch.count, [&](std::size_t i) { return corner(i * 4); }, particles_);
    }
  }
}

void Silhouette::AddSpan(Player& player, double duration) {
  constexpr int kInstants = 24;
  for (int i = 0; i <= kInstants; ++i) {
    player.Seek(duration * i / kInstants);
    Add(player);
  }
}

std::vector<Ball> Silhouette::Outline(const OrbitCamera& camera, double strays) const {
  constexpr double kCrowd = 1000;  // Among fewer, each one is missed.
  std::vector<Ball> balls = particles_;
  const auto dropped = static_cast<std::ptrdiff_t>(
      std::max(static_cast<double>(balls.size()) - kCrowd, 0.0) * std::clamp(strays, 0.0, 0.2));
  const Camera lens = camera.ToCamera();
  for (const Vec3& axis : {lens.right, lens.up}) {
    for (const double sign : {1.0, -1.0}) {
      std::ranges::nth_element(balls, balls.end() - dropped, {}, [&](const Ball& ball) {
        return Dot(ball.centre, axis) * sign + ball.radius;
      });
      balls.erase(balls.end() - dropped, balls.end());
    }
  }
  balls.insert(balls.end(), solid_.begin(), solid_.end());
  if (balls.empty()) balls.push_back({{0, 0.5, 0}, 1});
  return balls;
}

OrbitCamera Silhouette::Fit(OrbitCamera camera, const FitOptions& options) const {
  const std::vector<Ball> balls = Outline(camera, options.strays);
  camera.target = Centre(balls);
  camera.distance = Distance(camera, balls, options);
  // Perspective makes each of the two steps disturb the other, but less every time.
  for (int round = 0; round < 4; ++round) {
    Recentre(camera, balls);
    camera.distance = Distance(camera, balls, options);
  }
  return camera;
}

bool Silhouette::IsSeenBy(const OrbitCamera& camera, const FitOptions& options) const {
  return empty() || Distance(camera, Outline(camera, options.strays), options) <= camera.distance;
}

void Silhouette::FitAll(std::span<OrbitCamera> cameras, const FitOptions& options) const {
  if (cameras.empty()) return;
  if (cameras.size() == 1) {
    cameras[0] = Fit(cameras[0], options);
    return;
  }
  const std::vector<Ball> balls = Outline(cameras[0], options.strays);
  const Position target = Centre(balls);
  double distance = 0;
  for (OrbitCamera& camera : cameras) {
    camera.target = target;
    distance = std::max(distance, Distance(camera, balls, options));
  }
  for (OrbitCamera& camera : cameras) camera.distance = distance;
}

}  // namespace emberbox
