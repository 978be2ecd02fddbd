// A rainy night with a crowd of creatures, made from one pack and the public API.

#include <emberbox/emberbox.h>
#include <emberbox/emberbox_gl.h>
#include <stdio.h>

#include "entities.h"
#include "level.h"
#include "screen.h"

static const char kUsage[] =
    "usage: emberbox-game [--pack FILE] [--creatures N] [--size WxH] [--frames N]\n"
    "                     [--screenshot FILE.bmp]\n"
    "Keys: S splits the screen, R turns the rain on and off, B breaks blocks, Escape quits.\n"
    "The pack is reloaded whenever it changes. With --frames, each lasts 1/30 s of the game's\n"
    "time. The screenshot is written twice a second, and at the last frame.\n";

typedef struct Options {
  const char *pack, *screenshot;
  int creatures, width, height, frames;
} Options;

typedef struct Game {
  ebx_world world;
  ebx_asset flame, rain;
  Level level;
  Entities entities;
  int weather, first_creature;  // Entities.
  bool split;
  double time, next_accident;
  uint32_t random;
} Game;

static bool parse_options(int argc, char** argv, Options* options) {
  for (int i = 1; i < argc; i += 2) {
    const char* value = argv[i + 1];
    if (!value) return false;
    if (SDL_strcmp(argv[i], "--pack") == 0) {
      options->pack = value;
    } else if (SDL_strcmp(argv[i], "--screenshot") == 0) {
      options->screenshot = value;
    } else if (SDL_strcmp(argv[i], "--creatures") == 0) {
      options->creatures = SDL_clamp(SDL_atoi(value), 1, kMostEntities - kTorches - 1);
    } else if (SDL_strcmp(argv[i], "--frames") == 0) {
      options->frames = SDL_atoi(value);
    } else if (SDL_strcmp(argv[i], "--size") != 0 ||
               SDL_sscanf(value, "%dx%d", &options->width, &options->height) != 2) {
      return false;
    }
  }
  return true;
}

static int random_below(Game* game, int end) {
  game->random = game->random * 1664525 + 1013904223;
  return (int)((game->random >> 8) % (uint32_t)end);
}

static void toggle_emitter(Game* game, int entity, Emitter emitter) {
  if (game->entities.has[entity] & kHasEmitter) {
    entity_remove(&game->entities, entity, kHasEmitter);
  } else {
    entity_add_emitter(&game->entities, entity, emitter);
  }
}

static void toggle_rain(Game* game) { toggle_emitter(game, game->weather, (Emitter){game->rain}); }

static void break_block(Game* game) {
  const int x = random_below(game, kLevelSide);
  level_disturb(&game->level, x, random_below(game, kLevelSide));
}

static void populate(Game* game, ebx_context* context, int creatures) {
  static const char* const kKinds[][2] = {{"zombie", NULL}, {"pig", "pink"},   {"cow", NULL},
                                          {"wolf", "snow"}, {"creeper", NULL}, {"chicken", NULL}};
  Entities* all = &game->entities;
  game->flame = ebx_asset_find(context, "flame");
  game->rain = ebx_asset_find(context, "rain");
  level_create(&game->level, context, game->world);
  for (int i = 0; i < kTorches; ++i) {
    const ebx_position head = game->level.torches[i];
    entity_add_figure(all, entity_create(all, (ebx_position){head.x, head.y - 1, head.z}),
                      (Figure){ebx_asset_find(context, "torch")});
  }
  game->weather = entity_create(all, (ebx_position){kLevelSide / 2.0, 14, kLevelSide / 2.0});
  toggle_rain(game);
  game->first_creature = all->count;
  for (int i = 0; i < creatures; ++i) {
    const double x = 1.5 + random_below(game, kLevelSide - 2);
    const double z = 1.5 + random_below(game, kLevelSide - 2);
    const int entity = entity_create(all, (ebx_position){x, level_ground(&game->level, x, z), z});
    const char* const* kind = kKinds[(size_t)i % SDL_arraysize(kKinds)];
    all->places[entity].yaw = (float)random_below(game, 360);
    entity_add_figure(all, entity, (Figure){ebx_asset_find(context, kind[0]), kind[1]});
    const float speed = 0.8F + (float)random_below(game, 80) / 100;
    entity_add_walker(all, entity, (Walker){speed, (float)random_below(game, 80) - 40});
  }
}

static void update(Game* game, float seconds) {
  for (game->time += seconds; game->next_accident < game->time; game->next_accident += 0.25) {
    break_block(game);
    // Every sixth creature is a zombie, and those catch fire and go out again.
    const int zombies = (game->entities.count - game->first_creature + 5) / 6;
    if (random_below(game, 3) == 0) {
      toggle_emitter(game, game->first_creature + 6 * random_below(game, zombies),
                     (Emitter){game->flame, 1.5F, {"width", 0.35F}});
    }
  }
  entities_update(&game->entities, &game->level, seconds);
  ebx_world_step(game->world, seconds);
}

// One camera circles the level, and the other follows a creature.
static bool draw(const Game* game, ebx_gl* gl, const Screen* screen) {
  const int width = game->split ? screen->width / 2 : screen->width;
  for (int player = 0; player <= game->split && width > 0 && screen->height > 0; ++player) {
    ebx_position target = {kLevelSide / 2.0, 1, kLevelSide / 2.0};
    if (player == 1) target = game->entities.places[game->first_creature].position;
    target.y += 1;
    const double away = player == 1 ? 6.5 : game->split ? 22 : 17;
    const double turn = game->time * 0.1 + player * 2;
    const ebx_position eye = {target.x + away * SDL_sin(turn), target.y + away * 0.65,
                              target.z + away * SDL_cos(turn)};
    ebx_view view = ebx_default_view();
    ebx_view_look_at(&view, eye, target);
    view.aspect = (float)width / (float)screen->height;
    view.depth_ranges = true;
    if (!ebx_gl_draw(gl, ebx_world_draw(game->world, &view), player * width, 0, width,
                     screen->height, EBX_GL_ALL))
      return false;
  }
  if (game->split) screen_fill(screen, width - 1, 0, 2, screen->height, 0);
  return true;
}

static bool handle_input(Game* game) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
    if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
    if (key == SDLK_s) game->split = !game->split;
    if (key == SDLK_r) toggle_rain(game);
    for (int i = 0; key == SDLK_b && i < 20; ++i) break_block(game);
  }
  return true;
}

static double now(void) {
  return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

// Returns why it had to end, or NULL.
static const char* run(Game* game, ebx_context* context, ebx_gl* gl, Screen* screen,
                       const Options* options) {
  char status[128] = "";
  double last_frame = now(), last_status = last_frame, updating = 0;
  for (int frame = 1, counted = 1; handle_input(game); ++frame, ++counted) {
    const double start = now();
    if (ebx_context_poll(context) > 0) puts("reloaded");
    update(game, options->frames > 0 ? 1.0F / 30 : (float)SDL_min(start - last_frame, 0.1));
    last_frame = start;
    updating += now() - start;

    screen_begin(screen);
    if (!draw(game, gl, screen)) return ebx_gl_last_error();
    const bool report = now() - last_status > 0.5 || frame == options->frames;
    if (report) {
      const ebx_stats* stats = ebx_world_stats(game->world);
      SDL_snprintf(status, sizeof status, "frame %.1f ms  update %.2f ms  %d models  %d particles",
                   1000 * (now() - last_status) / counted, 1000 * updating / counted,
                   (int)stats->models, (int)stats->particles);
      last_status = now();
      updating = counted = 0;
    }
    screen_print(screen, status);
    if (report && options->screenshot) {
      if (!screen_save(screen, options->screenshot)) return SDL_GetError();
      puts(status);
    }
    fflush(stdout);
    SDL_GL_SwapWindow(screen->window);
    if (frame == options->frames) break;
  }
  return NULL;
}

int main(int argc, char** argv) {
  static Game game = {.split = true};
  Options options = {.pack = GAME_PACK, .creatures = 42, .width = 1280, .height = 720};
  if (!parse_options(argc, argv, &options)) {
    fputs(kUsage, stderr);
    return 2;
  }
  ebx_context* context = ebx_context_create(NULL);
  Screen screen = {0};
  ebx_gl* gl = NULL;
  const char* failure = NULL;
  if (EBX_IS_NULL(ebx_pack_watch(context, options.pack))) {
    failure = "there are no assets to play";
  } else if (!screen_open(&screen, options.width, options.height)) {
    failure = SDL_GetError();
  } else {
    gl = ebx_gl_create(SDL_GL_GetProcAddress);
    if (!gl) failure = ebx_gl_last_error();
  }
  if (!failure) {
    game.world = ebx_world_create(context, NULL);
    populate(&game, context, options.creatures);
    failure = run(&game, context, gl, &screen, &options);
  }
  if (failure) fprintf(stderr, "emberbox-game: %s\n", failure);
  ebx_gl_destroy(gl);
  screen_close(&screen);
  ebx_context_destroy(context);
  return failure ? 1 : 0;
}
