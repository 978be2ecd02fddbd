// Plays a pack's campfire for a second and a half, and prints what `emberbox dump` calls its hash.

#include <emberbox/emberbox.h>
#include <inttypes.h>
#include <stdio.h>

#include "game_assets.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  ebx_context* context = ebx_context_create(NULL);
  const ebx_pack pack = ebx_pack_open(context, argv[1]);
  const ebx_world world = ebx_world_create(context, NULL);
  const ebx_effect fire = ebx_effect_create(world, ebx_pack_asset(pack, GAME_ID_CAMPFIRE), NULL);
  const bool played =
      !EBX_IS_NULL(fire) && ebx_world_step_to(world, 1.5) && ebx_world_stats(world)->particles > 0;
  if (played) printf("%016" PRIx64 "\n", ebx_world_hash(world));
  ebx_context_destroy(context);
  return played ? 0 : 1;
}
