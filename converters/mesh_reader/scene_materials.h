#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "emberbox/converters/names.h"
#include "emberbox/internal/json.h"
#include "points.h"
#include "report.h"

struct aiMaterial;
struct aiScene;

namespace emberbox::converters::mesh {

/// Makes materials of ours from those of a scene that are used. The first is the default.
class SceneMaterials {
 public:
  struct Use {
    std::string name;   ///< Empty for the default.
    Numbers<2> size{};  ///< Texels across the UV square.
  };

  SceneMaterials(const aiScene& scene, std::filesystem::path folder, bool is_gltf, Report& report);

  const Use& For(unsigned index);
  void WriteTo(Json& model);

 private:
  struct Image {
    std::string name;
    Numbers<2> size{};
  };

  const Image& ImageFor(const std::string& path);
  void Describe(const aiMaterial& theirs, bool textured, Json& material) const;
  void WarnOfMaps(const aiMaterial& theirs, const std::string& image) const;

  const aiScene* scene_;
  std::filesystem::path folder_;
  bool is_gltf_;
  Report* report_;
  std::map<unsigned, Use> uses_;
  std::map<std::string, Image> images_;  // By Assimp's path.
  std::set<unsigned> repeating_;         // Those that are used with UVs beyond the image.
  UniqueNames names_;
  UniqueNames image_names_;
  Image main_;
  Json materials_;
};

}  // namespace emberbox::converters::mesh
