#include "emberbox/pack.h"

#include <xxhash.h>

#include <cstring>
#include <fstream>
#include <functional>
#include <random>
#include <sstream>

#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/model_io.h"
#include "pack_generated.h"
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
  const std::optional<Pack> pack = Pack::Open(std::move(bytes), "p", diagnostics);
  const bool sound = pack && pack->Verify(diagnostics);
  EXPECT_EQ(sound, diagnostics.all().empty());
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
  const Bytes whole = ReadFile(SourcePath("tests/data/format1/plain.ebpack")).value();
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

/// The sample of format 1, with its directory changed and a header to match.
Bytes Forge(const std::function<void(fb::pack::DirectoryT&)>& change) {
  const Bytes whole = ReadFile(SourcePath("tests/data/format1/plain.ebpack")).value();
  std::uint32_t old_size = 0;
  std::memcpy(&old_size, &whole[12], 4);
  const std::unique_ptr<fb::pack::DirectoryT> directory = fb::pack::UnPackDirectory(&whole[32]);
  change(*directory);
  flatbuffers::FlatBufferBuilder builder;
  fb::pack::FinishDirectoryBuffer(builder, fb::pack::Directory::Pack(builder, directory.get()));
  const std::uint32_t size = (builder.GetSize() + 15) / 16 * 16;
  Bytes forged(32 + size);
  std::memcpy(forged.data(), whole.data(), 12);
  std::memcpy(&forged[12], &size, 4);
  std::memcpy(&forged[32], builder.GetBufferPointer(), builder.GetSize());
  forged.insert(forged.end(), whole.begin() + 32 + old_size, whole.end());
  const std::array<std::uint64_t, 2> sums{forged.size(), XXH3_64bits(&forged[32], size)};
  std::memcpy(&forged[16], sums.data(), 16);
  return forged;
}

TEST(Pack, ASoundLookingDirectoryCannotReachOutsideOrCostTooMuch) {
  using fb::pack::AssetT;
  using fb::pack::DirectoryT;
  const auto sprite = [](DirectoryT& directory) -> fb::pack::TextureT& {
    return **std::ranges::find_if(directory.textures, [](auto& each) { return each->atlas >= 0; });
  };
  const auto is_refused = [](std::string_view why, const std::function<void(DirectoryT&)>& change) {
    return Contains(ProblemsOf(Forge(change)), why);
  };
  EXPECT_EQ(ProblemsOf(Forge([](DirectoryT&) {})), "");
  EXPECT_TRUE(is_refused("texture's entry", [&](DirectoryT& d) { sprite(d).x = 0xffff'ffff; }));
  EXPECT_TRUE(is_refused("texture's entry", [&](DirectoryT& d) { sprite(d).height = 256; }));
  EXPECT_TRUE(is_refused("texture's entry", [&](DirectoryT& d) { d.textures[0]->atlas = 0; }));
  EXPECT_TRUE(is_refused("nest too deeply", [](DirectoryT& d) {
    for (int i = 0; i < 100; ++i) {
      const auto last = static_cast<std::uint32_t>(d.linked.size() - 1);
      d.linked.emplace_back(std::make_unique<AssetT>(*d.linked[0]))->links = {last};
    }
  }));
  EXPECT_TRUE(is_refused("open to more than the limit", [](DirectoryT& d) {
    const auto largest = std::ranges::max_element(d.sections, {}, &fb::pack::Section::size);
    *largest = {0, largest->stored_size(), 100 << 20};
    for (int i = 0; i < 21; ++i) {
      d.linked.emplace_back(std::make_unique<AssetT>())->section =
          static_cast<std::uint32_t>(largest - d.sections.begin());
    }
  }));
}

TEST(Pack, UncompressedSectionsAreUsedWhereTheyLie) {
  Blob file = Blob::Own(WritePack(Assets(), false).value());
  const std::weak_ptr<const void> alive = file.owner;
  const auto is_in_file = [&](ByteView bytes) {
    return std::less()(file.bytes.data(), bytes.data()) &&
           std::less()(bytes.data(), &file.bytes.back());
  };
  Diagnostics diagnostics;
  std::optional<Asset> asset = Pack::Open(file.bytes, std::move(file.owner), "p", diagnostics)
                                   ->Load("everything", diagnostics);
  EXPECT_TRUE(is_in_file(EffectBytes(*asset->effect)));
  EXPECT_TRUE(is_in_file(asset->effect->textures()[0]->rgba));

  Bytes shifted(1);
  shifted.insert(shifted.end(), file.bytes.begin(), file.bytes.end());
  EXPECT_TRUE(Pack::Open(ByteView(shifted).subspan(1), {}, "p", diagnostics)->Verify(diagnostics));
  EXPECT_FALSE(alive.expired());
  asset.reset();
  EXPECT_TRUE(alive.expired());
}

TEST(Pack, AMappedFileMayBeReplacedAndACopiedOneWrittenOver) {
  const TempFolder folder;
  const Bytes bytes = WritePack(Assets(), false).value();
  Diagnostics diagnostics;
  const Pack mapped = Pack::Open(folder.Write("a", AsText(bytes)), diagnostics).value();
  const Pack copied =
      Pack::Open(folder.Write("b", AsText(bytes)), diagnostics, PackAccess::kCopy).value();
#if defined(__linux__)
  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  EXPECT_TRUE(Contains(maps.str(), canonical(folder / "a").string()));
#endif
  rename(folder.Write("new", "other"), folder / "a");
  std::ofstream(folder / "b") << "other";
  EXPECT_TRUE(mapped.Verify(diagnostics) && copied.Verify(diagnostics));

  EXPECT_FALSE(Pack::Open(folder.Write("empty", ""), diagnostics));
  EXPECT_FALSE(Pack::Open(folder.path(), diagnostics));
  EXPECT_TRUE(Contains(diagnostics.ToString(), "empty: error: this is not an Emberbox pack"));
  EXPECT_TRUE(Contains(diagnostics.ToString(), "cannot read: it is a folder"));
}

TEST(Pack, ADamagedSectionStopsOnlyTheAssetsThatUseIt) {
  Bytes bytes =
      WritePack(std::vector{Load("boar.model.json"), Load("fountain.fx.json")}, false).value();
  bytes[bytes.size() - 20] ^= 1;
  Diagnostics diagnostics;
  const Pack pack = Pack::Open(std::move(bytes), "p", diagnostics).value();
  EXPECT_TRUE(pack.Load("boar", diagnostics));
  EXPECT_FALSE(pack.Verify(diagnostics));
  EXPECT_TRUE(Contains(diagnostics.ToString(), R"(cannot load "fountain": the pack is damaged)"));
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
