#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "mesh_readers.h"

namespace emberbox::test {
namespace {

glm::vec3 VectorOf(const Json& list) { return {list[0].real(), list[1].real(), list[2].real()}; }

struct Box {
  glm::mat4 matrix{1};
  glm::vec3 low{};
  glm::vec3 high{};

  /// `layout` has the corners that get the image's top left, top right, bottom right and bottom
  /// left, each as three digits that choose the low or the high x, y and z. `uv` is u1, v1, u2, v2.
  void Add(std::string_view layout, const glm::vec4& uv, int turns, Corners& corners) const {
    const std::array<Vec2, 4> uvs{{{uv.x, uv.y}, {uv.z, uv.y}, {uv.z, uv.w}, {uv.x, uv.w}}};
    Corners face;
    std::array<glm::vec3, 4> unit{};
    for (std::size_t i = 0; i < 4; ++i) {
      for (int axis = 0; axis < 3; ++axis) unit[i][axis] = layout[4 * i + axis] == '1' ? 1 : 0;
      const glm::vec3 point(matrix * glm::vec4(glm::mix(low, high, unit[i]), 1));
      face.push_back({{point.x, point.y, point.z}, uvs[(i + 4 - turns) % 4]});
    }
    const glm::vec3 normal = glm::cross(unit[1] - unit[0], unit[2] - unit[1]);
    if (glm::dot(normal, unit[0] - 0.5F) < 0) std::ranges::reverse(face);
    AddFace(face, corners);
  }
};

const std::map<std::string, std::string> kSides{{"west", "100 101 111 110"},
                                                {"east", "001 000 010 011"},
                                                {"north", "000 100 110 010"},
                                                {"south", "101 001 011 111"}};

class JsonFile {
 public:
  explicit JsonFile(const std::filesystem::path& path)
      : root_(ParseText(context_, ReadText(path))) {}
  const Json& operator[](std::string_view key) const { return root_[key]; }

 private:
  Diagnostics diagnostics_;
  LoadContext context_{{}, diagnostics_};
  Json root_;
};

void AddUnwrappedBox(const Json& given, const glm::mat4& matrix, const Json& texture,
                     Corners& corners) {
  const glm::vec3 size = VectorOf(given["size"]);
  const glm::vec3 origin = VectorOf(given["origin"]);
  const Box box{matrix, origin - given["grow"].real(), origin + size + given["grow"].real()};
  const float w = size.x;
  const float h = size.y;
  const float d = size.z;
  const std::map<std::string, glm::vec4> rectangles{
      {kSides.at("west"), {d + w, d, d, h}}, {kSides.at("east"), {0, d, d, h}},
      {kSides.at("north"), {d, d, w, h}},    {kSides.at("south"), {2 * d + w, d, w, h}},
      {"001 101 100 000", {d, 0, w, d}},     {"011 111 110 010", {d + w, 0, w, d}}};
  const glm::vec2 offset(given["tex_offs"][0].real(), given["tex_offs"][1].real());
  const glm::vec2 scale(texture[0].real(), texture[1].real());
  for (const auto& [corner_names, r] : rectangles) {
    std::string layout = corner_names;
    for (std::size_t i = 0; i < 4 && given["mirror"].boolean(); ++i) layout[4 * i] ^= 1;
    const glm::vec2 start = offset + glm::vec2(r.x, r.y);
    box.Add(layout, {start / scale, (start + glm::vec2(r.z, r.w)) / scale}, 0, corners);
  }
}

}  // namespace

Corners ReadJavaEntity(const std::filesystem::path& path) {
  const JsonFile file(path);
  std::map<std::string, glm::mat4> matrices{{"", glm::mat4(1)}};
  Corners corners;
  for (const Json& part : file["parts"].items()) {
    glm::mat4 matrix = glm::translate(matrices.at(part["parent"].string()), VectorOf(part["pos"]));
    for (const int axis : {2, 1, 0}) {
      matrix = glm::rotate(matrix, VectorOf(part["rot_rad"])[axis], glm::mat3(1)[axis]);
    }
    matrices[part["name"].string()] = matrix;
    for (const Json& box : part["boxes"].items()) {
      AddUnwrappedBox(box, matrix, file["texture_size"], corners);
    }
  }
  return corners;
}

Corners ReadBedrockGeometry(const std::filesystem::path& path) {
  const JsonFile file(path);
  const Json& geometry = file["minecraft:geometry"][0];
  const glm::vec2 scale(geometry["description"]["texture_width"].real(),
                        geometry["description"]["texture_height"].real());
  auto layouts = kSides;
  layouts.insert({{"up", "001 101 100 000"}, {"down", "010 110 111 011"}});
  Corners corners;
  for (const Json& bone : geometry["bones"].items()) {
    for (const Json& cube : bone["cubes"].items()) {
      const glm::vec3 size = VectorOf(cube["size"]);
      glm::vec3 low = VectorOf(cube["origin"]);
      low.y = 24 - low.y - size.y;
      for (const JsonMember& face : cube["uv"].members()) {
        const glm::vec2 start(face.value["uv"][0].real(), face.value["uv"][1].real());
        const glm::vec2 extent(face.value["uv_size"][0].real(), face.value["uv_size"][1].real());
        Box{.low = low, .high = low + size}.Add(
            layouts.at(face.key), {start / scale, (start + extent) / scale}, 0, corners);
      }
    }
  }
  return corners;
}

Corners ReadJavaBlock(const std::filesystem::path& path) {
  const JsonFile file(path);
  auto layouts = kSides;
  layouts.insert({{"up", "100 000 001 101"}, {"down", "111 011 010 110"}});
  const glm::mat4 to_model = glm::scale(glm::translate(glm::mat4(1), {0, 24, 0}), {-1, -1, 1});
  Corners corners;
  for (const Json& element : file["elements"].items()) {
    const Json& rotation = element["rotation"];
    const glm::vec3 pivot = VectorOf(rotation["origin"]);
    const int axis = rotation.is_null() ? 0 : rotation["axis"].string().at(0) - 'x';
    const glm::mat4 turned =
        glm::rotate(glm::translate(to_model, pivot), glm::radians(rotation["angle"].real()),
                    glm::mat3(1)[axis]);
    const glm::vec3 from = VectorOf(element["from"]);
    const glm::vec3 to = VectorOf(element["to"]);
    const Box box{glm::translate(turned, -pivot), {to.x, to.y, from.z}, {from.x, from.y, to.z}};
    for (const JsonMember& face : element["faces"].members()) {
      const Json& uv = face.value["uv"];
      box.Add(layouts.at(face.key), glm::vec4(VectorOf(uv), uv[3].real()) / 16.0F,
              face.value["rotation"].integer() / 90, corners);
    }
  }
  return corners;
}

}  // namespace emberbox::test
