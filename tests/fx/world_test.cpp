// Worlds: determinism, instances, limits and hostile use.

#include <cfenv>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "emberbox/internal/effect_io.h"
#include "fx/fx_support.h"
#include "support/allocation_counter.h"

namespace emberbox::test {
namespace {

using P = const ParticleState&;

EffectPtr Load(const char* name) {
  return MakeEffect(ReadText(SourcePath(name)), SourcePath(name));
}
EffectPtr Fountain() { return Load("tests/data/fountain.fx.json"); }
/// Uses every field of the format.
EffectPtr Everything() { return Load("tests/data/everything.fx.json"); }

EffectWorld Played(const EffectPtr& effect, Simd simd, const Host* host, double time) {
  EffectWorld world(simd);
  world.SetHost(host);
  for (std::uint64_t seed = 0; seed < 3; ++seed)
    world.Spawn(effect, {.placement = {{0, 1, 3.0 * static_cast<double>(seed)}}, .seed = seed});
  world.AdvanceTo(time);
  return world;
}

TEST(Determinism, EveryInstructionSetGivesTheSameStateAndDrawData) {
  const BoxHost ground;
  for (const EffectPtr& effect : {Fountain(), Everything()}) {
    const EffectWorld scalar = Played(effect, Simd::kScalar, &ground, 1.31);
    ParticleDrawList expected;
    const std::size_t count = scalar.Draw({}, expected);
    EXPECT_GT(count, 100);
    for (const Simd simd : SupportedSimd()) {
      const EffectWorld world = Played(effect, simd, &ground, 1.31);
      EXPECT_EQ(world.Hash(), scalar.Hash()) << SimdName(simd);
      ParticleDrawList list;
      ASSERT_EQ(world.Draw({}, list), count);
      EXPECT_EQ(std::memcmp(list.instances.data(), expected.instances.data(),
                            count * sizeof(ParticleInstance)),
                0);
    }
  }
}

TEST(Determinism, LargeDrawDataIsTheSameAtAnyAlignment) {
  const EffectPtr effect = MakeEmitter(R"fx("spawn": {"bursts": [{"count": 140001}], "max": 150000},
      "shape": {"type": "sphere"}, "init": {"size": [1, 2], "angle": {"min": 0, "max": 9}},
      "look": {"blend": "add", "color": ["v.particle_random_1 * 3 - 1", 0.5, 1e30, "v.particle_random_2"]})fx");
  std::vector<std::uint8_t> expected;
  for (const Simd simd : SupportedSimd()) {
    EffectWorld world(simd);
    world.Spawn(effect);
    world.Advance(0.1);
    ParticleDrawList list;
    const std::size_t count = world.Draw({}, list);
    ASSERT_EQ(count, 140001U);
    EXPECT_EQ(list.instances[0].color[1], 128);
    EXPECT_EQ(list.instances[0].color[2], 255);
    for (const std::size_t offset : {0, 4, 16, 32}) {
      AlignedVector<std::uint8_t> bytes(offset + (count + 1) * sizeof(ParticleInstance));
      auto* const quads = reinterpret_cast<ParticleInstance*>(&bytes[offset]);
      world.Draw({}, {{quads, count + 1}, list.uvs, list.axes}, list.batches);
      EXPECT_EQ(quads[count].size[0], 0);
      const auto written = std::span(bytes).subspan(offset);
      if (expected.empty()) expected.assign(written.begin(), written.end());
      EXPECT_TRUE(std::ranges::equal(written, expected)) << SimdName(simd) << ' ' << offset;
    }
  }
}

TEST(Determinism, InstancesDifferUnlessTheirSeedIsPinned) {
  const EffectPtr effect =
      MakeEmitter(R"("spawn": {"bursts": [{"count": 1}]}, "init": {"speed": 1})");
  EffectWorld world;
  const std::array handles{world.Spawn(effect), world.Spawn(effect),
                           world.Spawn(effect, {.seed = 0})};
  world.Advance(0);
  const auto velocity = [&](std::size_t i) { return world.Particles(handles[i]).at(0).velocity; };
  EXPECT_NE(velocity(0), velocity(1));
  EXPECT_EQ(velocity(0), velocity(2));
}

TEST(Determinism, FrameTimesAndCheckpointsLeaveNoTrace) {
  const BoxHost ground;
  const EffectPtr effect = Everything();
  EffectWorld world = Played(effect, DefaultSimd(), &ground, 0);
  std::mt19937 frames(1);
  while (world.time() < 2.9) {
    world.Advance(static_cast<double>(frames() % 100) / 1000);
    world = EffectWorld(world);
  }
  world.AdvanceTo(3);
  EXPECT_EQ(world.Hash(), Played(effect, DefaultSimd(), &ground, 3).Hash());
  EXPECT_NE(world.Hash(), Played(effect, DefaultSimd(), &ground, 3.02).Hash());
}

TEST(Determinism, TheGamesRoundingModeIsIgnoredAndRestored) {
  const std::uint64_t expected = Played(Fountain(), DefaultSimd(), nullptr, 0.25).Hash();
  const EffectPtr effect = Fountain();
  std::fesetround(FE_UPWARD);
  const std::uint64_t hash = Played(effect, DefaultSimd(), nullptr, 0.25).Hash();
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(hash, expected);
  EXPECT_EQ(mode, FE_UPWARD);
}

TEST(Fountain, HoldsItsPopulationInUnder64BytesEach) {
  const EffectPtr effect = Fountain();
  EXPECT_NEAR(static_cast<double>(Playing(effect).At(3).size()), 10'000, 150);
  EXPECT_LE(effect->emitters()[0].bytes_per_particle, 64);
}

TEST(Instances, PlayAloneAsTheyDoAmongOthers) {
  const BoxHost ground;
  const EffectPtr effect = Everything();
  const std::array<ParamValue, 1> params{{{0, 2}}};
  const SpawnOptions options{.placement = {{0, 1, 0}}, .seed = 5, .scale = 2, .params = params};
  const auto alone = Playing(effect, &ground, options).At(1.5);
  EffectWorld crowd = Played(effect, DefaultSimd(), &ground, 1);
  const EffectHandle handle = crowd.Spawn(effect, options);
  crowd.AdvanceTo(2.5);
  const auto among = crowd.Particles(handle);
  ASSERT_EQ(among.size(), alone.size());
  for (std::size_t i = 0; i < alone.size(); ++i) {
    ASSERT_EQ(among[i].position, alone[i].position);
    ASSERT_EQ(among[i].size, alone[i].size);
  }
}

TEST(Instances, TakeVelocityPowerScaleAndColour) {
  const EffectPtr effect = MakeEmitter(
      R"("spawn": {"bursts": [{}]}, "init": {"velocity": [1, 0, 0], "size": 3}, "look": {"color": [0.5, 1, 1]})");
  const ParticleState p =
      Playing(effect, nullptr,
              {.velocity = {0, 2, 0}, .power = 3, .scale = 0.5F, .color = {0.5F, 0, 1, 0.25F}})
          .First(0);
  EXPECT_TRUE(IsNear(p.velocity, {3, 6, 0}));
  EXPECT_TRUE(IsNear(p.size, {1.5, 1.5}));
  EXPECT_TRUE(IsNear(p.color, {0.25, 0, 1, 0.25}));
}

TEST(Instances, AKeptOneBearsOnRequestUntilStopped) {
  Playing playing(MakeEmitter(R"("look": {})"), nullptr, {.keep = true});
  playing.At(5);
  EXPECT_TRUE(playing.world.Emit(playing.handle, 0, 3, {1, 2, 3}, {0, 1, 0}));
  EXPECT_FALSE(playing.world.Emit(playing.handle, 1, 3, {}));
  EXPECT_TRUE(playing.world.Stop(playing.handle));
  EXPECT_TRUE(IsNear(playing.At(5.5).at(2).position, {1, 2.5, 3}));
  playing.At(6);
  EXPECT_FALSE(playing.world.IsAlive(playing.handle));
}

TEST(Instances, AStaleHandleDoesNothingToItsSuccessor) {
  const EffectPtr effect = MakeEmitter(R"("spawn": {"rate": 60})");
  Playing playing(effect);
  playing.world.Clear();
  const EffectHandle next = playing.world.Spawn(effect);
  EXPECT_EQ(next.slot, playing.handle.slot);
  EXPECT_FALSE(playing.world.Stop(playing.handle) || playing.world.Remove(playing.handle) ||
               playing.world.Move(playing.handle, {}));
  EXPECT_EQ(playing.At(0.5).size(), 30);
  playing.world.ClearParticles();
  EXPECT_EQ(playing.At(0.6).size(), 6);
}

TEST(Limits, ALayerEvictsItsOldestAcrossEffects) {
  EffectWorld world;
  world.SetLimits(*WorldLimits::Preset("console"));
  const auto layered = [](const std::string& layer, const std::string& rate) {
    return MakeEmitter(R"("layer": ")" + layer +
                           R"(", "spawn": {"rate": 100, "max": 5000}, "init": {"lifetime": 99})",
                       R"("tickRate": )" + rate);
  };
  world.Spawn(layered("misc", "20"));
  world.Spawn(layered("misc", "60"));
  const EffectHandle breath = world.Spawn(layered("dragon_breath", "20"));
  world.Spawn(layered("other", "20"));
  world.Advance(12);
  const std::map<std::string, std::size_t> expected{
      {"misc", 200}, {"terrain", 0},          {"item", 0},
      {"entity", 0}, {"dragon_breath", 1000}, {"other", 1200}};
  EXPECT_EQ(world.Stats().layers, expected);
  EXPECT_NEAR(world.Particles()[0].age, 0.99, 1e-4);
  EXPECT_NEAR(world.Particles(breath)[0].age, 9.99, 1e-4);
}

TEST(Limits, ThePresetsAreKeenEyesSizes) {
  const auto sizes = [](const char* name) {
    const WorldLimits limits = *WorldLimits::Preset(name);
    return std::vector{limits.particles_per_emitter, limits.emitters, limits.initial_pool};
  };
  EXPECT_EQ(sizes("standard"), (std::vector<std::size_t>{1000, 100, 256}));
  EXPECT_EQ(sizes("highPerformance"), (std::vector<std::size_t>{5000, 50, 1024}));
  EXPECT_EQ(sizes("lowMemory"), (std::vector<std::size_t>{200, 20, 64}));
  for (const std::string& name : WorldLimits::PresetNames())
    EXPECT_EQ(WorldLimits::Preset(name)->Validate(), "");
  EXPECT_TRUE(Contains(WorldLimits{.emitters = 0}.Validate(), "emitters must be from 1"));
  EXPECT_FALSE(EffectWorld().SetLimits({.particles_per_emitter = 10}));
}

TEST(Limits, CapEmittersParticlesAndTheWorld) {
  const EffectPtr effect = MakeEmitter(R"("spawn": {"bursts": [{"count": 500}]})");
  WorldLimits limits = *WorldLimits::Preset("lowMemory");
  limits.particles = 3900;
  EffectWorld world;
  world.SetLimits(limits);
  for (int i = 0; i < 22; ++i) EXPECT_EQ(static_cast<bool>(world.Spawn(effect)), i < 20);
  world.Advance(0);
  const WorldStats stats = world.Stats();
  EXPECT_EQ(stats.particles, 3900);
  EXPECT_EQ(stats.dropped_effects, 2);
  EXPECT_EQ(stats.dropped_particles, 20 * 500 - 3900);
}

TEST(Memory, SteadyPlayDoesNotAllocate) {
  const BoxHost ground;
  const EffectPtr shot = MakeEmitter(
      R"("spawn": {"bursts": [{"count": 5}]}, "collide": {}, "events": [{"on": "death", "do": {"notify": "x"}}])");
  EffectWorld world = Played(Fountain(), DefaultSimd(), &ground, 0);
  ParticleDrawList list;
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      world.Spawn(shot);
      world.Advance(1 / 60.0);
      world.Draw({}, list);
    }
  };
  play(240);
  const std::size_t before = AllocationCount();
  play(30);
  EXPECT_EQ(AllocationCount(), before);
}

struct NonsenseHost : Host {
  static constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  void FindSolids(const WorldBounds& region, bool /*objects*/,
                  std::vector<WorldBounds>& boxes) const override {
    EXPECT_TRUE(std::isfinite(region.min[0]) && std::isfinite(region.max[1]));
    boxes.insert(boxes.end(), {{{kNan, 0, 0}, {1, kNan, 1}},
                               WorldBounds(),
                               {{-1e300, -1e300, -1e300}, {1e300, 0, 1e300}}});
  }
  void FindLight(std::span<const Position> /*points*/,
                 std::span<LightLevel> levels) const override {
    std::ranges::fill(levels, LightLevel{static_cast<float>(kNan), 1e30F});
  }
  [[nodiscard]] std::optional<Placement> FindObject(std::uint32_t /*id*/) const override {
    return Placement{{kNan, 0, 0}};
  }
  void FindMedium(std::string_view /*medium*/, std::span<const Position> /*points*/,
                  std::span<std::uint8_t> inside) const override {
    for (std::size_t i = 0; i < inside.size(); i += 2) inside[i] = 255;
  }
  [[nodiscard]] std::optional<Tile> FindTile(const TileId& /*tile*/) const override {
    constexpr auto kBad = static_cast<float>(kNan);
    return Tile{&texture, {kBad, -1e38F, 1e38F, kBad}, {kBad, -1, 1e38F, 1}};
  }

  Texture texture;
};

TEST(Nonsense, DoesNotPoisonOtherInstances) {
  const NonsenseHost host;
  const EffectPtr effect = MakeEmitter(
      R"("spawn": {"rate": 60}, "init": {"speed": 1}, "collide": {}, "look": {"light": {}},
      "motion": {"damping": "v.gain"})",
      R"("params": {"gain": 1})");
  Playing playing(effect, &host, {.placement = {{0, 9, 0}}});
  const std::array<ParamValue, 1> runaway{{{0, 1e30F}}};
  playing.world.Spawn(effect, {.params = runaway});
  playing.world.Spawn(effect, {.object = 1});
  EXPECT_FALSE(playing.world.Spawn(effect, {.placement = {{NonsenseHost::kNan, 0, 0}}}));
  for (const double seconds : {NonsenseHost::kNan, -1.0, 0.5}) playing.world.Advance(seconds);
  const auto alone = Playing(effect, &host, {.placement = {{0, 9, 0}}}).At(0.5);
  EXPECT_EQ(playing.world.Particles(playing.handle).at(3).position, alone.at(3).position);
  EXPECT_TRUE(std::isfinite(playing.world.LiveBounds().max[0]));
  playing.world.Advance(1e300);
  EXPECT_EQ(playing.world.time(), 60.5);
}

TEST(Nonsense, RunawaysOfEveryLookLeaveTheirNeighbourAsItIsAlone) {
  const NonsenseHost host;
  const EffectPtr calm = MakeEmitter(R"("spawn": {"rate": 60}, "init": {"speed": 1})");
  Playing playing(calm, &host);
  playing.world.Spawn(Everything(), {.velocity = {3e38F, 0, 0}, .power = 3e38F, .scale = 3e38F});
  playing.world.Spawn(Everything(), {.placement = {{1e300, 0, -1e300}}});
  for (const std::string look : {R"("blend": "alpha")", R"("ribbon": {})", R"("trail": {})",
                                 R"("stretch": 1)", R"("light": {})", R"("tile": {"id": 1})"}) {
    // Speeds overflow within a few steps, and infinity less infinity is NaN.
    playing.world.Spawn(MakeEmitter(
        R"("spawn": {"rate": 600}, "init": {"speed": 1e30}, "shape": {"type": "sphere"},
           "motion": {"damping": 1e30, "forces": [{"type": "attractor"}, {"type": "curl"}]},
           "look": {)" +
        look + "}"));
  }
  ParticleDrawList list;
  for (int frame = 0; frame < 16; ++frame) {
    playing.world.Advance(1 / 32.0);
    EXPECT_LE(playing.world.Draw({}, list), playing.world.particle_count());
  }
  const auto alone = Playing(calm, &host).At(0.5);
  const auto among = playing.world.Particles(playing.handle);
  ASSERT_EQ(among.size(), alone.size());
  for (std::size_t i = 0; i < alone.size(); ++i) EXPECT_EQ(among[i].position, alone[i].position);
}

TEST(Nonsense, DamagedBytesAreRefusedOrPlaySafely) {
  const EffectPtr effect = Everything();
  const ByteView whole = EffectBytes(*effect);
  const BoxHost ground;
  std::mt19937 random(7);
  int refused = 0;
  for (int attempt = 0; attempt < 1500; ++attempt) {
    Bytes bytes(whole.begin(), whole.end());
    for (int flips = 0; flips < 3; ++flips)
      bytes[random() % bytes.size()] ^= static_cast<std::uint8_t>(1 << random() % 8);
    const Result<EffectPtr> opened = OpenEffect(
        Blob::Own(std::move(bytes)), {effect->textures().begin(), effect->textures().end()});
    refused += opened ? 0 : 1;
    if (!opened) continue;
    EffectWorld world;
    world.SetLimits({.particles = 300, .events_per_step = 100});
    world.SetHost(&ground);
    world.Spawn(*opened);
    world.Advance(0.2);
    ParticleDrawList list;
    EXPECT_LE(world.Draw({}, list), 300);
  }
  EXPECT_GT(refused, 300);
  EXPECT_LT(refused, 1480);  // Some were played.
}

}  // namespace
}  // namespace emberbox::test
