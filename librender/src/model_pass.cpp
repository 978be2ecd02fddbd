#include "model_pass.h"

#include <algorithm>
#include <cstddef>

namespace emberbox::render {
namespace {

constexpr std::string_view kVertexShader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 own_uv;
layout(location = 3) in int bone;
layout(location = 4) in vec3 face_normal;
layout(location = 5) in vec4 face_uvs;
layout(location = 6) in int first_bone;
layout(location = 7) in vec4 uv_transform;
layout(location = 8) in vec4 instance_color;
uniform mat4 view_projection;
uniform samplerBuffer bones;
uniform sampler2D image;
uniform bool wrap;
uniform vec3 parallel_sight;  // Zero in perspective.
uniform float depth_scale;    // Clip z for a step back by the view's own size.
uniform vec3 shade_positive;
uniform vec3 shade_negative;
out vec2 uv;
out vec4 color;
flat out vec4 uv_limits;
invariant gl_Position;  // Overlays tie in depth with the faces that they cover.

vec3 Unit(vec3 v) {
  v /= max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
  return v / max(length(v), 1e-30);
}

void main() {
  int row = (first_bone + bone) * 3;
  vec4 x = texelFetch(bones, row), y = texelFetch(bones, row + 1), z = texelFetch(bones, row + 2);
  vec3 point = vec4(position, 1.0) * mat3x4(x, y, z);
  mat3 cofactors = mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
  vec3 n = Unit(normal * cofactors);
  gl_Position = view_projection * vec4(point, 1.0);

  // A face seen from behind steps back, and so loses to the front of the same plane. The step
  // grows with the slope, as the rasteriser's error does.
  vec3 sight = parallel_sight == vec3(0.0) ? Unit(point) : parallel_sight;
  float away = dot(Unit(face_normal * cofactors), sight);
  if (away > 0.0) {
    gl_Position.z += depth_scale * 1e-4 / max(away, 0.02) + gl_Position.w * 6e-7;
    n = -n;
  }
  float shade = dot(n * n, mix(shade_negative, shade_positive, step(0.0, n)));
  color = vec4(instance_color.rgb * shade, instance_color.a);

  uv = own_uv * uv_transform.xy + uv_transform.zw;
  vec4 ends = (wrap ? face_uvs : clamp(face_uvs, 0.0, 1.0)) * uv_transform.xyxy + uv_transform.zwzw;
  vec2 middle = (ends.xy + ends.zw) * 0.5;
  vec2 reach = max(abs(ends.zw - middle) - 0.02 / vec2(textureSize(image, 0)), 0.0);
  uv_limits = vec4(middle - reach, middle + reach);
}
)";

void SetCamera(const Gl& gl, const Program& program, const Frame& frame) {
  const Camera& camera = frame.camera;
  const Vec3 sight = camera.orthographic ? camera.forward() : Vec3{};
  gl.UniformMatrix4fv(program.Uniform("view_projection"), 1, GL_FALSE,
                      frame.view_projection.data());
  gl.Uniform3fv(program.Uniform("parallel_sight"), 1, sight.data());
  gl.Uniform1f(program.Uniform("depth_scale"),
               camera.orthographic ? 2 * camera.height / (camera.far_plane - camera.near_plane)
                                   : -frame.view_projection[14]);
}

}  // namespace

ModelPass::ModelPass(const Gl& gl, MeshCache& meshes, TextureCache& textures)
    : gl_(gl),
      meshes_(meshes),
      textures_(textures),
      surfaces_(gl, kVertexShader),
      bone_buffer_(gl, GlObject::Kind::kBuffer),
      bone_texture_(gl, GlObject::Kind::kTexture),
      instance_buffer_(gl, GlObject::Kind::kBuffer),
      max_bones_(gl.Integer(GL_MAX_TEXTURE_BUFFER_SIZE) / 3) {}

void ModelPass::Upload(std::span<const ebx_bone> bones,
                       std::span<const ebx_mesh_instance> instances) const {
  gl_.Upload(GL_TEXTURE_BUFFER, bone_buffer_.id(), bones);
  gl_.ActiveTexture(GL_TEXTURE1);
  gl_.BindTexture(GL_TEXTURE_BUFFER, bone_texture_.id());
  gl_.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, bone_buffer_.id());
  gl_.Upload(GL_ARRAY_BUFFER, instance_buffer_.id(), instances);
}

void ModelPass::Prepare(const ebx_frame& data) {
  if (data.mesh_instance_count > 0 && data.bone_count <= max_bones_)
    Upload({data.bones, data.bone_count}, {data.mesh_instances, data.mesh_instance_count});
}

void ModelPass::Draw(const ebx_batch& batch, const ebx_frame& data, Frame& frame) {
  const Program* program = surfaces_.Use(batch, frame.error);
  if (program == nullptr) return;
  SetCamera(gl_, *program, frame);
  const FaceShading& shading = batch.lit ? frame.shading : kNoShading;
  gl_.Uniform3fv(program->Uniform("shade_positive"), 1, shading.positive.data());
  gl_.Uniform3fv(program->Uniform("shade_negative"), 1, shading.negative.data());
  gl_.Uniform1i(program->Uniform("bones"), 1);
  gl_.Uniform1i(program->Uniform("wrap"), batch.wrap ? 1 : 0);
  textures_.Bind(batch, frame);
  if (data.bone_count <= max_bones_) return DrawInstances(batch, batch.first, batch.count, frame);

  const std::size_t each = batch.mesh->bone_count;
  const std::size_t most = std::max<std::size_t>(max_bones_ / each, 1);
  for (std::size_t done = 0; done < batch.count; done += most) {
    const ebx_mesh_instance* first = data.mesh_instances + batch.first + done;
    some_instances_.assign(first, first + std::min(most, batch.count - done));
    some_bones_.clear();
    for (ebx_mesh_instance& instance : some_instances_) {
      const ebx_bone* bones = data.bones + instance.first_bone;
      instance.first_bone = static_cast<std::uint32_t>(some_bones_.size());
      some_bones_.insert(some_bones_.end(), bones, bones + each);
    }
    Upload(some_bones_, some_instances_);
    DrawInstances(batch, 0, some_instances_.size(), frame);
  }
}

void ModelPass::DrawInstances(const ebx_batch& batch, std::size_t first, std::size_t count,
                              Frame& frame) {
  using Instance = ebx_mesh_instance;
  gl_.BindVertexArray(meshes_.Find(*batch.mesh, frame).array.id());
  gl_.BindBuffer(GL_ARRAY_BUFFER, instance_buffer_.id());
  const std::size_t at = first * sizeof(Instance);
  gl_.Attribute(6, 1, GL_INT, sizeof(Instance), at + offsetof(Instance, first_bone), true);
  gl_.Attribute(7, 4, GL_FLOAT, sizeof(Instance), at + offsetof(Instance, uv_scale), true);
  gl_.Attribute(8, 4, GL_FLOAT, sizeof(Instance), at + offsetof(Instance, color), true);
  gl_.DrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(batch.index_count), GL_UNSIGNED_INT,
                            BufferOffset(batch.first_index * sizeof(std::uint32_t)),
                            static_cast<GLsizei>(count));
  ++frame.stats.draw_calls;
}

}  // namespace emberbox::render
