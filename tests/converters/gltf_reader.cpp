#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <stdexcept>

#include "mesh_readers.h"

namespace emberbox::test {
namespace {

template <typename T>
T Load(const unsigned char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

glm::quat Quaternion(const glm::vec4& v) { return {v.w, v.x, v.y, v.z}; }

glm::vec4 VectorOf(const std::vector<double>& values, glm::vec4 otherwise) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    otherwise[static_cast<int>(i)] = static_cast<float>(values[i]);
  }
  return otherwise;
}

const tinygltf::Animation& Named(const tinygltf::Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.animations, name, &tinygltf::Animation::name);
  if (found == model.animations.end())
    throw std::runtime_error("no animation " + std::string(name));
  return *found;
}

std::vector<double> ValueAt(const GltfFile& file, const tinygltf::AnimationSampler& sampler,
                            float time) {
  const std::vector<float> times = file.Floats(sampler.input);
  const std::vector<float> values = file.Floats(sampler.output);
  const std::size_t width = values.size() / times.size();
  const auto key = [&](std::size_t i) {
    return VectorOf({values.data() + i * width, values.data() + (i + 1) * width}, {});
  };
  const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
  glm::vec4 value = key(next > 0 ? next - 1 : 0);
  if (next > 0 && next < times.size() && sampler.interpolation != "STEP") {
    const float u = (time - times[next - 1]) / (times[next] - times[next - 1]);
    const glm::quat q = glm::slerp(Quaternion(value), Quaternion(key(next)), u);
    value = width == 4 ? glm::vec4(q.x, q.y, q.z, q.w) : glm::mix(value, key(next), u);
  }
  return {glm::value_ptr(value), glm::value_ptr(value) + width};
}

void Place(const std::vector<tinygltf::Node>& nodes, int index, const glm::mat4& parent,
           std::vector<glm::mat4>& world) {
  const tinygltf::Node& node = nodes[index];
  const glm::mat4 moved = glm::translate(parent, glm::vec3(VectorOf(node.translation, {})));
  const glm::quat turn = glm::normalize(Quaternion(VectorOf(node.rotation, {0, 0, 0, 1})));
  world[index] =
      glm::scale(moved * glm::mat4_cast(turn), glm::vec3(VectorOf(node.scale, glm::vec4(1))));
  if (!node.matrix.empty()) world[index] = parent * glm::mat4(glm::make_mat4(node.matrix.data()));
  for (const int child : node.children) Place(nodes, child, world[index], world);
}

/// Where each vertex is. Blockbench binds a skinned vertex to one joint alone.
std::vector<glm::vec3> Positions(const GltfFile& file, const tinygltf::Primitive& primitive,
                                 const tinygltf::Skin* skin, const glm::mat4& own,
                                 const std::vector<glm::mat4>& world) {
  const std::vector<float> local = file.Floats(primitive.attributes.at("POSITION"));
  std::vector<float> joints;
  std::vector<float> inverses;
  if (skin != nullptr) {
    joints = file.Floats(primitive.attributes.at("JOINTS_0"));
    inverses = file.Floats(skin->inverseBindMatrices);
  }
  std::vector<glm::vec3> positions;
  for (std::size_t i = 0; i < local.size() / 3; ++i) {
    glm::mat4 matrix = own;
    if (skin != nullptr) {
      const auto joint = static_cast<std::size_t>(joints[4 * i]);
      matrix = world[skin->joints[joint]] * glm::make_mat4(&inverses[16 * joint]);
    }
    positions.emplace_back(matrix * glm::vec4(local[3 * i], local[3 * i + 1], local[3 * i + 2], 1));
  }
  return positions;
}

}  // namespace

GltfFile::GltfFile(const std::filesystem::path& path)
    : model_(std::make_unique<tinygltf::Model>()) {
  const bool binary = path.extension() == ".glb";
  std::string error;
  std::string warning;
  tinygltf::TinyGLTF reader;
  if (!(binary ? reader.LoadBinaryFromFile(model_.get(), &error, &warning, path.string())
               : reader.LoadASCIIFromFile(model_.get(), &error, &warning, path.string()))) {
    throw std::runtime_error(error);
  }
  std::string text = ReadText(path);
  if (binary) text = text.substr(20, Load<std::uint32_t>(AsBytes(text).data() + 12));
  json_ = ParseText(context_, text);
}

GltfFile::~GltfFile() = default;

std::array<int, 2> GltfFile::ImageSize(std::size_t image) const {
  return {model_->images.at(image).width, model_->images.at(image).height};
}

std::vector<float> GltfFile::Floats(int accessor) const {
  const tinygltf::Accessor& layout = model_->accessors.at(accessor);
  const tinygltf::BufferView& view = model_->bufferViews.at(layout.bufferView);
  const unsigned char* start =
      &model_->buffers.at(view.buffer).data.at(view.byteOffset + layout.byteOffset);
  const int size = tinygltf::GetComponentSizeInBytes(layout.componentType);
  std::vector<float> values;
  for (std::size_t i = 0; i < layout.count; ++i) {
    for (int c = 0; c < tinygltf::GetNumComponentsInType(layout.type); ++c) {
      const unsigned char* at = start + i * layout.ByteStride(view) + c * size;
      if (layout.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) {
        values.push_back(Load<float>(at));
      } else {
        std::uint32_t whole = 0;
        std::memcpy(&whole, at, size);
        values.push_back(static_cast<float>(whole));
      }
    }
  }
  return values;
}

std::vector<double> GltfFile::Value(std::string_view animation, std::string_view node,
                                    std::string_view path, float time) const {
  const tinygltf::Animation& clip = Named(*model_, animation);
  for (const tinygltf::AnimationChannel& channel : clip.channels) {
    if (model_->nodes.at(channel.target_node).name == node && channel.target_path == path) {
      return ValueAt(*this, clip.samplers.at(channel.sampler), time);
    }
  }
  return {};
}

float GltfFile::Duration(std::string_view animation) const {
  float duration = 0;
  for (const tinygltf::AnimationSampler& sampler : Named(*model_, animation).samplers) {
    duration = std::max(duration, Floats(sampler.input).back());
  }
  return duration;
}

Corners GltfFile::Posed(Facing facing, std::string_view animation, float time) const {
  std::vector<tinygltf::Node> nodes = model_->nodes;
  if (!animation.empty()) {
    const tinygltf::Animation& clip = Named(*model_, animation);
    for (const tinygltf::AnimationChannel& channel : clip.channels) {
      tinygltf::Node& node = nodes.at(channel.target_node);
      (channel.target_path == "rotation" ? node.rotation
       : channel.target_path == "scale"  ? node.scale
                                         : node.translation) =
          ValueAt(*this, clip.samplers.at(channel.sampler), time);
    }
  }
  std::vector<glm::mat4> world(nodes.size(), glm::mat4(0));
  for (const int root : model_->scenes.at(0).nodes) Place(nodes, root, glm::mat4(1), world);

  Corners corners;
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    if (nodes[n].mesh < 0) continue;
    const tinygltf::Skin* skin = nodes[n].skin < 0 ? nullptr : &model_->skins.at(nodes[n].skin);
    for (const tinygltf::Primitive& primitive : model_->meshes.at(nodes[n].mesh).primitives) {
      const std::vector<glm::vec3> points = Positions(*this, primitive, skin, world[n], world);
      const std::vector<float> uvs = Floats(primitive.attributes.at("TEXCOORD_0"));
      const std::vector<float> indices =
          primitive.indices < 0 ? std::vector<float>() : Floats(primitive.indices);
      Corners triangle;
      for (std::size_t i = 0; i < (indices.empty() ? points.size() : indices.size()); ++i) {
        const std::size_t v = indices.empty() ? i : static_cast<std::size_t>(indices[i]);
        triangle.push_back({FromWorld(points.at(v).x, points[v].y, points[v].z, facing),
                            {uvs.at(2 * v), uvs.at(2 * v + 1)}});
        if (triangle.size() == 3) AddFace(std::exchange(triangle, {}), corners);
      }
    }
  }
  return corners;
}

}  // namespace emberbox::test
