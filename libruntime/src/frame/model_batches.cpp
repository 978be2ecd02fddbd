#include "frame/model_batches.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <tuple>

#include "frame/ready_made.h"

namespace emberbox::frame {
namespace {

ebx_blend BlendOf(const Material& material) {
  constexpr std::array kBlends{EBX_BLEND_OPAQUE, EBX_BLEND_CUTOUT, EBX_BLEND_ALPHA, EBX_BLEND_ADD};
  return kBlends[static_cast<std::size_t>(material.blend)];
}

bool IsSeen(const MeshRecord& mesh, std::span<const Affine> bones, const Lens& lens) {
  for (std::size_t i = 0; i < bones.size(); ++i) {
    float stretch = 0;  // At least the square of the most that the bone lengthens anything.
    for (const Vec4& row : bones[i].rows)
      stretch += row[0] * row[0] + row[1] * row[1] + row[2] * row[2];
    if (mesh.reach[i] >= 0 && stretch != 0 &&
        lens.Sees(bones[i].Point({}), mesh.reach[i] * std::sqrt(stretch)))
      return true;
  }
  return false;
}

/// Of the middle of the translucent triangles that are drawn. Nothing if there are none.
std::optional<float> TranslucentDepth(const Model& model, std::span<const Affine> bones,
                                      const Lens& lens) {
  float nearest = EBX_FAR;
  float farthest = -EBX_FAR;
  for (const MeshRange& range : model.ranges()) {
    if (model.materials()[range.material].blend != ModelBlend::kTranslucent) continue;
    const std::span<const ModelVertex> vertices = model.vertices();
    for (const std::uint32_t i : model.indices().subspan(range.first_index, range.index_count)) {
      const Affine& bone = bones[vertices[i].bone];
      if (bone == kHiddenBone) continue;
      const float depth = Dot(bone.Point(vertices[i].position), lens.forward);
      nearest = std::min(nearest, depth);
      farthest = std::max(farthest, depth);
    }
  }
  const float middle = (nearest + farthest) / 2;
  return nearest <= farthest && std::isfinite(middle) ? std::optional(middle) : std::nullopt;
}

const Texture* OwnTexture(const Model& model, const Material& material) {
  return material.texture != kNoIndex ? model.textures()[material.texture].get() : nullptr;
}

std::span<const Face> FacesOf(const Model& model, std::uint32_t material) {
  const std::span<const Face> faces = model.faces();
  const auto first = std::ranges::find(faces, material, &Face::material);
  return {first, std::find_if(first, faces.end(),
                              [&](const Face& face) { return face.material != material; })};
}

}  // namespace

void ModelBatches::Reset() {
  items_.clear();
  translucent_.clear();
  written_ = 0;
}

void ModelBatches::Add(const ModelDraw& draw, Output& out) {
  if (draw.instance == nullptr) return;
  const ebx_position& eye = out.lens.view.eye;
  const Position origin{eye.x, eye.y, eye.z};
  Affine from_eye;
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec3& row = draw.placement.rotation[r];
    // Subtracted as doubles, so that it is as exact far from the origin as near it.
    from_eye.rows[r] = {row[0], row[1], row[2],
                        static_cast<float>(draw.placement.position[r] - origin[r])};
  }
  Add({draw.instance->model(), draw.instance, draw.bones, draw.materials, from_eye, draw.tint,
       draw.light},
      out);
}

void ModelBatches::Add(const ParticleBatch& batch, const ebx_frame& streams, Output& out) {
  const MeshRecord& mesh = out.resources->Rest(*batch.model);
  for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
    const auto particle = std::bit_cast<ParticleInstance>(streams.quads[i]);
    const auto axes =
        batch.has_axes ? std::bit_cast<ParticleAxes>(streams.quad_axes[i]) : batch.axes;
    Vec4 tint{};
    for (std::size_t c = 0; c < 4; ++c) tint[c] = static_cast<float>(particle.color[c]) / 255;
    Add({*batch.model, nullptr, mesh.rest_bones, mesh.rest_materials,
         ParticlePlacement(particle, axes), tint, Vec3{1, 1, 1}},
        out);
  }
}

void ModelBatches::Add(const Subject& subject, Output& out) {
  const Model& model = *subject.model;
  if (subject.bones.size() < model.bones().size()) {
    out.error = "a model was given fewer bones than it has";
    return;
  }
  const Output::Held& held = out.Hold(subject.model);
  const MeshRecord& mesh = *held.mesh;
  const std::uint32_t mesh_order = held.order;
  const std::size_t first_bone = out.bones.size();
  for (const Affine& bone : subject.bones.first(model.bones().size()))
    out.bones.push_back(bone == kHiddenBone ? kHiddenBone : subject.from_eye * bone);
  const std::span<const Affine> bones = std::span(out.bones).subspan(first_bone);
  if (!IsSeen(mesh, bones, out.lens)) return out.bones.resize(first_bone);

  const std::size_t first_item = items_.size();
  const float depth = Dot(subject.from_eye.Point({}), out.lens.forward);
  for (std::uint32_t range = 0; range < model.ranges().size(); ++range) {
    const std::uint32_t id = model.ranges()[range].material;
    const Material& material = model.materials()[id];
    const MaterialPose pose =
        id < subject.materials.size() ? subject.materials[id] : MaterialPose();
    ebx_mesh_instance instance{static_cast<std::uint32_t>(first_bone),
                               {pose.uv_scale[0], pose.uv_scale[1]},
                               {pose.uv_offset[0], pose.uv_offset[1]}};
    for (std::size_t c = 0; c < 4; ++c) {
      instance.color[c] =
          pose.color[c] * subject.tint[c] * (c == 3 || material.emissive ? 1 : subject.light[c]);
    }
    const Output::Held& image =
        out.Hold(subject.instance != nullptr ? subject.instance->texture(id).get()
                                             : OwnTexture(model, material));
    items_.push_back({IsSolid(BlendOf(material)) ? 0U : 1U, mesh_order, range, image.order,
                      std::isnan(depth) ? 0 : depth, &model, &mesh.shown, &image.texture->shown,
                      instance});
  }
  if (const std::optional<float> middle = TranslucentDepth(model, bones, out.lens))
    translucent_.push_back({*middle, first_item, items_.size()});
}

std::span<const float> ModelBatches::Arrange() {
  std::ranges::sort(translucent_, {},
                    [](const Translucent& t) { return std::pair(-t.depth, t.first_item); });
  // The nearest models, which fill most of the view, get groups of their own. The others, and those
  // that only add light, share the farthest.
  const std::size_t groups = std::min(translucent_.size(), kMostGroups);
  depths_.clear();
  for (const Translucent& model : std::span(translucent_).last(groups)) {
    depths_.push_back(model.depth);
    for (std::size_t i = model.first_item; i < model.end_item; ++i) {
      if (items_[i].pass != 0) items_[i].pass = static_cast<std::uint32_t>(depths_.size());
    }
  }
  if (depths_.empty()) depths_.push_back(EBX_FAR);
  // Solid things go from front to back, so that fewer hidden pixels are shaded.
  std::ranges::sort(items_, {}, [](const Item& item) {
    return std::tuple(item.pass, item.mesh_order, item.range, item.texture_order,
                      item.pass == 0 ? item.depth : -item.depth, item.instance.first_bone);
  });
  return depths_;
}

void ModelBatches::WriteSolid(Output& out) { Write(0, out); }
void ModelBatches::WriteGroup(std::uint32_t group, Output& out) { Write(group + 1, out); }

void ModelBatches::Write(std::uint32_t pass, Output& out) {
  const auto call_of = [](const Item& item) {
    return std::tuple(item.pass, item.mesh, item.range, item.texture);
  };
  while (written_ < items_.size() && items_[written_].pass == pass) {
    const std::size_t first = written_;
    while (written_ < items_.size() && call_of(items_[written_]) == call_of(items_[first]))
      ++written_;
    WriteBatch(std::span(items_).subspan(first, written_ - first), out);
  }
}

void ModelBatches::WriteBatch(std::span<const Item> items, Output& out) {
  const Model& model = *items[0].model;
  const MeshRange& range = model.ranges()[items[0].range];
  const Material& material = model.materials()[range.material];
  ebx_batch& batch =
      out.Add(EBX_BATCH_MESH, BlendOf(material), Material::kAlphaCutoff, *items[0].texture);
  batch.wrap = material.wrap;
  batch.cull_back = !material.double_sided;
  batch.lit = !material.emissive;
  batch.name = out.text.Copy(material.name);
  batch.tag = out.text.Copy(material.tag);
  batch.mesh = items[0].mesh;
  if (out.lens.view.ready_made_models) {
    batch.first = static_cast<std::uint32_t>(out.indices.size());
    const std::span<const Face> faces = FacesOf(model, range.material);
    for (const Item& item : items) ExpandMesh(batch, faces, item.instance, out);
    batch.count = static_cast<std::uint32_t>(out.indices.size()) - batch.first;
    batch.kind = EBX_BATCH_TRIANGLES;
    batch.cull_back = false;
    batch.mesh = nullptr;
    if (batch.count == 0) out.batches.pop_back();
    return;
  }
  batch.first = static_cast<std::uint32_t>(out.mesh_instances.size());
  batch.count = static_cast<std::uint32_t>(items.size());
  batch.first_index = range.first_index;
  batch.index_count = range.index_count;
  for (const Item& item : items) out.mesh_instances.push_back(item.instance);
  // Groups with nothing between them need no more calls than one.
  if (out.batches.size() < 2) return;
  ebx_batch& before = out.batches[out.batches.size() - 2];
  if (before.mesh == batch.mesh && before.first_index == batch.first_index &&
      before.texture == batch.texture) {
    before.count += batch.count;
    out.batches.pop_back();
  }
}

}  // namespace emberbox::frame
