#include "model_pass.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <tuple>

#include "vectors.h"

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

ParticleBlend SurfaceBlend(ModelBlend blend) {
  switch (blend) {
    case ModelBlend::kOpaque:
      return ParticleBlend::kOpaque;
    case ModelBlend::kCutout:
      return ParticleBlend::kCutout;
    case ModelBlend::kTranslucent:
      return ParticleBlend::kAlpha;
    case ModelBlend::kAdditive:
      break;
  }
  return ParticleBlend::kAdd;
}

Affine FromEye(const Placement& placement, const Frame& frame) {
  const Vec3 offset = frame.FromEye(placement.position);
  Affine matrix;
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec3& row = placement.rotation[r];
    matrix.rows[r] = {row[0], row[1], row[2], offset[r]};
  }
  return matrix;
}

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
      surfaces_(gl, kVertexShader, Material::kAlphaCutoff),
      bone_buffer_(gl, GlObject::Kind::kBuffer),
      bone_texture_(gl, GlObject::Kind::kTexture),
      instance_buffer_(gl, GlObject::Kind::kBuffer),
      max_bones_(gl.Integer(GL_MAX_TEXTURE_BUFFER_SIZE) / 3) {}

void ModelPass::Draw(std::span<const ModelDraw> draws, DrawPass pass, Frame& frame) {
  ++call_;
  std::uint32_t index = 0;
  for (const ModelDraw& draw : draws) {
    if (draw.instance == nullptr) continue;
    const std::size_t bones = draw.instance->model()->bones().size();
    if (draw.bones.size() < bones) {
      frame.error = "a model was given fewer bones than it has";
      continue;
    }
    if (bones_.size() + bones > max_bones_) Flush(frame);
    Gather(draw, index++, pass, frame);
  }
  Flush(frame);
}

void ModelPass::Gather(const ModelDraw& draw, std::uint32_t index, DrawPass pass, Frame& frame) {
  const Model& model = *draw.instance->model();
  Mesh& mesh = meshes_.Find(draw.instance->model(), frame);
  if (mesh.call != call_) {
    mesh.call = call_;
    mesh.first_draw = index;
  }
  const std::size_t items_before = items_.size();
  const float depth = Dot(frame.FromEye(draw.placement.position), frame.camera.forward());
  for (std::uint32_t range = 0; range < model.ranges().size(); ++range) {
    const std::uint32_t id = model.ranges()[range].material;
    const Material& material = model.materials()[id];
    const bool solid = IsSolid(SurfaceBlend(material.blend));
    if (!InPass(solid, pass)) continue;
    const MaterialPose pose = id < draw.materials.size() ? draw.materials[id] : MaterialPose{};
    Vec4 color{};
    for (std::size_t c = 0; c < 4; ++c) {
      color[c] = pose.color[c] * draw.tint[c] * (c == 3 || material.emissive ? 1 : draw.light[c]);
    }
    items_.push_back(
        {.model = &model,
         .mesh = &mesh,
         .range = range,
         .texture = textures_.Find(draw.instance->texture(id).get(), frame),
         .solid = solid,
         .depth = std::isnan(depth) ? 0 : depth,
         .instance = {static_cast<std::int32_t>(bones_.size()),
                      {pose.uv_scale[0], pose.uv_scale[1], pose.uv_offset[0], pose.uv_offset[1]},
                      color}});
  }
  if (items_.size() == items_before) return;
  const Affine placement = FromEye(draw.placement, frame);
  for (const Affine& bone : draw.bones.first(model.bones().size())) {
    bones_.push_back(placement * bone);
  }
}

void ModelPass::Flush(Frame& frame) {
  if (items_.empty()) return;
  const auto call_of = [](const Item& item) {
    return std::tuple(!item.solid, item.mesh->first_draw, item.range, item.texture);
  };
  // Solid things go from front to back, so that fewer hidden pixels are shaded.
  std::ranges::sort(items_, {}, [&](const Item& item) {
    return std::tuple(call_of(item), item.solid ? item.depth : -item.depth,
                      item.instance.first_bone);
  });
  gl_.Upload<Affine>(GL_TEXTURE_BUFFER, bone_buffer_.id(), bones_);
  gl_.ActiveTexture(GL_TEXTURE1);
  gl_.BindTexture(GL_TEXTURE_BUFFER, bone_texture_.id());
  gl_.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, bone_buffer_.id());
  gl_.Upload<Item>(GL_ARRAY_BUFFER, instance_buffer_.id(), items_);
  for (std::size_t first = 0, end = 0; first < items_.size(); first = end) {
    while (end < items_.size() && call_of(items_[end]) == call_of(items_[first])) ++end;
    DrawItems(first, end - first, frame);
  }
  items_.clear();
  bones_.clear();
}

void ModelPass::DrawItems(std::size_t first, std::size_t count, Frame& frame) {
  const Item& item = items_[first];
  const MeshRange& range = item.model->ranges()[item.range];
  const Material& material = item.model->materials()[range.material];
  const Program* program = surfaces_.Use(SurfaceBlend(material.blend), frame.error);
  if (program == nullptr) return;
  SetCamera(gl_, *program, frame);
  const FaceShading& shading = material.emissive ? kNoShading : frame.shading;
  gl_.Uniform3fv(program->Uniform("shade_positive"), 1, shading.positive.data());
  gl_.Uniform3fv(program->Uniform("shade_negative"), 1, shading.negative.data());
  gl_.Uniform1i(program->Uniform("bones"), 1);
  gl_.Uniform1i(program->Uniform("wrap"), material.wrap ? 1 : 0);
  textures_.Bind(item.texture, false, material.wrap);
  gl_.Set(GL_CULL_FACE, !material.double_sided);

  gl_.BindVertexArray(item.mesh->array.id());
  const std::size_t at = first * sizeof(Item) + offsetof(Item, instance);
  gl_.Attribute(6, 1, GL_INT, sizeof(Item), at + offsetof(Instance, first_bone), true);
  gl_.Attribute(7, 4, GL_FLOAT, sizeof(Item), at + offsetof(Instance, uv_transform), true);
  gl_.Attribute(8, 4, GL_FLOAT, sizeof(Item), at + offsetof(Instance, color), true);
  gl_.DrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(range.index_count), GL_UNSIGNED_INT,
                            BufferOffset(range.first_index * sizeof(std::uint32_t)),
                            static_cast<GLsizei>(count));
  ++frame.stats.draw_calls;
}

}  // namespace emberbox::render
