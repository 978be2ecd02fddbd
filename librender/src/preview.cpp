#include "emberbox/preview.h"

#include <optional>
#include <utility>

#include "canvas.h"
#include "emberbox/animator.h"
#include "gl.h"
#include "overlays.h"

namespace emberbox {

struct Preview::State {
  State(const render::Gl& functions, std::unique_ptr<Renderer> made)
      : gl(functions), renderer(std::move(made)) {}

  /// Comes before all else, water included, so that what is in the pool is never dimmed.
  void DrawScenery(const Stage& stage) {
    if (!scenery || scenery_pose.model != stage.scenery()) {
      scenery.emplace(stage.scenery());
      Animator().Pose(*scenery, scenery_pose);
    }
    const float light = stage.brightness();
    const ModelDraw draw{.instance = &*scenery,
                         .bones = scenery_pose.bones,
                         .materials = scenery_pose.materials,
                         .light = {light, light, light}};
    renderer->DrawModels({&draw, 1});
  }

  /// `pass` is kSolid and then kBlended.
  void DrawAsset(const Player& player, const PreviewExtras& extras, DrawPass pass) {
    ModelDraw draw;
    const ModelPose* pose = extras.pose != nullptr ? extras.pose : player.pose();
    if (pose != nullptr && extras.model) {
      draw = {.instance = extras.instance != nullptr ? extras.instance : player.model(),
              .bones = pose->bones,
              .materials = pose->materials};
    }
    renderer->Draw({&draw, 1}, particles, pass);
  }

  void DrawLines(std::span<const Line> given, float width, bool on_top) {
    lines.assign(given.begin(), given.end());
    for (Line& line : lines) line.width *= width;
    renderer->DrawLines(lines, on_top);
  }

  render::Gl gl;
  std::unique_ptr<Renderer> renderer;
  render::Canvas canvas{gl};
  std::string error;
  std::optional<ModelInstance> scenery;
  ModelPose scenery_pose;
  ParticleDrawList particles;
  std::vector<Line> lines;
};

std::unique_ptr<Preview> Preview::Create(const GlLoader& loader, std::string& error) {
  render::Gl gl;
  if (!gl.Load(loader, error)) return nullptr;
  auto renderer = Renderer::Create(loader, error);
  if (!renderer) return nullptr;
  return std::unique_ptr<Preview>(new Preview(std::make_unique<State>(gl, std::move(renderer))));
}

Preview::Preview(std::unique_ptr<State> state) : state_(std::move(state)) {}

Preview::~Preview() = default;

bool Preview::Draw(const Player* player, const OrbitCamera& camera, const PreviewOptions& options,
                   const PreviewExtras& extras) {
  State& state = *state_;
  const std::optional<Viewport> viewport = state.canvas.Begin(
      options.width, options.height, options.antialias, options.background, state.error);
  if (!viewport) return false;
  const Camera lens = camera.ToCamera();
  const float line_width =
      options.line_width * static_cast<float>(viewport->width) / static_cast<float>(options.width);
  state.renderer->BeginFrame(lens, *viewport, options.shading ? FaceShading{} : kNoShading);

  const Stage* stage = player != nullptr && options.scenery ? player->stage() : nullptr;
  if (stage != nullptr && stage->scenery()) state.DrawScenery(*stage);
  if (player != nullptr) {
    player->world().Draw(lens.ToView(), state.particles);
    if (options.filter_particles) options.filter_particles(state.particles, lens);
    state.DrawAsset(*player, extras, DrawPass::kSolid);
  }
  if (options.grid && (stage == nullptr || !stage->options().ground)) {
    const bool flat =
        player != nullptr && player->asset().effect && player->asset().effect->is_2d();
    state.lines.clear();
    render::AddGrid(camera, flat, line_width, state.lines);
    state.renderer->DrawLines(state.lines);
  }
  if (player != nullptr) state.DrawAsset(*player, extras, DrawPass::kBlended);
  state.DrawLines(extras.lines, line_width, false);
  state.DrawLines(extras.lines_on_top, line_width, true);
  state.error = state.renderer->error();
  return state.error.empty();
}

void Preview::Present(std::uint32_t framebuffer) { state_->canvas.Present(framebuffer); }

std::vector<std::uint8_t> Preview::Read() { return state_->canvas.Read(); }

RenderStats Preview::stats() const { return state_->renderer->stats(); }

const std::string& Preview::error() const { return state_->error; }

}  // namespace emberbox
