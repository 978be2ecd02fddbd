#include <zstd.h>

#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "emberbox/luanti.h"
#include "luanti_support.h"

namespace emberbox::luanti {
namespace {

using test::Contains;
using test::IsNear;

/// Writes fields as the wire has them.
struct Wire {
  Wire& Int(std::size_t value, int size) {
    for (int i = size - 1; i >= 0; --i) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * i));
    return *this;
  }
  Wire& U8(std::initializer_list<int> values) {
    for (const int value : values) Int(value, 1);
    return *this;
  }
  Wire& F(std::initializer_list<float> values) {
    for (const float value : values) Int(std::bit_cast<std::uint32_t>(value), 4);
    return *this;
  }
  Wire& Str(std::string_view text) {
    Int(text.size(), 4);
    bytes.insert(bytes.end(), text.begin(), text.end());
    return *this;
  }
  Wire& Pace(int style = 0, int reps = 1, float start = 0) {
    return U8({style}).Int(reps, 2).F({start});
  }
  Wire& Still(std::initializer_list<float> frame) { return Pace().F(frame).F(frame); }
  Wire& Props(int flags) { return U8({flags}).Pace().F({1, 0}).Still({2, 2}); }

  Bytes bytes;
};

/// 40 particles in 2 s, born in a box from `x`, that rise at 3 m/s.
Bytes SpawnerPacket(char layout, std::uint32_t id = 7, float x = 1, float time = 2,
                    int object = 0) {
  const std::initializer_list<float> none{0, 0, 0, 0, 0, 0, 0};
  const std::initializer_list<float> up{0, 3, 0, 0, 3, 0, 0};
  Wire w;
  w.Int(40, 2).F({time});
  if (layout == 'C') {
    w.Pace(2, 3, 0.25F).F({x, 0, 0, x + 1, 1, 1, 0.5F, x, 2, 0, x + 1, 3, 1, 0});
    w.Still(up).Still(none).Still({1.5F, 1.5F, 0}).Still({2, 4, 0});
  } else {
    w.F({x, 0, 0, x + 1, 1, 1, 0, 3, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 1.5F, 1.5F, 2, 4});
  }
  w.U8({0}).Str("a.png").Int(id, 4).U8({1, 0}).Int(object, 2).U8({0, 9, 0}).Int(127, 2).U8(
      {127, 0});
  if (layout == 'A') return w.bytes;
  if (layout == 'B') {
    w.F({0.5F, 0, 0, 0, 0}).F({x, 2, 0, x + 1, 3, 1, 0}).F(up).F(none).F({1.5F, 1.5F, 0, 2, 4, 0});
  }
  w.Props(1 << 1).Still(none).Still(none).Still({0, 0, 0}).U8({0}).Still(none).Int(0, 2);
  return w.bytes;
}

/// The fields of 5.0, then as many of the three later groups as `groups` says.
Bytes ParticlePacket(float x, int groups = 3, std::string_view texture = "a.png") {
  Wire w;
  w.F({x, 2, 3, 1, 0, 0, 0, -x, 0, 1 + x / 1000, 5}).U8({0}).Str(texture).U8({0, 0, 0, 4, 0});
  if (groups > 0) w.Int(127, 2).U8({0, 0});
  if (groups > 1) w.F({0, 0, 0.5F, 0, 0, 0, 0, 0, 0, 0, 0.25F, 0.75F, 0});
  if (groups > 2) w.Props(3 << 1);
  return w.bytes;
}

Bytes Batch(int count) {
  Wire inner;
  for (int i = 0; i < count; ++i) inner.Str(AsText(ParticlePacket(static_cast<float>(i))));
  std::string packed(ZSTD_compressBound(inner.bytes.size()), 0);
  packed.resize(
      ZSTD_compress(packed.data(), packed.size(), inner.bytes.data(), inner.bytes.size(), 1));
  return Wire().Str(packed).bytes;
}

TEST(Packets, EachLayoutIsToldFromItsBytes) {
  for (const auto& [layout, protocol, least] :
       {std::tuple{'A', 40, 114U}, {'B', 41, 504U}, {'C', 47, 539U}}) {
    Bytes bytes = SpawnerPacket(layout);
    EXPECT_EQ(bytes.size(), least + 5);
    Diagnostics diagnostics;
    const Spawner spawner = ReadSpawner(bytes, protocol, diagnostics).value();
    EXPECT_EQ(spawner.amount, 40);
    EXPECT_EQ(spawner.id, 7U);
    EXPECT_EQ(spawner.pos.first.max, (Vec3{2, 1, 1}));
    EXPECT_EQ(spawner.pos.first.bias, layout == 'A' ? 0 : 0.5F);
    EXPECT_EQ(spawner.pos.last.min, (Vec3{1, layout == 'A' ? 0.0F : 2.0F, 0}));
    EXPECT_EQ(spawner.pos.style, layout == 'C' ? TweenStyle::kPulse : TweenStyle::kForward);
    EXPECT_EQ(spawner.size.last.max, 4);
    EXPECT_EQ(spawner.traits.glow, 9);
    EXPECT_EQ(spawner.traits.texture.blend, layout == 'A' ? Blend::kAlpha : Blend::kAdd);
    EXPECT_TRUE(ReadSpawner(bytes, 0, diagnostics) == spawner) << layout;
    if (layout != 'A') bytes.insert(bytes.end(), 9, 0xAB);  // Fields of a later version.
    EXPECT_TRUE(ReadSpawner(bytes, 0, diagnostics) == spawner) << layout;
    EXPECT_EQ(diagnostics.ToString(), "");
  }
}

TEST(Packets, AShortOneKeepsWhatWasRead) {
  for (const auto& [layout, protocol, through_size] : {std::tuple{'B', 41, 94U}, {'C', 42, 257U}}) {
    const Bytes whole = SpawnerPacket(layout);
    for (std::size_t size = 0; size < whole.size(); ++size) {
      Diagnostics diagnostics;
      const Payload part = std::span(whole).first(size);
      const Spawner spawner = ReadSpawner(part, protocol, diagnostics).value();
      EXPECT_EQ(spawner.amount, size >= 2 ? 40 : 1);
      EXPECT_EQ(spawner.time, size >= 6 ? 2 : 1);
      if (size >= through_size) {
        EXPECT_EQ(spawner.size.last.max, 4) << size;
        EXPECT_TRUE(ReadSpawner(part, 0, diagnostics) == spawner) << layout << size;
      }
      const bool older_version = layout == 'B' && (size == 115 || size == 119);
      EXPECT_EQ(diagnostics.all().size(), older_version ? 0U : 1U) << size;
    }
  }
}

TEST(Packets, ParticlesOfEachVersion) {
  for (const auto& [groups, size] :
       std::map<int, std::size_t>{{0, 54}, {1, 58}, {2, 110}, {3, 149}}) {
    const Bytes bytes = ParticlePacket(1, groups);
    EXPECT_EQ(bytes.size(), size + 5);
    Diagnostics diagnostics;
    const Particle particle = ReadParticle(bytes, diagnostics).value();
    EXPECT_EQ(particle.pos, (Vec3{1, 2, 3}));
    EXPECT_EQ(particle.bounce.max, groups > 1 ? 0.75F : 0);
    EXPECT_EQ(particle.traits.texture.blend, groups > 2 ? Blend::kScreen : Blend::kAlpha);
    EXPECT_EQ(diagnostics.ToString(), "");
  }
}

TEST(Packets, DamageIsReported) {
  Diagnostics diagnostics;
  Bytes bytes = SpawnerPacket('C');
  bytes[282] = 6 << 1;
  EXPECT_FALSE(ReadSpawner(bytes, 0, diagnostics));
  EXPECT_TRUE(Contains(diagnostics.ToString(), "blend mode 6"));
  EXPECT_EQ(
      ReadParticle(ParticlePacket(std::numeric_limits<float>::infinity()), diagnostics)->pos[0], 0);
  EXPECT_TRUE(Contains(diagnostics.ToString(), "not finite"));
  bytes = Batch(3);
  bytes[5] ^= 1;
  EXPECT_FALSE(ReadParticleBatch(bytes, diagnostics));
  EXPECT_TRUE(Contains(diagnostics.ToString(), "cannot inflate"));
  EXPECT_FALSE(ReadDelete(Bytes{0, 0, 1}, diagnostics));
}

TEST(Packets, FilesOfBatchesAndDeletes) {
  const test::Mod mod;
  const test::Imported batch =
      test::Import(mod.Write("b.bin", AsText(Batch(1500))), "luanti-particle");
  ASSERT_EQ(batch.problems, "");
  EXPECT_EQ(batch.effect()->emitters().size(), 1U);
  const std::vector<ParticleState> particles = test::Playing(batch.effect()).At(0);
  ASSERT_EQ(particles.size(), 1500U);
  for (const ParticleState& particle : particles) {
    ASSERT_TRUE(IsNear(particle.position, {static_cast<double>(particle.index), 2, 3}));
    ASSERT_NEAR(particle.lifetime, 1 + particle.index / 1000.0, 1e-5);
  }
  const auto deleted =
      test::Import(mod.Write("d.bin", AsText(Wire().Int(6, 4).bytes)), "luanti-spawner");
  EXPECT_TRUE(deleted.effect());
  EXPECT_TRUE(Contains(deleted.problems, "deletes spawner 6"));
}

TEST(Packets, TheNewestLayoutGivesItsTablesEffect) {
  const test::Mod mod;
  const EffectPtr table = mod.Table(R"(amount = 40, time = 2, vel = {x=0, y=3, z=0}, exptime = 1.5,
    pos_tween = {style = "pulse", reps = 3, start = 0.25,
      {min = {x=1, y=0, z=0}, max = {x=2, y=1, z=1}, bias = 0.5}, {min = {x=1, y=2, z=0}, max = {x=2, y=3, z=1}}},
    size = {min = 2, max = 4}, vertical = true, glow = 9,
    texture = {name = "a.png", blend = "add", alpha_tween = {1, 0}, scale = 2})");
  const auto packet = test::Import(mod.Write("c.spawner.bin", AsText(SpawnerPacket('C'))));
  EXPECT_TRUE(test::PlayAlike(table, packet.effect()));
}

/// `frame` is as the captures' decoded files write it.
template <typename T>
void ExpectFrame(const Range<T>& range, const Json& frame) {
  EXPECT_EQ(WriteJsonLine(Json::Array{range.min, range.max, range.bias}),
            WriteJsonLine(Json::Array{frame["min"], frame["max"], frame["bias"]}));
}

TEST(Packets, CapturesReadAsDecodedAndGiveTheirTablesEffects) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  const std::filesystem::path folder = *test::CorpusFolder() / "luanti-packets";
  for (const std::string name : {"sp02_tweens", "sp03_point_attractor", "sp05_plane_texpool",
                                 "sp06_node", "sp07_defaults", "sp08_attached"}) {
    SCOPED_TRACE(name);
    Diagnostics diagnostics;
    LoadContext context({}, diagnostics);
    const Json truth = context.ReadJson(folder / (name + ".decoded.json"), {}).value();
    const std::string bytes = test::ReadText(folder / (name + ".bin"));
    const Spawner s = ReadSpawner(AsBytes(bytes), 0, diagnostics).value();
    for (const auto& [key, field] :
         std::map<std::string, Tween<Range<Vec3>>>{{"pos", s.pos},
                                                   {"vel", s.vel},
                                                   {"acc", s.acc},
                                                   {"drag", s.drag},
                                                   {"jitter", s.jitter},
                                                   {"radius", s.radius}}) {
      ExpectFrame(field.first, truth[key]["a"]);
      ExpectFrame(field.last, truth[key]["b"]);
    }
    ExpectFrame(s.size.last, truth["size"]["b"]);
    ExpectFrame(s.bounce.first, truth["bounce"]["a"]);
    EXPECT_EQ(s.id, truth["id"].number());
    EXPECT_EQ(s.attract.origin_object, truth["origin_attached"].number());
    EXPECT_EQ(s.texpool.size(), truth["texpool"].items().size());
    const Payload old = AsBytes(bytes).first(truth["v55_prefix_bytes"].integer());
    EXPECT_EQ(ReadSpawner(old, 0, diagnostics)->traits.texture.name, truth["texture"].string());
    EXPECT_EQ(diagnostics.ToString(), "");

    // This version's packets cannot carry the style of a `pos` tween.
    const test::Mod mod;
    const EffectPtr table =
        mod.Run("local t = (function() " + test::ReadText(folder / (name + ".lua")) +
                " end)() t.pos_tween = t.pos_tween and {unpack(t.pos_tween)} return t")
            .effect();
    EXPECT_TRUE(test::PlayAlike(table, test::Import(mod.Write("p.spawner.bin", bytes)).effect()));
  }
  EXPECT_TRUE(test::PlayAlike(test::Import(folder / "pt02_full.lua").effect(),
                              test::Import(folder / "pt02_full.bin", "luanti-particle").effect()));
}

class ClientTest : public ::testing::Test {
 protected:
  bool Receive(Command command, const Bytes& bytes) {
    return client_.Receive(command, bytes, diagnostics_);
  }

  test::Mod mod_;
  EffectWorld world_;
  Client client_{world_, {.folders = {mod_.path()}}};
  Diagnostics diagnostics_;
};

TEST_F(ClientTest, DeletingOrReusingAnIdLeavesItsParticles) {
  ASSERT_TRUE(Receive(Command::kAddSpawner, SpawnerPacket('C', 7, 1, 0)));
  world_.Advance(0.5);
  const EffectHandle first = client_.FindSpawner(7);
  const std::size_t born = world_.particle_count();
  EXPECT_GT(born, 5U);
  ASSERT_TRUE(Receive(Command::kAddSpawner, SpawnerPacket('C', 7, 20'000, 0)));
  world_.Advance(0.5);
  EXPECT_EQ(world_.Particles(first).size(), born);
  const std::vector<ParticleState> far = world_.Particles(client_.FindSpawner(7));
  ASSERT_FALSE(far.empty());
  EXPECT_NEAR(far[0].position[0], 20'000.5, 0.5);
  EXPECT_EQ(client_.compiled_count(), 1U);

  ASSERT_TRUE(Receive(Command::kDeleteSpawner, Wire().Int(7, 4).bytes));
  EXPECT_FALSE(client_.FindSpawner(7));
  world_.Advance(0.25);
  EXPECT_EQ(world_.particle_count(), born + far.size());
  world_.Advance(2);
  EXPECT_EQ(world_.Stats().effects, 0U);
  EXPECT_TRUE(Receive(Command::kDeleteSpawner, Wire().Int(99, 4).bytes));
  EXPECT_EQ(diagnostics_.ToString(), "");
}

TEST_F(ClientTest, AStreamOfParticlesSharesOneEffect) {
  ASSERT_TRUE(Receive(Command::kSpawnParticleBatch, Batch(200)));
  ASSERT_TRUE(Receive(Command::kSpawnParticle, ParticlePacket(200)));
  world_.Advance(0.5);
  EXPECT_EQ(client_.compiled_count(), 1U);
  const std::vector<ParticleState> particles = world_.Particles();
  ASSERT_EQ(particles.size(), 201U);
  for (const ParticleState& particle : particles) {
    const double x = std::round(particle.position[0] - 0.5);
    EXPECT_TRUE(IsNear(particle.position, {x + 0.5, 2 - x / 8, 3}, 1e-3));
    EXPECT_NEAR(particle.lifetime, 1 + x / 1000, 1e-5);
    EXPECT_TRUE(IsNear(particle.size, {1, 1}));
  }
}

TEST_F(ClientTest, SpawnersFollowTheHostsObjects) {
  struct Game : Host {
    [[nodiscard]] std::optional<Placement> FindObject(std::uint32_t id) const override {
      return id == 300 ? std::optional(Placement{{100, 0, 0}}) : std::nullopt;
    }
  };
  const Game game;
  world_.SetHost(&game);
  Receive(Command::kAddSpawner, SpawnerPacket('B', 1, 1, 2, 300));
  Receive(Command::kAddSpawner, SpawnerPacket('B', 2, 1, 2, 301));
  world_.Advance(1);
  EXPECT_GT(world_.particle_count(), 5U);
  for (const ParticleState& particle : world_.Particles())
    EXPECT_NEAR(particle.position[0], 101.5, 0.5);
  world_.SetHost(nullptr);
}

TEST_F(ClientTest, ImagesComeByNameAndAreShared) {
  std::string asked;
  const auto media = [&](std::string_view name) {
    asked += std::string(name) + " ";
    const std::string png = name == "b.png" ? test::ChartPng(2, 2) : "";
    return Bytes(png.begin(), png.end());
  };
  client_ = Client(world_, {.media = media});
  Receive(Command::kSpawnParticle, ParticlePacket(1, 0, "../b.png"));
  Receive(Command::kSpawnParticle, ParticlePacket(1, 2, "b.png"));
  Receive(Command::kSpawnParticle, ParticlePacket(1, 3, "c.png"));
  EXPECT_EQ(asked, "b.png b.png c.png c.png.png ");
  EXPECT_TRUE(Contains(diagnostics_.ToString(), R"("c.png" cannot be found)"));
  world_.Advance(0);
  ParticleDrawList list;
  EXPECT_EQ(world_.Draw({}, list), 3U);
  std::map<const Texture*, std::uint32_t> counts;
  for (const ParticleBatch& batch : list.batches) counts[batch.texture] += batch.count;
  EXPECT_EQ(counts[list.batches[0].texture], 2U);
  EXPECT_EQ(list.batches[0].texture->width, 2U);
}

TEST_F(ClientTest, NoDamagedByteStopsIt) {
  world_.SetLimits({.particles = 2000});
  const Bytes whole = SpawnerPacket('C');
  std::size_t played = 0;
  for (std::size_t i = 0; i < whole.size(); i += 2) {
    Bytes bytes = whole;
    bytes[i] = static_cast<std::uint8_t>(i * 37 + 126);
    const std::size_t errors = diagnostics_.error_count();
    const bool ok = Receive(Command::kAddSpawner, bytes);
    EXPECT_EQ(ok, diagnostics_.error_count() == errors);
    played += ok ? 1 : 0;
    world_.Advance(0.05);
    world_.Clear();
  }
  EXPECT_GT(played, whole.size() / 2 - 10) << diagnostics_.ToString();
}

}  // namespace
}  // namespace emberbox::luanti
