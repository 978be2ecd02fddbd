// Runs the code of docs/games.md, which the build copies into a C file.

#include <algorithm>

#include "capi_support.h"
#include "emberbox/internal/asset_io.h"

namespace {

int frames_left = 0;
std::string drawn;

}  // namespace

extern "C" {

int guide_main();
void walk(ebx_model zombie, ebx_position at, float yaw, float walked, ebx_model sword);
void break_block(ebx_world world, ebx_asset chips, ebx_position centre, int block);
ebx_effect start_sparks(ebx_context* context, ebx_world world);
void spark(ebx_effect sparks, ebx_position at, ebx_vec3 velocity);
void play_sounds(ebx_world world);
void connect_level(ebx_world world);

bool my_window_is_open() { return frames_left-- > 0; }
double my_frame_seconds() { return 1.0 / 30; }
void my_play_sound(const char* name, ebx_position /*at*/) { drawn = name; }
bool my_is_solid(int /*x*/, int y, int /*z*/) { return y < 0; }
ebx_light my_light_at(ebx_position /*at*/) { return {5, 0}; }

void my_draw_triangles(const ebx_frame* /*frame*/, const ebx_batch* batch) {
  if (frames_left == 0 && batch->kind == EBX_BATCH_TRIANGLES)
    drawn.append(batch->name).push_back(' ');
}
}

namespace emberbox::test {
namespace {

TEST(Guide, TheFirstProgramDrawsASmokingCreatureInThirtyLines) {
  const std::string guide = ReadText(SourcePath("docs/games.md"));
  const std::size_t start = guide.find("```c\n") + 5;
  EXPECT_LE(std::ranges::count(guide.substr(start, guide.find("```", start) - start), '\n'), 30);

  Diagnostics diagnostics;
  const std::vector assets{
      LoadAsset(SourcePath("samples/models/pig.model.json"), diagnostics).value(),
      LoadAsset(SourcePath("samples/effects/presets/smoke.fx.json"), diagnostics).value()};
  const TempFolder folder;
  folder.Write("game.ebpack", AsText(WritePack(assets, false).value()));
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  frames_left = 30;
  drawn.clear();
  EXPECT_EQ(guide_main(), 0);
  std::filesystem::current_path(before);
  EXPECT_EQ(drawn, "default smoke ");
}

TEST_F(CApi, TheGuidesOtherExamplesRun) {
  const auto sample = [&](const std::string& file) {
    return ebx_pack_asset(ebx_pack_open(context_, SourcePath("samples/" + file).c_str()), 0);
  };
  connect_level(world_);
  const ebx_model robot = ebx_model_create(world_, Make(kRobot), nullptr);
  walk(ebx_model_create(world_, sample("models/zombie.model.json"), nullptr), {5, 0, 0}, 0, 1,
       robot);
  ebx_transform carried;
  ebx_model_transform(robot, &carried);
  EXPECT_NEAR(carried.position.x, 5, 1);

  break_block(world_, sample("effects/console/block_destroy.fx.json"), {0.5, 0.5, 0.5}, 3);
  spark(start_sparks(context_, world_), {0, 50, 0}, {});
  ebx_model_play(robot, "spin", nullptr);
  ebx_world_step(world_, 0.1);
  EXPECT_EQ(ParticleCount(), 65U);
  ebx_world_step(world_, 1);
  ASSERT_GT(ParticleCount(), 5U);
  for (const ebx_particle_state& particle : Particles()) EXPECT_GT(particle.position.y, 0);
  play_sounds(world_);
  EXPECT_EQ(drawn, "whirr");
  EXPECT_EQ(log_, "");
}

}  // namespace
}  // namespace emberbox::test
