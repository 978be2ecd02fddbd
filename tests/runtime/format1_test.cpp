// Packs that every later build must open. They are never made again: each is what
//
//     emberbox pack tests/data/format1 tests/data/everything.fx.json [--compress]
//
// wrote in format 1. What they should do is worked out by hand from those files.

#include <algorithm>

#include "emberbox/pack.h"
#include "emberbox/player.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

class Format1 : public ::testing::TestWithParam<const char*> {
 protected:
  Player Play(std::string_view name, const PlayerOptions& options, double time) {
    Player player =
        Player::Create(pack_.Load(name, diagnostics_).value(), options, diagnostics_).value();
    player.Seek(time);
    return player;
  }

  Diagnostics diagnostics_;
  Pack pack_ = Pack::Open(SourcePath("tests/data/format1") / GetParam(), diagnostics_).value();
};

using Texel = std::array<std::uint8_t, 4>;

Texel TexelAt(const Texture& texture, float u, float v) {
  const auto x = static_cast<std::size_t>(u * static_cast<float>(texture.width));
  const auto y = static_cast<std::size_t>(v * static_cast<float>(texture.height));
  Texel texel{};
  std::copy_n(&texture.rgba[4 * (y * texture.width + x)], 4, texel.begin());
  return texel;
}

TEST_P(Format1, AModelKeepsItsMeshTextureClipAndEffect) {
  const Player lamp = Play("lamp", {.clip = "swing", .settings = {{"height", "5"}}}, 0.5);
  EXPECT_FLOAT_EQ(lamp.pose()->parts[0].rot[1], 20);
  EXPECT_FLOAT_EQ(lamp.pose()->parts[0].scale[0], 1.5F);
  const WorldBounds bounds = Play("lamp", {.settings = {{"height", "15"}}}, 0).LiveBounds();
  EXPECT_NEAR(bounds.min[1], 1.0 / 16, 1e-6);
  EXPECT_EQ(TexelAt(*lamp.asset().model->textures()[0], 0.99F, 0.99F), (Texel{7, 255, 3, 255}));
  const std::vector<ParticleState> glow = lamp.world().Particles();
  ASSERT_EQ(glow.size(), 3U);
  EXPECT_NEAR(glow[0].position[1], 1, 1e-6);
}

TEST_P(Format1, AnEffectKeepsItsProgramsChildModelAndAtlas) {
  const Player embers = Play("embers", {.settings = {{"lift", "3"}}}, 0.5);
  const std::vector<ParticleState> particles = embers.world().Particles();
  ASSERT_EQ(particles.size(), 1U + 2 + 3);
  const auto ember = std::ranges::find(particles, "ember", &ParticleState::emitter);
  EXPECT_NEAR(ember->position[1], 1.5, 1e-5);
  EXPECT_EQ(ember->uv, (Vec4{0.5F, 0, 1, 1}));

  ParticleDrawList list;
  embers.world().Draw({}, list);
  const auto batch = [&](std::string_view emitter) {
    return *std::ranges::find(list.batches, emitter, &ParticleBatch::emitter);
  };
  ASSERT_EQ(list.batches.size(), 3U);
  EXPECT_TRUE((*batch("litter").model)->FindPart("tusk0"));
  const ParticleBatch red = batch("ember");
  const ParticleBatch blue = batch("glow/glow");
  EXPECT_EQ(red.texture, blue.texture);
  EXPECT_EQ(TexelAt(*red.texture, red.uv[0] + 0.01F, red.uv[3] - 0.01F), (Texel{255, 2, 1, 255}));
  EXPECT_EQ(TexelAt(*blue.texture, blue.uv[2] - 0.01F, blue.uv[1] + 0.01F),
            (Texel{2, 0, 255, 255}));
}

TEST_P(Format1, AllOfItVerifiesAndPlays) {
  EXPECT_TRUE(pack_.Verify(diagnostics_)) << diagnostics_.ToString();
  EXPECT_EQ(pack_.entries().size(), 4U);
  ParticleDrawList list;
  EXPECT_GT(Play("everything", {}, 0.7).world().Draw({}, list), 20U);
}

INSTANTIATE_TEST_SUITE_P(, Format1, ::testing::Values("plain.ebpack", "zstd.ebpack"));

}  // namespace
}  // namespace emberbox::test
