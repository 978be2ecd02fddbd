// Reads one file with Assimp, and prints it as a model of ours for src/mesh/mesh_reader.cpp.

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <cstdio>
#include <exception>
#include <span>
#include <system_error>

#include "emberbox/internal/files.h"
#include "emberbox/internal/source.h"
#include "emberbox/internal/spelling.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"
#include "report.h"
#include "scene_materials.h"
#include "scene_parts.h"

namespace emberbox::converters::mesh {

namespace fs = std::filesystem;

fs::path PathBeside(std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path path = PathFromUtf8(name).lexically_normal();
  const bool stays = IsRelativePath(name) && *path.begin() != "..";
  return stays ? path : PathFromUtf8(LastPathStep(name));
}

namespace {

std::string LowerExtension(const fs::path& path) { return ToLower(PathToUtf8(path.extension())); }

/// Assimp takes a byte order mark for part of an OBJ's first line, and reads no UTF-16.
Result<Bytes> ReadForAssimp(const fs::path& path) {
  Result<Bytes> bytes = ReadFile(path);
  if (!bytes || (LowerExtension(path) != ".obj" && LowerExtension(path) != ".mtl")) return bytes;
  Diagnostics ignored;
  const Source source(path, AsText(*bytes), ignored);
  return Bytes(source.text().begin(), source.text().end());
}

/// Shows Assimp the input's folder and nothing else.
class FolderSystem final : public Assimp::IOSystem {
 public:
  FolderSystem(const fs::path& input, Report& report)
      : folder_(input.parent_path()), input_(input.filename()), report_(report) {}

  bool Exists(const char* name) const override { return IsRegularFile(folder_ / Resolve(name)); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const fs::path path = Resolve(name);
    report_.files.insert(PathToUtf8(path));
    auto [file, is_new] = contents_.try_emplace(path);
    if (is_new) file->second = ReadForAssimp(folder_ / path);
    if (file->second) return new Assimp::MemoryIOStream(file->second->data(), file->second->size());
    if (LowerExtension(path) == ".mtl" && !missed_materials_) {
      missed_materials_ = true;
      report_.warnings.insert(
          fmt::format("the material file {} cannot be found", Quote(PathToUtf8(path))));
    }
    return nullptr;
  }

  /// Whether the input starts with the comment that Blockbench gives its text formats.
  [[nodiscard]] bool SaysBlockbench() const {
    const auto input = contents_.find(input_);
    if (input == contents_.end() || !input->second) return false;
    const std::string_view start = AsText(*input->second).substr(0, 80);
    return start.starts_with('#') && start.find("Blockbench") < start.find('\n');
  }

 private:
  [[nodiscard]] fs::path Resolve(const char* name) const {
    if (input_ == name) return input_;
    const fs::path path = PathBeside(name);
    const std::optional<fs::path> found = FindIgnoringCase(folder_, path);
    return found ? found->lexically_relative(folder_) : path;
  }

  fs::path folder_;
  fs::path input_;
  Report& report_;
  std::map<fs::path, Result<Bytes>> contents_;
  bool missed_materials_ = false;
};

/// A damaged file can make Assimp loop, or ask for any amount of memory.
void LimitResources(const fs::path& input) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(input, error);
  const auto limit = [](auto resource, rlim_t most) {
    const rlimit both{most, most};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_CPU, 20 + (error ? 0 : bytes >> 20));
#ifndef EMBERBOX_SANITIZED
  limit(RLIMIT_AS, rlim_t{2} << 30);
#endif
}

std::string Metadata(const aiScene& scene, const char* key) {
  aiString text;
  return scene.mMetaData != nullptr && scene.mMetaData->Get(key, text) ? text.C_Str() : "";
}

void WarnOfSceneLoss(const aiScene& scene, Report& report) {
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
    report.warnings.insert(
        fmt::format("animation {} is left out", Quote(animation->mName.C_Str())));
  }
  if (scene.HasLights()) report.warnings.insert("lights are left out");
  if (scene.HasCameras()) report.warnings.insert("cameras are left out");
}

Result<Json> Import(const fs::path& input, Report& report) {
  Assimp::Importer importer;
  auto* const files = new FolderSystem(input, report);
  importer.SetIOHandler(files);  // It takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  const aiScene* scene =
      importer.ReadFile(input.filename(), aiProcess_ValidateDataStructure | aiProcess_GlobalScale |
                                              aiProcess_TransformUVCoords | aiProcess_GenUVCoords);
  if (scene == nullptr || scene->mRootNode == nullptr) return Failure(importer.GetErrorString());

  // Quads are kept unless there are larger polygons, since Assimp splits both or neither.
  const auto has_large_polygon = [](const aiMesh* mesh) {
    return std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                               [](const aiFace& face) { return face.mNumIndices > 4; });
  };
  if (std::ranges::any_of(std::span(scene->mMeshes, scene->mNumMeshes), has_large_polygon)) {
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
    if (scene == nullptr) return Failure(importer.GetErrorString());
  }
  WarnOfSceneLoss(*scene, report);

  const bool is_gltf = Metadata(*scene, "SourceAsset_Format").find("glTF") != std::string::npos;
  const bool faces_minus_z = files->SaysBlockbench() ||
                             Metadata(*scene, "SourceAsset_Generator").starts_with("Blockbench");
  SceneMaterials materials(*scene, input.parent_path(), is_gltf, report);
  Result<Json> parts =
      ImportParts(*scene, {.faces_minus_z = faces_minus_z, .is_gltf = is_gltf}, materials, report);
  if (!parts) return parts;
  Json model;
  model.Set("version", 1);
  materials.WriteTo(model);
  model.Set("parts", std::move(*parts));
  return model;
}

bool Run(const fs::path& input, std::FILE* out) {
  LimitResources(input);
  Report report;
  Json line;
  try {
    Result<Json> model = Import(input, report);
    line.Set(model ? "model" : "error", model ? std::move(*model) : Json(Trim(model.error())));
  } catch (const std::exception& error) {
    line.Set("error", error.what());
  }
  line.Set("warnings", Json::Array(report.warnings.begin(), report.warnings.end()));
  line.Set("files", Json::Array(report.files.begin(), report.files.end()));
  Json& sizes = line.Set("images", Json::Object());
  for (const auto& [name, bytes] : report.images) Append(sizes, name, bytes.size());
  std::string text = WriteJsonLine(line) + "\n";
  for (const auto& image : report.images) text += AsText(image.second);
  return std::fwrite(text.data(), 1, text.size(), out) == text.size() && std::fclose(out) == 0;
}

}  // namespace
}  // namespace emberbox::converters::mesh

int main(int count, char** arguments) {
  if (count != 2) {
    std::fputs("This program is run by emberbox, with the path of a mesh file.\n", stderr);
    return 2;
  }
  // Some of Assimp's readers print as they go.
  std::FILE* const out = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return out != nullptr && emberbox::converters::mesh::Run(arguments[1], out) ? 0 : 1;
}
