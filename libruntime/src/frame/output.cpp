#include "frame/output.h"

#include <algorithm>
#include <utility>

#include "emberbox/internal/image.h"

namespace emberbox::frame {

Output::Output(std::shared_ptr<Resources> shared, std::pmr::memory_resource* memory)
    : resources(std::move(shared)),
      batches(memory),
      vertices(memory),
      indices(memory),
      mesh_instances(memory),
      bones(memory) {}

void Output::Begin(const ebx_view& view) {
  lens = Lens(view);
  error = {};
  text.Reset();
  batches.clear();
  vertices.clear();
  indices.clear();
  mesh_instances.clear();
  bones.clear();
  held_.clear();
}

void Output::Sweep() {
  held_.clear();
  resources->Sweep(released);
}

template <typename Make>
const Output::Held& Output::Hold(const void* key, const Make& make) {
  const auto place = std::ranges::lower_bound(held_, key, {}, &Held::key);
  if (place != held_.end() && place->key == key) return *place;
  return *held_.insert(place, make(static_cast<std::uint32_t>(held_.size())));
}

const Output::Held& Output::Hold(const Texture* texture) {
  static const Texture kWhite = MakeTexture("white", 1, 1, {255, 255, 255, 255});
  if (texture == nullptr || texture->width == 0 || texture->height == 0) texture = &kWhite;
  return Hold(texture, [&](std::uint32_t order) {
    return Held{texture, texture->storage, &resources->Find(*texture), nullptr, order};
  });
}

const Output::Held& Output::Hold(const ModelPtr& model) {
  return Hold(model.get(), [&](std::uint32_t order) {
    return Held{model.get(), model, nullptr, &resources->Find(model), order};
  });
}

ebx_batch& Output::Add(ebx_batch_kind kind, ebx_blend blend, float cutoff,
                       const ebx_texture& texture) {
  return batches.emplace_back(ebx_batch{.kind = kind,
                                        .texture = &texture,
                                        .blend = blend,
                                        .alpha_cutoff = blend == EBX_BLEND_CUTOUT ? cutoff : 0,
                                        .depth_write = IsSolid(blend),
                                        .name = "",
                                        .layer = "",
                                        .tag = "",
                                        .depth_range = {-EBX_FAR, EBX_FAR}});
}

}  // namespace emberbox::frame
