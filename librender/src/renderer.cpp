#include "emberbox/renderer.h"

#include <algorithm>
#include <utility>

#include "frame.h"
#include "gl.h"
#include "line_pass.h"
#include "mesh_cache.h"
#include "model_pass.h"
#include "particle_pass.h"
#include "texture_cache.h"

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

  /// The C API's view of the present frame's camera.
  [[nodiscard]] ebx_view View() const {
    const auto vector = [](const Vec3& v) { return ebx_vec3{v[0], v[1], v[2]}; };
    const Camera& camera = frame.camera;
    ebx_view view = ebx_default_view();
    view.eye = {camera.eye[0], camera.eye[1], camera.eye[2]};
    view.right = vector(camera.right);
    view.up = vector(camera.up);
    view.cull = false;
    view.depth_ranges = true;
    return view;
  }

  void Release(const ebx_frame& data) {
    for (const ebx_resource& resource : std::span(data.released, data.released_count)) {
      meshes.Release(resource.id);
      textures.Release(resource.id);
    }
  }

  void SetRaster(const ebx_batch& batch) const {
    gl.Set(GL_POLYGON_OFFSET_FILL, batch.depth_bias);
    gl.Set(GL_CULL_FACE, batch.cull_back);
    gl.Set(GL_CLIP_DISTANCE0, batch.depth_range[0] > -EBX_FAR);
    gl.Set(GL_CLIP_DISTANCE1, batch.depth_range[1] < EBX_FAR);
  }

  void DrawBatches(const ebx_frame& data, DrawPass pass) {
    const std::uint32_t first = pass == DrawPass::kBlended ? data.solid_count : 0;
    const std::uint32_t end = pass == DrawPass::kSolid ? data.solid_count : data.batch_count;
    if (first == end) return;
    ResetGl();
    gl.PolygonOffset(-0.25F, -2);
    models.Prepare(data);
    particles.Prepare(data);
    for (const ebx_batch* batch : std::span(data.batches + first, end - first)) {
      SetRaster(*batch);
      if (batch->kind == EBX_BATCH_MESH) {
        models.Draw(*batch, data, frame);
      } else {
        particles.Draw(*batch, data, frame);
      }
    }
    SetRaster({.depth_range = {-EBX_FAR, EBX_FAR}});
  }

  render::Gl gl;
  render::Frame frame;
  render::MeshCache meshes{gl};
  render::TextureCache textures{gl};
  render::ModelPass models{gl, meshes, textures};
  render::ParticlePass particles{gl, textures};
  render::LinePass lines{gl};
  FrameBuilder builder;  // For callers who have no ebx_world.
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
  state_->builder.Sweep();
  state_->Release(state_->builder.Build(state_->View(), {}, ParticleDrawList()));
}

void Renderer::DrawFrame(const ebx_frame& frame, const Viewport& viewport, DrawPass pass) {
  const auto vector = [](const ebx_vec3& v) { return Vec3{v.x, v.y, v.z}; };
  const ebx_view& view = *frame.view;
  state_->frame = {.camera = {.eye = {view.eye.x, view.eye.y, view.eye.z},
                              .right = vector(view.right),
                              .up = vector(view.up),
                              .orthographic = view.orthographic,
                              .field_of_view = view.field_of_view,
                              .height = view.height,
                              .near_plane = view.near_plane,
                              .far_plane = view.far_plane},
                   .viewport = viewport,
                   .shading = {vector(view.shade_positive), vector(view.shade_negative)}};
  state_->frame.view_projection = state_->frame.camera.ViewProjection(view.aspect);
  state_->Release(frame);
  state_->DrawBatches(frame, pass);
}

void Renderer::DrawModels(std::span<const ModelDraw> models, DrawPass pass) {
  Draw(models, ParticleDrawList(), pass);
}

void Renderer::DrawParticles(const ParticleDrawList& particles, DrawPass pass) {
  Draw({}, particles, pass);
}

void Renderer::Draw(std::span<const ModelDraw> models, const ParticleDrawList& particles,
                    DrawPass pass) {
  State& state = *state_;
  const ebx_frame& data = state.builder.Build(state.View(), models, particles);
  if (!state.builder.error().empty()) state.frame.error = state.builder.error();
  state.DrawBatches(data, pass);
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
