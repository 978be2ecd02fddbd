#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "emberbox/effect_world.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/image.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

/// What a GPU's linear filter gives, clamped to the texture's edge.
Vec4 Sample(const Texture& texture, double u, double v) {
  const double x = u * texture.width - 0.5;
  const double y = v * texture.height - 0.5;
  Vec4 color{};
  for (const double column : {std::floor(x), std::floor(x) + 1}) {
    for (const double row : {std::floor(y), std::floor(y) + 1}) {
      const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
      const auto at =
          static_cast<std::size_t>(std::clamp(row, 0.0, texture.height - 1.0) * texture.width +
                                   std::clamp(column, 0.0, texture.width - 1.0));
      for (std::size_t c = 0; c < 4; ++c)
        color[c] += static_cast<float>(weight * texture.rgba[4 * at + c]);
    }
  }
  return color;
}

/// Colours from all over each quad and ribbon, the very corners included, in the order of the
/// particles' places.
std::vector<Vec4> ColorsOf(const EffectPtr& effect) {
  EffectWorld world;
  world.Spawn(effect);
  world.Advance(0.4);
  ParticleDrawList list;
  world.Draw({}, list);
  std::multimap<Vec3, Vec4> by_place;
  for (const ParticleBatch& batch : list.batches) {
    for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
      if (batch.kind == BatchKind::kStrip) {
        const StripVertex& vertex = list.vertices[i];
        by_place.emplace(vertex.position, Sample(*batch.texture, vertex.uv[0], vertex.uv[1]));
        continue;
      }
      const Vec4 uv = batch.has_uvs ? list.uvs[i] : batch.uv;
      for (const float s : {0.0F, 0.37F, 1.0F}) {
        for (const float t : {0.0F, 0.61F, 1.0F}) {
          by_place.emplace(
              list.instances[i].position,
              Sample(*batch.texture, std::lerp(uv[0], uv[2], s), std::lerp(uv[1], uv[3], t)));
        }
      }
    }
  }
  std::vector<Vec4> colors;
  for (const auto& [place, color] : by_place) colors.push_back(color);
  return colors;
}

class Atlas : public ::testing::Test {
 protected:
  void AddImage(const std::string& name, std::uint32_t width, std::uint32_t height) {
    Bytes rgba(std::size_t{4} * width * height);
    for (std::uint8_t& byte : rgba) byte = static_cast<std::uint8_t>((noise_ *= 747796405U) >> 24);
    folder_.Write(name + ".png", AsText(EncodePng(MakeTexture("", width, height, rgba))));
  }

  /// Three hundred particles fill more than one block of lanes.
  void AddEffect(const std::string& name, std::string_view look, int count = 300) {
    Add(name + ".fx.json", fmt::format(R"({{"emitters": [{{"spawn": {{"bursts": [{{"count": {}}}]}},
          "shape": {{"type": "sphere"}}, "look": {{{}}}}}]}})",
                                       count, look));
  }

  void Add(const std::string& file, std::string_view text) {
    std::optional<Asset> asset = LoadAsset(folder_.Write(file, text), diagnostics_);
    ASSERT_TRUE(asset) << diagnostics_.ToString();
    assets_.push_back(*asset);
  }

  /// Checks that every effect looks as it did, and returns the names of those with an atlas.
  std::set<std::string> PackAndCompare() {
    bytes_ = WritePack(assets_, false).value();
    const Pack pack = Pack::Open(bytes_, "p", diagnostics_).value();
    std::set<std::string> names;
    for (const Asset& asset : assets_) {
      const EffectPtr packed = packed_.emplace_back(*pack.Load(asset.name, diagnostics_)).effect;
      if (!packed) continue;
      if (packed->textures()[0]->name.starts_with("atlas")) names.insert(asset.name);
      const std::vector<Vec4> expected = ColorsOf(asset.effect);
      const std::vector<Vec4> colors = ColorsOf(packed);
      EXPECT_FALSE(expected.empty()) << asset.name;
      EXPECT_TRUE(std::ranges::equal(colors, expected, [](const Vec4& a, const Vec4& b) {
        return std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) < 0.1F; });
      })) << asset.name;
    }
    return names;
  }

  TempFolder folder_;
  Diagnostics diagnostics_;
  std::uint32_t noise_ = 1;
  std::vector<Asset> assets_;
  Bytes bytes_;
  std::vector<Asset> packed_;
};

TEST_F(Atlas, SpritesLookAsTheyDidUpToTheirEdges) {
  AddImage("a", 16, 16);
  AddImage("b", 5, 15);
  AddImage("c", 1, 1);
  AddEffect("whole", R"("texture": "b.png")");
  AddEffect("dot", R"("texture": "c.png", "light": {"lit": false})");
  AddEffect("part", R"("texture": "a.png", "rect": [16, 4, -8, 12])");
  AddEffect("grid", R"("texture": "a.png", "frames": {"grid": [4, 2]})");
  AddEffect("strip", R"("texture": "b.png", "frames": {"strip": [1, 1]})");
  AddEffect("steps", R"("texture": "a.png", "rect": [0, 0, 4, 4],
                        "frames": {"step": [4, 0], "count": 4})");
  AddEffect("patch", R"("texture": "a.png", "patch": 0.5)");
  AddEffect("off", R"("texture": "a.png", "sheet": [2, 2], "slot": {"min": -6, "max": 12})");
  AddEffect("pool", R"("sprites": [{"texture": "a.png"}, {"texture": "b.png"}, {}])");
  AddEffect("ribbon", R"("texture": "b.png", "ribbon": {})");
  EXPECT_EQ(PackAndCompare().size(), assets_.size());
  EXPECT_EQ(packed_[0].effect->textures()[0], packed_[2].effect->textures()[0]);
  EXPECT_EQ(WritePack(packed_, false).value(), bytes_);
}

TEST_F(Atlas, WhatCouldReachANeighbourKeepsItsOwnTexture) {
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g"}) AddImage(name, 8, 8);
  AddImage("large", 257, 1);
  AddEffect("first", R"("texture": "a.png")");
  AddEffect("second", R"("texture": "b.png")");
  AddEffect("repeats", R"("texture": "c.png", "wrap": true)");
  AddEffect("shares", R"("texture": "c.png")");
  AddEffect("overhangs", R"("texture": "d.png", "rect": [4, 4, 8, 8])");
  AddEffect("slides", R"("texture": "e.png", "rect": ["v.particle_age * 12", 0, 4, 4])");
  AddEffect("runs off", R"("texture": "f.png", "rect": [0, 0, 4, 4],
                           "frames": {"step": [3, 0], "count": 6})");
  AddEffect("wide", R"("texture": "large.png")");
  AddEffect("of a model", R"("texture": "g.png")");
  Add("m.model.json",
      R"({"texture": "g.png", "parts": [{"name": "a", "boxes": [{"size": [1, 1, 1]}]}]})");
  EXPECT_EQ(PackAndCompare(), (std::set<std::string>{"first", "second"}));
}

TEST_F(Atlas, SpritesThatOverflowAPageGoOnTheNext) {
  std::size_t pixels = 0;
  for (std::uint32_t i = 0; i < 40; ++i) {
    const std::string name = std::to_string(i);
    const std::uint32_t side = i < 12 ? 256 - i : 3 * i;
    pixels += std::size_t{side} * (side - 1);
    AddImage(name, side, side - 1);
    AddEffect(name, fmt::format(R"("texture": "{}.png")", name), 1);
  }
  EXPECT_EQ(PackAndCompare().size(), 40U);
  std::set<TexturePtr> pages;
  for (const Asset& asset : packed_) pages.insert(asset.effect->textures()[0]);
  EXPECT_EQ(pages.size(), 2U);
  EXPECT_LT(bytes_.size(), 4 * pixels * 3 / 2);
}

}  // namespace
}  // namespace emberbox::test
