#include <new>

#include "capi/world.h"

struct ebx_solids {
  std::vector<emberbox::WorldBounds>& boxes;
  bool out_of_memory = false;
};

void ebx_solids_add(ebx_solids* solids, ebx_box box) {
  if (solids == nullptr) return;
  try {
    solids->boxes.push_back({emberbox::capi::FromC(box.min), emberbox::capi::FromC(box.max)});
  } catch (const std::bad_alloc&) {
    solids->out_of_memory = true;  // It must not be thrown through the game's code.
  }
}

namespace emberbox::capi {
namespace {

static_assert(sizeof(ebx_position) == sizeof(Position) && sizeof(ebx_light) == sizeof(LightLevel));

const ebx_position* AsC(std::span<const Position> points) {
  return reinterpret_cast<const ebx_position*>(points.data());
}

}  // namespace

void CallbackHost::FindSolids(const WorldBounds& region, bool objects,
                              std::vector<WorldBounds>& boxes) const {
  if (calls.find_solids == nullptr) return;
  const ebx_box box = ToC(region);
  ebx_solids solids{boxes};
  calls.find_solids(calls.user, &box, objects, &solids);
  if (solids.out_of_memory) throw std::bad_alloc();
}

void CallbackHost::FindLight(std::span<const Position> points, std::span<LightLevel> levels) const {
  if (calls.find_light == nullptr) return;
  calls.find_light(calls.user, AsC(points), points.size(),
                   reinterpret_cast<ebx_light*>(levels.data()));
}

void CallbackHost::FindMedium(std::string_view medium, std::span<const Position> points,
                              std::span<std::uint8_t> inside) const {
  if (calls.find_medium == nullptr) return Host::FindMedium(medium, points, inside);
  thread_local std::string name;  // For its terminator. Tasks may ask at once.
  name = medium;
  calls.find_medium(calls.user, name.c_str(), AsC(points), points.size(), inside.data());
}

std::optional<Placement> CallbackHost::FindObject(std::uint32_t id) const {
  ebx_transform transform = ebx_at(0, 0, 0);
  if (calls.find_object == nullptr || !calls.find_object(calls.user, id, &transform))
    return std::nullopt;
  return FromC(transform);
}

std::optional<Tile> CallbackHost::FindTile(const TileId& tile) const {
  ebx_tile given{.uv = {0, 0, 1, 1}, .tint = {1, 1, 1, 1}};
  if (calls.find_tile == nullptr ||
      !calls.find_tile(calls.user, tile.id, tile.data, tile.face, &given))
    return std::nullopt;
  const Content* content = world_.Resolve(given.texture);
  return Tile{content != nullptr ? content->texture.get() : nullptr,
              {given.uv.u0, given.uv.v0, given.uv.u1, given.uv.v1},
              FromC(given.tint),
              given.translucent};
}

}  // namespace emberbox::capi
