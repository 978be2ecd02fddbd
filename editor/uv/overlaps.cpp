#include "uv/overlaps.h"

#include <algorithm>
#include <tuple>

namespace emberbox::editor {
namespace {

struct Spot {
  const Patch* patch;
  bool shared = false;
  bool clashes = false;
};

/// From left to right, with the patches that coincide counted once.
std::vector<Spot> FindSpots(std::span<const Patch> patches) {
  std::vector<const Patch*> sorted;
  sorted.reserve(patches.size());
  for (const Patch& patch : patches) sorted.push_back(&patch);
  std::ranges::stable_sort(sorted, {}, [](const Patch* patch) {
    const QRect& box = patch->bounds();
    return std::tuple(box.left(), box.top(), box.right(), box.bottom());
  });
  std::vector<Spot> spots;
  for (const Patch* patch : sorted) {
    auto same = spots.rbegin();
    const auto alike = [&] {
      return same != spots.rend() && same->patch->bounds() == patch->bounds();
    };
    while (alike() && !same->patch->Coincides(*patch)) ++same;
    if (alike()) {
      same->shared = true;
    } else {
      spots.push_back({patch});
    }
  }
  return spots;
}

}  // namespace

Overlaps FindOverlaps(std::span<const Patch> patches) {
  Overlaps overlaps;
  std::vector<Spot> spots = FindSpots(patches);
  std::vector<Spot*> open;
  for (Spot& spot : spots) {
    const Patch& patch = *spot.patch;
    if (spot.shared) overlaps.shared.push_back(patch.corners());
    std::erase_if(open, [&](const Spot* other) {
      return other->patch->bounds().right() < patch.bounds().left();
    });
    for (Spot* other : open) {
      if (spot.clashes && other->clashes) continue;
      if (!patch.bounds().intersects(other->patch->bounds())) continue;
      if (!patch.Overlaps(*other->patch)) continue;
      overlaps.clashes.push_back(patch.corners().intersected(other->patch->corners()));
      spot.clashes = other->clashes = true;
    }
    open.push_back(&spot);
  }
  overlaps.clashing = static_cast<int>(std::ranges::count(spots, true, &Spot::clashes));
  return overlaps;
}

}  // namespace emberbox::editor
