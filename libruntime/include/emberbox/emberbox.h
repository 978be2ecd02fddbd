/// Emberbox for games, in C99. This header is the reference, and docs/games.md is the guide.
///
///     ebx_context* context = ebx_context_create(NULL);
///     ebx_pack_open(context, "game.ebpack");
///     ebx_world world = ebx_world_create(context, NULL);
///     ebx_model boar = ebx_model_create(world, ebx_asset_find(context, "boar"), NULL);
///     ebx_model_play(boar, "trot", NULL);
///
///     ebx_world_step(world, seconds);  // Each frame.
///     const ebx_frame* frame = ebx_world_draw(world, &view);
///
/// UNITS are metres, seconds and degrees, with +Y up. Models stand on their position and face +Z.
/// Text and paths are UTF-8.
///
/// HANDLES are small values to copy freely, and all zeros is the null handle. One whose object has
/// gone is stale, and using it is an error like any other. Only ebx_context_destroy ends them.
///
/// ERRORS: a call that fails returns false, 0, NULL or a null handle, and leaves a
/// message for ebx_last_error. It is logged too, unless the cause is routine: a null or stale
/// handle, or a world that is full.
///
/// STRUCTS that go in begin as a copy of their ebx_default_ function's result; where they are
/// optional, NULL means just that. They record their size, and structs that may grow come out by
/// pointer, so a program keeps working with a newer library. What a struct points at is needed only
/// during the call, apart from each `user`.
///
/// THREADS: any thread may use a context, its packs and its assets at any time. A world, with its
/// models and effects, is for one thread at a time, and different worlds may run at once. A call
/// that finds its world in use, by another thread or from inside a callback, fails. Callbacks run
/// on the thread that made the call, unless ebx_host.concurrent is set; they must return normally.
#ifndef EMBERBOX_EMBERBOX_H
#define EMBERBOX_EMBERBOX_H

#include "emberbox/draw_data.h"

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-using, bugprone-macro-parentheses)

/// Such as "1.2.3".
EBX_API const char* ebx_version(void);
/// The instruction set in use, such as "avx2". Results are bit-identical on all of them.
EBX_API const char* ebx_simd_name(void);
/// Why this thread's last failed call failed. It lasts until the next one does.
EBX_API const char* ebx_last_error(void);

// ---- Handles and geometry ----------------------------------------------------------------------

/// Holds assets and worlds.
typedef struct ebx_context ebx_context;

#define EBX_HANDLE(name)       \
  typedef struct name {        \
    void* owner;               \
    uint32_t slot, generation; \
  } name

EBX_HANDLE(ebx_pack);    ///< An open file of assets.
EBX_HANDLE(ebx_asset);   ///< A kind of model or effect, or a texture. It outlasts reloads.
EBX_HANDLE(ebx_world);   ///< Plays models and effects.
EBX_HANDLE(ebx_model);   ///< One creature or thing in a world.
EBX_HANDLE(ebx_effect);  ///< One playing effect. It goes stale by itself when that has ended.
#undef EBX_HANDLE

/// For handles of any type.
#define EBX_IS_NULL(handle) ((handle).owner == NULL)
#define EBX_EQUAL(a, b) \
  ((a).owner == (b).owner && (a).slot == (b).slot && (a).generation == (b).generation)

typedef struct ebx_box {
  ebx_position min, max;
} ebx_box;

/// Where something stands, and how it is turned and scaled.
typedef struct ebx_transform {
  ebx_position position;
  float basis[3][3];  ///< The rows of a matrix that acts on column vectors.
} ebx_transform;

/// Unturned, at a place.
static inline ebx_transform ebx_at(double x, double y, double z) {
  const ebx_transform transform = {{x, y, z}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  return transform;
}
/// A yaw of 90 faces +X. These two give the same bits on every system.
EBX_API ebx_transform ebx_transform_from_yaw(ebx_position position, float yaw, float scale);
/// `xyzw` need not have length 1.
EBX_API ebx_transform ebx_transform_from_quaternion(ebx_position position, const float xyzw[4],
                                                    float scale);

// ---- Contexts ----------------------------------------------------------------------------------

typedef enum ebx_severity { EBX_WARNING, EBX_ERROR } ebx_severity;

typedef struct ebx_context_def {
  uint32_t struct_size;
  void* user;  ///< Given to each callback. Any thread that uses the context may call them.
  /// A problem in a file reads "file:line:column: error: cause". The default writes to stderr.
  void (*log)(void* user, ebx_severity severity, const char* message);
  /// Takes the disk's place: returns a file's bytes and size, or NULL if there is no such file.
  /// They are handed to `release_file`, if that is set, once they have been copied.
  const void* (*read_file)(void* user, const char* path, size_t* size);
  void (*release_file)(void* user, const void* bytes);
  /// Both or neither. They supply the memory that grows with what is played: particles and draw
  /// data. Assets and bookkeeping use C++'s operator new. NULL fails the call that needed it.
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*deallocate)(void* user, void* memory, size_t size, size_t alignment);
  /// For JSON: more folders to look for textures, bases and child effects in; the folder behind
  /// "emberbox:NAME", if not the installed one; and whether a missing texture is an error.
  const char* const* search;
  size_t search_count;
  const char* shipped;
  bool require_textures;
} ebx_context_def;

static inline ebx_context_def ebx_default_context_def(void) {
  ebx_context_def def;
  memset(&def, 0, sizeof def);
  def.struct_size = sizeof def;
  return def;
}

EBX_API ebx_context* ebx_context_create(const ebx_context_def* def);
/// Destroys its worlds and assets too. No other call on it may be running. NULL is harmless.
EBX_API void ebx_context_destroy(ebx_context* context);

// ---- Packs -------------------------------------------------------------------------------------

/// Opens an `.ebpack`, or a `*.model.json` or `*.fx.json` as a pack of one asset. An `.ebpack` may
/// come from anyone: each asset is checked when it is first looked up. It is mapped, so while it is
/// open it may be replaced but not written to.
EBX_API ebx_pack ebx_pack_open(ebx_context* context, const char* path);
/// The same for a file that will change: it is copied, and ebx_context_poll reloads it.
EBX_API ebx_pack ebx_pack_watch(ebx_context* context, const char* path);
/// The same from memory, which is copied. `path` names it, and JSON's references start there.
EBX_API ebx_pack ebx_pack_open_memory(ebx_context* context, const void* bytes, size_t size,
                                      const char* path);
/// Its assets' handles go stale. Models and effects that are playing keep what they need.
EBX_API bool ebx_pack_close(ebx_pack pack);

/// Assets are in the order of their names, which is that of the ids in a generated header.
EBX_API uint32_t ebx_pack_asset_count(ebx_pack pack);
EBX_API ebx_asset ebx_pack_asset(ebx_pack pack, uint32_t index);

/// Reads the file again. If anything in it is bad, this fails and the old assets stay. Otherwise
/// each world swaps the assets that differ at its next step: a model keeps its clips, settings and
/// skin by name, and an effect starts again with its params. All handles go on working, apart from
/// those of assets that the file no longer has.
EBX_API bool ebx_pack_reload(ebx_pack pack);
EBX_API bool ebx_pack_reload_memory(ebx_pack pack, const void* bytes, size_t size);
/// Reloads each watched pack whose files have changed on disk, and returns how many it reloaded.
/// A bad file is logged once. It costs a look at each file's time, so it can run every frame.
EBX_API uint32_t ebx_context_poll(ebx_context* context);

// ---- Assets ------------------------------------------------------------------------------------

/// Looks in every open pack, the last opened first, so that a mod can replace the game's assets.
EBX_API ebx_asset ebx_asset_find(ebx_context* context, const char* name);
EBX_API bool ebx_asset_is_valid(ebx_asset asset);

/// The ebx_asset_create functions make assets with no file, which belong to no pack. This one
/// compiles a model or an effect, which may vary another with `extends`.
EBX_API ebx_asset ebx_asset_create_from_json(ebx_context* context, const char* json);

typedef enum ebx_shape {
  EBX_SHAPE_POINT,
  EBX_SHAPE_SPHERE,
  EBX_SHAPE_CONE,  ///< Around +Y.
  EBX_SHAPE_DISC,
  EBX_SHAPE_BOX
} ebx_shape;

/// Each particle draws a value between the two.
typedef struct ebx_range {
  float min, max;
} ebx_range;

/// The common fields of an effect with one emitter.
typedef struct ebx_emitter_def {
  uint32_t struct_size;
  float rate;      ///< Births a second.
  uint32_t burst;  ///< Births at the start.
  float duration;  ///< 0 runs until it is stopped.
  uint32_t max_particles;
  ebx_shape shape;
  float radius, cone_angle;
  ebx_vec3 box_size;
  ebx_range lifetime, speed, size, angle, spin;  ///< `speed` is outward from the shape.
  ebx_vec3 velocity, acceleration;
  float drag;
  float end_size;  ///< Multiplies `size` by the end of life.
  ebx_color start_color, end_color;
  ebx_blend blend;
  const char* texture;  ///< The path of an image; NULL for a disc.
  bool local;           ///< Particles move with the emitter.
} ebx_emitter_def;

static inline ebx_emitter_def ebx_default_emitter_def(void) {
  const ebx_color white = {1, 1, 1, 1};
  ebx_emitter_def def;
  memset(&def, 0, sizeof def);
  def.struct_size = sizeof def;
  def.max_particles = 1000;
  def.cone_angle = 30;
  def.lifetime.min = def.lifetime.max = def.size.min = def.size.max = def.end_size = 1;
  def.start_color = def.end_color = white;
  def.blend = EBX_BLEND_ALPHA;
  return def;
}

EBX_API ebx_asset ebx_asset_create_emitter(ebx_context* context, const ebx_emitter_def* def);

/// An image of the game's own, for skins and tiles; `pixels` is as in ebx_texture, and is copied.
/// For tiles it may be NULL: a renderer that already has the image then knows it by `name`.
EBX_API ebx_asset ebx_asset_create_texture(ebx_context* context, const char* name, uint32_t width,
                                           uint32_t height, const uint8_t* pixels);
/// The same from the bytes of a PNG, JPEG, TGA, BMP or GIF file.
EBX_API ebx_asset ebx_asset_create_image(ebx_context* context, const char* name, const void* bytes,
                                         size_t size);
/// For assets that belong to no pack. What is playing keeps what it needs.
EBX_API bool ebx_asset_destroy(ebx_asset asset);

typedef enum ebx_asset_kind { EBX_ASSET_MODEL, EBX_ASSET_EFFECT, EBX_ASSET_TEXTURE } ebx_asset_kind;

typedef struct ebx_asset_info {
  const char* name;
  const char* description;
  ebx_asset_kind kind;
  int32_t version_tag;  ///< A model's `modelVersion`.
  float tick_rate;      ///< An effect's steps a second.
  bool is_2d;           ///< The effect lies in the XY plane.
  /// Around a model as it first stands; or all that an effect can reach, if that can be known.
  bool has_bounds;
  ebx_box bounds;
} ebx_asset_info;

/// The named things in an asset, with the fields of ebx_item that each kind fills.
typedef enum ebx_item_kind {
  EBX_PART,        ///< `parent`: its parent part.
  EBX_LOCATOR,     ///< `parent`: its part.
  EBX_CLIP,        ///< `value`: its length. `loops`, `automatic`.
  EBX_SETTING,     ///< A param or an input. `value`: its default. `min`, `max`, `text`: its help.
  EBX_SKIN,        ///< Just a name.
  EBX_LAYER,       ///< Just a name.
  EBX_MATERIAL,    ///< `text`: its tag.
  EBX_ATTACHMENT,  ///< An effect that the model wears. `parent`: its part.
  EBX_MAP_TEX,     ///< `uv`: its offset, in texels.
  EBX_EMITTER      ///< `text`: its layer. `value`: the most particles that it is expected to have.
} ebx_item_kind;

typedef struct ebx_item {
  const char* name;
  const char* text;
  const char* parent;  ///< "" if it has none.
  float value, min, max;
  float uv[2];
  bool loops, automatic;
} ebx_item;

/// What these return lasts until the asset is reloaded or goes stale.
EBX_API const ebx_asset_info* ebx_asset_describe(ebx_asset asset);
/// NULL past the last one, which is no error.
EBX_API const ebx_item* ebx_asset_item(ebx_asset asset, ebx_item_kind kind, uint32_t index);
/// NULL if it has none of that name, which is no error.
EBX_API const ebx_item* ebx_asset_find_item(ebx_asset asset, ebx_item_kind kind, const char* name);

// ---- The game's side of a world ----------------------------------------------------------------

/// Collects the answer to ebx_host.find_solids.
typedef struct ebx_solids ebx_solids;
EBX_API void ebx_solids_add(ebx_solids* solids, ebx_box box);

/// Levels from 0 to 15. `sky` is already dimmed for the time of day.
typedef struct ebx_light {
  float sky, block;
} ebx_light;

/// How bright a level is drawn, from 0 to 1, unless a world has a light curve of its own.
EBX_API float ebx_light_brightness(float level);

/// The look of one face of a block, or of an item.
typedef struct ebx_tile {
  ebx_asset texture;  ///< A null handle draws nothing, like air.
  ebx_uv_rect uv;
  ebx_color tint;
  bool translucent;
} ebx_tile;

/// What effects ask of the game. Any may be NULL; with none, all is fully lit air. Within one call
/// to a world, equal questions must get equal answers.
typedef struct ebx_host {
  uint32_t struct_size;
  void* user;
  /// Adds the solid boxes that touch `region`: the terrain's, and with `objects` those of creatures
  /// too. The runtime sweeps particles through them. Add an unloaded chunk as solid, or as nothing.
  void (*find_solids)(void* user, const ebx_box* region, bool objects, ebx_solids* solids);
  /// `levels` arrives fully lit.
  void (*find_light)(void* user, const ebx_position* points, size_t count, ebx_light* levels);
  /// Sets `inside[i]`, which arrives 0, where a point is in `medium`, such as "water" or "air".
  void (*find_medium)(void* user, const char* medium, const ebx_position* points, size_t count,
                      uint8_t* inside);
  /// For effects that follow an object of the game's. False while it is not there.
  bool (*find_object)(void* user, uint32_t id, ebx_transform* transform);
  /// `face` is from 0 to 5: +Y, -Y, +X, -X, +Z, -Z. `tile` arrives whole and untinted. With false,
  /// the effect's own texture stands in.
  bool (*find_tile)(void* user, int32_t id, int32_t data, int32_t face, ebx_tile* tile);

  /// The game's job system: calls task(data, i) for each i below `count`, on any threads and in any
  /// order, and returns when all have. Large emitters are then stepped and drawn in up to `workers`
  /// parts, with the same bits as without.
  void (*run_tasks)(void* user, void (*task)(void* data, uint32_t index), void* data,
                    uint32_t count);
  uint32_t workers;
  /// Tasks may call find_solids, find_light and find_medium, several at once. Without this, the
  /// emitters that need those stay on the calling thread.
  bool concurrent;
} ebx_host;

static inline ebx_host ebx_default_host(void) {
  ebx_host host;
  memset(&host, 0, sizeof host);
  host.struct_size = sizeof host;
  return host;
}

// ---- Worlds ------------------------------------------------------------------------------------

typedef struct ebx_layer_cap {
  const char* layer;
  size_t particles;  ///< Past this many, the layer's oldest go.
} ebx_layer_cap;

/// A number that is not 0 overrules the preset's.
typedef struct ebx_limits {
  uint32_t struct_size;
  /// "unlimited" (or NULL), "console", "standard", "highPerformance" or "lowMemory".
  const char* preset;
  size_t particles;  ///< In the whole world: 4 million in every preset.
  size_t particles_per_emitter, emitters, initial_pool, events_per_step;
  const ebx_layer_cap* layers;
  size_t layer_count;
} ebx_limits;

static inline ebx_limits ebx_default_limits(void) {
  ebx_limits limits;
  memset(&limits, 0, sizeof limits);
  limits.struct_size = sizeof limits;
  return limits;
}

typedef struct ebx_world_def {
  uint32_t struct_size;
  const ebx_host* host;
  const ebx_limits* limits;
  /// The first instance with EBX_NEXT_SEED gets this, the next one more, and so on.
  uint64_t seed;
  /// Plays weather as ordinary particles, born around the viewer, which can collide.
  bool weather_as_particles;
} ebx_world_def;

static inline ebx_world_def ebx_default_world_def(void) {
  ebx_world_def def;
  memset(&def, 0, sizeof def);
  def.struct_size = sizeof def;
  return def;
}

#define EBX_NEXT_SEED UINT64_MAX

/// Its state is a function of its assets, the calls made and the host's answers, on any processor.
EBX_API ebx_world ebx_world_create(ebx_context* context, const ebx_world_def* def);
/// Its models and effects go with it.
EBX_API bool ebx_world_destroy(ebx_world world);
EBX_API bool ebx_world_is_valid(ebx_world world);

/// Runs every fixed step that falls due, and poses every model. Less than 0 counts as 0, and more
/// than a minute as one minute. If memory runs out, the world can only be destroyed.
EBX_API bool ebx_world_step(ebx_world world, double seconds);
/// Goes on to a time on the world's clock, which starts at 0, however far off that is.
EBX_API bool ebx_world_step_to(ebx_world world, double time);

/// The frame, and all that it points at, lasts until this world is next drawn or destroyed. Another
/// thread may read it meanwhile, even during a step.
EBX_API const ebx_frame* ebx_world_draw(ebx_world world, const ebx_view* view);

EBX_API bool ebx_world_set_host(ebx_world world, const ebx_host* host);
EBX_API bool ebx_world_set_limits(ebx_world world, const ebx_limits* limits);
/// Weather follows this place, which is usually the camera's.
EBX_API bool ebx_world_set_viewer(ebx_world world, ebx_position position);
/// Replaces an entry of effect files' `colors`; NULL restores it. Item 3 of a list is "name.3".
EBX_API bool ebx_world_set_color(ebx_world world, const char* name, const ebx_color* color);
/// The brightness, from 0 to 1, of each light level.
EBX_API bool ebx_world_set_light_curve(ebx_world world, const float brightness[16]);
/// Removes every particle. Emitters go on.
EBX_API bool ebx_world_clear_particles(ebx_world world);
/// Removes every effect, those that models wear included.
EBX_API bool ebx_world_clear_effects(ebx_world world);

/// Makes `to` play exactly as `from` would, keeping its own host. For a rollback, copy a world to a
/// spare one and later back: the handles that it had then work again, and newer ones must be
/// dropped. Both are of one context. It ends ebx_luanti_begin in `to`.
EBX_API bool ebx_world_copy(ebx_world to, ebx_world from);
/// Covers the exact bits of every particle and emitter, as `hash` in `emberbox dump` does.
EBX_API uint64_t ebx_world_hash(ebx_world world);

typedef struct ebx_stats {
  double time;
  size_t models, effects, emitters, particles;
  size_t bytes;  ///< Of particle and emitter state, spare room included.
  uint64_t dropped_particles, dropped_effects, dropped_events;  ///< All that limits have refused.
} ebx_stats;

/// It lasts until the next call of this on the world.
EBX_API const ebx_stats* ebx_world_stats(ebx_world world);

typedef enum ebx_event_kind {
  EBX_EVENT_CLIP,      ///< A clip's timeline passed an event,
  EBX_EVENT_SOUND,     ///< or a sound,
  EBX_EVENT_PARTICLE,  ///< or an effect, which has started if the model has one of that name.
  EBX_EVENT_NOTIFY     ///< An effect's `notify` action fired.
} ebx_event_kind;

typedef struct ebx_event {
  ebx_event_kind kind;
  const char* name;
  ebx_position position;  ///< Of the locator or the model after the step; or of the particle.
  ebx_vec3 velocity;      ///< Of the particle.
  ebx_model model;        ///< With `clip` and `locator`, for a clip's events.
  const char* clip;
  const char* locator;
  ebx_effect effect;  ///< It may have ended already.
} ebx_event;

/// What fired during the last step: clips' events, then effects'. NULL past the last one. Events
/// last until the next step.
EBX_API const ebx_event* ebx_world_event(ebx_world world, uint32_t index);

typedef struct ebx_emitter_state {
  ebx_effect effect;
  const char* name;  ///< "child/emitter" for the emitters of a child effect.
  const char* layer;
  ebx_position position;
  size_t particles;
  bool emitting;  ///< It is not paused or stopped, and has births to come.
} ebx_emitter_state;

typedef struct ebx_particle_state {
  ebx_effect effect;
  const char* emitter;
  uint32_t index;  ///< How many the emitter bore before it.
  ebx_position position;
  ebx_vec3 velocity;
  float age, lifetime;
  float size[2];
  float angle;
  ebx_color color;
  ebx_uv_rect uv;
} ebx_particle_state;

typedef void ebx_emitter_visitor(void* user, const ebx_emitter_state* emitter);
typedef void ebx_particle_visitor(void* user, const ebx_particle_state* particle);

/// For tools and debugging. These list the state first, oldest first, so `visit` may use the world.
EBX_API bool ebx_world_each_emitter(ebx_world world, ebx_emitter_visitor* visit, void* user);
EBX_API bool ebx_world_each_particle(ebx_world world, ebx_particle_visitor* visit, void* user);

// ---- Models ------------------------------------------------------------------------------------

typedef struct ebx_model_def {
  uint32_t struct_size;
  ebx_transform transform;
  uint64_t seed;
} ebx_model_def;

static inline ebx_model_def ebx_default_model_def(void) {
  ebx_model_def def;
  memset(&def, 0, sizeof def);
  def.struct_size = sizeof def;
  def.transform = ebx_at(0, 0, 0);
  def.seed = EBX_NEXT_SEED;
  return def;
}

/// Its automatic clips start now, and the effects that it wears at the next step.
EBX_API ebx_model ebx_model_create(ebx_world world, ebx_asset asset, const ebx_model_def* def);
/// Its effects stop emitting, and their particles live out their time.
EBX_API bool ebx_model_destroy(ebx_model model);
EBX_API bool ebx_model_is_valid(ebx_model model);

/// It is drawn there at once; its effects travel there during the next step, emitting on the way.
EBX_API bool ebx_model_move(ebx_model model, ebx_transform transform);
/// With nothing born on the way.
EBX_API bool ebx_model_teleport(ebx_model model, ebx_transform transform);
/// Leaves it and its particles out of frames. They go on moving.
EBX_API bool ebx_model_set_visible(ebx_model model, bool visible);
/// Multiplies every material's colour.
EBX_API bool ebx_model_set_tint(ebx_model model, ebx_color tint);
/// Multiplies the materials that are not emissive.
EBX_API bool ebx_model_set_light(ebx_model model, float red, float green, float blue);

/// Sets a param or an input, held within its range. Names are in any letter case, and "v." or "q."
/// before one chooses between the two kinds. Only a param that reshapes boxes allocates.
EBX_API bool ebx_model_set(ebx_model model, const char* name, float value);
EBX_API bool ebx_model_get(ebx_model model, const char* name, float* value);

typedef enum ebx_loop { EBX_LOOP_AS_FILE, EBX_LOOP_ONCE, EBX_LOOP_HOLD, EBX_LOOP_REPEAT } ebx_loop;

typedef struct ebx_play_def {
  uint32_t struct_size;
  float weight, speed;
  float fade;       ///< Seconds that the weight takes to get there.
  bool cross_fade;  ///< Fades out meanwhile the other clips of its layer that are not automatic.
  ebx_loop loop;
} ebx_play_def;

static inline ebx_play_def ebx_default_play_def(void) {
  const ebx_play_def def = {sizeof(ebx_play_def), 1, 1, 0, false, EBX_LOOP_AS_FILE};
  return def;
}

/// Starts a clip from its beginning, on top of those that are playing.
EBX_API bool ebx_model_play(ebx_model model, const char* clip, const ebx_play_def* def);
EBX_API bool ebx_model_stop(ebx_model model, const char* clip, float fade);
EBX_API bool ebx_model_set_weight(ebx_model model, const char* clip, float weight, float fade);
/// Holds a clip at exactly `seconds`, until it is next played or stopped.
EBX_API bool ebx_model_scrub(ebx_model model, const char* clip, float seconds);
EBX_API bool ebx_model_is_playing(ebx_model model, const char* clip);

/// Takes a skin's textures, settings and override bits. NULL is the model's own look.
EBX_API bool ebx_model_set_skin(ebx_model model, const char* skin);
/// Puts a texture asset on a material, or with NULL on the default one. A null handle removes it.
EBX_API bool ebx_model_set_texture(ebx_model model, const char* material, ebx_asset texture);

typedef enum ebx_show { EBX_SHOW_AS_FILE, EBX_SHOW, EBX_HIDE } ebx_show;
EBX_API bool ebx_model_show_layer(ebx_model model, const char* layer, ebx_show show);

/// An extra box on a part, in the model's pixels, mapped to the default material's texture.
typedef struct ebx_skin_box {
  const char* part;
  ebx_vec3 origin, size;
  float tex_offs[2];
  float grow;
  bool mirror;
  bool humanoid;       ///< Flips the bottom face, as on 64x32 skins.
  uint32_t hidden_by;  ///< Bit i hides it while the asset's EBX_LAYER i is shown.
} ebx_skin_box;

/// Replaces those of earlier calls. The file's stay.
EBX_API bool ebx_model_set_skin_boxes(ebx_model model, const ebx_skin_box* boxes, size_t count);

/// The bits by which a skin changes how a humanoid moves and what of it is drawn.
enum {
  EBX_ARMS_DOWN = 1 << 0,
  EBX_ARMS_OUT_FRONT = 1 << 1,
  EBX_NO_LEG_ANIM = 1 << 2,
  EBX_HAS_IDLE = 1 << 3,
  EBX_FORCE_ANIM = 1 << 4,
  EBX_SINGLE_LEGS = 1 << 5,
  EBX_SINGLE_ARMS = 1 << 6,
  EBX_STATUE_OF_LIBERTY = 1 << 7,
  EBX_DONT_RENDER_ARMOUR = 1 << 8,
  EBX_NO_BOBBING = 1 << 9,
  EBX_DISABLE_RENDER_HEAD = 1 << 10,
  EBX_DISABLE_RENDER_ARM0 = 1 << 11,
  EBX_DISABLE_RENDER_ARM1 = 1 << 12,
  EBX_DISABLE_RENDER_TORSO = 1 << 13,
  EBX_DISABLE_RENDER_LEG0 = 1 << 14,
  EBX_DISABLE_RENDER_LEG1 = 1 << 15,
  EBX_DISABLE_RENDER_HAIR = 1 << 16
};

EBX_API bool ebx_model_set_overrides(ebx_model model, uint32_t mask);
/// The player's setting. While it is off, only the file's `alwaysOverrides` apply, unless the mask
/// has EBX_FORCE_ANIM.
EBX_API bool ebx_model_set_custom_animations(ebx_model model, bool on);
/// The bits in force, after that setting.
EBX_API uint32_t ebx_model_overrides(ebx_model model);

/// A part relative to its parent, in the model file's space: pixels and degrees, with +Y down.
typedef struct ebx_part_pose {
  ebx_vec3 position, rotation, scale;
  bool visible;
} ebx_part_pose;

/// The rest of this section reads the pose of the last step, where the model now stands. This one
/// poses it again at once, so that they and ebx_world_draw see what has been set since.
EBX_API bool ebx_model_pose(ebx_model model);
EBX_API bool ebx_model_transform(ebx_model model, ebx_transform* transform);
EBX_API bool ebx_model_part_pose(ebx_model model, const char* part, ebx_part_pose* pose);
/// These two give a frame in the world, ready to carry another model or an effect.
EBX_API bool ebx_model_part(ebx_model model, const char* part, ebx_transform* transform);
EBX_API bool ebx_model_locator(ebx_model model, const char* locator, ebx_transform* transform);
/// Around what is drawn. Where that is nothing, `min` is greater than `max`.
EBX_API bool ebx_model_bounds(ebx_model model, bool with_particles, ebx_box* bounds);
/// A point spread evenly over the surface of a part, or with NULL of the model. The same `key`
/// gives the same point. `normal` may be NULL.
EBX_API bool ebx_model_surface_point(ebx_model model, const char* part, uint32_t key,
                                     ebx_position* point, ebx_vec3* normal);
/// A point inside one of its boxes, each as likely as the next.
EBX_API bool ebx_model_box_point(ebx_model model, uint32_t key, ebx_position* point);

// ---- Effects -----------------------------------------------------------------------------------

typedef struct ebx_param {
  const char* name;
  float value;
} ebx_param;

typedef struct ebx_effect_def {
  uint32_t struct_size;
  ebx_transform transform;
  uint64_t seed;
  ebx_vec3 velocity;  ///< Added to each particle's at birth.
  float power;        ///< Multiplies each particle's velocity at birth.
  float scale;        ///< Multiplies drawn sizes.
  ebx_color color;    ///< Multiplies drawn colours.
  ebx_vec3 box;       ///< The size of the `hostBox` shape, such as a creature's.
  const ebx_param* params;
  size_t param_count;
  bool keep;     ///< Stays until it is stopped, even with nothing to do, for ebx_effect_emit.
  bool follows;  ///< Follows `object` through ebx_host.find_object; `transform` is relative to it.
  uint32_t object;
  /// What the `surface` shape bears from. Give the effect that part's transform.
  ebx_model surface_model;
  const char* surface_part;
} ebx_effect_def;

static inline ebx_effect_def ebx_default_effect_def(void) {
  ebx_effect_def def;
  memset(&def, 0, sizeof def);
  def.struct_size = sizeof def;
  def.transform = ebx_at(0, 0, 0);
  def.seed = EBX_NEXT_SEED;
  def.power = def.scale = def.color.r = def.color.g = def.color.b = def.color.a = 1;
  return def;
}

/// It starts at the next step, and frees itself when it ends, so a one-shot's handle can be
/// dropped. Instances of one asset share their memory and are stepped and drawn together.
EBX_API ebx_effect ebx_effect_create(ebx_world world, ebx_asset asset, const ebx_effect_def* def);
/// The same with every default, at a place.
EBX_API ebx_effect ebx_effect_fire(ebx_world world, ebx_asset asset, ebx_position position);
/// Ends emission, its children's too. It goes when its last particle has.
EBX_API bool ebx_effect_stop(ebx_effect effect);
/// Removes it with its particles and children at once.
EBX_API bool ebx_effect_destroy(ebx_effect effect);
EBX_API bool ebx_effect_is_valid(ebx_effect effect);

/// Bears `count` particles at the next step, from the named emitter or with NULL the first, with
/// its shape centred on `position` and `velocity` added.
EBX_API bool ebx_effect_emit(ebx_effect effect, const char* emitter, uint32_t count,
                             ebx_position position, ebx_vec3 velocity);

/// It travels there during the next step, bearing particles on the way.
EBX_API bool ebx_effect_move(ebx_effect effect, ebx_transform transform);
EBX_API bool ebx_effect_teleport(ebx_effect effect, ebx_transform transform);
/// Sets a param or an input, held within its range.
EBX_API bool ebx_effect_set(ebx_effect effect, const char* name, float value);
/// Its clocks stand still while its particles live on.
EBX_API bool ebx_effect_set_paused(ebx_effect effect, bool paused);
EBX_API bool ebx_effect_set_visible(ebx_effect effect, bool visible);
/// Around its live particles. Where there are none, `min` is greater than `max`.
EBX_API bool ebx_effect_bounds(ebx_effect effect, ebx_box* bounds);
EBX_API bool ebx_effect_each_particle(ebx_effect effect, ebx_particle_visitor* visit, void* user);

// ---- Luanti's particle packets -----------------------------------------------------------------

/// Makes the world play a Luanti server's packets. `protocol` is as agreed with it, or 0 if that is
/// not known. Images are read from `media_folder`, through ebx_context_def.read_file if that is
/// set. The host gets the server's ids: content ids and param2 in find_tile, and object ids in
/// find_object, where object 0 is the world itself.
EBX_API bool ebx_luanti_begin(ebx_world world, int protocol, const char* media_folder);
/// Takes the commands 0x46, 0x47, 0x53 and 0x64. `payload` is what follows the command's id.
EBX_API bool ebx_luanti_receive(ebx_world world, uint16_t command, const void* payload,
                                size_t size);
/// The effect that plays a spawner; a null handle, and no error, once that has ended.
EBX_API ebx_effect ebx_luanti_find_spawner(ebx_world world, uint32_t id);
/// Makes later packets look for their images again, as after new media have arrived.
EBX_API bool ebx_luanti_forget_media(ebx_world world);

// NOLINTEND(modernize-use-using, bugprone-macro-parentheses)
#ifdef __cplusplus
}
#endif

#endif
