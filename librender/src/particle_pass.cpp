#include "particle_pass.h"

#include <cmath>
#include <cstddef>

#include "particle_shaders.h"
#include "vectors.h"

namespace emberbox::render {
namespace {

constexpr float kAlphaCutoff = 0.5F;

Surfaces ParticleSurfaces(const Gl& gl, std::string_view shader) {
  return {gl, std::string(kParticlePrelude).append(shader), kAlphaCutoff};
}

}  // namespace

bool Fits(const ParticleDrawList& list, const ParticleBatch& batch) {
  const std::size_t end = std::size_t{batch.first} + batch.count;
  if (batch.kind == BatchKind::kWeather) return true;
  if (batch.kind == BatchKind::kStrip) return end <= list.vertices.size();
  if (batch.kind == BatchKind::kModels && (batch.model == nullptr || !*batch.model)) return false;
  return end <= list.instances.size() && (!batch.has_uvs || end <= list.uvs.size()) &&
         (!batch.has_axes || end <= list.axes.size());
}

ParticlePass::ParticlePass(const Gl& gl, TextureCache& textures)
    : gl_(gl),
      textures_(textures),
      quads_(ParticleSurfaces(gl, kQuadShader)),
      strips_(ParticleSurfaces(gl, kStripShader)),
      weather_(ParticleSurfaces(gl, kWeatherShader)),
      quad_array_(gl, GlObject::Kind::kVertexArray),
      strip_array_(gl, GlObject::Kind::kVertexArray),
      weather_array_(gl, GlObject::Kind::kVertexArray),
      instances_(gl, GlObject::Kind::kBuffer),
      uvs_(gl, GlObject::Kind::kBuffer),
      axes_(gl, GlObject::Kind::kBuffer) {}

void ParticlePass::Draw(const ParticleDrawList& list, DrawPass pass, const Slab& slab,
                        Frame& frame) {
  // A quad that lies on a surface, such as a footprint, wins the tie.
  gl_.Enable(GL_POLYGON_OFFSET_FILL);
  gl_.PolygonOffset(-0.25F, -2);
  gl_.Disable(GL_CULL_FACE);
  gl_.Set(GL_CLIP_DISTANCE0, slab.nearest > -Slab::kFar);
  gl_.Set(GL_CLIP_DISTANCE1, slab.farthest < Slab::kFar);
  for (const ParticleBatch& batch : list.batches) {
    if (batch.count == 0 || !InPass(IsSolid(batch.blend), pass)) continue;
    if (batch.texture == nullptr || !Fits(list, batch)) {
      frame.error = "a particle batch has no texture, or lies outside its streams";
      continue;
    }
    if (batch.kind == BatchKind::kModels) continue;
    Surfaces& surfaces = batch.kind == BatchKind::kQuads   ? quads_
                         : batch.kind == BatchKind::kStrip ? strips_
                                                           : weather_;
    const Program* program = surfaces.Use(batch.blend, frame.error);
    if (program == nullptr) continue;
    gl_.UniformMatrix4fv(program->Uniform("view_projection"), 1, GL_FALSE,
                         frame.view_projection.data());
    gl_.Uniform3fv(program->Uniform("forward"), 1, frame.camera.forward().data());
    gl_.Uniform2f(program->Uniform("slab"), slab.nearest, slab.farthest);
    const float texels = batch.smooth && !batch.wrap ? 0.5F : 0.02F;
    gl_.Uniform2f(program->Uniform("uv_inset"), texels / static_cast<float>(batch.texture->width),
                  texels / static_cast<float>(batch.texture->height));
    textures_.Bind(textures_.Find(batch.texture, frame), batch.smooth, batch.wrap);
    if (batch.kind == BatchKind::kQuads) DrawQuads(list, batch);
    if (batch.kind == BatchKind::kStrip) DrawStrip(list, batch);
    if (batch.kind == BatchKind::kWeather) DrawWeather(batch, *program, frame.camera);
    ++frame.stats.draw_calls;
  }
  for (const GLenum capability : {GL_POLYGON_OFFSET_FILL, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1}) {
    gl_.Disable(capability);
  }
}

void ParticlePass::DrawStrip(const ParticleDrawList& list, const ParticleBatch& batch) const {
  constexpr std::size_t kStride = sizeof(StripVertex);
  gl_.BindVertexArray(strip_array_.id());
  gl_.Upload(GL_ARRAY_BUFFER, instances_.id(),
             std::span(list.vertices).subspan(batch.first, batch.count));
  gl_.Attribute(0, 3, GL_FLOAT, kStride, offsetof(StripVertex, position), false);
  gl_.Attribute(1, 4, GL_UNSIGNED_BYTE, kStride, offsetof(StripVertex, color), false);
  gl_.Attribute(2, 2, GL_FLOAT, kStride, offsetof(StripVertex, uv), false);
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, static_cast<GLsizei>(batch.count), 1);
}

void ParticlePass::DrawWeather(const ParticleBatch& batch, const Program& program,
                               const Camera& camera) const {
  const WeatherDraw& weather = batch.weather;
  const float speed = std::sqrt(Dot(weather.velocity, weather.velocity));
  Vec3 streak{};
  for (std::size_t c = 0; c < 3 && weather.streak && speed > 0; ++c)
    streak[c] = weather.velocity[c] / speed;
  const Vec4 packed{weather.size[0], weather.size[1], weather.sway, weather.sway_phase};
  gl_.BindVertexArray(weather_array_.id());
  gl_.VertexAttrib4fv(1, packed.data());
  gl_.VertexAttrib4fv(2, weather.color.data());
  gl_.VertexAttrib4fv(3, batch.uv.data());
  gl_.VertexAttrib3fv(4, batch.axes.right.data());
  gl_.VertexAttrib3fv(5, batch.axes.up.data());
  gl_.Uniform3fv(program.Uniform("area"), 1, weather.area.data());
  gl_.Uniform3fv(program.Uniform("offsets"), 4, weather.offsets[0].data());
  gl_.Uniform3fv(program.Uniform("streak"), 1, streak.data());
  gl_.Uniform1i(program.Uniform("orthographic"), camera.orthographic ? 1 : 0);
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.count));
}

void ParticlePass::DrawQuads(const ParticleDrawList& list, const ParticleBatch& batch) const {
  gl_.BindVertexArray(quad_array_.id());
  const auto upload = [&](const GlObject& buffer, const auto& stream) {
    gl_.Upload(GL_ARRAY_BUFFER, buffer.id(), std::span(stream).subspan(batch.first, batch.count));
  };
  constexpr std::size_t kStride = sizeof(ParticleInstance);
  static_assert(offsetof(ParticleInstance, angle) == sizeof(Vec3));
  upload(instances_, list.instances);
  gl_.Attribute(0, 4, GL_FLOAT, kStride, offsetof(ParticleInstance, position), true);
  gl_.Attribute(1, 2, GL_FLOAT, kStride, offsetof(ParticleInstance, size), true);
  gl_.Attribute(2, 4, GL_UNSIGNED_BYTE, kStride, offsetof(ParticleInstance, color), true);
  if (batch.has_uvs) {
    upload(uvs_, list.uvs);
    gl_.Attribute(3, 4, GL_FLOAT, sizeof(Vec4), 0, true);
  } else {
    gl_.DisableVertexAttribArray(3);
    gl_.VertexAttrib4fv(3, batch.uv.data());
  }
  if (batch.has_axes) {
    upload(axes_, list.axes);
    gl_.Attribute(4, 3, GL_FLOAT, sizeof(ParticleAxes), offsetof(ParticleAxes, right), true);
    gl_.Attribute(5, 3, GL_FLOAT, sizeof(ParticleAxes), offsetof(ParticleAxes, up), true);
  } else {
    gl_.DisableVertexAttribArray(4);
    gl_.DisableVertexAttribArray(5);
    gl_.VertexAttrib3fv(4, batch.axes.right.data());
    gl_.VertexAttrib3fv(5, batch.axes.up.data());
  }
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.count));
}

}  // namespace emberbox::render
