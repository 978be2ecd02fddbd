#include "emberbox/player.h"

#include <algorithm>
#include <cmath>

#include "emberbox/animator.h"
#include "player_settings.h"

namespace emberbox {
namespace {

constexpr double kLatestTime = 1e9;

/// Earlier states of a world. As they fill their memory, every second one goes.
class Checkpoints {
 public:
  struct Entry {
    std::int64_t step;
    EffectWorld world;
    std::size_t bytes;
  };

  /// Keeps `world` if `step` is due and new.
  void Offer(std::int64_t step, const EffectWorld& world) {
    if (step % spacing_ != 0 || (!entries_.empty() && step <= entries_.back().step)) return;
    const std::size_t bytes = world.Stats().bytes;
    while (entries_.size() > 1 && (entries_.size() >= kMost || bytes_ + bytes > kMostBytes)) Thin();
    if (!entries_.empty() && (step % spacing_ != 0 || bytes > kMostBytes / 2)) return;
    entries_.push_back({step, world, bytes});
    bytes_ += bytes;
  }

  /// The last one that is not after `step`. Step 0 is always there.
  [[nodiscard]] const Entry& Before(std::int64_t step) const {
    return *std::prev(std::ranges::upper_bound(entries_, step, {}, &Entry::step));
  }

 private:
  static constexpr std::size_t kMost = 64;
  static constexpr std::size_t kMostBytes = std::size_t{128} << 20;

  void Thin() {
    spacing_ *= 2;
    std::erase_if(entries_, [&](const Entry& entry) { return entry.step % spacing_ != 0; });
    bytes_ = 0;
    for (const Entry& entry : entries_) bytes_ += entry.bytes;
  }

  std::vector<Entry> entries_;
  std::int64_t spacing_ = 32;
  std::size_t bytes_ = 0;
};

}  // namespace

struct Player::State {
  State(Asset own_asset, Simd simd) : asset(std::move(own_asset)), animator(simd), world(simd) {}

  /// The emitter is moved once for each step, so the frames that were shown leave no trace.
  void SeekEffect() {
    const double rate = asset.effect->tick_rate();
    const auto wanted = static_cast<std::int64_t>(std::floor(time * rate + 1e-4));
    const Checkpoints::Entry& checkpoint = checkpoints.Before(wanted);
    if (time < shown || checkpoint.step > step) {
      world = checkpoint.world;
      step = checkpoint.step;
    }
    while (step < wanted && world.IsAlive(effect)) {
      const double next = static_cast<double>(++step) / rate;
      if (stage) world.Move(effect, stage->EmitterAt(next));
      world.AdvanceTo(next);
      checkpoints.Offer(step, world);
    }
    world.AdvanceTo(time);
    shown = time;
  }

  Asset asset;
  double time = 0;
  std::optional<Stage> stage;

  Animator animator;
  std::optional<ModelInstance> model;
  ModelPose pose;

  EffectWorld world;
  EffectHandle effect;
  std::int64_t step = 0;
  double shown = 0;
  Checkpoints checkpoints;
};

Player::Player(std::unique_ptr<State> state) : state_(std::move(state)) {}
Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

std::optional<Player> Player::Create(Asset asset, const PlayerOptions& options,
                                     Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.error_count();
  auto state = std::make_unique<State>(std::move(asset), options.simd);
  if (options.stage) state->world.SetHost(&state->stage.emplace(*options.stage));
  if (!state->world.SetLimits(options.limits)) diagnostics.Error({}, options.limits.Validate());
  if (state->asset.model) {
    ApplySettings(options, state->model.emplace(state->asset.model, options.seed), diagnostics);
  } else if (state->asset.effect) {
    const std::vector<ParamValue> params =
        ResolveSettings(options, *state->asset.effect, diagnostics);
    state->effect = state->world.Spawn(
        state->asset.effect, {.placement = state->stage ? state->stage->EmitterAt(0) : Placement(),
                              .seed = options.seed,
                              .params = params});
    if (!state->effect) diagnostics.Error({}, "the effect has more emitters than the limits allow");
    state->world.Advance(0);
    state->checkpoints.Offer(0, state->world);
  } else {
    diagnostics.Error({}, "there is nothing to play");
  }
  if (diagnostics.error_count() != errors) return std::nullopt;
  Player player(std::move(state));
  player.Seek(0);
  return player;
}

void Player::Seek(double time) {
  State& state = *state_;
  state.time = time > 0 ? std::min(time, kLatestTime) : 0;
  if (!state.model) return state.SeekEffect();
  state.animator.Seek(*state.model, state.time);
  state.animator.Pose(*state.model, state.pose);
}

double Player::time() const { return state_->time; }
const Asset& Player::asset() const { return state_->asset; }
const ModelInstance* Player::model() const { return state_->model ? &*state_->model : nullptr; }
const ModelPose* Player::pose() const { return state_->model ? &state_->pose : nullptr; }
const EffectWorld& Player::world() const { return state_->world; }
const Stage* Player::stage() const { return state_->stage ? &*state_->stage : nullptr; }

WorldBounds Player::LiveBounds() const {
  WorldBounds bounds = state_->world.LiveBounds();
  if (!state_->model) return bounds;
  const Bounds posed = PosedBounds(*state_->pose.model, state_->pose.bones);
  if (posed.empty()) return bounds;
  for (const Vec3& corner : {posed.min, posed.max})
    bounds.Include({corner[0], corner[1], corner[2]});
  return bounds;
}

}  // namespace emberbox
