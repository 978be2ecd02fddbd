#include "emberbox/pack.h"

#include <xxhash.h>

#include <cstring>
#include <random>

#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/model_io.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

Asset Load(const char* name) {
  Diagnostics diagnostics;
  return LoadAsset(SourcePath("tests/data") / name, diagnostics).value();
}

std::vector<Asset> Assets() {
  return {Load("everything.fx.json"), Load("boar.model.json"), Load("fountain.fx.json")};
}

/// What opening the pack and loading all of it reports.
std::string ProblemsOf(Bytes bytes) {
  Diagnostics diagnostics;
  if (const std::optional<Pack> pack = Pack::Open(std::move(bytes), "p", diagnostics)) {
    for (const PackEntry& entry : pack->entries())
      static_cast<void>(pack->Load(entry.name, diagnostics));
  }
  return diagnostics.ToString();
}

TEST(Pack, GivesBackTheBytesAndPixelsThatWentIn) {
  const std::vector<Asset> assets = Assets();
  for (const bool compress : {false, true}) {
    Diagnostics diagnostics;
    std::optional<Pack> pack = Pack::Open(WritePack(assets, compress).value(), "p", diagnostics);
    EXPECT_EQ(pack->entries()[0].name, "boar");
    const Asset effect = pack->Load("everything", diagnostics).value();
    const Asset model = pack->Load("boar", diagnostics).value();
    EXPECT_FALSE(pack->Load("fontain", diagnostics));
    EXPECT_EQ(diagnostics.ToString(),
              "p: error: there is no asset \"fontain\"; did you mean \"fountain\"?\n");
    pack.reset();
    EXPECT_EQ(AsText(EffectBytes(*effect.effect)), AsText(EffectBytes(*assets[0].effect)));
    EXPECT_EQ(AsText(effect.effect->textures()[0]->rgba),
              AsText(assets[0].effect->textures()[0]->rgba));
    EXPECT_EQ(AsText(ModelBytes(*model.model)), AsText(ModelBytes(*assets[1].model)));
  }
}

TEST(Pack, IsTheSameInAnyOrderAndStoresEqualDataOnce) {
  std::vector<Asset> assets = Assets();
  const Bytes first = WritePack(assets, false).value();
  assets = Assets();
  std::swap(assets[0], assets[2]);
  EXPECT_EQ(WritePack(assets, false).value(), first);
  EXPECT_LT(WritePack(assets, true)->size(), first.size() / 2);
  assets.push_back(Load("everything.fx.json"));
  EXPECT_FALSE(WritePack(assets, false));
  assets.back().name = "copy";
  EXPECT_LT(WritePack(assets, false)->size(), first.size() + 100);
}

TEST(Pack, EveryCutAndEveryChangedByteIsNoticed) {
  for (const bool compress : {false, true}) {
    const Bytes whole = WritePack(std::vector{Load("fountain.fx.json")}, compress).value();
    EXPECT_EQ(ProblemsOf(whole), "");
    for (std::size_t at = 0; at < whole.size(); ++at) {
      ASSERT_NE(ProblemsOf({whole.data(), whole.data() + at}), "") << at;
      Bytes changed = whole;
      changed[at] ^= static_cast<std::uint8_t>(1 << at % 8);
      ASSERT_NE(ProblemsOf(changed), "") << at;
    }
  }
}

TEST(Pack, AForgedDirectoryWithAGoodChecksumIsStillChecked) {
  const Bytes whole = WritePack(Assets(), false).value();
  std::uint32_t size = 0;
  std::memcpy(&size, &whole[12], 4);
  std::mt19937 random(3);
  int refused = 0;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    Bytes forged = whole;
    forged[32 + random() % size] ^= static_cast<std::uint8_t>(1 << random() % 8);
    const std::uint64_t checksum = XXH3_64bits(&forged[32], size);
    std::memcpy(&forged[24], &checksum, 8);
    const std::string problems = ProblemsOf(forged);
    EXPECT_EQ(problems.find("directory fails its checksum"), problems.npos);
    refused += problems.empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 1000);
}

TEST(Pack, ANewerVersionIsRefusedByName) {
  Bytes bytes = WritePack({}, false).value();
  EXPECT_EQ(ProblemsOf(bytes), "");
  bytes[8] = 2;
  EXPECT_TRUE(
      Contains(ProblemsOf(bytes), "format version 2, and this Emberbox reads up to version 1"));
}

}  // namespace
}  // namespace emberbox::test
