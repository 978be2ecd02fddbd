#include "scene_materials.h"

#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"

namespace emberbox::converters::mesh {
namespace {

constexpr Numbers<2> kUsualSize{16, 16};

std::string TexturePath(const aiMaterial& material, aiTextureType type) {
  aiString path;
  return material.GetTexture(type, 0, &path) == aiReturn_SUCCESS ? path.C_Str() : "";
}

std::string NameOf(const aiMaterial& material) {
  aiString name;
  material.Get(AI_MATKEY_NAME, name);
  return name.C_Str();
}

/// Assimp holds either a file's bytes or decoded texels.
Bytes ImageFile(const aiTexture& texture) {
  if (texture.mHeight == 0) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(texture.pcData);
    return {bytes, bytes + texture.mWidth};
  }
  Bytes rgba;
  for (const aiTexel& t :
       std::span(texture.pcData, std::size_t{texture.mWidth} * texture.mHeight)) {
    rgba.insert(rgba.end(), {t.r, t.g, t.b, t.a});
  }
  return EncodePng(MakeTexture("", texture.mWidth, texture.mHeight, std::move(rgba)));
}

float ToSrgb(float linear) {
  if (linear <= 0.0031308F) return 12.92F * linear;
  return linear >= 1 ? 1 : 1.055F * ExactExp(ExactLn(linear) / 2.4F) - 0.055F;
}

}  // namespace

SceneMaterials::SceneMaterials(const aiScene& scene, std::filesystem::path folder, bool is_gltf,
                               Report& report)
    : scene_(&scene), folder_(std::move(folder)), is_gltf_(is_gltf), report_(&report) {
  static_cast<void>(names_.Claim("default"));
  const auto is_outside = [](const aiVector3D& uv) {
    return std::max(std::abs(uv.x - 0.5F), std::abs(uv.y - 0.5F)) > 0.501F;
  };
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    if (mesh->HasTextureCoords(0) &&
        std::ranges::any_of(std::span(mesh->mTextureCoords[0], mesh->mNumVertices), is_outside)) {
      repeating_.insert(mesh->mMaterialIndex);
    }
  }
}

const SceneMaterials::Image& SceneMaterials::ImageFor(const std::string& path) {
  const auto [entry, is_new] = images_.try_emplace(path);
  Image& image = entry->second;
  if (!is_new) return image;
  const aiTexture* const embedded = scene_->GetEmbeddedTexture(path.c_str());
  if (embedded == nullptr) {
    const std::filesystem::path below = PathBeside(path);
    const bool is_there = IsRegularFile(folder_ / below);
    image.name = PathToUtf8(is_there ? below : below.filename());
    image.size = ImageSize(folder_ / PathFromUtf8(image.name)).value_or(kUsualSize);
    return image;
  }
  Bytes file = ImageFile(*embedded);
  const Result<Texture> texture = DecodeImage(file, "");
  if (!texture) {
    report_->warnings.insert(
        fmt::format("the image {} is left out: {}", Quote(path), texture.error()));
    return image;
  }
  const std::string stem = PathToUtf8(PathBeside(embedded->mFilename.C_Str()).stem());
  image.name = image_names_.Claim(stem.empty() ? "texture" : SafeWord(stem)) + ".png";
  image.size = {static_cast<double>(texture->width), static_cast<double>(texture->height)};
  report_->images[image.name] = AsText(file).starts_with("\x89PNG") ? file : EncodePng(*texture);
  return image;
}

const SceneMaterials::Use& SceneMaterials::For(unsigned index) {
  const auto [entry, is_new] = uses_.try_emplace(index);
  Use& use = entry->second;
  if (!is_new) return use;
  const aiMaterial& theirs = *scene_->mMaterials[index];
  std::string path = TexturePath(theirs, aiTextureType_BASE_COLOR);
  if (path.empty()) path = TexturePath(theirs, aiTextureType_DIFFUSE);
  const Image image = path.empty() ? Image() : ImageFor(path);
  const bool textured = !image.name.empty();
  use.size = textured ? image.size : kUsualSize;
  Json material = Json::Object();
  if (uses_.size() == 1) {
    main_ = {image.name, use.size};
  } else {
    const std::string name = NameOf(theirs);
    use.name = names_.Claim(name.empty() ? "material" : name);
    if (!textured) material.Set("textured", false);
    if (textured && image.name != main_.name) material.Set("texture", image.name);
    if (use.size != main_.size) material.Set("texSize", use.size);
  }
  Describe(theirs, textured, material);
  if (textured && repeating_.contains(index)) material.Set("scroll", Numbers<2>{});
  WarnOfMaps(theirs, path);
  if (!use.name.empty() || !material.members().empty()) {
    Append(materials_, use.name.empty() ? "default" : use.name, std::move(material));
  }
  return use;
}

void SceneMaterials::Describe(const aiMaterial& theirs, bool textured, Json& material) const {
  aiColor4D color(1, 1, 1, 1);
  if (is_gltf_) {
    theirs.Get(AI_MATKEY_BASE_COLOR, color);
    aiColor3D glow(0, 0, 0);
    theirs.Get(AI_MATKEY_COLOR_EMISSIVE, glow);
    int shading = 0;
    theirs.Get(AI_MATKEY_SHADING_MODEL, shading);
    const bool all_glows = !glow.IsBlack() && TexturePath(theirs, aiTextureType_EMISSIVE) ==
                                                  TexturePath(theirs, aiTextureType_DIFFUSE);
    if (all_glows || shading == aiShadingMode_Unlit) material.Set("emissive", true);
    if (all_glows) color = {glow.r, glow.g, glow.b, color.a};
    color = {ToSrgb(color.r), ToSrgb(color.g), ToSrgb(color.b), color.a};
    aiString mode;
    theirs.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
    if (mode != aiString("MASK"))
      material.Set("blend", mode == aiString("BLEND") ? "translucent" : "opaque");
    int two_sided = 0;
    theirs.Get(AI_MATKEY_TWOSIDED, two_sided);
    if (two_sided == 0) material.Set("doubleSided", false);
  } else {
    // In older formats an image takes the colour's place.
    if (!textured && NameOf(theirs) != AI_DEFAULT_MATERIAL_NAME)
      theirs.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    color.a = 1;
    theirs.Get(AI_MATKEY_OPACITY, color.a);
    if (!(color.a > 0)) color.a = 1;  // Several formats mean "not given" by 0.
    if (color.a < 1) material.Set("blend", "translucent");
  }
  Numbers<4> rgba{color.r, color.g, color.b, color.a};
  for (double& channel : rgba) channel = channel < 1 ? std::max(Tidy(channel), 0.0) : 1;
  if (rgba != Numbers<4>{1, 1, 1, 1}) material.Set("color", rgba);
}

void SceneMaterials::WarnOfMaps(const aiMaterial& theirs, const std::string& image) const {
  for (int type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type) {
    const std::string path = TexturePath(theirs, static_cast<aiTextureType>(type));
    if (path.empty() || path == image) continue;
    report_->warnings.insert(fmt::format(
        "material {}: its images other than the colour are left out", Quote(NameOf(theirs))));
  }
}

void SceneMaterials::WriteTo(Json& model) {
  if (!main_.name.empty()) model.Set("texture", main_.name);
  if (!uses_.empty()) model.Set("texSize", main_.size);
  if (!materials_.is_null()) model.Set("materials", std::move(materials_));
  if (!repeating_.empty())
    model.Set("allow", Json::Object()).Set("uvOutside", "The images repeat.");
}

}  // namespace emberbox::converters::mesh
