#include "stage_art.h"

#include <algorithm>
#include <utility>

#include "emberbox/internal/image.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/random.h"

namespace emberbox::stage {
namespace {

constexpr int kSide = 16;
constexpr int kTiles = static_cast<int>(Block::kCount);
/// Air needs no picture, so its place holds the side of grass.
constexpr Block kGrassSide = Block::kAir;

struct Paint {
  std::uint32_t rgb;
  int shade = 0;
  std::uint8_t alpha = 255;
};

/// From -1 to 1, the same for each `cell` by `cell` patch.
int Speckle(int x, int y, int cell, std::uint32_t salt) {
  const auto at = static_cast<std::uint32_t>(y / cell * kSide + x / cell);
  constexpr std::array kShades{-1, 0, 0, 0, 0, 1};
  return kShades[random::Hash(salt, at) % kShades.size()];
}

/// Courses of `width` by `height`, each shifted by half, with a joint below and to the right.
Paint Masonry(int x, int y, int width, int height, std::uint32_t face, std::uint32_t joint) {
  const int shifted = (x + y / height % 2 * width / 2) % kSide;
  if (y % height == height - 1 || shifted % width == width - 1) return {joint};
  const int lit_edge = y % height == 0 ? 1 : 0;
  return {face,
          lit_edge + Speckle(shifted / width, y / height, 1, face) + Speckle(x, y * 2, 2, joint)};
}

Paint Texel(Block block, int x, int y) {
  const Paint dirt{0x6b5141, Speckle(x, y, 2, 1) + Speckle(x, y, 1, 2)};
  const Paint grass{0x55774a, Speckle(x, y / 2, 1, 3)};
  switch (block) {
    case Block::kStone:
      return Masonry(x, y, 8, 8, 0x7d828c, 0x555963);
    case Block::kGrass:
      return {grass.rgb, grass.shade - (x == 0 || y == 0 ? 1 : 0)};
    case Block::kDirt:
      return dirt;
    case Block::kPlanks:
      return Masonry(x, y, 16, 4, 0xa57c4c, 0x6a4c2e);
    case Block::kBrick:
      return Masonry(x, y, 8, 4, 0xa2573f, 0xb0a595);
    case Block::kWater:
      return {0x3f86c9, (x + y / 4 * 5) % 8 < 3 && y % 4 == 1 ? 3 : 0, 110};
    case Block::kLamp: {
      const int from_edge = std::min({x, y, kSide - 1 - x, kSide - 1 - y});
      return from_edge < 2 ? Paint{0x5a4632, from_edge} : Paint{0xffc45e, from_edge - 2};
    }
    default:
      return y < 4 + Speckle(x, 0, 1, 4) ? grass : dirt;
  }
}

Json FaceUv(Block block, int face, double height) {
  const double left = TileUv(block, face)[0] * kSide * kTiles;
  return Json::Array{left, 0, left + kSide, face < 2 ? kSide : height * kSide};
}

Json BoxOf(const Piece& piece) {
  const auto& [min, max] = piece.box;
  Json box;
  box.Set("origin", Json::Array{min[0] * 16, 24 - max[1] * 16, -max[2] * 16});
  box.Set("size",
          Json::Array{(max[0] - min[0]) * 16, (max[1] - min[1]) * 16, (max[2] - min[2]) * 16});
  if (piece.block == Block::kWater) box.Set("material", "water");
  if (piece.block == Block::kLamp) box.Set("material", "lamp");
  Json& faces = box.Set("faces", Json::Object{});
  constexpr std::array kFaces{"top", "bottom", "left", "right", "front", "back"};
  for (int face = 0; face < 6; ++face) {
    if ((piece.faces >> face & 1) != 0)
      faces.Set(kFaces[face], FaceUv(piece.block, face, max[1] - min[1]));
  }
  return box;
}

}  // namespace

TexturePtr PaintTiles() {
  Bytes rgba;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide * kTiles; ++x) {
      const Paint paint = Texel(static_cast<Block>(x / kSide), x % kSide, y);
      for (const int shift : {16, 8, 0}) {
        const int channel = static_cast<int>(paint.rgb >> shift & 255) + paint.shade * 6;
        rgba.push_back(static_cast<std::uint8_t>(std::clamp(channel, 0, 255)));
      }
      rgba.push_back(paint.alpha);
    }
  }
  return std::make_shared<const Texture>(
      MakeTexture("stage", kSide * kTiles, kSide, std::move(rgba)));
}

Vec4 TileUv(Block block, int face) {
  if (block == Block::kGrass && face > 0) block = face == 1 ? Block::kDirt : kGrassSide;
  const auto place = static_cast<float>(block);
  return {place / kTiles, 0, (place + 1) / kTiles, 1};
}

ModelPtr BuildScenery(const std::vector<Piece>& pieces, const Texture& tiles) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  const Source& source = context.AddSource("stage", "");
  context.Embed(source, "stage.png", EncodePng(tiles));
  Json part = Json::Object{{"name", "stage"}, {"boxes", Json::Array{}}};
  for (const Piece& piece : pieces) part.Find("boxes")->Push(BoxOf(piece));
  Json model;
  model.Set("texture", Json("stage.png").At({&source}));
  model.Set("texSize", Json::Array{kSide * kTiles, kSide});
  model.Set("materials", Json::Object{{"water", Json::Object{{"blend", "translucent"}}},
                                      {"lamp", Json::Object{{"emissive", true}}}});
  model.Set("parts", Json::Array{std::move(part)});
  return CompileModel(std::move(model), context);
}

}  // namespace emberbox::stage
