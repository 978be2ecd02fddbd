// The public face of fx::World: it checks what the game passes in.

#include "emberbox/effect_world.h"

#include <cmath>

#include "emberbox/internal/exact_math.h"
#include "sim/world.h"

namespace emberbox {
namespace {

constexpr double kLongestAdvance = 60;
constexpr double kLatestTime = 1e9;  // Thirty years, with every step still apart in a double.

/// Applies `change` to the effect's own instance, if that has not ended before its children.
template <typename Change>
bool Apply(fx::World& world, EffectHandle handle, const Change& change) {
  const fx::Family* family = world.Find(handle);
  if (family == nullptr) return false;
  const StandardFloatMode mode;
  if (family->row != fx::kNowhere) change(world.RootOf(*family), family->row);
  return true;
}

}  // namespace

EffectWorld::EffectWorld(Simd simd) : world_(std::make_unique<fx::World>(simd)) {}
EffectWorld::EffectWorld(const EffectWorld& other)
    : world_(std::make_unique<fx::World>(*other.world_)) {}
EffectWorld::EffectWorld(EffectWorld&&) noexcept = default;
EffectWorld& EffectWorld::operator=(EffectWorld&&) noexcept = default;
EffectWorld::~EffectWorld() = default;

EffectWorld& EffectWorld::operator=(const EffectWorld& other) {
  if (this != &other) world_ = std::make_unique<fx::World>(*other.world_);
  return *this;
}

void EffectWorld::SetHost(const Host* host) { world_->environment().game = host; }
void EffectWorld::SetJobs(const JobSystem& jobs) { world_->environment().crew.set_jobs(jobs); }

void EffectWorld::SetMemory(std::pmr::memory_resource* memory) {
  world_->environment().memory = memory;
}

void EffectWorld::SetColors(const ColorTable& colors) { world_->SetColors(colors); }

void EffectWorld::SetLightCurve(const std::array<float, 16>& brightness) {
  world_->environment().light_curve = brightness;
}

void EffectWorld::SetShaderWeather(bool on) { world_->environment().shader_weather = on; }

void EffectWorld::SetViewer(const Position& position) {
  if (fx::IsUsable(position)) world_->environment().viewer = position;
}

bool EffectWorld::SetLimits(const WorldLimits& limits) {
  if (!limits.Validate().empty()) return false;
  world_->SetLimits(limits);
  return true;
}

bool EffectWorld::AreUsable(const Effect& effect, const SpawnOptions& options) {
  const auto is_usable = [&](const ParamValue& given) {
    return given.param < effect.params().size() && std::isfinite(given.value);
  };
  return fx::IsUsable(options.placement) && fx::IsUsable(options.velocity) &&
         fx::IsUsable(options.color) && fx::IsUsable(options.box) && std::isfinite(options.power) &&
         std::isfinite(options.scale) && std::ranges::all_of(options.params, is_usable);
}

EffectHandle EffectWorld::Spawn(const EffectPtr& effect, const SpawnOptions& options) {
  if (effect == nullptr || !AreUsable(*effect, options)) return {};
  const StandardFloatMode mode;
  return world_->Spawn(effect, options);
}

bool EffectWorld::Emit(EffectHandle effect, std::uint32_t emitter, std::uint32_t count,
                       const Position& position, const Vec3& velocity) {
  const fx::Family* family = world_->Find(effect);
  if (family == nullptr || family->row == fx::kNowhere) return false;
  std::vector<fx::Pool>& pools = world_->RootOf(*family).pools;
  if (emitter >= pools.size() || !fx::IsUsable(position) || !fx::IsUsable(velocity)) return false;
  pools[emitter].births.push_back(
      {.row = family->row, .count = count, .place = position, .velocity = velocity});
  return true;
}

bool EffectWorld::Move(EffectHandle effect, const Placement& placement) {
  return fx::IsUsable(placement) &&
         Apply(*world_, effect, [&](fx::System& system, std::uint32_t row) {
           system.instances[row].from_object = placement;
           if (!system.instances[row].object) system.SetTarget(row, placement);
         });
}

bool EffectWorld::Teleport(EffectHandle effect, const Placement& placement) {
  return Move(effect, placement) &&
         Apply(*world_, effect, [](fx::System& system, std::uint32_t row) {
           // One that follows an object arrives when that is next looked up.
           system.instances[row].present = !system.instances[row].object;
           system.Arrive(row);
           for (fx::Pool& pool : system.pools) pool.BreakRibbon(row);
         });
}

bool EffectWorld::SetParam(EffectHandle effect, std::uint32_t param, float value) {
  const fx::Family* family = world_->Find(effect);
  if (family == nullptr || param >= world_->RootOf(*family).data->params.size()) return false;
  return std::isfinite(value) && Apply(*world_, effect, [&](fx::System& system, std::uint32_t row) {
           system.SetParam(row, param, value);
         });
}

bool EffectWorld::SetPaused(EffectHandle effect, bool paused) {
  return world_->ForEachMember(effect, [&](fx::Instance& instance) { instance.paused = paused; });
}

bool EffectWorld::Stop(EffectHandle effect) {
  return world_->ForEachMember(effect, [](fx::Instance& instance) { instance.stopped = true; });
}

bool EffectWorld::Remove(EffectHandle effect) {
  if (!IsAlive(effect)) return false;
  world_->Remove(effect);
  return true;
}

void EffectWorld::Replace(const EffectPtr& before, const EffectPtr& after) {
  const StandardFloatMode mode;
  if (before && after && before != after) world_->Replace(before, after);
}

void EffectWorld::ClearParticles() { world_->ClearParticles(); }
void EffectWorld::Clear() { world_->Remove({}); }

void EffectWorld::Advance(double seconds) {
  const StandardFloatMode mode;
  AdvanceTo(time() + (seconds > 0 ? std::min(seconds, kLongestAdvance) : 0));
}

void EffectWorld::AdvanceTo(double time) {
  const StandardFloatMode mode;
  const bool onwards = std::isfinite(time) && time > world_->time();
  world_->AdvanceTo(onwards ? std::min(time, kLatestTime) : world_->time());
}

double EffectWorld::time() const { return world_->time(); }
std::span<const EffectNotice> EffectWorld::notices() const { return world_->notices(); }

bool EffectWorld::SetVisible(EffectHandle effect, bool visible) {
  return world_->ForEachMember(effect, [&](fx::Instance& instance) { instance.hidden = !visible; });
}

bool EffectWorld::ShowAt(EffectHandle effect, const Placement& placement) {
  return fx::IsUsable(placement) &&
         Apply(*world_, effect, [&](fx::System& system, std::uint32_t row) {
           system.still = false;
           system.instances[row].shown = placement;
         });
}

void EffectWorld::ShowLater(double seconds) {
  world_->environment().draw_lead = seconds > 0 ? std::min(seconds, 1.0) : 0;
}

std::size_t EffectWorld::Draw(const View& view, const ParticleStreams& streams,
                              std::vector<ParticleBatch>& batches) const {
  const StandardFloatMode mode;
  ParticleStreams own = streams;  // What lies past the room that was asked for is the game's.
  own.instances = own.instances.first(std::min(own.instances.size(), particle_count()));
  return world_->Draw(view, own, batches);
}

std::size_t EffectWorld::Draw(const View& view, ParticleDrawList& list) const {
  const auto make_room = [](auto& stream, std::size_t count) {
    if (stream.size() < count) stream.resize(count + count / 2);
  };
  make_room(list.instances, particle_count() + vm::kVector);
  make_room(list.uvs, particle_count());
  make_room(list.axes, particle_count());
  make_room(list.vertices, strip_vertex_count());
  const StandardFloatMode mode;
  return world_->Draw(view, {list.instances, list.uvs, list.axes, list.vertices}, list.batches);
}

bool EffectWorld::IsAlive(EffectHandle effect) const { return world_->Find(effect) != nullptr; }

const Effect* EffectWorld::AssetOf(EffectHandle effect) const {
  const fx::Family* family = world_->Find(effect);
  return family != nullptr ? world_->AssetOf(*family) : nullptr;
}

std::optional<Placement> EffectWorld::PlacementOf(EffectHandle effect) const {
  const fx::Family* family = world_->Find(effect);
  if (family == nullptr || family->row == fx::kNowhere) return std::nullopt;
  return world_->RootOf(*family).instances[family->row].from_object;
}

std::size_t EffectWorld::particle_count() const { return world_->particle_count(); }
std::size_t EffectWorld::strip_vertex_count() const { return world_->strip_vertex_count(); }
WorldStats EffectWorld::Stats(bool by_name) const { return world_->Stats(by_name); }
std::vector<EmitterState> EffectWorld::Emitters() const { return world_->Emitters(); }
std::uint64_t EffectWorld::Hash() const { return world_->Hash(); }

std::vector<ParticleState> EffectWorld::Particles(EffectHandle effect, const View& view) const {
  const StandardFloatMode mode;
  return world_->Particles(effect, view);
}

WorldBounds EffectWorld::LiveBounds(EffectHandle effect) const {
  const StandardFloatMode mode;
  return world_->LiveBounds(effect);
}

}  // namespace emberbox
