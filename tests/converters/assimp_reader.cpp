#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <stdexcept>

#include "mesh_readers.h"

namespace emberbox::test {
namespace {

void AddNode(const aiScene& scene, const aiNode& node, const aiMatrix4x4& parent, Facing facing,
             Corners& corners) {
  const aiMatrix4x4 matrix = parent * node.mTransformation;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[index];
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      Corners polygon;
      for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
        const aiVector3D point = matrix * mesh.mVertices[vertex];
        const aiVector3D uv = mesh.mTextureCoords[0][vertex];
        polygon.push_back({FromWorld(point.x, point.y, point.z, facing), {uv.x, 1 - uv.y}});
      }
      AddFace(polygon, corners);
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    AddNode(scene, *child, matrix, facing, corners);
  }
}

}  // namespace

Corners ReadWithAssimp(const std::filesystem::path& path, Facing facing) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
  Corners corners;
  AddNode(*scene, *scene->mRootNode, {}, facing, corners);
  return corners;
}

}  // namespace emberbox::test
