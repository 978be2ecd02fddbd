// Makes and shares the variants of a model that structural settings and skin boxes call for.

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "mesh_builder.h"
#include "model_data.h"

namespace emberbox::model {
namespace {

std::vector<float> RunShapeProgram(const Rig& rig, std::span<const float> values) {
  std::vector<float> rows(rig.header.rows);
  for (std::size_t i = 0; i < values.size(); ++i) rows[rig.settings[i].row] = values[i];

  const vm::Program& program = rig.programs[rig.header.shape];
  std::vector<float> lanes(program.slots.size() * vm::kVector);
  std::vector<vm::Binding> bindings;
  for (const vm::Slot& slot : program.slots) {
    float* lane = &lanes[bindings.size() * vm::kVector];
    if (!slot.written) *lane = rows[slot.id];
    bindings.push_back(vm::Binding::Lanes(lane));
  }
  vm::Machine(Simd::kScalar).Run(program, bindings, 1);

  std::vector<float> results(rig.header.shape_results);
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    const float result = *bindings[i].data;
    if (program.slots[i].written && std::isfinite(result)) {
      results[program.slots[i].id - kShapeResult] = result;
    }
  }
  return results;
}

BoxRecord Shaped(BoxRecord box, std::span<const float> results) {
  for (Number& number : box.numbers) {
    if (number.row < results.size()) number.value = results[number.row];
  }
  return box;
}

BoxRecord MakeRecord(const SkinBox& skin_box, const Vec2& tex_size) {
  BoxRecord box;
  const auto set = [&](std::size_t first, std::span<const float> values) {
    for (const float value : values) box.numbers[first++].value = value;
  };
  set(BoxRecord::kOrigin, skin_box.origin);
  set(BoxRecord::kSize, skin_box.size);
  set(BoxRecord::kTexOffs, skin_box.tex_offs);
  for (std::size_t side = 0; side < 6; ++side) set(BoxRecord::kTexSizes + 2 * side, tex_size);
  box.numbers[BoxRecord::kLayerGrow].value = skin_box.grow;
  box.numbers[BoxRecord::kMirror].value = skin_box.mirror ? 1 : 0;
  box.numbers[BoxRecord::kHumanoid].value = skin_box.humanoid ? 1 : 0;
  box.numbers[BoxRecord::kFaceMask].value = 63;
  box.numbers[BoxRecord::kFloorUv].value = 1;
  box.numbers[BoxRecord::kVisible].value = 1;
  return box;
}

void AddSkinBoxes(std::span<const SkinBox> skin_boxes, Data& data, MeshBuilder& builder) {
  Geometry<Owned>& geometry = data.own_geometry;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> bones;
  auto index = static_cast<std::uint32_t>(
      std::ranges::count(geometry.shapes, ShapeKind::kSkinBox, &Shape::kind));
  for (const SkinBox& skin_box : skin_boxes) {
    const auto [bone, added] = bones.try_emplace({skin_box.part, skin_box.hidden_by},
                                                 static_cast<std::uint32_t>(geometry.bones.size()));
    if (added) geometry.bones.push_back({skin_box.part, kNoIndex, skin_box.hidden_by, 1});
    BoxRecord box = MakeRecord(skin_box, data.materials[0].tex_size);
    box.bone = bone->second;
    box.shape = static_cast<std::uint32_t>(geometry.shapes.size());
    geometry.shapes.push_back({ShapeKind::kSkinBox, skin_box.part, index++, builder.AddBox(box)});
  }
}

ModelPtr MakeVariant(const ModelPtr& model, std::span<const float> values,
                     std::span<const SkinBox> skin_boxes) {
  const StandardFloatMode float_mode;
  const std::shared_ptr<const Rig>& rig = model->data().rig;
  const std::vector<float> results = RunShapeProgram(*rig, values);
  auto data = MakeData(rig, results);
  data->base = model;
  const Geometry<Viewed>& base = rig->geometry;
  Geometry<Owned>& own = data->own_geometry;
  own.bones.assign(base.bones.begin(), base.bones.end());
  own.shapes.assign(base.shapes.begin(), base.shapes.end());

  MeshBuilder builder;
  std::vector<bool> remade(base.shapes.size());
  for (const BoxRecord& box : rig->boxes) {
    own.shapes[box.shape].frame = builder.AddBox(Shaped(box, results));
    remade[box.shape] = true;
  }
  for (const Face& face : base.faces) {
    if (!remade[face.shape]) {
      builder.AddFace(face, base.vertices.subspan(face.first_vertex, face.corners));
    }
  }
  AddSkinBoxes(skin_boxes, *data, builder);
  builder.Finish(rig->materials, own);
  data->geometry = {own.bones, own.shapes, own.vertices, own.indices, own.faces, own.ranges};
  return std::make_shared<const Model>(std::move(data));
}

}  // namespace

std::vector<BoxRecord> ShapedBoxes(const Rig& rig, std::span<const float> values) {
  const std::vector<float> results = RunShapeProgram(rig, values);
  std::vector<BoxRecord> boxes;
  boxes.reserve(rig.boxes.size());
  for (const BoxRecord& box : rig.boxes) boxes.push_back(Shaped(box, results));
  return boxes;
}

ModelPtr FindVariant(const ModelPtr& base, std::span<const float> values,
                     std::span<const SkinBox> skin_boxes) {
  const Rig& rig = *base->data().rig;
  std::vector<std::uint32_t> key;
  const auto add = [&](std::span<const float> numbers) {
    for (const float number : numbers) key.push_back(std::bit_cast<std::uint32_t>(number));
  };
  bool changed = !skin_boxes.empty();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((rig.settings[i].flags & SettingRecord::kStructural) == 0) continue;
    add(values.subspan(i, 1));
    changed |= key.back() != std::bit_cast<std::uint32_t>(UnsetValue(rig.settings[i]));
  }
  if (!changed) return base;
  for (const SkinBox& box : skin_boxes) {
    add(box.origin);
    add(box.size);
    add(box.tex_offs);
    add({&box.grow, 1});
    key.insert(key.end(), {box.part, box.mirror, box.humanoid, box.hidden_by});
  }

  const std::scoped_lock lock(rig.variants_mutex);
  if (rig.variants.size() > 2 * rig.variants_after_sweep + 16) {
    std::erase_if(rig.variants, [](const auto& entry) { return entry.second.expired(); });
    rig.variants_after_sweep = rig.variants.size();
  }
  std::weak_ptr<const Model>& known = rig.variants[key];
  ModelPtr variant = known.lock();
  if (!variant) known = variant = MakeVariant(base, values, skin_boxes);
  return variant;
}

}  // namespace emberbox::model
