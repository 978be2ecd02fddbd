#include "emberbox/renderer.h"

#include <algorithm>
#include <utility>

#include "frame.h"
#include "gl.h"
#include "line_pass.h"
#include "mesh_cache.h"
#include "model_pass.h"
#include "particle_models.h"
#include "particle_pass.h"
#include "texture_cache.h"
#include "translucent_order.h"

namespace emberbox {

struct Renderer::State {
  explicit State(const render::Gl& functions) : gl(functions) {}

  /// Whoever else uses the context may have changed anything since the last call.
  void ResetGl() const {
    for (const GLenum capability :
         {GL_COLOR_LOGIC_OP, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DITHER, GL_FRAMEBUFFER_SRGB,
          GL_POLYGON_OFFSET_FILL, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD,
          GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SCISSOR_TEST, GL_STENCIL_TEST}) {
      gl.Disable(capability);
    }
    gl.Viewport(frame.viewport.x, frame.viewport.y, frame.viewport.width, frame.viewport.height);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthFunc(GL_LEQUAL);
    gl.DepthRange(0, 1);
    gl.FrontFace(GL_CCW);
    gl.CullFace(GL_BACK);
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  }

  render::Gl gl;
  render::Frame frame;
  render::MeshCache meshes{gl};
  render::TextureCache textures{gl};
  render::ModelPass models{gl, meshes, textures};
  render::ParticlePass particles{gl, textures};
  render::LinePass lines{gl};
  render::ParticleModels particle_models;
  render::TranslucentOrder order;
  std::vector<ModelDraw> draws;
};

std::unique_ptr<Renderer> Renderer::Create(const GlLoader& loader, std::string& error) {
  render::Gl gl;
  if (!gl.Load(loader, error)) return nullptr;
  return std::unique_ptr<Renderer>(new Renderer(std::make_unique<State>(gl)));
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}

Renderer::~Renderer() = default;

void Renderer::BeginFrame(const Camera& camera, const Viewport& viewport,
                          const FaceShading& shading) {
  const float aspect = static_cast<float>(std::max(viewport.width, 1)) /
                       static_cast<float>(std::max(viewport.height, 1));
  state_->frame = {.camera = camera,
                   .viewport = viewport,
                   .shading = shading,
                   .view_projection = camera.ViewProjection(aspect)};
  state_->particle_models.Sweep();
  state_->meshes.Sweep();
  state_->textures.Sweep();
}

void Renderer::DrawModels(std::span<const ModelDraw> models, DrawPass pass) {
  state_->ResetGl();
  state_->models.Draw(models, pass, state_->frame);
}

void Renderer::DrawParticles(const ParticleDrawList& particles, DrawPass pass) {
  Draw({}, particles, pass);
}

void Renderer::Draw(std::span<const ModelDraw> models, const ParticleDrawList& particles,
                    DrawPass pass) {
  State& state = *state_;
  state.ResetGl();
  state.draws.assign(models.begin(), models.end());
  state.particle_models.Append(particles, state.frame, state.draws);
  if (pass != DrawPass::kBlended) {
    state.models.Draw(state.draws, DrawPass::kSolid, state.frame);
    state.particles.Draw(particles, DrawPass::kSolid, {}, state.frame);
  }
  if (pass == DrawPass::kSolid) return;
  render::Slab slab;
  for (const auto& group : state.order.Arrange(state.draws, state.frame)) {
    if (group.depth < slab.farthest) {
      state.particles.Draw(particles, DrawPass::kBlended, {group.depth, slab.farthest},
                           state.frame);
      slab.farthest = group.depth;
    }
    state.models.Draw(group.models, DrawPass::kBlended, state.frame);
  }
  state.particles.Draw(particles, DrawPass::kBlended, slab, state.frame);
}

void Renderer::DrawLines(std::span<const Line> lines, bool on_top) {
  state_->ResetGl();
  state_->lines.Draw(lines, on_top, state_->frame);
}

RenderStats Renderer::stats() const {
  RenderStats stats = state_->frame.stats;
  stats.meshes = state_->meshes.size();
  stats.textures = state_->textures.size();
  return stats;
}

const std::string& Renderer::error() const { return state_->frame.error; }

}  // namespace emberbox
