#include "particle_pass.h"

#include <cstddef>

namespace emberbox::render {
namespace {

constexpr float kAlphaCutoff = 0.5F;

constexpr std::string_view kVertexShader = R"(
layout(location = 0) in vec4 position_and_angle;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 own_color;
layout(location = 3) in vec4 sprite;
layout(location = 4) in vec3 right;
layout(location = 5) in vec3 up;
uniform mat4 view_projection;
uniform vec2 uv_inset;  // Keeps samples off the neighbouring sprites.
out vec2 uv;
out vec4 color;
flat out vec4 uv_limits;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 p = (corner - 0.5) * size;
  float angle = radians(mod(position_and_angle.w, 360.0));
  p = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p;
  gl_Position = view_projection * vec4(position_and_angle.xyz + p.x * right + p.y * up, 1.0);
  color = own_color;
  uv = mix(sprite.xw, sprite.zy, corner);
  vec2 middle = (sprite.xy + sprite.zw) * 0.5;
  vec2 reach = max(abs(sprite.zw - middle) - uv_inset, 0.0);
  uv_limits = vec4(middle - reach, middle + reach);
}
)";

bool Fits(const ParticleDrawList& list, const ParticleBatch& batch) {
  const std::size_t end = std::size_t{batch.first} + batch.count;
  return end <= list.instances.size() && (!batch.has_uvs || end <= list.uvs.size()) &&
         (!batch.has_axes || end <= list.axes.size());
}

}  // namespace

ParticlePass::ParticlePass(const Gl& gl, TextureCache& textures)
    : gl_(gl),
      textures_(textures),
      surfaces_(gl, kVertexShader, kAlphaCutoff),
      array_(gl, GlObject::Kind::kVertexArray),
      instances_(gl, GlObject::Kind::kBuffer),
      uvs_(gl, GlObject::Kind::kBuffer),
      axes_(gl, GlObject::Kind::kBuffer) {}

void ParticlePass::Draw(const ParticleDrawList& list, DrawPass pass, Frame& frame) {
  gl_.BindVertexArray(array_.id());
  // A quad that lies on a surface, such as a footprint, wins the tie.
  gl_.Enable(GL_POLYGON_OFFSET_FILL);
  gl_.PolygonOffset(-0.25F, -2);
  for (const ParticleBatch& batch : list.batches) {
    if (batch.count == 0 || !InPass(IsSolid(batch.blend), pass)) continue;
    if (batch.texture == nullptr || !Fits(list, batch)) {
      frame.error = "a particle batch has no texture, or lies outside its streams";
      continue;
    }
    const Program* program = surfaces_.Use(batch.blend, frame.error);
    if (program == nullptr) continue;
    gl_.UniformMatrix4fv(program->Uniform("view_projection"), 1, GL_FALSE,
                         frame.view_projection.data());
    const float texels = batch.smooth && !batch.wrap ? 0.5F : 0.02F;
    gl_.Uniform2f(program->Uniform("uv_inset"), texels / static_cast<float>(batch.texture->width),
                  texels / static_cast<float>(batch.texture->height));
    textures_.Bind(textures_.Find(batch.texture, frame), batch.smooth, batch.wrap);
    Feed(list, batch);
    gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.count));
    ++frame.stats.draw_calls;
  }
  gl_.Disable(GL_POLYGON_OFFSET_FILL);
}

void ParticlePass::Feed(const ParticleDrawList& list, const ParticleBatch& batch) const {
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
}

}  // namespace emberbox::render
