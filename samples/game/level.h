// The game's own world: columns of blocks, lit by torches. Emberbox knows it only as a host.
#ifndef GAME_LEVEL_H
#define GAME_LEVEL_H

#include <emberbox/emberbox.h>

enum { kLevelSide = 24, kLevelHeight = 6, kTorches = 7 };
typedef enum Block { kGrass, kDirt, kStone, kBlockKinds } Block;

typedef struct Level {
  ebx_world world;
  ebx_asset block, chips, textures[kBlockKinds];
  int height[kLevelSide][kLevelSide];
  ebx_model models[kLevelSide][kLevelSide][kLevelHeight];  // Null where no block can be seen.
  ebx_position torches[kTorches];
} Level;

// Builds the level, and makes it the host of `world`. It must then stay where it is.
void level_create(Level* level, ebx_context* context, ebx_world world);

// The height of the ground, which is 0 outside the level.
int level_ground(const Level* level, double x, double z);
// Gives a model the light at a place.
void level_light_model(const Level* level, ebx_model model, ebx_position place);
// Bursts the top block of a column or, if it has been dug away, grows it back.
void level_disturb(Level* level, int x, int z);

#endif
