// What must hold for any definition, tried on samples that are changed at random.

#include <bit>
#include <cmath>

#include <functional>

#include "emberbox/converters/export.h"
#include "emberbox/internal/asset_io.h"
#include "exercise.h"
#include "mutator.h"
#include "targets.h"

namespace emberbox::fuzz {
namespace {

using converters::OpenedAsset;

constexpr double kTime = 0.83;

/// The state's hash, and the bits of all that a renderer is given.
std::vector<std::uint64_t> Observe(const Player& player) {
  std::vector<std::uint64_t> seen{player.world().Hash()};
  const auto add = [&](const auto& values) {
    for (const float value : values)
      seen.push_back(std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value));
  };
  ParticleDrawList list;
  const std::size_t count = player.world().Draw({.eye = {1, 2, 5}}, list);
  for (const ParticleInstance& quad : std::span(list.instances).first(count)) {
    add(quad.position);
    add(std::array{quad.angle, quad.size[0], quad.size[1]});
    seen.push_back(std::bit_cast<std::uint64_t>(std::array{quad.color, quad.light}));
  }
  if (player.pose() == nullptr) return seen;
  for (const Affine& bone : player.pose()->bones) std::ranges::for_each(bone.rows, add);
  for (const MaterialPose& material : player.pose()->materials) add(material.color);
  return seen;
}

std::vector<std::uint64_t> Visit(const Asset& asset, const std::vector<double>& times,
                                 Simd simd = DefaultSimd()) {
  PlayerOptions options{.seed = 7,
                        .stage = StageOptions{.ground = true, .blocks = true},
                        .limits = SmallWorld(),
                        .simd = simd};
  if (asset.model && !asset.model->clips().empty()) options.clip = asset.model->clips().back().name;
  Diagnostics diagnostics;
  Player player = Player::Create(asset, options, diagnostics).value();
  for (const double time : times) player.Seek(time);
  return Observe(player);
}

class Property : public ::testing::TestWithParam<const char*> {
 protected:
  void ForEachCase(const std::function<void(const OpenedAsset&)>& check) {
    int left = CaseCount(40);
    std::vector<std::string> pool = target_.Seeds();
    Mutator mutator(pool);
    for (int tries = 20 * left; left > 0 && !HasFailure(); --tries) {
      ASSERT_GT(tries, 0) << "too few of the changed definitions open";
      std::string& parent = pool[mutator.Below(pool.size())];
      const std::string text = mutator.ChangeValues(parent).value_or("");
      const OpenedAsset opened = target_.Open(text);
      if (!opened.asset) continue;
      SCOPED_TRACE(text);
      check(opened);
      if (mutator.Below(2) == 0) pool.push_back(text);  // Later cases stray further.
      --left;
    }
  }

  const Target target_{GetParam()};
};

TEST_P(Property, SavingAndLoadingChangesNothing) {
  ForEachCase([&](const OpenedAsset& opened) {
    const test::TempFolder folder;
    const auto path = folder / opened.path.filename().string();
    Diagnostics diagnostics;
    ASSERT_TRUE(ExportAsset(opened, path, {}, diagnostics)) << diagnostics.ToString();
    const OpenedAsset saved = converters::OpenFile(path, "", {}, diagnostics);
    ASSERT_TRUE(saved.asset) << diagnostics.ToString();
    EXPECT_EQ(Visit(*saved.asset, {kTime}), Visit(*opened.asset, {kTime}));
  });
}

TEST_P(Property, APackPlaysAsItsJson) {
  bool compress = false;
  ForEachCase([&](const OpenedAsset& opened) {
    compress = !compress;
    Diagnostics diagnostics;
    const auto pack =
        Pack::Open(WritePack({&*opened.asset, 1}, compress).value(), "p", diagnostics);
    const std::optional<Asset> packed = pack.value().Load(opened.asset->name, diagnostics);
    ASSERT_TRUE(packed) << diagnostics.ToString();
    EXPECT_EQ(Visit(*packed, {kTime}), Visit(*opened.asset, {kTime}));
  });
}

TEST_P(Property, EveryInstructionSetGivesTheBitsOfTheScalarOne) {
  ForEachCase([](const OpenedAsset& opened) {
    const std::vector<std::uint64_t> expected = Visit(*opened.asset, {kTime}, Simd::kScalar);
    for (const Simd simd : test::SupportedSimd())
      EXPECT_EQ(Visit(*opened.asset, {kTime}, simd), expected) << SimdName(simd);
  });
}

TEST_P(Property, SeekingGivesTheStateOfPlaying) {
  std::vector<double> frames(30);
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i] = static_cast<double>(i) / 37;
  frames.push_back(kTime);
  ForEachCase([&](const OpenedAsset& opened) {
    const std::vector<std::uint64_t> played = Visit(*opened.asset, frames);
    EXPECT_EQ(Visit(*opened.asset, {kTime}), played);
    EXPECT_EQ(Visit(*opened.asset, {1.7, 0.2, 1.1, kTime}), played);
  });
}

INSTANTIATE_TEST_SUITE_P(Definitions, Property, ::testing::Values("model", "fx"),
                         [](const auto& each) { return std::string(each.param); });

}  // namespace
}  // namespace emberbox::fuzz
