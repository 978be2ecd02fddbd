#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "converter_support.h"

namespace tinygltf {
class Model;
}

/// Readers of other formats that share no geometry code with the converters.
namespace emberbox::test {

enum class Facing : bool { kPlusZ, kMinusZ };

/// From the metres of a glTF or an OBJ to model space.
inline Vec3 FromWorld(float x, float y, float z, Facing facing) {
  const float side = facing == Facing::kPlusZ ? 16 : -16;
  return {x * side, 24 - y * 16, -z * side};
}

/// Plays a glTF file as its specification says, skins included.
class GltfFile {
 public:
  explicit GltfFile(const std::filesystem::path& path);
  ~GltfFile();

  [[nodiscard]] Corners Posed(Facing facing = Facing::kPlusZ, std::string_view animation = {},
                              float time = 0) const;
  /// What `animation` sets the "translation", "rotation" or "scale" of `node` to, if anything.
  [[nodiscard]] std::vector<double> Value(std::string_view animation, std::string_view node,
                                          std::string_view path, float time) const;
  [[nodiscard]] float Duration(std::string_view animation) const;
  [[nodiscard]] std::vector<float> Floats(int accessor) const;
  /// The file's JSON.
  [[nodiscard]] const Json& json() const { return json_; }
  [[nodiscard]] std::array<int, 2> ImageSize(std::size_t image) const;

 private:
  std::unique_ptr<tinygltf::Model> model_;
  Diagnostics diagnostics_;
  LoadContext context_{{}, diagnostics_};
  Json json_;
};

Corners ReadWithAssimp(const std::filesystem::path& path, Facing facing = Facing::kPlusZ);

/// The numbers of a Java entity class, as the corpus keeps them in *.parts.json.
Corners ReadJavaEntity(const std::filesystem::path& path);
/// Bedrock geometry with per-face UV and no rotation.
Corners ReadBedrockGeometry(const std::filesystem::path& path);
Corners ReadJavaBlock(const std::filesystem::path& path);

}  // namespace emberbox::test
