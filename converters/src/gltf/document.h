#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "emberbox/internal/result.h"
#include "emberbox/model_instance.h"
#include "emberbox/model_pose.h"

namespace emberbox::converters::gltf {

/// A glTF file being put together, with all of its binary data in one buffer. Each Add returns the
/// index of what it added.
class Document {
 public:
  Document();

  [[nodiscard]] tinygltf::Model& gltf() { return gltf_; }

  enum class Use : std::uint8_t { kPositions, kAttribute, kTimes, kKeyValues };
  /// `values` holds `width` floats for each element.
  int AddFloats(std::span<const float> values, std::size_t width, Use use);
  /// Four for each vertex.
  int AddJoints(const std::vector<std::uint16_t>& joints);
  int AddIndices(std::span<const std::uint32_t> indices, std::size_t vertex_count);
  int AddMaterial(const Material& material, const MaterialPose& pose, const TexturePtr& texture);

  [[nodiscard]] Bytes Serialize(bool binary);

 private:
  int AddView(ByteView bytes, int target);
  int AddTexture(const Texture& texture, bool wrap);

  tinygltf::Model gltf_;
  Bytes buffer_;
  std::map<const Texture*, int> images_;
  std::map<bool, int> samplers_;  // By whether they wrap.
  std::map<std::pair<int, int>, int> textures_;
  std::map<std::vector<float>, int> times_;
};

/// Appends `item` and returns its index.
template <typename T>
int Add(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

}  // namespace emberbox::converters::gltf
