// Opens compiled bytes. They may be forged, so every column, index and size that the simulation
// will trust is checked here. Numbers that only steer it are left to the simulation to clamp.

#include <algorithm>
#include <cmath>
#include <utility>

#include "draw_plan.h"
#include "effect_data.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/program_io.h"
#include "emberbox/internal/random.h"

namespace emberbox {
namespace fx {
namespace {

template <typename List>
std::uint32_t SizeOf(const List* list) {
  return list != nullptr ? list->size() : 0;
}

class Opener {
 public:
  explicit Opener(EffectData& data) : data_(data), allowance_(data.bytes.bytes.size() * 2) {}

  /// What is wrong, or nothing.
  std::string Open() {
    const stored::Effect& effect = *data_.stored;
    Require(effect.systems()->size() > 0 && effect.systems()->size() <= kMaxEmitters, "systems");
    Require(effect.prewarm() >= 0 && effect.prewarm() <= kMaxPrewarm, "pre-warm time");
    Require(
        std::ranges::count(data_.textures, nullptr) + std::ranges::count(data_.models, nullptr) ==
            0,
        "textures or models");
    OpenPreview(*effect.preview());
    for (const stored::System* system : *effect.systems()) {
      if (problem_.empty()) OpenSystem(*system, data_.systems.emplace_back());
    }
    auto info = data_.emitters.begin();
    for (SystemData& system : data_.systems) {
      for (EmitterData& emitter : system.emitters)
        emitter.plan.batch.emitter = emitter.name = (info++)->name;
    }
    return problem_;
  }

 private:
  bool Require(bool holds, std::string_view what) {
    if (!holds && problem_.empty()) problem_ = "bad " + std::string(what);
    return problem_.empty();
  }

  /// Tables can share their parts, so a small file could otherwise unpack to a huge one.
  bool Spend(std::size_t bytes) {
    allowance_ -= std::min(bytes, allowance_);
    return Require(allowance_ > 0, "sharing of tables");
  }

  std::string Copy(const flatbuffers::String* text) {
    return Spend(SizeOf(text) + 4) ? std::string(TextOf(text)) : std::string();
  }

  void OpenPreview(const stored::Preview& preview) {
    Require(preview.motion() <= static_cast<std::uint8_t>(StageOptions::Motion::kShuttle) &&
                preview.light() >= 0 && preview.light() <= 15 &&
                std::abs(preview.height()) <= 1000 && preview.time() <= 600,
            "preview");
    data_.preview.stage = {preview.ground(), preview.blocks(),
                           preview.water(),  preview.light(),
                           preview.height(), static_cast<StageOptions::Motion>(preview.motion())};
    if (preview.time() >= 0) data_.preview.time = preview.time();
  }

  void OpenSystem(const stored::System& stored, SystemData& system) {
    system_ = &system;
    system.stored = &stored;
    system.tick_rate = stored.tick_rate();
    Require(system.tick_rate >= 1 && system.tick_rate <= kMaxTickRate, "tick rate");
    Require(SizeOf(stored.params()) <= instance::kMostParams, "params");
    if (!Require(system.color_count() <= world::kMostColors, "colours")) return;
    for (std::uint32_t i = 0; i < SizeOf(stored.params()); ++i) {
      const stored::Param& param = *stored.params()->Get(i);
      Require(param.min() <= param.initial() && param.initial() <= param.max(), "param range");
      system.params.push_back({Copy(param.name()), Copy(param.help()), param.initial(), param.min(),
                               param.max(), param.declared()});
    }
    for (std::uint32_t i = 0; i < system.color_count(); ++i) {
      Require(Spend(16) && stored.colors()->Get(i)->rgba()->size() == 4, "colour");
    }
    for (std::uint32_t i = 0; i < SizeOf(stored.emitters()); ++i) {
      if (!Require(data_.emitters.size() < kMaxEmitters, "emitter count")) return;
      OpenEmitter(*stored.emitters()->Get(i), system.emitters.emplace_back());
    }
  }

  void OpenEmitter(const stored::Emitter& stored, EmitterData& emitter) {
    emitter_ = emitter.stored = &stored;
    emitter.name_hash = random::HashName(TextOf(stored.name()).substr(0, 1024));
    const auto within = [](std::uint32_t n, std::uint32_t low, std::uint32_t high) {
      return n >= low && n <= high;
    };
    Require(within(stored.particle_columns(), particle::kFixed, particle::kMost) &&
                within(stored.scratch_columns(), scratch::kFixed, scratch::kMost) &&
                within(stored.emitter_columns(), emitter::kFixed, emitter::kMost),
            "column count");
    emitter.begin = OpenRoutine(stored.begin(), Table::kEmitter);
    emitter.tick = OpenRoutine(stored.tick(), Table::kEmitter);
    emitter.signal = OpenRoutine(stored.signal(), Table::kEmitter);
    emitter.birth = OpenRoutine(stored.birth(), Table::kParticle);
    emitter.step = OpenRoutine(stored.step(), Table::kParticle);
    emitter.settle = OpenRoutine(stored.settle(), Table::kParticle);
    emitter.draw = OpenRoutine(stored.draw(), Table::kScratch);
    emitter.signal_actions = OpenActions(stored.signal_actions(), stored.emitter_columns());
    emitter.birth_actions = OpenActions(stored.birth_actions(), stored.scratch_columns());
    emitter.step_actions = OpenActions(stored.step_actions(), stored.scratch_columns());
    for (const vm::Slot& slot : emitter.birth.program.slots) {
      const std::uint32_t argument = slot.id - SlotId(Table::kScratch, scratch::kArguments);
      if (argument < kMaxArguments) emitter.arguments = argument + 1;
      emitter.reads_surface |= slot.id >= SlotId(Table::kScratch, scratch::kSurfacePosition) &&
                               slot.id < SlotId(Table::kScratch, scratch::kFixed);
    }
    CheckForms(stored);
    CheckSchedule(stored);
    CheckParticles(stored);
    CheckLook(*stored.look());
    if (problem_.empty()) PlanDrawing(data_, emitter);

    const bool in_child = system_ != data_.systems.data();
    EmitterInfo& info = data_.emitters.emplace_back();
    info.name =
        (in_child ? std::string(TextOf(system_->stored->name()).substr(0, 255)) + "/" : "") +
        Copy(stored.name());
    info.layer = Copy(stored.layer());
    for (std::uint32_t i = 0; i < SizeOf(stored.modules()) && problem_.empty(); ++i) {
      info.modules.push_back(Copy(stored.modules()->Get(i)));
    }
    info.in_child = in_child;
    info.expected_particles = stored.expected_particles();
    info.bytes_per_particle = stored.particle_columns() * sizeof(float);
    info.step_instructions = emitter.step.program.code.size() + emitter.settle.program.code.size();
    info.draw_instructions = emitter.draw.program.code.size();
  }

  [[nodiscard]] std::size_t ColumnCount(Table table) const {
    switch (table) {
      case Table::kParticle:
        return emitter_->particle_columns();
      case Table::kScratch:
        return emitter_->scratch_columns();
      case Table::kEmitter:
        return emitter_->emitter_columns();
      case Table::kInstance:
        return instance::kParams + system_->params.size();
      case Table::kWorld:
        return world::kColors + 4 * system_->color_count();
    }
    return 0;
  }

  /// `writes` is the table that the program may change; one over particles may also use scratch.
  Routine OpenRoutine(const fb::Program* stored, Table writes) {
    if (stored == nullptr) return {};
    if (!Spend(SizeOf(stored->code()) * sizeof(fb::Instruction) +
               SizeOf(stored->tables()) * sizeof(fb::Table) +
               std::size_t{4} * (SizeOf(stored->constants()) + SizeOf(stored->table_data()) +
                                 SizeOf(stored->slots())))) {
      return {};
    }
    Result<vm::Program> program = vm::OpenProgram(stored);
    if (!program) problem_ = program.error();
    Routine routine{std::move(program).value_or(vm::Program())};
    const bool over_particles = writes != Table::kEmitter;
    std::uint64_t next_id = 0;
    for (const vm::Slot& slot : routine.program.slots) {
      const Table table = TableOf(slot.id);
      const std::uint32_t column = ColumnOf(slot.id);
      const bool of_particle = table == Table::kParticle || table == Table::kScratch;
      const bool is_identity = table == Table::kParticle && column <= particle::kIndex;
      const bool writable = (table == writes || table == Table::kScratch) && !is_identity;
      Require(slot.id >= next_id && column < ColumnCount(table) &&
                  (over_particles || !of_particle) && (writable || !slot.written),
              "program slot");
      next_id = std::uint64_t{slot.id} + 1;
      for (auto t = static_cast<std::size_t>(table); t < routine.table_ends.size(); ++t)
        ++routine.table_ends[t];
      routine.reads_light |=
          table == Table::kScratch && (column == scratch::kSky || column == scratch::kBlockLight);
    }
    return routine;
  }

  void CheckPorts(std::initializer_list<const stored::Port*> ports, std::uint32_t columns) {
    for (const stored::Port* port : ports) Require(std::cmp_less(port->column(), columns), "port");
  }

  ActionList OpenActions(const flatbuffers::Vector<flatbuffers::Offset<stored::Action>>* list,
                         std::uint32_t columns) {
    ActionList actions;
    for (std::uint32_t i = 0; i < SizeOf(list) && Spend(16); ++i) {
      const stored::Action& action = *actions.emplace_back(list->Get(i));
      CheckPorts({action.count(), action.inherit()}, columns);
      const auto& systems = *data_.stored->systems();
      if (!Require(std::cmp_less(action.system(), systems.size()) &&
                       SizeOf(action.arguments()) <= kMaxArguments,
                   "action"))
        break;
      const bool child = action.system() >= 0;
      const stored::System& target = child ? *systems.Get(action.system()) : *system_->stored;
      Require(std::cmp_less(action.emitter(), SizeOf(target.emitters())), "action");
      for (const stored::Argument& argument : Items(action.arguments())) {
        Require(argument.target() < (child ? SizeOf(target.params()) : kMaxArguments), "argument");
        CheckPorts({&argument.value()}, columns);
      }
    }
    return actions;
  }

  void CheckSchedule(const stored::Emitter& emitter) {
    const std::uint32_t columns = emitter.emitter_columns();
    const stored::Clock& clock = *emitter.clock();
    const stored::Spawn& spawn = *emitter.spawn();
    CheckPorts({clock.delay(), clock.duration(), clock.sleep(), clock.active(), clock.expire(),
                spawn.rate(), spawn.scatter(), spawn.max()},
               columns);
    if (!Require(SizeOf(clock.triggers()) <= 256 && SizeOf(spawn.bursts()) <= 256 &&
                     SizeOf(emitter.objects()) <= 2,
                 "schedule"))
      return;
    const auto check_timing = [&](const stored::Timing& timing) {
      CheckPorts({&timing.time(), &timing.interval(), &timing.cycles()}, columns);
    };
    for (const stored::Trigger& trigger : Items(clock.triggers())) {
      Require(trigger.column() < columns && trigger.kind() <= stored::TriggerKind::MAX, "trigger");
      check_timing(trigger.timing());
    }
    for (const stored::Burst& burst : Items(spawn.bursts())) {
      check_timing(burst.timing());
      CheckPorts({&burst.count()}, columns);
    }
    for (const stored::ObjectLink& link : Items(emitter.objects())) {
      Require(std::uint64_t{link.column()} + 12 <= columns, "object link");
      CheckPorts({&link.id()}, columns);
    }
  }

  void CheckParticles(const stored::Emitter& emitter) {
    const std::uint32_t columns = emitter.particle_columns();
    const auto is_state = [&](std::uint64_t column) {
      return column > particle::kIndex && column < columns;
    };
    CheckPorts({emitter.stillborn(), emitter.dead()}, emitter.scratch_columns());
    Require(emitter.depth_column() < 0 || is_state(emitter.depth_column()), "depth column");
    if (!Require(SizeOf(emitter.anchored()) <= columns, "anchored column")) return;
    for (const stored::Anchored& anchored : Items(emitter.anchored())) {
      Require(is_state(anchored.column()) && anchored.axis() < 3, "anchored column");
    }
    if (const stored::Collide* collide = emitter.collide()) {
      CheckPorts({collide->enabled(), collide->radius(), collide->birth_enabled(),
                  collide->birth_radius()},
                 emitter.scratch_columns());
      Require(is_state(collide->previous()) && is_state(std::uint64_t{collide->previous()} + 2),
              "collider");
    }
  }

  void CheckForms(const stored::Emitter& emitter) {
    const stored::Look& look = *emitter.look();
    Require(look.form() <= stored::Form::MAX &&
                (look.form() != stored::Form::Model || look.model() < data_.models.size()),
            "form");
    if (const stored::Trail* trail = look.trail()) {
      Require(trail->points() >= 1 && trail->points() <= kMaxTrailPoints &&
                  std::uint64_t{trail->first_column()} + 3 * trail->points() <=
                      emitter.particle_columns(),
              "trail");
    }
    const stored::Weather* weather = emitter.weather();
    if (weather == nullptr ||
        !Require(weather->ports()->size() == weather::kCount && weather->area()->size() == 3,
                 "weather"))
      return;
    system_->has_weather = true;
    for (const stored::Port* port : *weather->ports())
      CheckPorts({port}, emitter.emitter_columns());
  }

  void CheckLook(const stored::Look& look) {
    const std::uint32_t materials = look.materials()->size();
    if (!Require(look.ports()->size() == look::kCount && materials >= 1 && materials <= 64 &&
                     look.facing() <= stored::Facing::MAX,
                 "look")) {
      return;
    }
    for (const stored::Port* port : *look.ports()) CheckPorts({port}, emitter_->scratch_columns());
    for (const stored::Material* material : *look.materials()) {
      Require(std::cmp_less(material->texture(), data_.textures.size()) &&
                  material->blend() <= static_cast<std::uint8_t>(ParticleBlend::kAdd),
              "material");
    }
  }

  EffectData& data_;
  std::size_t allowance_;
  std::string problem_;
  SystemData* system_ = nullptr;
  const stored::Emitter* emitter_ = nullptr;
};

}  // namespace
}  // namespace fx

Result<EffectPtr> OpenEffect(Blob bytes, std::vector<TexturePtr> textures,
                             std::vector<std::shared_ptr<const Model>> models) {
  return OpenEffect(std::move(bytes), std::move(textures), std::move(models), {});
}

Result<EffectPtr> OpenEffect(Blob bytes, std::vector<TexturePtr> textures,
                             std::vector<std::shared_ptr<const Model>> models,
                             std::vector<std::optional<Sprite>> sprites) {
  const ByteView view = bytes.bytes;
  const bool usable = view.size() >= 8 && view.size() < FLATBUFFERS_MAX_BUFFER_SIZE &&
                      reinterpret_cast<std::uintptr_t>(view.data()) % 4 == 0;
  if (!usable) return Failure("the effect is damaged: bad size");
  flatbuffers::Verifier verifier(view.data(), view.size(), 16,
                                 static_cast<flatbuffers::uoffset_t>(view.size() / 8));
  if (!fx::stored::VerifyEffectBuffer(verifier))
    return Failure("the effect is damaged: bad tables");
  auto data = std::make_unique<fx::EffectData>();
  data->bytes = std::move(bytes);
  data->stored = fx::stored::GetEffect(view.data());
  data->textures = std::move(textures);
  data->sprites = std::move(sprites);
  data->sprites.resize(data->textures.size());
  data->models = std::move(models);
  const std::string problem = fx::Opener(*data).Open();
  if (!problem.empty()) return Failure("the effect is damaged: " + problem);
  return std::make_shared<const Effect>(std::move(data));
}

}  // namespace emberbox
