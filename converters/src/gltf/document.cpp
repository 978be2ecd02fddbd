#include "gltf/document.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>

#include "emberbox/internal/image.h"
#include "export_job.h"

namespace emberbox::converters::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF buffers are little-endian");

template <typename T>
ByteView BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

/// The sRGB curve, with its power of 2.4 as x² times the fifth root of x². Newton's method gives
/// the same digits everywhere, which the C library's pow does not.
double SrgbToLinear(double srgb) {
  srgb = std::clamp(srgb, 0.0, 1.0);
  if (srgb <= 0.04045) return srgb / 12.92;
  const double x = (srgb + 0.055) / 1.055;
  double root = 1;
  for (int i = 0; i < 16; ++i) root = (4 * root + x * x / (root * root * root * root)) / 5;
  return std::round(x * x * root * 1e6) / 1e6;
}

}  // namespace

Document::Document() {
  gltf_.asset.version = "2.0";
  gltf_.asset.generator = "Emberbox";
}

int Document::AddView(ByteView bytes, int target) {
  buffer_.resize((buffer_.size() + 3) / 4 * 4);
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = buffer_.size();
  view.byteLength = bytes.size();
  view.target = target;
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
  return Add(gltf_.bufferViews, std::move(view));
}

int Document::AddFloats(std::span<const float> values, std::size_t width, Use use) {
  constexpr std::array<int, 4> kTypes{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                                      TINYGLTF_TYPE_VEC4};
  std::vector<float> finite(values.begin(), values.end());
  for (float& value : finite) value = std::isfinite(value) ? value + 0.0F : 0;
  if (use == Use::kTimes) {
    const auto [entry, is_new] = times_.try_emplace(finite, gltf_.accessors.size());
    if (!is_new) return entry->second;
  }
  const bool of_vertices = use == Use::kPositions || use == Use::kAttribute;
  tinygltf::Accessor accessor;
  accessor.bufferView = AddView(BytesOf(finite), of_vertices ? TINYGLTF_TARGET_ARRAY_BUFFER : 0);
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = width == 16 ? TINYGLTF_TYPE_MAT4 : kTypes.at(width - 1);
  accessor.count = finite.size() / width;
  if (use == Use::kPositions || use == Use::kTimes) {
    accessor.minValues.assign(width, std::numeric_limits<double>::infinity());
    accessor.maxValues.assign(width, -std::numeric_limits<double>::infinity());
    for (std::size_t i = 0; i < finite.size(); ++i) {
      accessor.minValues[i % width] = std::min<double>(accessor.minValues[i % width], finite[i]);
      accessor.maxValues[i % width] = std::max<double>(accessor.maxValues[i % width], finite[i]);
    }
  }
  return Add(gltf_.accessors, std::move(accessor));
}

int Document::AddJoints(const std::vector<std::uint16_t>& joints) {
  tinygltf::Accessor accessor;
  accessor.bufferView = AddView(BytesOf(joints), TINYGLTF_TARGET_ARRAY_BUFFER);
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
  accessor.type = TINYGLTF_TYPE_VEC4;
  accessor.count = joints.size() / 4;
  return Add(gltf_.accessors, std::move(accessor));
}

int Document::AddIndices(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
  tinygltf::Accessor accessor;
  accessor.type = TINYGLTF_TYPE_SCALAR;
  accessor.count = indices.size();
  const auto store = [&]<typename T>(int component_type) {
    accessor.componentType = component_type;
    accessor.bufferView = AddView(BytesOf(std::vector<T>(indices.begin(), indices.end())),
                                  TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  };
  if (vertex_count < std::numeric_limits<std::uint16_t>::max()) {
    store.operator()<std::uint16_t>(TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
  } else {
    store.operator()<std::uint32_t>(TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  }
  return Add(gltf_.accessors, std::move(accessor));
}

int Document::AddTexture(const Texture& texture, bool wrap) {
  if (!images_.contains(&texture)) {
    tinygltf::Image image;
    image.name = texture.name;
    image.mimeType = "image/png";
    image.bufferView = AddView(EncodePng(texture), 0);
    images_[&texture] = Add(gltf_.images, std::move(image));
  }
  if (!samplers_.contains(wrap)) {
    tinygltf::Sampler sampler;
    sampler.magFilter = sampler.minFilter = TINYGLTF_TEXTURE_FILTER_NEAREST;
    sampler.wrapS = sampler.wrapT =
        wrap ? TINYGLTF_TEXTURE_WRAP_REPEAT : TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
    samplers_[wrap] = Add(gltf_.samplers, std::move(sampler));
  }
  tinygltf::Texture sampled;
  sampled.source = images_[&texture];
  sampled.sampler = samplers_[wrap];
  const auto [entry, is_new] =
      textures_.try_emplace({sampled.source, sampled.sampler}, gltf_.textures.size());
  if (is_new) gltf_.textures.push_back(std::move(sampled));
  return entry->second;
}

int Document::AddMaterial(const Material& material, const MaterialPose& pose,
                          const TexturePtr& texture) {
  tinygltf::Material out;
  out.name = material.name;
  out.doubleSided = material.double_sided;
  const std::vector<double> color{SrgbToLinear(pose.color[0]), SrgbToLinear(pose.color[1]),
                                  SrgbToLinear(pose.color[2])};
  const int image = texture ? AddTexture(*texture, material.wrap) : -1;
  tinygltf::PbrMetallicRoughness& surface = out.pbrMetallicRoughness;
  surface.metallicFactor = 0;
  surface.baseColorFactor = color;
  surface.baseColorFactor.push_back(std::clamp(pose.color[3], 0.0F, 1.0F));
  surface.baseColorTexture.index = image;
  if (material.blend == ModelBlend::kCutout) {
    out.alphaMode = "MASK";
    out.alphaCutoff = Json(Material::kAlphaCutoff).number();
  } else if (material.blend != ModelBlend::kOpaque) {
    out.alphaMode = "BLEND";
  }
  if (material.emissive || material.blend == ModelBlend::kAdditive) {
    out.emissiveFactor = color;
    out.emissiveTexture.index = image;
  }
  tinygltf::Value::Object extras;
  if (!material.tag.empty()) extras["tag"] = tinygltf::Value(std::string(material.tag));
  if (material.blend == ModelBlend::kAdditive) extras["additive"] = tinygltf::Value(true);
  if (!extras.empty()) out.extras = tinygltf::Value(std::move(extras));
  return Add(gltf_.materials, std::move(out));
}

Bytes Document::Serialize(bool binary) {
  if (!buffer_.empty()) gltf_.buffers.emplace_back().data = std::move(buffer_);
  std::ostringstream stream;
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&gltf_, stream, true, binary);
  return ToBytes(stream.view());
}

}  // namespace emberbox::converters::gltf
