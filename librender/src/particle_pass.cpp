#include "particle_pass.h"

#include <cmath>
#include <cstddef>

#include "particle_shaders.h"
#include "vectors.h"

namespace emberbox::render {
namespace {

Surfaces ParticleSurfaces(const Gl& gl, std::string_view shader) {
  return {gl, std::string(kParticlePrelude).append(shader)};
}

}  // namespace

ParticlePass::ParticlePass(const Gl& gl, TextureCache& textures)
    : gl_(gl),
      textures_(textures),
      quads_(ParticleSurfaces(gl, kQuadShader)),
      strips_(ParticleSurfaces(gl, kStripShader)),
      weather_(ParticleSurfaces(gl, kWeatherShader)),
      triangles_(ParticleSurfaces(gl, kTriangleShader)),
      quad_array_(gl, GlObject::Kind::kVertexArray),
      strip_array_(gl, GlObject::Kind::kVertexArray),
      weather_array_(gl, GlObject::Kind::kVertexArray),
      triangle_array_(gl, GlObject::Kind::kVertexArray),
      vertices_(gl, GlObject::Kind::kBuffer),
      indices_(gl, GlObject::Kind::kBuffer),
      instances_(gl, GlObject::Kind::kBuffer),
      uvs_(gl, GlObject::Kind::kBuffer),
      axes_(gl, GlObject::Kind::kBuffer) {}

void ParticlePass::Prepare(const ebx_frame& data) const {
  if (data.index_count == 0) return;
  constexpr std::size_t kStride = sizeof(ebx_vertex);
  gl_.BindVertexArray(triangle_array_.id());
  gl_.Upload(GL_ELEMENT_ARRAY_BUFFER, indices_.id(), std::span(data.indices, data.index_count));
  gl_.Upload(GL_ARRAY_BUFFER, vertices_.id(), std::span(data.vertices, data.vertex_count));
  gl_.Attribute(0, 3, GL_FLOAT, kStride, offsetof(ebx_vertex, position), false);
  gl_.Attribute(1, 4, GL_UNSIGNED_BYTE, kStride, offsetof(ebx_vertex, color), false);
  gl_.Attribute(2, 2, GL_FLOAT, kStride, offsetof(ebx_vertex, uv), false);
  gl_.Attribute(3, 4, GL_FLOAT, kStride, offsetof(ebx_vertex, uv_limits), false);
}

void ParticlePass::Draw(const ebx_batch& batch, const ebx_frame& data, Frame& frame) {
  Surfaces& surfaces = batch.kind == EBX_BATCH_QUADS     ? quads_
                       : batch.kind == EBX_BATCH_STRIP   ? strips_
                       : batch.kind == EBX_BATCH_WEATHER ? weather_
                                                         : triangles_;
  const Program* program = surfaces.Use(batch, frame.error);
  if (program == nullptr) return;
  gl_.UniformMatrix4fv(program->Uniform("view_projection"), 1, GL_FALSE,
                       frame.view_projection.data());
  gl_.Uniform3fv(program->Uniform("forward"), 1, frame.camera.forward().data());
  gl_.Uniform2f(program->Uniform("slab"), batch.depth_range[0], batch.depth_range[1]);
  const float texels = batch.smooth && !batch.wrap ? 0.5F : 0.02F;
  gl_.Uniform2f(program->Uniform("uv_inset"), texels / static_cast<float>(batch.texture->width),
                texels / static_cast<float>(batch.texture->height));
  textures_.Bind(batch, frame);
  if (batch.kind == EBX_BATCH_QUADS) DrawQuads(batch, data);
  if (batch.kind == EBX_BATCH_STRIP) DrawStrip(batch, data);
  if (batch.kind == EBX_BATCH_WEATHER) DrawWeather(batch, *program, frame.camera);
  if (batch.kind == EBX_BATCH_TRIANGLES) {
    gl_.BindVertexArray(triangle_array_.id());
    gl_.DrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(batch.count), GL_UNSIGNED_INT,
                              BufferOffset(batch.first * sizeof(std::uint32_t)), 1);
  }
  ++frame.stats.draw_calls;
}

void ParticlePass::DrawStrip(const ebx_batch& batch, const ebx_frame& data) const {
  constexpr std::size_t kStride = sizeof(ebx_strip_vertex);
  gl_.BindVertexArray(strip_array_.id());
  gl_.Upload(GL_ARRAY_BUFFER, instances_.id(),
             std::span(data.strip_vertices + batch.first, batch.count));
  gl_.Attribute(0, 3, GL_FLOAT, kStride, offsetof(ebx_strip_vertex, position), false);
  gl_.Attribute(1, 4, GL_UNSIGNED_BYTE, kStride, offsetof(ebx_strip_vertex, color), false);
  gl_.Attribute(2, 2, GL_FLOAT, kStride, offsetof(ebx_strip_vertex, uv), false);
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, static_cast<GLsizei>(batch.count), 1);
}

void ParticlePass::DrawWeather(const ebx_batch& batch, const Program& program,
                               const Camera& camera) const {
  const ebx_weather& weather = *batch.weather;
  const Vec3 velocity = std::to_array(weather.velocity);
  const float speed = std::sqrt(Dot(velocity, velocity));
  Vec3 streak{};
  for (std::size_t c = 0; c < 3 && weather.streak && speed > 0; ++c)
    streak[c] = velocity[c] / speed;
  const Vec4 packed{weather.size[0], weather.size[1], weather.sway, weather.sway_phase};
  gl_.BindVertexArray(weather_array_.id());
  gl_.VertexAttrib4fv(1, packed.data());
  gl_.VertexAttrib4fv(2, weather.color);
  gl_.VertexAttrib4fv(3, &batch.uv.u0);
  gl_.VertexAttrib3fv(4, batch.axes.right);
  gl_.VertexAttrib3fv(5, batch.axes.up);
  gl_.Uniform3fv(program.Uniform("area"), 1, weather.area);
  gl_.Uniform3fv(program.Uniform("offsets"), 4, weather.offsets[0]);
  gl_.Uniform3fv(program.Uniform("streak"), 1, streak.data());
  gl_.Uniform1i(program.Uniform("orthographic"), camera.orthographic ? 1 : 0);
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.count));
}

void ParticlePass::DrawQuads(const ebx_batch& batch, const ebx_frame& data) const {
  gl_.BindVertexArray(quad_array_.id());
  const auto upload = [&](const GlObject& buffer, const auto* stream) {
    gl_.Upload(GL_ARRAY_BUFFER, buffer.id(), std::span(stream + batch.first, batch.count));
  };
  constexpr std::size_t kStride = sizeof(ebx_quad);
  static_assert(offsetof(ebx_quad, angle) == sizeof(Vec3));
  upload(instances_, data.quads);
  gl_.Attribute(0, 4, GL_FLOAT, kStride, offsetof(ebx_quad, position), true);
  gl_.Attribute(1, 2, GL_FLOAT, kStride, offsetof(ebx_quad, size), true);
  gl_.Attribute(2, 4, GL_UNSIGNED_BYTE, kStride, offsetof(ebx_quad, color), true);
  if (batch.has_uvs) {
    upload(uvs_, data.quad_uvs);
    gl_.Attribute(3, 4, GL_FLOAT, sizeof(Vec4), 0, true);
  } else {
    gl_.DisableVertexAttribArray(3);
    gl_.VertexAttrib4fv(3, &batch.uv.u0);
  }
  if (batch.has_axes) {
    upload(axes_, data.quad_axes);
    gl_.Attribute(4, 3, GL_FLOAT, sizeof(ebx_axes), offsetof(ebx_axes, right), true);
    gl_.Attribute(5, 3, GL_FLOAT, sizeof(ebx_axes), offsetof(ebx_axes, up), true);
  } else {
    gl_.DisableVertexAttribArray(4);
    gl_.DisableVertexAttribArray(5);
    gl_.VertexAttrib3fv(4, batch.axes.right);
    gl_.VertexAttrib3fv(5, batch.axes.up);
  }
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.count));
}

}  // namespace emberbox::render
