#include "level.h"

#include <SDL.h>

static const float kSkyLight = 5;

static int natural_height(int x, int z) {
  return (int)(3.4 + 0.9 * SDL_sin(x * 0.42 + 2) + 1.1 * SDL_cos(z * 0.37) * SDL_cos(x * 0.17));
}

static Block block_at(int x, int y, int z) {
  const int depth = natural_height(x, z) - 1 - y;
  return depth == 0 ? kGrass : depth == 1 ? kDirt : kStone;
}

int level_ground(const Level* level, double x, double z) {
  const bool inside = x >= 0 && x < kLevelSide && z >= 0 && z < kLevelSide;
  return inside ? level->height[(int)x][(int)z] : 0;
}

static ebx_light light_at(const Level* level, ebx_position p) {
  double nearest = 1e9;
  for (int i = 0; i < kTorches; ++i) {
    const ebx_position t = level->torches[i];
    const double squared =
        (p.x - t.x) * (p.x - t.x) + (p.y - t.y) * (p.y - t.y) + (p.z - t.z) * (p.z - t.z);
    nearest = SDL_min(nearest, squared);
  }
  return (ebx_light){kSkyLight, (float)SDL_clamp(17 - 2.6 * SDL_sqrt(nearest), 0, 15)};
}

void level_light_model(const Level* level, ebx_model model, ebx_position place) {
  const ebx_light light = light_at(level, place);
  const float moon = ebx_light_brightness(light.sky);
  const float fire = ebx_light_brightness(light.block);
  ebx_model_set_light(model, moon * 0.8F + fire * 1.1F, moon + fire * 0.7F,
                      moon * 1.8F + fire * 0.2F);
}

// ---- What effects ask of the game.

static void find_solids(void* user, const ebx_box* region, bool objects, ebx_solids* solids) {
  const Level* level = user;
  (void)objects;
  for (int x = (int)SDL_clamp(region->min.x - 1, 0, kLevelSide);
       x < kLevelSide && x <= region->max.x; ++x) {
    for (int z = (int)SDL_clamp(region->min.z - 1, 0, kLevelSide);
         z < kLevelSide && z <= region->max.z; ++z) {
      const ebx_box column = {{x, 0, z}, {x + 1, level->height[x][z], z + 1}};
      if (region->min.y <= column.max.y) ebx_solids_add(solids, column);
    }
  }
}

static void find_light(void* user, const ebx_position* points, size_t count, ebx_light* levels) {
  for (size_t i = 0; i < count; ++i) levels[i] = light_at(user, points[i]);
}

static bool find_tile(void* user, int32_t id, int32_t data, int32_t face, ebx_tile* tile) {
  const Level* level = user;
  (void)data;
  if (id >= kBlockKinds) return false;
  tile->texture = level->textures[id];
  tile->uv = face == 0 ? (ebx_uv_rect){0.25F, 0, 0.5F, 0.5F} : (ebx_uv_rect){0, 0.5F, 0.25F, 1};
  return true;
}

// ---- The blocks.

// A box's net of 64 by 32 texels: the top is in the upper half, and the sides fill the lower.
static ebx_asset paint_block(ebx_context* context, Block block) {
  static const uint8_t kColors[kBlockKinds][3] = {{98, 160, 66}, {140, 100, 68}, {132, 134, 142}};
  static const char* const kNames[kBlockKinds] = {"grass", "dirt", "stone"};
  uint8_t pixels[32][64][4];
  uint32_t noise = (uint32_t)block;
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 64; ++x) {
      noise = noise * 1664525 + 1013904223;
      const bool soil = block == kGrass && y >= 19 + x * 7 % 3;
      for (int c = 0; c < 3; ++c)
        pixels[y][x][c] = (uint8_t)(kColors[soil ? kDirt : block][c] * (26 + (noise >> 29)) / 32);
      pixels[y][x][3] = 255;
    }
  }
  return ebx_asset_create_texture(context, kNames[block], 64, 32, pixels[0][0]);
}

// Gives a model to each block of a column that has a face in the open, and to no other.
static void show_column(Level* level, int x, int z) {
  if (level_ground(level, x, z) == 0) return;
  int buried = level->height[x][z] - 1;
  for (int side = -1; side <= 1; side += 2) {
    buried = SDL_min(buried, level_ground(level, x + side, z));
    buried = SDL_min(buried, level_ground(level, x, z + side));
  }
  for (int y = 0; y < kLevelHeight; ++y) {
    ebx_model* model = &level->models[x][z][y];
    const bool seen = y >= buried && y < level->height[x][z];
    if (seen && EBX_IS_NULL(*model)) {
      ebx_model_def def = ebx_default_model_def();
      def.transform = ebx_at(x + 0.5, y, z + 0.5);
      *model = ebx_model_create(level->world, level->block, &def);
      ebx_model_set_texture(*model, NULL, level->textures[block_at(x, y, z)]);
      level_light_model(level, *model, (ebx_position){x + 0.5, y + 1, z + 0.5});
    } else if (!seen && !EBX_IS_NULL(*model)) {
      ebx_model_destroy(*model);
      *model = (ebx_model){0};
    }
  }
}

void level_disturb(Level* level, int x, int z) {
  for (int i = 0; i < kTorches; ++i) {
    if ((int)level->torches[i].x == x && (int)level->torches[i].z == z) return;
  }
  int* height = &level->height[x][z];
  if (*height < natural_height(x, z)) {
    ++*height;
  } else if (*height > 1) {
    --*height;
    const ebx_param params[] = {{"tile", (float)block_at(x, *height, z)}, {"repeat", 0}};
    ebx_effect_def def = ebx_default_effect_def();
    def.transform = ebx_at(x + 0.5, *height + 0.5, z + 0.5);
    def.params = params;
    def.param_count = SDL_arraysize(params);
    ebx_effect_create(level->world, level->chips, &def);
  }
  for (int i = 0; i < 9; ++i) show_column(level, x + i % 3 - 1, z + i / 3 - 1);
}

void level_create(Level* level, ebx_context* context, ebx_world world) {
  *level = (Level){.world = world,
                   .block = ebx_asset_find(context, "block"),
                   .chips = ebx_asset_find(context, "block_destroy")};
  for (Block block = kGrass; block < kBlockKinds; ++block)
    level->textures[block] = paint_block(context, block);
  for (int x = 0; x < kLevelSide; ++x) {
    for (int z = 0; z < kLevelSide; ++z) level->height[x][z] = SDL_max(natural_height(x, z), 1);
  }
  for (int i = 0; i < kTorches; ++i) {
    const double away = i == 0 ? 0 : kLevelSide * 0.36;
    const int x = (int)(kLevelSide / 2.0 + away * SDL_cos(i * 1.05));
    const int z = (int)(kLevelSide / 2.0 + away * SDL_sin(i * 1.05));
    level->torches[i] = (ebx_position){x + 0.5, level->height[x][z] + 1, z + 0.5};
  }
  for (int i = 0; i < kLevelSide * kLevelSide; ++i)
    show_column(level, i / kLevelSide, i % kLevelSide);

  ebx_host host = ebx_default_host();
  host.user = level;
  host.find_solids = find_solids;
  host.find_light = find_light;
  host.find_tile = find_tile;
  ebx_world_set_host(world, &host);
}
