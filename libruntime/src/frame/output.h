#pragma once

#include <memory>
#include <memory_resource>
#include <vector>

#include "frame/lens.h"
#include "frame/resources.h"
#include "text_arena.h"

namespace emberbox::frame {

/// The frame that is being written, with all that it points at.
class Output {
 public:
  /// A resource that this frame uses, and so keeps alive.
  struct Held {
    const void* key;
    std::shared_ptr<const void> source;
    const TextureRecord* texture;
    const MeshRecord* mesh;
    std::uint32_t order;  ///< How many were met before it.
  };

  Output(std::shared_ptr<Resources> shared, std::pmr::memory_resource* memory);

  void Begin(const ebx_view& view);
  void Sweep();

  /// These last until the next of them. A null texture is plain white.
  const Held& Hold(const Texture* texture);
  const Held& Hold(const ModelPtr& model);

  /// Appends a batch with what follows from its blend, for the caller to complete.
  ebx_batch& Add(ebx_batch_kind kind, ebx_blend blend, float cutoff, const ebx_texture& texture);

  Lens lens;
  std::shared_ptr<Resources> resources;
  std::vector<ebx_resource> released;
  std::string_view error;
  TextArena text;
  std::pmr::vector<ebx_batch> batches;
  std::pmr::vector<ebx_vertex> vertices;
  std::pmr::vector<std::uint32_t> indices;
  std::pmr::vector<ebx_mesh_instance> mesh_instances;
  std::pmr::vector<Affine> bones;

 private:
  template <typename Make>
  const Held& Hold(const void* key, const Make& make);

  std::vector<Held> held_;  // By key.
};

constexpr bool IsSolid(ebx_blend blend) {
  return blend == EBX_BLEND_OPAQUE || blend == EBX_BLEND_CUTOUT;
}

}  // namespace emberbox::frame
