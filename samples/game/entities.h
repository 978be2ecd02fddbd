// The game's objects. An entity is an index, and each kind of component is an array. Components
// are plain data: the systems in entities.c make Emberbox follow them.
#ifndef GAME_ENTITIES_H
#define GAME_ENTITIES_H

#include "level.h"

enum { kMostEntities = 2048 };
enum { kHasFigure = 1 << 0, kHasWalker = 1 << 1, kHasEmitter = 1 << 2 };

typedef struct Place {
  ebx_position position;
  float yaw;
} Place;

typedef struct Figure {
  ebx_asset asset;
  const char* skin;  // NULL for its own look.
} Figure;

typedef struct Walker {
  float speed, turning, walked;
} Walker;

// Adding this component starts the effect. Removing it stops that, and lets its particles live on.
typedef struct Emitter {
  ebx_asset asset;
  float height;     // Above the entity.
  ebx_param param;  // Optional.
} Emitter;

typedef struct Entities {
  int count;
  unsigned has[kMostEntities];
  Place places[kMostEntities];
  Figure figures[kMostEntities];
  Walker walkers[kMostEntities];
  Emitter emitters[kMostEntities];

  // What the systems have made for those.
  ebx_model models[kMostEntities];
  ebx_effect effects[kMostEntities];
} Entities;

// There must be room for it.
int entity_create(Entities* all, ebx_position position);
void entity_add_figure(Entities* all, int entity, Figure figure);
void entity_add_walker(Entities* all, int entity, Walker walker);
void entity_add_emitter(Entities* all, int entity, Emitter emitter);
void entity_remove(Entities* all, int entity, unsigned components);

// Runs the systems.
void entities_update(Entities* all, const Level* level, float seconds);

#endif
