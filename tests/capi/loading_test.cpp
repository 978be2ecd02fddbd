// Packs, the game's files, and swapping assets under live instances.

#include <map>

#include "capi_support.h"
#include "emberbox/internal/asset_io.h"

namespace emberbox::test {
namespace {

std::string Sized(int size) {
  return OneParticle(R"("look": {"size": "v.grow * )" + std::to_string(size) + "\"}",
                     R"({"grow": 1})");
}

Bytes PackOf(const std::map<std::string, std::string>& files) {
  std::vector<Asset> assets;
  assets.reserve(files.size());
  Diagnostics diagnostics;
  for (const auto& [name, json] : files)
    assets.push_back(LoadAssetFromText(json, name + ".json", diagnostics).value());
  return WritePack(assets, false).value();
}

TEST_F(CApi, PacksAreListedAndTheLastOpenedWins) {
  const TempFolder folder;
  const auto file =
      folder.Write("game.ebpack", AsText(PackOf({{"robot", kRobot}, {"dot", Sized(1)}})));
  const ebx_pack game = ebx_pack_open(context_, file.c_str());
  ASSERT_EQ(ebx_pack_asset_count(game), 2U);
  const ebx_asset own = ebx_pack_asset(game, 0);
  EXPECT_STREQ(ebx_asset_describe(own)->name, "dot");
  EXPECT_TRUE(EBX_EQUAL(ebx_asset_find(context_, "dot"), own));
  EXPECT_TRUE(Refused(ebx_asset_destroy(own), "belongs to a pack"));
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_pack_asset(game, 2)), "no asset with that index"));
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_asset_find(context_, "robbot")), R"(mean "robot"?)"));

  const Bytes bytes = PackOf({{"dot", Sized(5)}});
  const ebx_pack mod = ebx_pack_open_memory(context_, bytes.data(), bytes.size(), "mod");
  const ebx_asset replaced = ebx_asset_find(context_, "dot");
  ebx_effect_fire(world_, replaced, {});
  ASSERT_TRUE(ebx_pack_close(mod));
  EXPECT_FALSE(ebx_asset_is_valid(replaced));
  ebx_world_step(world_, 0);
  EXPECT_EQ(Particles().at(0).size[0], 5);
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_pack_open(context_, "none.ebpack")), "none.ebpack: error"));
}

TEST_F(CApi, JobsDrawASpriteFromAPacksAtlasAsOneThreadDoes) {
  const auto sheet = [](const std::string& image) {
    return R"({"emitters": [{"spawn": {"bursts": [{"count": 17000}], "max": 17000}, "look": {
        "slot": 1, "frames": {"count": 2}, "blend": "add",
        "texture": "emberbox:effects/)" +
           image + "\"}}]}";
  };
  const Bytes bytes = PackOf({{"a", sheet("spawners/glow.png")}, {"b", sheet("spawners/log.png")}});
  ebx_effect_fire(
      world_, ebx_pack_asset(ebx_pack_open_memory(context_, bytes.data(), bytes.size(), "p"), 0),
      {0, 0, -5});
  ebx_host host = ebx_default_host();
  host.run_tasks = [](void*, void (*task)(void*, std::uint32_t), void* data, std::uint32_t count) {
    while (count > 0) task(data, --count);
  };
  host.workers = 2;
  ebx_world_set_host(world_, &host);
  ebx_world_step(world_, 0);
  const ebx_frame& frame = *ebx_world_draw(world_, nullptr);
  ASSERT_EQ(frame.quad_count, 17000U);
  EXPECT_GT(frame.quad_uvs[1].v0, 0);  // In its own image, it is in the top row.
  EXPECT_EQ(frame.quad_uvs[16999].v0, frame.quad_uvs[1].v0);
}

TEST_F(CApi, AReloadSwapsWhatChangedAndKeepsHandlesAndState) {
  Bytes bytes =
      PackOf({{"robot", kRobot}, {"dot", Sized(1)}, {"same", Sized(7)}, {"old", Sized(1)}});
  const ebx_pack pack = ebx_pack_open_memory(context_, bytes.data(), bytes.size(), "game.ebpack");
  const ebx_asset old = ebx_asset_find(context_, "old");
  const ebx_model model = ebx_model_create(world_, ebx_asset_find(context_, "robot"), nullptr);
  ebx_model_play(model, "spin", nullptr);
  ebx_model_set(model, "lift", 8);
  ebx_effect_fire(world_, ebx_asset_find(context_, "same"), {});
  const ebx_effect dot = ebx_effect_fire(world_, ebx_asset_find(context_, "dot"), {4, 5, 6});
  ebx_effect_set(dot, "grow", 2);
  ebx_world_step(world_, 1);

  // A longer arm, with a param and a clip put before the others so that every index moves.
  std::string robot = kRobot;
  robot.replace(robot.find("-32"), 3, "-64");
  robot.insert(robot.find("\"lift\""), R"("added": 1, )");
  robot.insert(robot.find("\"spin\""),
               R"("bow": {"parts": {"arm": {"rot": ["v.added", 0, 0]}}}, )");
  bytes = PackOf({{"robot", robot}, {"dot", Sized(3)}, {"same", Sized(7)}});
  ASSERT_TRUE(ebx_pack_reload_memory(pack, bytes.data(), bytes.size()));
  EXPECT_FALSE(ebx_asset_is_valid(old));
  const auto expect_new = [&](float age) {
    ebx_transform hand;
    ASSERT_TRUE(ebx_model_locator(model, "hand", &hand));
    EXPECT_TRUE(IsAt(hand.position, 0, 1.5, age == 1 ? -4 : 4));
    const auto particles = Particles();
    ASSERT_EQ(particles.size(), 2U);
    EXPECT_FLOAT_EQ(particles[0].age, age + 1);  // Unchanged, so it was left alone.
    EXPECT_FLOAT_EQ(particles[1].age, age);
    EXPECT_EQ(particles[1].size[0], 6);
    EXPECT_TRUE(IsAt(particles[1].position, 4, 5, 6));
    EXPECT_TRUE(EBX_EQUAL(particles[1].effect, dot));
  };
  ebx_world_step(world_, 1);
  expect_new(1);

  // Damage anywhere, even in an asset that no one plays, keeps all the old ones.
  bytes = PackOf({{"dot", Sized(9)}, {"unused", kRobot}});
  const std::size_t inside = AsText(bytes).find("How high");
  ASSERT_NE(inside, std::string::npos);
  bytes[inside] ^= 1;
  EXPECT_TRUE(Refused(ebx_pack_reload_memory(pack, bytes.data(), bytes.size()), "game.ebpack"));
  ebx_world_step(world_, 2);
  expect_new(3);
}

TEST_F(CApi, WatchedJsonFollowsEveryFileThatItReadsAndOutlivesMistakes) {
  const TempFolder folder;
  folder.Write("smoke.fx.json", Sized(1));
  const auto file = folder.Write("stove.model.json", R"({"parts": [{"name": "p"}],
      "effects": {"smoke": {"effect": "smoke.fx.json"}}})");
  ebx_model_create(world_, ebx_pack_asset(ebx_pack_watch(context_, file.c_str()), 0), nullptr);
  const auto size_after = [&](std::uint32_t reloads) {
    EXPECT_EQ(ebx_context_poll(context_), reloads);
    ebx_world_step(world_, 0.1);
    EXPECT_EQ(ParticleCount(), 1U);
    return Particles().at(0).size[0];
  };
  EXPECT_EQ(size_after(0), 1);
  folder.Write("smoke.fx.json", Sized(20));
  EXPECT_EQ(size_after(1), 20);

  folder.Write("smoke.fx.json", R"({"extends": "later.fx.json"})");
  EXPECT_EQ(size_after(0), 20);
  EXPECT_TRUE(Contains(std::exchange(log_, ""), "smoke.fx.json:1:13: error"));
  EXPECT_EQ(size_after(0), 20);
  EXPECT_EQ(log_, "");
  folder.Write("later.fx.json", Sized(3));
  EXPECT_EQ(size_after(1), 3);
}

TEST_F(CApi, TheGamesFilesTakeTheDisksPlace) {
  static const std::map<std::string, std::string> kFiles{
      {"fx/big.fx.json", R"({"extends": "../base.fx.json", "params": {"grow": 4}})"},
      {"base.fx.json",
       OneParticle(R"("look": {"size": "v.grow", "texture": "grey.png"})", R"({"grow": 1})")},
      {"grey.png", ReadText(SourcePath("tests/data/grey.png"))}};
  static int lent = 0;
  ebx_context_def def = ebx_default_context_def();
  def.require_textures = true;
  def.read_file = [](void*, const char* path, std::size_t* size) -> const void* {
    const auto file = kFiles.find(path);
    if (file == kFiles.end()) return nullptr;
    ++lent;
    *size = file->second.size();
    return file->second.data();
  };
  def.release_file = [](void*, const void*) { --lent; };
  Start(def);
  ebx_pack_open(context_, "fx/big.fx.json");
  ebx_effect_fire(world_, ebx_asset_find(context_, "big"), {});
  ebx_world_step(world_, 0);
  ASSERT_EQ(log_, "");
  EXPECT_EQ(Particles().at(0).size[0], 4);
  EXPECT_EQ(lent, 0);
  const std::string on_disk = SourcePath("tests/data/spark.fx.json");
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_pack_open(context_, on_disk.c_str())), "no such file"));
  const std::string json = R"({"emitters": [], "extends": ")" + on_disk + "\"}";
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_asset_create_from_json(context_, json.c_str())), "found"));
}

TEST_F(CApi, AVariantInTextIsOfTheKindOfItsBase) {
  const ebx_asset model = Make(R"({"extends": "emberbox:slime"})");
  EXPECT_FALSE(EBX_IS_NULL(ebx_model_create(world_, model, nullptr)));
  ebx_effect_fire(world_, Make(R"({"extends": "emberbox:showcase/shine", "prewarm": 1})"), {});
  ebx_world_step(world_, 0);
  EXPECT_GT(ParticleCount(), 0U);
  EXPECT_TRUE(Refused(!EBX_IS_NULL(ebx_asset_create_from_json(context_, "{}")), "neither"));
}

}  // namespace
}  // namespace emberbox::test
