#include "emberbox/scene.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "actor.h"
#include "crowd_poser.h"
#include "emberbox/internal/exact_math.h"

namespace emberbox {
namespace {

constexpr double kLongestAdvance = 60;
constexpr double kLatestTime = 1e9;

/// An animator is only scratch memory, so a copy of a scene gets a new one.
struct OwnAnimator : Animator {
  explicit OwnAnimator(Simd chosen) : Animator(chosen), simd(chosen) {}
  OwnAnimator(const OwnAnimator& other) : OwnAnimator(other.simd) {}
  OwnAnimator& operator=(const OwnAnimator&) = delete;
  Simd simd;
};

bool IsFinite(const Placement& placement) {
  const auto finite = [](const auto& values) {
    return std::ranges::all_of(values, [](auto v) { return std::isfinite(v); });
  };
  return finite(placement.position) && std::ranges::all_of(placement.rotation, finite);
}

}  // namespace

struct Scene::State {
  struct Slot {
    std::uint32_t generation = 1;
    std::optional<Actor> actor;
  };

  /// An effect on its way during the next Advance.
  struct Glide {
    EffectHandle effect;
    Position from{};
    Placement to;
  };

  explicit State(Simd simd) : world(simd), animator(simd) {}

  Actor* Find(ActorHandle handle) {
    const bool current =
        handle.slot < slots.size() && slots[handle.slot].generation == handle.generation;
    return current && slots[handle.slot].actor ? &*slots[handle.slot].actor : nullptr;
  }

  template <typename Visitor>
  void ForEach(const Visitor& visit) {
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      if (slots[i].actor) visit(*slots[i].actor, ActorHandle{i, slots[i].generation});
    }
  }

  void AdvanceActor(Actor& actor, ActorHandle handle, double now, double share) {
    fired.clear();
    actor.AdvanceTo(now, share, animator, fired);
    for (const FiredEvent& event : fired) events.push_back({handle, event});
    poser.Add(actor.instance, actor.pose);
  }

  void AdvanceWorld(double now) {
    world.AdvanceTo(now);
    notices.insert(notices.end(), world.notices().begin(), world.notices().end());
  }

  void MoveGliders(double share) {
    for (const std::uint32_t slot : gliding) {
      const Glide& glide = glides[slot];
      Placement place = glide.to;
      for (std::size_t axis = 0; axis < 3; ++axis)
        place.position[axis] += (glide.from[axis] - place.position[axis]) * (1 - share);
      world.Move(glide.effect, place);
    }
  }

  void Step(double now, double share) {
    ForEach([&](Actor& actor, ActorHandle handle) {
      if (actor.wears_effects()) AdvanceActor(actor, handle, now, share);
    });
    poser.Flush(animator);
    ForEach([&](Actor& actor, ActorHandle) {
      if (actor.wears_effects()) actor.Steer(world);
    });
    MoveGliders(share);
    AdvanceWorld(now);
    ForEach([&](Actor& actor, ActorHandle) {
      if (actor.wears_effects()) actor.StartEffects(world);
    });
    AdvanceWorld(now);
  }

  // While a model wears effects it stays on a step, so that none moves before its model has.
  EffectWorld world;
  CrowdPoser poser;
  std::vector<Glide> glides;           // By the effect's slot.
  std::vector<std::uint32_t> gliding;  // Those that are in use.
  OwnAnimator animator;
  std::vector<Slot> slots;
  std::vector<std::uint32_t> free_slots;
  std::uint64_t next_seed = 0;
  double time = 0;
  std::int64_t step = 0;
  std::vector<FiredEvent> fired;
  std::vector<ActorEvent> events;
  std::vector<EffectNotice> notices;
};

Scene::Scene(Simd simd) : state_(std::make_unique<State>(simd)) {}
Scene::Scene(const Scene& other) : state_(std::make_unique<State>(*other.state_)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Scene& Scene::operator=(const Scene& other) {
  if (this != &other) state_ = std::make_unique<State>(*other.state_);
  return *this;
}

EffectWorld& Scene::effects() { return state_->world; }
const EffectWorld& Scene::effects() const { return state_->world; }
double Scene::time() const { return state_->time; }
std::span<const ActorEvent> Scene::events() const { return state_->events; }
std::span<const EffectNotice> Scene::notices() const { return state_->notices; }

ActorHandle Scene::Add(ModelPtr model, const Placement& placement, std::uint64_t seed) {
  State& state = *state_;
  if (model == nullptr || !IsFinite(placement)) return {};
  if (state.free_slots.empty()) {
    state.free_slots.push_back(static_cast<std::uint32_t>(state.slots.size()));
    state.slots.emplace_back();
  }
  const std::uint32_t slot = state.free_slots.back();
  state.free_slots.pop_back();
  if (seed == kNextSeed) seed = state.next_seed++;
  state.slots[slot].actor.emplace(std::move(model), placement, seed, state.time);
  return {slot, state.slots[slot].generation};
}

bool Scene::Remove(ActorHandle actor) {
  const Actor* found = state_->Find(actor);
  if (found == nullptr) return false;
  found->StopEffects(state_->world);
  state_->slots[actor.slot] = {actor.generation % 0xffff'ffffU + 1};
  state_->free_slots.push_back(actor.slot);
  return true;
}

bool Scene::Move(ActorHandle actor, const Placement& placement) {
  Actor* found = state_->Find(actor);
  if (found == nullptr || !IsFinite(placement)) return false;
  found->placement = placement;
  if (found->fresh) found->departure = placement.position;
  return true;
}

bool Scene::Teleport(ActorHandle actor, const Placement& placement) {
  if (!Move(actor, placement)) return false;
  state_->Find(actor)->departure = placement.position;
  state_->Find(actor)->jumped = true;
  return true;
}

bool Scene::SetVisible(ActorHandle actor, bool visible) {
  Actor* found = state_->Find(actor);
  if (found != nullptr) found->SetVisible(state_->world, visible);
  return found != nullptr;
}

bool Scene::Replace(ActorHandle actor, ModelPtr model) {
  Actor* found = state_->Find(actor);
  if (found == nullptr || model == nullptr) return false;
  found->Replace(std::move(model), state_->world);
  state_->animator.Pose(found->instance, found->pose);
  return true;
}

bool Scene::MoveEffect(EffectHandle effect, const Placement& placement) {
  State& state = *state_;
  const std::optional<Placement> from = state.world.PlacementOf(effect);
  if (!state.world.Move(effect, placement)) return false;
  if (!from) return true;
  if (state.glides.size() <= effect.slot) state.glides.resize(effect.slot + 1);
  State::Glide& glide = state.glides[effect.slot];
  if (!glide.effect) state.gliding.push_back(effect.slot);
  glide = {effect, glide.effect == effect ? glide.from : from->position, placement};
  return true;
}

bool Scene::TeleportEffect(EffectHandle effect, const Placement& placement) {
  State& state = *state_;
  if (!state.world.Teleport(effect, placement)) return false;
  if (effect.slot < state.glides.size() && state.glides[effect.slot].effect == effect)
    state.glides[effect.slot] = {effect, placement.position, placement};
  return true;
}

const ModelPose* Scene::Pose(ActorHandle actor) {
  Actor* found = state_->Find(actor);
  if (found == nullptr) return nullptr;
  state_->animator.Pose(found->instance, found->pose);
  return &found->pose;
}

std::shared_ptr<const EmitSurface> Scene::SurfaceOf(ActorHandle actor, std::uint32_t part) {
  const ModelPose* posed = Pose(actor);
  if (posed == nullptr || part >= posed->parts.size()) return nullptr;
  const StandardFloatMode mode;
  return state_->Find(actor)->SurfaceOfPart(part);
}

ModelInstance* Scene::model(ActorHandle actor) {
  Actor* found = state_->Find(actor);
  return found != nullptr ? &found->instance : nullptr;
}

const ModelInstance* Scene::model(ActorHandle actor) const {
  const Actor* found = state_->Find(actor);
  return found != nullptr ? &found->instance : nullptr;
}

const ModelPose* Scene::pose(ActorHandle actor) const {
  const Actor* found = state_->Find(actor);
  return found != nullptr && found->pose.model ? &found->pose : nullptr;
}

const Placement* Scene::placement(ActorHandle actor) const {
  const Actor* found = state_->Find(actor);
  return found != nullptr ? &found->placement : nullptr;
}

WorldBounds Scene::LiveBounds(ActorHandle actor) const {
  const Actor* found = state_->Find(actor);
  return found != nullptr ? found->LiveBounds(state_->world) : WorldBounds();
}

void Scene::Advance(double seconds) {
  const StandardFloatMode mode;
  AdvanceTo(time() + (seconds > 0 ? std::min(seconds, kLongestAdvance) : 0));
}

void Scene::AdvanceTo(double time) {
  const StandardFloatMode mode;
  State& state = *state_;
  const double from = state.time;
  const double to = std::isfinite(time) && time > from ? std::min(time, kLatestTime) : from;
  state.events.clear();
  state.notices.clear();
  bool worn = false;
  state.ForEach([&](Actor& actor, ActorHandle handle) {
    worn = worn || actor.wears_effects();
    if (!std::exchange(actor.fresh, false) || !actor.wears_effects()) return;
    state.AdvanceActor(actor, handle, from, 0);
    state.poser.Flush(state.animator);
    actor.StartEffects(state.world);
  });
  const auto last = static_cast<std::int64_t>(std::floor(to * kTickRate + 1e-4));
  if (!worn) state.step = last;
  if (state.step == last) state.AdvanceWorld(worn ? state.world.time() : to);
  while (state.step < last) {
    const double now = static_cast<double>(++state.step) / kTickRate;
    state.Step(now, std::clamp((now - from) / (to - from), 0.0, 1.0));
  }
  state.ForEach([&](Actor& actor, ActorHandle handle) {
    state.AdvanceActor(actor, handle, to, 1);
    actor.departure = actor.placement.position;
  });
  state.poser.Flush(state.animator);
  state.ForEach([&](const Actor& actor, ActorHandle) { actor.Show(state.world); });
  state.MoveGliders(1);
  for (const std::uint32_t slot : state.gliding) state.glides[slot] = {};
  state.gliding.clear();
  state.world.ShowLater(to - state.world.time());
  state.time = to;
}

}  // namespace emberbox
