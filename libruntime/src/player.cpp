#include "emberbox/player.h"

#include <algorithm>
#include <cmath>

#include "checkpoints.h"
#include "emberbox/scene.h"
#include "player_settings.h"

namespace emberbox {
namespace {

constexpr double kLatestTime = 1e9;

}  // namespace

Placement EmitterPath::At(double time) const {
  if (points.size() < 2 || !(seconds > 0)) return {points.empty() ? Position() : points[0]};
  const std::size_t count = points.size();
  const double along =
      std::fmod(std::max(time, 0.0), seconds) / seconds * static_cast<double>(count);
  const auto first = static_cast<std::size_t>(along);
  const double u = along - static_cast<double>(first);
  Placement placement;
  Position heading{};
  for (std::size_t axis = 0; axis < 3; ++axis) {  // Catmull-Rom.
    const auto at = [&](std::size_t i) { return points[(first + count + i - 1) % count][axis]; };
    const double slope = (at(2) - at(0)) / 2;
    const double square = at(0) - 2.5 * at(1) + 2 * at(2) - at(3) / 2;
    const double cube = (at(3) - at(0)) / 2 + 1.5 * (at(1) - at(2));
    placement.position[axis] = ((cube * u + square) * u + slope) * u + at(1);
    heading[axis] = (3 * cube * u + 2 * square) * u + slope;
  }
  if (const double level = std::sqrt(heading[0] * heading[0] + heading[2] * heading[2]);
      level > 1e-9) {
    const auto x = static_cast<float>(heading[0] / level);
    const auto z = static_cast<float>(heading[2] / level);
    placement.rotation = {{{z, 0, x}, {0, 1, 0}, {-x, 0, z}}};
  }
  return placement;
}

struct Player::State {
  State(Asset own_asset, Simd simd) : asset(std::move(own_asset)), scene(simd), animator(simd) {}

  /// A lone effect needs no scene, so its world is driven directly, at the effect's own rate.
  void AdvanceTo(double to) {
    if (actor) return scene.AdvanceTo(to);
    scene.effects().AdvanceTo(to);
  }

  [[nodiscard]] Placement EmitterAt(double at) const {
    Placement placement = stage ? stage->EmitterAt(at) : Placement();
    if (path.points.empty()) return placement;
    const Placement along = path.At(at);
    for (std::size_t axis = 0; axis < 3; ++axis) placement.position[axis] += along.position[axis];
    if (path.points.size() > 1) placement.rotation = along.rotation;
    return placement;
  }

  /// Returns the time that it reached. The emitter is moved once for each step, so the frames that
  /// were shown leave no trace.
  double Replay(double to, const std::function<bool()>& stop) {
    const double rate = actor ? Scene::kTickRate : asset.effect->tick_rate();
    const auto wanted = static_cast<std::int64_t>(std::floor(to * rate + 1e-4));
    const Checkpoints::Entry& checkpoint = checkpoints.Before(wanted);
    if (to < time || checkpoint.step > step) {
      scene = checkpoint.scene;
      step = checkpoint.step;
    }
    while (step < wanted && (actor || scene.effects().IsAlive(effect))) {
      const double next = static_cast<double>(++step) / rate;
      if (stage || !path.points.empty()) scene.effects().Move(effect, EmitterAt(next));
      AdvanceTo(next);
      checkpoints.Offer(step, scene);
      if (step < wanted && stop && stop()) return next;
    }
    AdvanceTo(to);
    return to;
  }

  void Start(const PlayerOptions& options, Diagnostics& diagnostics) {
    if (asset.effect) {
      const std::vector<ParamValue> params = ResolveSettings(options, *asset.effect, diagnostics);
      effect = scene.effects().Spawn(
          asset.effect, {.placement = EmitterAt(0), .seed = options.seed, .params = params});
      if (!effect) diagnostics.Error({}, "the effect has more emitters than the limits allow");
    } else if (asset.model->attachments().empty()) {
      return ApplySettings(options, bare.emplace(asset.model, options.seed), diagnostics);
    } else {
      actor = scene.Add(asset.model, {}, options.seed);
      ApplySettings(options, *scene.model(actor), diagnostics);
    }
    AdvanceTo(0);
    checkpoints.Offer(0, scene);
  }

  Asset asset;
  double time = 0;
  std::optional<Stage> stage;
  EmitterPath path;

  Scene scene;
  ActorHandle actor;
  EffectHandle effect;
  std::int64_t step = 0;
  Checkpoints checkpoints;

  /// A model that wears no effects can be posed at any time without playing up to it.
  std::optional<ModelInstance> bare;
  Animator animator;
  ModelPose bare_pose;
};

Player::Player(std::unique_ptr<State> state) : state_(std::move(state)) {}
Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

std::optional<Player> Player::Create(Asset asset, const PlayerOptions& options,
                                     Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.error_count();
  auto state = std::make_unique<State>(std::move(asset), options.simd);
  EffectWorld& world = state->scene.effects();
  if (options.stage) world.SetHost(&state->stage.emplace(*options.stage));
  state->path = options.path;
  world.SetShaderWeather(options.shader_weather);
  if (!world.SetLimits(options.limits)) diagnostics.Error({}, options.limits.Validate());
  if (state->asset.model || state->asset.effect) {
    state->Start(options, diagnostics);
  } else {
    diagnostics.Error({}, "there is nothing to play");
  }
  if (diagnostics.error_count() != errors) return std::nullopt;
  Player player(std::move(state));
  player.Seek(0);
  return player;
}

void Player::Seek(double time) { Approach(time, {}); }

bool Player::Approach(double time, const std::function<bool()>& stop) {
  State& state = *state_;
  time = time > 0 ? std::min(time, kLatestTime) : 0;
  if (state.bare) {
    state.animator.Seek(*state.bare, time);
    state.animator.Pose(*state.bare, state.bare_pose);
  }
  state.time = state.bare ? time : state.Replay(time, stop);
  return state.time == time;
}

double Player::time() const { return state_->time; }
const Asset& Player::asset() const { return state_->asset; }
const EffectWorld& Player::world() const { return state_->scene.effects(); }
const Stage* Player::stage() const { return state_->stage ? &*state_->stage : nullptr; }
Placement Player::emitter() const { return state_->EmitterAt(state_->time); }

const ModelInstance* Player::model() const {
  return state_->bare ? &*state_->bare : state_->scene.model(state_->actor);
}

const ModelPose* Player::pose() const {
  return state_->bare ? &state_->bare_pose : state_->scene.pose(state_->actor);
}

WorldBounds Player::LiveBounds() const {
  WorldBounds bounds = world().LiveBounds();
  const Bounds posed = pose() != nullptr ? PosedBounds(*pose()->model, pose()->bones) : Bounds();
  if (posed.empty()) return bounds;
  for (const Vec3& corner : {posed.min, posed.max})
    bounds.Include({corner[0], corner[1], corner[2]});
  return bounds;
}

}  // namespace emberbox
