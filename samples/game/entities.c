#include "entities.h"

#include <SDL.h>

static const double kRadians = 3.14159265358979 / 180;

int entity_create(Entities* all, ebx_position position) {
  all->places[all->count] = (Place){position, 0};
  return all->count++;
}

void entity_add_figure(Entities* all, int entity, Figure figure) {
  all->has[entity] |= kHasFigure;
  all->figures[entity] = figure;
}

void entity_add_walker(Entities* all, int entity, Walker walker) {
  all->has[entity] |= kHasWalker;
  all->walkers[entity] = walker;
}

void entity_add_emitter(Entities* all, int entity, Emitter emitter) {
  all->has[entity] |= kHasEmitter;
  all->emitters[entity] = emitter;
}

void entity_remove(Entities* all, int entity, unsigned components) {
  all->has[entity] &= ~components;
}

static bool is_crowded(const Entities* all, int walker, double x, double z) {
  for (int e = 0; e < all->count; ++e) {
    const ebx_position at = all->places[e].position;
    if (e != walker && (all->has[e] & kHasFigure) &&
        (at.x - x) * (at.x - x) + (at.z - z) * (at.z - z) < 0.5)
      return true;
  }
  return false;
}

static void walk(Entities* all, const Level* level, float seconds) {
  for (int e = 0; e < all->count; ++e) {
    if (!(all->has[e] & kHasWalker)) continue;
    Walker* walker = &all->walkers[e];
    Place* place = &all->places[e];
    ebx_position* at = &place->position;
    const double dx = SDL_sin(place->yaw * kRadians);
    const double dz = SDL_cos(place->yaw * kRadians);
    const int ahead = level_ground(level, at->x + dx * 0.6, at->z + dz * 0.6);
    const bool blocked =
        ahead == 0 || ahead > at->y + 1.2 || is_crowded(all, e, at->x + dx * 0.8, at->z + dz * 0.8);
    const float stride = blocked ? 0 : walker->speed * seconds;
    place->yaw += seconds * (blocked ? 200 : walker->turning * SDL_sinf(walker->walked * 0.6F));
    walker->walked += stride;
    at->x += dx * stride;
    at->z += dz * stride;
    const int ground = SDL_max(level_ground(level, at->x, at->z), blocked ? 0 : ahead);
    at->y += SDL_clamp(ground - at->y, -5 * seconds, 5 * seconds);
  }
}

static void show_figures(Entities* all, const Level* level) {
  for (int e = 0; e < all->count; ++e) {
    ebx_model* model = &all->models[e];
    if (!(all->has[e] & kHasFigure)) {
      if (!EBX_IS_NULL(*model)) ebx_model_destroy(*model);
      *model = (ebx_model){0};
      continue;
    }
    if (EBX_IS_NULL(*model)) {
      *model = ebx_model_create(level->world, all->figures[e].asset, NULL);
      ebx_model_set_skin(*model, all->figures[e].skin);
    }
    const Place place = all->places[e];
    ebx_model_move(*model, ebx_transform_from_yaw(place.position, place.yaw, 1));
    level_light_model(level, *model, place.position);
    if (!(all->has[e] & kHasWalker)) continue;
    ebx_model_set(*model, "walk_distance", all->walkers[e].walked);
    ebx_model_set(*model, "walk_speed", all->walkers[e].speed / 2);
  }
}

static void play_emitters(Entities* all, ebx_world world) {
  for (int e = 0; e < all->count; ++e) {
    ebx_effect* effect = &all->effects[e];
    if (!(all->has[e] & kHasEmitter)) {
      if (!EBX_IS_NULL(*effect)) ebx_effect_stop(*effect);
      *effect = (ebx_effect){0};
      continue;
    }
    const Emitter* emitter = &all->emitters[e];
    const ebx_position at = all->places[e].position;
    ebx_effect_def def = ebx_default_effect_def();
    def.transform = ebx_at(at.x, at.y + emitter->height, at.z);
    if (EBX_IS_NULL(*effect)) *effect = ebx_effect_create(world, emitter->asset, &def);
    ebx_effect_move(*effect, def.transform);
    if (emitter->param.name) ebx_effect_set(*effect, emitter->param.name, emitter->param.value);
  }
}

void entities_update(Entities* all, const Level* level, float seconds) {
  walk(all, level, seconds);
  show_figures(all, level);
  play_emitters(all, level->world);
}
