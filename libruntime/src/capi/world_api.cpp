// Worlds, and the Luanti packets that they play.

#include <cmath>

#include "capi/world.h"
#include "emberbox/internal/files.h"

using namespace emberbox;
using namespace emberbox::capi;

namespace {

void Check(const ebx_view& view) {
  Require(std::isfinite(view.eye.x + view.eye.y + view.eye.z) && AllFinite(FromC(view.right)) &&
              AllFinite(FromC(view.up)) &&
              AllFinite({{view.aspect, view.height, view.near_plane, view.far_plane}}),
          kNotFinite);
  Require(view.aspect > 0, "the view's aspect must be above 0");
  Require(view.far_plane > view.near_plane && (view.orthographic || view.near_plane > 0),
          "the view's far plane must lie beyond its near one, and in perspective that beyond 0");
  Require(view.orthographic ? view.height > 0 : view.field_of_view > 0 && view.field_of_view < 180,
          "the view needs a field of view between 0 and 180, or if orthographic a height");
  Require(view.quads == nullptr || (view.quad_uvs != nullptr && view.quad_axes != nullptr),
          "the view's quads, quad_uvs and quad_axes go together");
}

/// For the calls that can only succeed or throw.
template <typename Call>
bool Change(ebx_world world, const char* function, const Call& call) {
  return WithWorld(world, function, [&](World& own) {
    call(own);
    return true;
  });
}

luanti::Client& ClientOf(World& world) {
  Require(world.luanti.has_value(), "ebx_luanti_begin has not been called for this world");
  return *world.luanti;
}

void GiveBack(WorldCell& cell) {
  const std::lock_guard lock(cell.context->cells_mutex);
  cell.context->free_cells.push_back(&cell);
}

}  // namespace

ebx_world ebx_world_create(ebx_context* context, const ebx_world_def* def) {
  return Guard(context, __func__, [&] {
    Require(context != nullptr, "the context is NULL");
    const std::lock_guard lock(context->cells_mutex);
    if (context->free_cells.empty())
      context->free_cells.push_back(&context->cells.emplace_back(context));
    WorldCell& cell = *context->free_cells.back();
    cell.world = std::make_unique<World>(cell, Complete(def, ebx_default_world_def()));
    context->free_cells.pop_back();
    return ebx_world{&cell, 0, cell.base};
  });
}

bool ebx_world_destroy(ebx_world world) {
  const char* function = __func__;
  return Guard(ContextOf(world.owner), function, [&] {
    auto* cell = static_cast<WorldCell*>(world.owner);
    if (const Entry entry(world.owner, world.generation, true); entry.world() != nullptr) {
      cell->base += entry.world()->generations() + 1;
      cell->world.reset();
    } else {
      Note(function, "the handle is null or stale");
      return false;
    }
    GiveBack(*cell);
    return true;
  });
}

bool ebx_world_is_valid(ebx_world world) {
  return world.owner != nullptr && static_cast<WorldCell*>(world.owner)->base == world.generation;
}

bool ebx_world_step(ebx_world world, double seconds) {
  return Change(world, __func__, [&](World& own) { own.Step(seconds, false); });
}

bool ebx_world_step_to(ebx_world world, double time) {
  return Change(world, __func__, [&](World& own) { own.Step(time, true); });
}

const ebx_frame* ebx_world_draw(ebx_world world, const ebx_view* view) {
  return WithWorld(world, __func__, [&](World& own) {
    const ebx_view whole = Complete(view, ebx_default_view());
    Check(whole);
    return &own.Draw(whole);
  });
}

bool ebx_world_set_host(ebx_world world, const ebx_host* host) {
  return Change(world, __func__, [&](World& own) { own.SetHost(host); });
}

bool ebx_world_set_limits(ebx_world world, const ebx_limits* limits) {
  return Change(world, __func__, [&](World& own) { own.SetLimits(limits); });
}

bool ebx_world_set_viewer(ebx_world world, ebx_position position) {
  return Change(world, __func__, [&](World& own) {
    Require(std::isfinite(position.x + position.y + position.z), kNotFinite);
    own.effects().SetViewer(FromC(position));
  });
}

bool ebx_world_set_color(ebx_world world, const char* name, const ebx_color* color) {
  return Change(world, __func__, [&](World& own) { own.SetColor(Text(name), color); });
}

bool ebx_world_set_light_curve(ebx_world world, const float brightness[16]) {
  return Change(world, __func__, [&](World& own) {
    std::array<float, 16> curve{};
    std::copy_n(&Needed(brightness), curve.size(), curve.begin());
    Require(AllFinite(curve), kNotFinite);
    own.effects().SetLightCurve(curve);
  });
}

bool ebx_world_clear_particles(ebx_world world) {
  return Change(world, __func__, [](World& own) { own.effects().ClearParticles(); });
}

bool ebx_world_clear_effects(ebx_world world) {
  return Change(world, __func__, [](World& own) { own.effects().Clear(); });
}

bool ebx_world_copy(ebx_world to, ebx_world from) {
  const char* function = __func__;
  return WithWorld(to, function, [&](World& target) {
    return EBX_EQUAL(to, from) || WithWorld(from, function, [&](World& source) {
             Require(&source.context() == &target.context(),
                     "the worlds are of different contexts");
             target.CopyFrom(source);
             return true;
           });
  });
}

uint64_t ebx_world_hash(ebx_world world) {
  return WithWorld(world, __func__, [](World& own) { return own.effects().Hash(); });
}

const ebx_stats* ebx_world_stats(ebx_world world) {
  return WithWorld(world, __func__, [](World& own) { return &own.Stats(); });
}

const ebx_event* ebx_world_event(ebx_world world, uint32_t index) {
  return WithWorld(world, __func__, [&](World& own) {
    return index < own.events().size() ? &own.events()[index] : nullptr;
  });
}

bool ebx_world_each_emitter(ebx_world world, ebx_emitter_visitor* visit, void* user) {
  TextArena text;
  std::vector<ebx_emitter_state> states;
  const bool listed = Change(world, __func__, [&](World& own) {
    Require(visit != nullptr, "the visitor is NULL");
    for (const EmitterState& e : own.effects().Emitters()) {
      states.push_back({own.Wrap<ebx_effect>(e.effect), text.Copy(e.name), text.Copy(e.layer),
                        ToC(e.position), e.particles, e.emitting});
    }
  });
  for (std::size_t i = 0; listed && i < states.size(); ++i) visit(user, &states[i]);
  return listed;
}

bool ebx_luanti_begin(ebx_world world, int protocol, const char* media_folder) {
  return Change(world, __func__, [&](World& own) {
    luanti::ClientOptions options{.protocol = protocol, .seed = own.Seed(EBX_NEXT_SEED)};
    if (media_folder != nullptr) {
      options.media = [&files = own.context().files,
                       folder = PathFromUtf8(media_folder)](std::string_view name) {
        return files.Read(folder / PathFromUtf8(name)).value_or(Bytes());
      };
    }
    own.luanti.emplace(own.effects(), std::move(options));
  });
}

bool ebx_luanti_receive(ebx_world world, uint16_t command, const void* payload, size_t size) {
  return Change(world, __func__, [&](World& own) {
    Require(payload != nullptr || size == 0, "the payload is NULL");
    Diagnostics diagnostics;
    ClientOf(own).Receive(static_cast<luanti::Command>(command),
                          {static_cast<const std::uint8_t*>(payload), size}, diagnostics);
    own.context().files.Conclude(diagnostics);
  });
}

ebx_effect ebx_luanti_find_spawner(ebx_world world, uint32_t id) {
  return WithWorld(world, __func__,
                   [&](World& own) { return own.Wrap<ebx_effect>(ClientOf(own).FindSpawner(id)); });
}

bool ebx_luanti_forget_media(ebx_world world) {
  return Change(world, __func__, [](World& own) { ClientOf(own).ForgetMedia(); });
}
