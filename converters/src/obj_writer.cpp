// Writes a posed model as Wavefront OBJ, with an MTL and a PNG for each texture.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "emberbox/converters/names.h"
#include "emberbox/converters/posed_faces.h"
#include "emberbox/internal/image.h"
#include "mesh_export.h"
#include "writers.h"

namespace emberbox::converters {
namespace {

constexpr std::string_view kSignature = "# Written by Emberbox\n";

/// The lines of one kind, such as "v". Within an object, equal values share a line, so that its
/// faces arrive joined.
class Lines {
 public:
  explicit Lines(std::string_view keyword) : keyword_(keyword) {}

  /// The value's number, from 1.
  std::size_t Add(std::span<const float> value, std::string& out) {
    std::string line(keyword_);
    for (const float each : value) fmt::format_to(std::back_inserter(line), " {}", each + 0.0F);
    const auto [entry, is_new] = numbers_.try_emplace(line, count_ + 1);
    if (is_new) {
      ++count_;
      out.append(line).push_back('\n');
    }
    return entry->second;
  }

  void StartObject() { numbers_.clear(); }

 private:
  std::string_view keyword_;
  std::map<std::string, std::size_t> numbers_;
  std::size_t count_ = 0;
};

class ObjWriter {
 public:
  ObjWriter(ExportJob& job, const Player& player)
      : job_(job),
        instance_(*player.model()),
        pose_(*player.pose()),
        model_(*pose_.model),
        to_output_(WorldToOutput(job.options())),
        material_names_(model_.materials().size()) {}

  void Write() {
    const std::string library = job_.Reserve("", ".mtl", kSignature);
    obj_ = fmt::format("{}mtllib {}\n", kSignature, library);
    mtl_ = kSignature;
    std::vector<std::vector<const Face*>> faces(model_.parts().size());
    for (const Face& face : model_.faces()) {
      if (pose_.IsDrawn(face)) faces[model_.bones()[face.bone].part].push_back(&face);
    }
    UniqueNames names;
    for (std::size_t part = 0; part < faces.size(); ++part) {
      if (faces[part].empty()) continue;
      WriteObject(names.Claim(SafeWord(model_.parts()[part].name)), faces[part]);
    }
    job_.Fill(library, ToBytes(mtl_));
    job_.SetContent(ToBytes(obj_));
  }

 private:
  void WriteObject(const std::string& name, std::span<const Face* const> faces) {
    obj_ += fmt::format("o {}\n", name);
    for (Lines* lines : {&positions_, &uvs_, &normals_}) lines->StartObject();
    std::string polygons;
    std::uint32_t material = kNoIndex;
    for (const Face* face : faces) {
      if (face->material != material) {
        material = face->material;
        polygons += fmt::format("usemtl {}\n", MaterialName(material));
      }
      WriteFace(*face, polygons);
    }
    obj_ += polygons;
  }

  void WriteFace(const Face& face, std::string& polygons) {
    const Affine matrix = to_output_ * pose_.bones[face.bone];
    const bool mirrored = Mirrors(matrix);
    polygons += 'f';
    for (std::uint32_t i = 0; i < face.corners; ++i) {
      const ModelVertex& vertex = CornerOf(model_, face, i, mirrored);
      const Vec2 uv = PosedUv(vertex, pose_.materials[face.material]);
      const std::size_t v = positions_.Add(matrix.Point(vertex.position), obj_);
      const std::size_t vt = uvs_.Add(Vec2{uv[0], 1 - uv[1]}, obj_);
      const std::size_t vn = normals_.Add(TransformNormal(matrix, vertex.normal), obj_);
      fmt::format_to(std::back_inserter(polygons), " {}/{}/{}", v, vt, vn);
    }
    polygons += '\n';
  }

  const std::string& MaterialName(std::uint32_t index) {
    std::string& name = material_names_[index];
    if (name.empty()) {
      name = unique_materials_.Claim(SafeWord(model_.materials()[index].name));
      WriteMaterial(index, name);
    }
    return name;
  }

  void WriteMaterial(std::uint32_t index, const std::string& name) {
    const Material& material = model_.materials()[index];
    WarnOfMaterialLoss(material, "OBJ", job_);
    const Vec4& color = pose_.materials[index].color;
    const std::string rgb = fmt::format("{} {} {}", color[0], color[1], color[2]);
    const bool glows = material.emissive || material.blend == ModelBlend::kAdditive;
    const bool has_alpha = material.blend != ModelBlend::kOpaque;
    mtl_ += fmt::format("\nnewmtl {}\nillum 1\nKd {}\nKs 0 0 0\n", name, rgb);
    if (glows) mtl_ += fmt::format("Ke {}\n", rgb);
    if (has_alpha && color[3] < 1) mtl_ += fmt::format("d {}\n", color[3]);
    const TexturePtr& texture = instance_.texture(index);
    if (!texture) return;
    std::string& file = image_names_[texture.get()];
    if (file.empty()) {
      file = job_.Attach(image_names_.size() == 1 ? "diffuse" : "diffuse." + name, ".png",
                         EncodePng(*texture));
    }
    mtl_ += fmt::format("map_Kd {}\n", file);
    if (glows) mtl_ += fmt::format("map_Ke {}\n", file);
    if (has_alpha) mtl_ += fmt::format("map_d {}\n", file);
  }

  ExportJob& job_;
  const ModelInstance& instance_;
  const ModelPose& pose_;
  const Model& model_;
  Affine to_output_;
  std::string obj_;
  std::string mtl_;
  Lines positions_{"v"};
  Lines uvs_{"vt"};
  Lines normals_{"vn"};
  UniqueNames unique_materials_;
  std::vector<std::string> material_names_;
  std::map<const Texture*, std::string> image_names_;
};

}  // namespace

void WriteObj(ExportJob& job) {
  if (job.options().skinned) job.Warning("OBJ has no skeletons, so it is written with none");
  const std::optional<Player> player = job.Pose(job.options().player.clip, job.options().time);
  if (player) ObjWriter(job, *player).Write();
}

}  // namespace emberbox::converters
