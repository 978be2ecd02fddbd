#pragma once

#include <random>

#include "animate/graph_edits.h"
#include "animate/key_copies.h"

namespace emberbox::editor::animate {

/// Does one of the things to keys that the timeline, the graph and the gizmos do. It makes `clip`
/// if need be.
inline void EditKeysAtRandom(Edit& edit, const std::string& clip, std::mt19937& random) {
  const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
  const auto time = [&] { return below(21) / 20.0; };
  const std::vector<std::string> parts = edit.Names({"parts"});
  if (parts.empty()) return;
  KeySet keys;
  for (const Lane& lane : LanesOf(edit.Get(ClipPath(clip)))) {
    for (std::size_t i = 0; i < KeysOf(edit.Get(PathOf(clip, lane))).size(); ++i) {
      if (lane.is_motion() && below(3) == 0) keys.insert({lane, i});
    }
  }
  switch (keys.empty() ? 0 : below(9)) {
    case 1:
      MoveKeys(edit, clip, keys, time() - 0.5, below(2) == 0);
      return;
    case 2:
      return DeleteKeys(edit, clip, keys);
    case 3:
      return SetInterpolation(edit, clip, keys, below(2) == 0 ? "bezier" : "step");
    case 4:
      PasteKeys(edit, clip, CopyKeys(edit, clip, keys), {.time = time()});
      return;
    case 5:
      RaiseKeys(edit, clip, keys, below(3), below(9) - 4);
      return MoveHandle(edit, PathOf(clip, *keys.begin()), below(2), below(3), 0.05, 2, true);
    default:
      const Lane lane{parts[below(parts.size())], kMotions[below(3)]};
      SetKey(edit, clip, lane, time(), Json::Array{below(90), "q.anim_time", 1});
  }
}

}  // namespace emberbox::editor::animate
