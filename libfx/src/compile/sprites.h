#pragma once

#include "compile/values.h"

namespace emberbox::fx {

/// What the particle's sprite adds to its look.
struct SpriteLook {
  Node4 uv;
  Node alpha;
  Node2 scale;
  Node material;
  Node3 tile;
};

/// Fills in `out.materials`, and gives the look of whichever sprite the particle was born with.
[[nodiscard]] SpriteLook CompileSprites(const Fields& look, stored::LookT& out);

}  // namespace emberbox::fx
