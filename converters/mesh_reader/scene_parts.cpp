#include "scene_parts.h"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/part_tree.h"
#include "import/shapes.h"

namespace emberbox::converters::mesh {
namespace {

using Matrix = aiMatrix4x4t<double>;
using Linear = aiMatrix3x3t<double>;
using Vector = aiVector3t<double>;

constexpr std::size_t kMostFaces = 500'000;

Point ToPoint(const Vector& v) { return {v.x, v.y, v.z}; }

/// A matrix as T(pos) * Rz * Ry * Rx * S(scale) * rest. The rest is a shear, which a part cannot
/// have, and so passes on to its vertices and children.
struct Split {
  Point pos{};
  Point rot{};
  Point scale{1, 1, 1};
  Matrix rest;
};

Split SplitMatrix(const Matrix& m) {
  Split split{.pos = {m.a4, m.b4, m.c4}, .rest = Matrix(Linear(m))};
  const Vector a(m.a1, m.b1, m.c1);
  const Vector b(m.a2, m.b2, m.c2);
  const Vector c(m.a3, m.b3, m.c3);
  const Vector x = Vector(a).NormalizeSafe();
  const Vector y = (b - x * (x * b)).NormalizeSafe();
  const Vector z = x ^ y;
  const Point scale{x * a, y * b, z * c};
  if (!std::ranges::all_of(scale, [](double s) { return std::abs(s) > 1e-9; })) return split;
  split.rot = AnglesOfAxes(ToPoint(x), ToPoint(y), ToPoint(z));
  std::ranges::transform(scale, split.scale.begin(),
                         [](double s) { return Tidy(s) != 0 ? Tidy(s) : 1; });
  const Vector p = x / split.scale[0];
  const Vector q = y / split.scale[1];
  const Vector r = z / split.scale[2];
  split.rest = Matrix(Linear(p * a, p * b, p * c, 0, q * b, q * c, 0, 0, r * c));
  return split;
}

/// One of our meshes, with equal positions joined.
struct MeshDraft {
  std::map<Point, std::size_t> indices;
  std::vector<Point> vertices;
  Json::Array faces;

  std::size_t Add(const Vector& position) {
    const Point tidy{Tidy(position.x), Tidy(position.y), Tidy(position.z)};
    const auto [index, is_new] = indices.try_emplace(tidy, vertices.size());
    if (is_new) vertices.push_back(tidy);
    return index->second;
  }
};

class PartImporter {
 public:
  PartImporter(const aiScene& scene, const SceneTraits& traits, SceneMaterials& materials,
               Report& report)
      : scene_(scene), traits_(traits), materials_(materials), report_(report) {
    const double turn = traits.faces_minus_z ? -1 : 1;
    Matrix::Scaling({16 * turn, -16, -16 * turn}, to_pixels_);
    to_metres_ = Matrix(to_pixels_).Inverse();
  }

  Result<Json> Import() {
    AddNodes();
    if (nodes_.size() > limits::kParts) {
      return Failure(fmt::format("it has over {} nodes", limits::kParts));
    }
    std::size_t faces = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      for (const unsigned index : std::span(nodes_[i].node->mMeshes, nodes_[i].node->mNumMeshes)) {
        faces += scene_.mMeshes[index]->mNumFaces;
        if (faces > kMostFaces) return Failure(fmt::format("it has over {} faces", kMostFaces));
        AddMesh(*scene_.mMeshes[index], i);
      }
    }
    if (!is_finite_) return Failure("it holds a number that is not finite");
    if (faces == 0) report_.warnings.insert("it has no faces, so nothing is drawn");
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].meshes.is_null()) parts_[i].part.Set("meshes", std::move(nodes_[i].meshes));
    }
    return NestParts(std::move(parts_));
  }

 private:
  struct Node {
    const aiNode* node;
    Matrix world;  // In the scene's space.
    Matrix rest;   // See Split.
    Json meshes;
  };

  /// How a bone pulls a vertex.
  struct Pull {
    std::size_t node;
    const aiBone* bone;
    double weight;
  };

  void AddNodes() {
    // Assimp gives every scene one root, of its own making if need be.
    const aiNode* const root = scene_.mRootNode;
    const bool is_made_up = root->mNumMeshes == 0 && root->mTransformation == aiMatrix4x4() &&
                            (!traits_.is_gltf || root->mName == aiString("ROOT"));
    const auto tops = is_made_up
                          ? std::span<const aiNode* const>(root->mChildren, root->mNumChildren)
                          : std::span(&root, 1);
    for (const aiNode* top : tops) AddNode(*top, std::nullopt);
    for (std::size_t i = 0; i < nodes_.size() && i <= limits::kParts; ++i) {
      const aiNode& node = *nodes_[i].node;
      for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) AddNode(*child, i);
    }
  }

  void AddNode(const aiNode& node, std::optional<std::size_t> parent) {
    const Matrix local = node.mTransformation;
    Split split =
        SplitMatrix((parent ? nodes_[*parent].rest : Matrix()) * to_pixels_ * local * to_metres_);
    if (!parent) split.pos[1] += 24;
    is_finite_ = is_finite_ && std::isfinite(Dot(split.pos, split.scale));
    Json part;
    part.Set("name", names_.Claim(node.mName.length == 0 ? "node" : node.mName.C_Str()));
    SetUnlessZero(part, "pos", split.pos);
    SetUnlessZero(part, "rot", split.rot);
    if (split.scale != Point{1, 1, 1}) part.Set("scale", split.scale);
    // Assimp finds bones by name, and Blockbench names a skinned mesh after its first bone.
    const auto [named, is_new] = by_name_.try_emplace(node.mName.C_Str(), nodes_.size());
    if (!is_new && node.mNumMeshes == 0) {
      if (nodes_[named->second].node->mNumMeshes > 0) {
        named->second = nodes_.size();
      } else {
        ambiguous_.insert(named->first);
      }
    }
    nodes_.push_back({&node, parent ? nodes_[*parent].world * local : local, split.rest});
    parts_.push_back({std::move(part), parent});
  }

  /// For each vertex.
  [[nodiscard]] std::vector<std::vector<Pull>> PullsOn(const aiMesh& mesh) const {
    std::vector<std::vector<Pull>> pulls(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto node = by_name_.find(bone->mName.C_Str());
      if (node == by_name_.end()) continue;
      if (ambiguous_.contains(node->first)) {
        Warn(mesh, "it follows the first of the bones called " + Quote(node->first));
      }
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight.mWeight > 0)
          pulls.at(weight.mVertexId).push_back({node->second, bone, weight.mWeight});
      }
    }
    return pulls;
  }

  /// From a vertex of a mesh on node `holder` to pixels in the part `owner`.
  [[nodiscard]] Matrix VertexMatrix(std::span<const Pull> pulls, std::size_t holder,
                                    std::size_t owner) const {
    const Matrix to_part = nodes_[owner].rest * to_pixels_;
    if (pulls.empty() && owner == holder) return to_part;
    if (pulls.size() == 1 && pulls[0].node == owner)
      return to_part * Matrix(pulls[0].bone->mOffsetMatrix);
    double total = 0;
    for (const Pull& pull : pulls) total += pull.weight;
    Matrix world = pulls.empty() ? nodes_[holder].world : Matrix() * 0.0;
    for (const Pull& pull : pulls) {
      world = world +
              nodes_[pull.node].world * Matrix(pull.bone->mOffsetMatrix) * (pull.weight / total);
    }
    return to_part * Matrix(nodes_[owner].world).Inverse() * world;
  }

  void Warn(const aiMesh& mesh, std::string_view what) const {
    report_.warnings.insert(fmt::format("mesh {}: {}", Quote(mesh.mName.C_Str()), what));
  }

  void AddMesh(const aiMesh& mesh, std::size_t holder) {
    if (mesh.HasVertexColors(0)) Warn(mesh, "vertex colours are left out");
    if (mesh.mNumAnimMeshes > 0) Warn(mesh, "morph targets are left out");
    const SceneMaterials::Use& material = materials_.For(mesh.mMaterialIndex);
    const std::vector<std::vector<Pull>> pulls = PullsOn(mesh);
    std::map<std::size_t, MeshDraft> drafts;
    bool has_lines = false;
    bool bends = false;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      const std::span<const unsigned> indices(face.mIndices, face.mNumIndices);
      has_lines = has_lines || indices.size() < 3;
      if (indices.size() < 3) continue;
      std::map<std::size_t, double> shares;
      for (const unsigned index : indices) {
        for (const Pull& pull : pulls.at(index)) shares[pull.node] += pull.weight;
      }
      bends = bends || shares.size() > 1;
      const auto most =
          std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; });
      const std::size_t owner = shares.empty() ? holder : most->first;
      MeshDraft& draft = drafts[owner];
      std::vector<PolygonCorner> corners;
      bool mirrored = false;
      for (const unsigned index : indices) {
        const Matrix matrix = VertexMatrix(pulls[index], holder, owner);
        corners.push_back(MakeCorner(mesh, index, matrix, material.size, draft));
        mirrored = Linear(matrix).Determinant() < 0;
      }
      if (mirrored) std::ranges::reverse(corners);
      draft.faces.push_back(MakePolygon(corners, draft.vertices, mesh.HasTextureCoords(0)));
    }
    if (has_lines) Warn(mesh, "points and lines are left out");
    if (bends) Warn(mesh, "each face follows the one bone that moves it most");
    for (auto& [owner, draft] : drafts) {
      Json& out = nodes_[owner].meshes.Push(Json::Object());
      if (!material.name.empty()) out.Set("material", material.name);
      out.Set("vertices", Json::Array(draft.vertices.begin(), draft.vertices.end()));
      out.Set("faces", std::move(draft.faces));
    }
  }

  PolygonCorner MakeCorner(const aiMesh& mesh, unsigned index, const Matrix& matrix,
                           const Numbers<2>& texels, MeshDraft& draft) {
    Vector position = matrix * Vector(mesh.mVertices[index]);
    if (!std::isfinite(position.SquareLength())) {
      is_finite_ = false;
      position = {};
    }
    PolygonCorner corner{draft.Add(position)};
    if (mesh.HasTextureCoords(0)) {
      const aiVector3D& uv = mesh.mTextureCoords[0][index];
      corner.uv = {uv.x * texels[0], (1 - double{uv.y}) * texels[1]};  // Assimp's V runs up.
      is_finite_ = is_finite_ && std::isfinite(corner.uv[0] + corner.uv[1]);
    }
    if (mesh.HasNormals()) {
      const Vector normal = Linear(matrix).Inverse().Transpose() * Vector(mesh.mNormals[index]);
      if (std::isfinite(normal.SquareLength())) corner.normal = ToPoint(normal);
    }
    return corner;
  }

  const aiScene& scene_;
  SceneTraits traits_;
  SceneMaterials& materials_;
  Report& report_;
  Matrix to_pixels_;
  Matrix to_metres_;
  std::vector<Node> nodes_;
  std::vector<FlatPart> parts_;  // One for each node.
  std::map<std::string, std::size_t> by_name_;
  std::set<std::string> ambiguous_;
  UniqueNames names_;
  bool is_finite_ = true;
};

}  // namespace

Result<Json> ImportParts(const aiScene& scene, const SceneTraits& traits, SceneMaterials& materials,
                         Report& report) {
  return PartImporter(scene, traits, materials, report).Import();
}

}  // namespace emberbox::converters::mesh
