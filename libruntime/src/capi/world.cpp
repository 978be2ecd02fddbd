#include "capi/world.h"

#include <cmath>

namespace emberbox::capi {

WorldCell::WorldCell(ebx_context* owner) : context(owner) {}
WorldCell::~WorldCell() = default;

Entry::Entry(void* owner, std::uint32_t generation, bool itself) {
  auto* cell = static_cast<WorldCell*>(owner);
  const auto is_current = [&] {
    const auto ahead = static_cast<std::int32_t>(generation - cell->base);
    return itself ? ahead == 0 : ahead > 0;
  };
  // A stale handle must not disturb the world that has the cell now.
  if (cell == nullptr || !is_current()) return;
  Require(!cell->busy.exchange(true, std::memory_order_acquire),
          "the world is in use, by another thread or by the call that ran this callback");
  cell_ = cell;
  if (is_current()) world_ = cell->world.get();
}

Entry::~Entry() {
  if (cell_ != nullptr) cell_->busy.store(false, std::memory_order_release);
}

const Content* Playable(World& world, ebx_asset asset, const char* function) {
  Require(asset.owner == nullptr || asset.owner == &world.context(),
          "the asset is of another context than the world");
  world.Sync(true);
  const Content* content = world.Resolve(asset);
  if (content == nullptr) Note(function, "the asset handle is null or stale");
  return content;
}

World::World(WorldCell& cell, const ebx_world_def& def)
    : cell_(cell), builder_(context().resources, &context().memory) {
  play_.next_seed = def.seed;
  effects().SetShaderWeather(!def.weather_as_particles);
  SetHost(def.host);
  SetLimits(def.limits);
}

void World::Connect() {
  const ebx_host& calls = host_.calls;
  const bool answers = calls.find_solids != nullptr || calls.find_light != nullptr ||
                       calls.find_medium != nullptr || calls.find_object != nullptr ||
                       calls.find_tile != nullptr;
  effects().SetHost(answers ? &host_ : nullptr);
  effects().SetJobs({calls.run_tasks, calls.user, calls.workers, calls.concurrent});
  effects().SetMemory(&context().memory);
}

void World::SetHost(const ebx_host* host) {
  host_.calls = Complete(host, ebx_default_host());
  Connect();
}

void World::SetLimits(const ebx_limits* limits) {
  const ebx_limits given = Complete(limits, ebx_default_limits());
  const char* preset = given.preset != nullptr ? given.preset : "unlimited";
  std::optional<WorldLimits> own = WorldLimits::Preset(preset);
  if (!own) {
    const std::span<const std::string> names = WorldLimits::PresetNames();
    RefuseName("preset", preset, {names.begin(), names.end()});
  }
  const auto overrule = [](std::size_t& limit, std::size_t value) {
    if (value != 0) limit = value;
  };
  overrule(own->particles, given.particles);
  overrule(own->particles_per_emitter, given.particles_per_emitter);
  overrule(own->emitters, given.emitters);
  own->initial_pool = std::min(own->initial_pool, own->particles_per_emitter);
  overrule(own->initial_pool, given.initial_pool);
  overrule(own->events_per_step, given.events_per_step);
  for (std::size_t i = 0; i < given.layer_count; ++i) {
    const ebx_layer_cap& cap = (&Needed(given.layers))[i];
    own->layers[std::string(Text(cap.layer))] = cap.particles;
  }
  if (!effects().SetLimits(*own)) Refuse(own->Validate());
}

void World::SetColor(std::string_view name, const ebx_color* color) {
  if (color == nullptr) {
    play_.colors.erase(std::string(name));
  } else {
    Require(AllFinite(FromC(*color)), kNotFinite);
    auto entry = play_.colors.find(name);
    if (entry == play_.colors.end()) entry = play_.colors.emplace(name, Vec4()).first;
    entry->second = FromC(*color);
  }
  effects().SetColors(play_.colors);
}

void World::CopyFrom(const World& other) {
  Play copy = other.play_;
  luanti.reset();
  play_ = std::move(copy);
  Connect();
  checked_revision_ = swapped_revision_ = 0;
  events_.clear();
}

std::uint64_t World::Seed(std::uint64_t wanted) {
  return wanted == EBX_NEXT_SEED ? play_.next_seed++ : wanted;
}

void World::Sync(bool swap) {
  const std::uint64_t revision = context().library.revision();
  if (revision == (swap ? swapped_revision_ : checked_revision_)) return;
  for (std::uint32_t slot = 0; slot < play_.used.size(); ++slot) {
    Used& used = play_.used[slot];
    if (used.generation == 0) continue;
    const ebx_asset handle{&context(), slot, used.generation};
    std::optional<Content> now = context().library.Get(handle);
    if (!now) used = {};
    if (!now || !swap) continue;
    if (now->asset.model != used.content.asset.model) {
      for (const Figure& figure : play_.figures) {
        if (EBX_EQUAL(figure.asset, handle)) scene().Replace(figure.actor, now->asset.model);
      }
    }
    effects().Replace(used.content.asset.effect, now->asset.effect);
    used.content = std::move(*now);
  }
  checked_revision_ = revision;
  if (swap) swapped_revision_ = revision;
}

const Content* World::Resolve(ebx_asset asset) {
  std::vector<Used>& used = play_.used;
  if (asset.owner != &context()) return nullptr;
  if (asset.slot < used.size() && used[asset.slot].generation != 0)
    return used[asset.slot].generation == asset.generation ? &used[asset.slot].content : nullptr;
  std::optional<Content> content = context().library.Get(asset);
  if (!content) return nullptr;
  if (used.size() <= asset.slot) used.resize(asset.slot + 1);
  used[asset.slot] = {asset.generation, std::move(*content)};
  return &used[asset.slot].content;
}

ebx_model World::AddModel(ebx_asset asset, const ModelPtr& model, const ebx_model_def& def) {
  const ActorHandle actor = scene().Add(model, FromC(def.transform), Seed(def.seed));
  Require(static_cast<bool>(actor), kNotFinite);
  if (play_.figures.size() <= actor.slot) play_.figures.resize(actor.slot + 1);
  play_.figures[actor.slot] = {actor, asset};
  return Wrap<ebx_model>(actor);
}

Figure* World::Find(ebx_model model) {
  const auto actor = Unwrap<ActorHandle>(model);
  const bool known =
      actor && actor.slot < play_.figures.size() && play_.figures[actor.slot].actor == actor;
  return known ? &play_.figures[actor.slot] : nullptr;
}

const ModelPose& World::PoseOf(const Figure& figure) {
  const ModelPose* pose = scene().pose(figure.actor);
  const bool current = pose != nullptr && pose->model == scene().model(figure.actor)->model();
  return current ? *pose : *scene().Pose(figure.actor);
}

void World::Step(double time, bool absolute) {
  Require(std::isfinite(time), kNotFinite);
  broken = true;
  Sync(true);
  if (absolute) {
    scene().AdvanceTo(time);
  } else {
    scene().Advance(time);
  }
  GatherEvents();
  broken = false;
}

void World::GatherEvents() {
  events_.clear();
  event_text_.Reset();
  for (const auto& [actor, fired] : scene().events()) {
    const ModelPose& pose = *scene().pose(actor);
    const Clip& clip = pose.model->clips()[fired.clip];
    const ClipEvent& event = clip.events[fired.event];
    const Locator* locator =
        event.locator != kNoIndex ? &pose.model->locators()[event.locator] : nullptr;
    const Affine offset = locator != nullptr ? LocatorMatrix(*locator, pose.matrices) : Affine();
    events_.push_back({.kind = event.type == ClipEventType::kEvent   ? EBX_EVENT_CLIP
                               : event.type == ClipEventType::kSound ? EBX_EVENT_SOUND
                                                                     : EBX_EVENT_PARTICLE,
                       .name = event_text_.Copy(event.name),
                       .position = ToC(Compose(*scene().placement(actor), offset).position),
                       .model = Wrap<ebx_model>(actor),
                       .clip = event_text_.Copy(clip.name),
                       .locator = event_text_.Copy(locator != nullptr ? locator->name : "")});
  }
  for (const EffectNotice& notice : scene().notices()) {
    events_.push_back({.kind = EBX_EVENT_NOTIFY,
                       .name = event_text_.Copy(notice.name),
                       .position = ToC(notice.position),
                       .velocity = ToC(notice.velocity),
                       .clip = "",
                       .locator = "",
                       .effect = Wrap<ebx_effect>(notice.effect)});
  }
}

const ebx_frame& World::Draw(const ebx_view& view) {
  Sync(false);
  draws_.clear();
  for (const Figure& figure : play_.figures) {
    if (!figure.actor || !figure.visible) continue;
    const ModelPose& pose = PoseOf(figure);
    draws_.push_back({scene().model(figure.actor), pose.bones, pose.materials,
                      *scene().placement(figure.actor), figure.tint, figure.light});
  }
  builder_.Sweep();
  return builder_.Build(view, draws_, effects());
}

const ebx_stats& World::Stats() {
  const WorldStats stats = effects().Stats(false);
  const auto models = std::ranges::count_if(
      play_.figures, [](const Figure& figure) { return static_cast<bool>(figure.actor); });
  return stats_ = {.time = scene().time(),
                   .models = static_cast<std::size_t>(models),
                   .effects = stats.effects,
                   .emitters = stats.emitters,
                   .particles = stats.particles,
                   .bytes = stats.bytes,
                   .dropped_particles = stats.dropped_particles,
                   .dropped_effects = stats.dropped_effects,
                   .dropped_events = stats.dropped_events};
}

}  // namespace emberbox::capi
