// hashes SHIPPED FILE...: names the instruction set, then plays each file and prints a hash of its
// state and one of what a renderer is given.

#include <cinttypes>
#include <cstdio>
#include <span>

#include "emberbox/player.h"

namespace {

/// FNV-1a.
template <typename T>
void Mix(std::uint64_t& hash, std::span<const T> values) {
  for (const std::byte byte : std::as_bytes(values))
    hash = (hash ^ static_cast<std::uint64_t>(byte)) * 0x100'0000'01b3;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace emberbox;
  if (argc < 3) return 2;
  std::printf("%s\n", std::string(SimdName(DefaultSimd())).c_str());
  for (const char* path : std::span(argv + 2, argv + argc)) {
    Diagnostics diagnostics;
    const std::optional<Asset> asset = LoadAsset(path, diagnostics, {.shipped = argv[1]});
    PlayerOptions options{
        .stage = StageOptions{.ground = true, .blocks = true, .light = 9, .height = 1}};
    if (asset && asset->model && !asset->model->clips().empty())
      options.clip = asset->model->clips().back().name;
    std::optional<Player> player =
        asset ? Player::Create(*asset, options, diagnostics) : std::nullopt;
    if (!player) {
      std::fputs(diagnostics.ToString().c_str(), stderr);
      return 1;
    }
    for (const double time : {0.21, 1.51}) {
      player->Seek(time);
      ParticleDrawList list;
      const std::size_t count = player->world().Draw({.eye = {1, 2, 5}}, list);
      std::uint64_t drawn = 0;
      Mix<ParticleInstance>(drawn, {list.instances.data(), count});
      Mix<Vec4>(drawn, list.uvs);
      Mix<ParticleAxes>(drawn, list.axes);
      Mix<StripVertex>(drawn, list.vertices);
      if (player->pose() != nullptr) Mix<Affine>(drawn, player->pose()->bones);
      std::printf("%s %016" PRIx64 " %016" PRIx64 "\n", path, player->world().Hash(), drawn);
    }
  }
}
