// Writes a model as glTF: a node for each part, locator and attached effect, and an animation for
// each clip.

#include <fmt/core.h>

#include <limits>
#include <map>
#include <set>
#include <string>

#include "bake/clip_baker.h"
#include "bake/quaternion.h"
#include "emberbox/converters/names.h"
#include "emberbox/converters/posed_faces.h"
#include "gltf/document.h"
#include "gltf/skin.h"
#include "mesh_export.h"
#include "origin.h"
#include "writers.h"

namespace emberbox::converters {
namespace gltf {
namespace {

using bake::BakedClip;
using bake::BakedTrack;
using bake::QuaternionOf;
using tinygltf::Value;
using FaceList = std::vector<const Face*>;

/// As short decimals; or nothing, which glTF reads as `usual`.
template <std::size_t N>
std::vector<double> Unless(const std::array<float, N>& values, const std::array<float, N>& usual) {
  std::vector<double> out;
  if (values == usual) return out;
  for (const float value : values) {
    out.push_back(std::isfinite(value) ? Json(value + 0.0F).number() : 0);
  }
  return out;
}

Value EventExtras(const ClipEvent& event, const Model& model) {
  constexpr std::array<const char*, 3> kTypes{"event", "sound", "particle"};
  Value::Object out{{"time", Value(Json(event.time).number())},
                    {"type", Value(std::string(kTypes.at(static_cast<std::size_t>(event.type))))},
                    {"name", Value(std::string(event.name))}};
  if (event.locator != kNoIndex) {
    out["locator"] = Value(std::string(model.locators()[event.locator].name));
  }
  return Value(std::move(out));
}

Value ClipExtras(const Clip& clip, const Model& model) {
  constexpr std::array<const char*, 3> kLoops{"once", "hold", "loop"};
  Value::Object out{{"loop", Value(std::string(kLoops.at(static_cast<std::size_t>(clip.loop))))}};
  if (clip.automatic) out["auto"] = Value(true);
  Value::Array events;
  for (const ClipEvent& event : clip.events) events.push_back(EventExtras(event, model));
  if (!events.empty()) out["events"] = Value(std::move(events));
  return Value(std::move(out));
}

Value ValueOf(const Json& value) {
  if (value.is_string()) return Value(value.string());
  return Value(value.is_bool() ? static_cast<double>(value.boolean()) : value.number());
}

/// `source` is null for a model from a pack, which no longer knows its files and formulas.
Value AttachmentExtras(const Attachment& attachment, const outline::Effect* source,
                       const Model& model) {
  Value::Object out{{"effect", Value(std::string(attachment.name))}};
  if (attachment.by_event) out["byEvent"] = Value(true);
  if (attachment.clip != kNoIndex) {
    out["clip"] = Value(std::string(model.clips()[attachment.clip].name));
  }
  if (source == nullptr) return Value(std::move(out));
  // A path into another folder would make the bytes depend on where the input lies.
  out["file"] =
      Value(source->reference.starts_with(kShippedPrefix) ? source->reference
                                                          : PathToUtf8(source->file.filename()));
  if (source->from != 0) out["from"] = ValueOf(source->from);
  if (source->to) out["to"] = ValueOf(*source->to);
  if (source->when.value != Json(1)) out["when"] = ValueOf(source->when.value);
  Value::Object params;
  for (const auto& [name, param] : source->params) params[name] = ValueOf(param.value);
  if (!params.empty()) out["params"] = Value(std::move(params));
  return Value(std::move(out));
}

class SceneWriter {
 public:
  SceneWriter(ExportJob& job, const Player& player)
      : job_(job),
        instance_(*player.model()),
        pose_(*player.pose()),
        model_(*pose_.model),
        to_output_(WorldToOutput(job.options()) * kModelToWorld),
        nodes_(document_.gltf().nodes) {}

  Bytes Write(std::span<const BakedClip> clips, bool binary) {
    AddParts();
    AddLocators();
    AddAttachments();
    AddGeometry(clips);
    for (const BakedClip& clip : clips) AddAnimation(clip);
    tinygltf::Scene scene;
    scene.name = job_.asset().name;
    scene.nodes = {Add(nodes_, std::move(root_))};
    nodes_.back().name = names_.Claim(job_.asset().name.empty() ? "model" : job_.asset().name);
    if (!skinned_faces_.empty()) scene.nodes.push_back(AddSkinnedMesh(scene.nodes[0]));
    document_.gltf().defaultScene = Add(document_.gltf().scenes, std::move(scene));
    return document_.Serialize(binary);
  }

 private:
  /// The place of a node. Only those at the top are lifted on to the ground.
  [[nodiscard]] Vec3 Translation(const Vec3& pos, bool at_top) const {
    return at_top ? to_output_.Point(pos) : to_output_.Direction(pos);
  }

  /// The output's axes are model space's, two of them reversed, and a rotation's axis follows them.
  [[nodiscard]] Vec4 Rotation(Vec4 q) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (to_output_.rows[axis][axis] < 0) q[axis] = -q[axis];
    }
    return q;
  }

  int AddNode(std::string_view name, std::uint32_t parent, const PartPose& place) {
    tinygltf::Node node;
    node.name = names_.Claim(name.empty() ? "node" : name);
    node.translation = Unless(Translation(place.pos, parent == kNoIndex), Vec3{});
    node.rotation = Unless(Rotation(QuaternionOf(place.rot)), Vec4{0, 0, 0, 1});
    node.scale = Unless(place.scale, Vec3{1, 1, 1});
    const int index = Add(nodes_, std::move(node));
    (parent == kNoIndex ? root_ : nodes_[parent]).children.push_back(index);
    return index;
  }

  /// Part i is node i.
  void AddParts() {
    for (const Part& part : model_.parts()) names_.Expect(part.name);
    for (std::size_t i = 0; i < model_.parts().size(); ++i) {
      AddNode(model_.parts()[i].name, model_.parts()[i].parent, pose_.parts[i]);
    }
  }

  void AddLocators() {
    for (const Locator& locator : model_.locators()) {
      AddNode(locator.name, locator.part, {.pos = locator.pos, .rot = locator.rot});
      nodes_.back().extras = Value(Value::Object{{"locator", Value(std::string(locator.name))}});
    }
  }

  /// The locators' nodes follow those of the parts.
  void AddAttachments() {
    if (model_.attachments().empty()) return;
    const std::optional<outline::Outline> source =
        job_.opened().origin ? job_.Outline(instance_) : std::nullopt;
    const auto parts = static_cast<std::uint32_t>(model_.parts().size());
    for (const Attachment& attachment : model_.attachments()) {
      const float scale = attachment.scale;
      AddNode(attachment.name,
              attachment.locator != kNoIndex ? parts + attachment.locator : attachment.part,
              {.pos = attachment.pos, .rot = attachment.rot, .scale = {scale, scale, scale}});
      nodes_.back().extras = AttachmentExtras(
          attachment, source ? &source->effects.at(std::string(attachment.name)) : nullptr, model_);
    }
  }

  /// glTF cannot hide a node, so a bone that clips show or hide gets a node of its own to shrink.
  void AddGeometry(std::span<const BakedClip> clips) {
    std::set<std::uint32_t> switched;
    for (const BakedClip& clip : clips) {
      for (const BakedTrack& track : clip.tracks) {
        if (track.channel == Channel::kVisible) switched.insert(track.target);
      }
    }
    std::map<int, FaceList> faces;  // By node.
    for (const Face& face : model_.faces()) {
      if (!switched.contains(face.bone) && !pose_.IsDrawn(face)) continue;
      const int node =
          switched.contains(face.bone) ? SwitchNode(face) : static_cast<int>(PartOf(face));
      (job_.options().skinned ? skinned_faces_ : faces[node]).push_back(&face);
    }
    for (const auto& [node, list] : faces) nodes_[node].mesh = AddMesh(nodes_[node].name, list);
  }

  [[nodiscard]] std::uint32_t PartOf(const Face& face) const {
    return model_.bones()[face.bone].part;
  }

  /// Part i is joint i, and the nodes that show and hide come after. Returns the mesh's node.
  int AddSkinnedMesh(int root) {
    for (const Affine& bind : BindMatrices(pose_, to_output_)) {
      joints_.push_back({static_cast<int>(joints_.size()), bind});
    }
    for (const auto& [bone, node] : switch_nodes_) {
      switch_joints_[bone] = joints_.size();
      joints_.push_back({node, joints_[model_.bones()[bone].part].bind});
    }
    if (joints_.size() > std::numeric_limits<std::uint16_t>::max()) {
      job_.Error(
          fmt::format("it needs {} joints, which is more than a skin can have", joints_.size()));
    }
    tinygltf::Node node;
    node.name = names_.Claim(nodes_[root].name + "_mesh");
    node.mesh = AddMesh(node.name, skinned_faces_);
    node.skin = AddSkin(joints_, root, document_);
    return Add(nodes_, std::move(node));
  }

  int SwitchNode(const Face& face) {
    if (const auto found = switch_nodes_.find(face.bone); found != switch_nodes_.end()) {
      return found->second;
    }
    const Bone& bone = model_.bones()[face.bone];
    const std::string name =
        fmt::format("{}_{}", model_.parts()[bone.part].name,
                    bone.layer == kNoIndex ? "boxes" : model_.layers()[bone.layer].name);
    const float scale = pose_.IsDrawn(face) ? 1 : 0;
    return switch_nodes_[face.bone] = AddNode(name, bone.part, {.scale = {scale, scale, scale}});
  }

  /// `faces` are grouped by material.
  int AddMesh(const std::string& name, std::span<const Face* const> faces) {
    tinygltf::Mesh mesh;
    mesh.name = name;
    while (!faces.empty()) {
      std::size_t count = 1;
      while (count < faces.size() && faces[count]->material == faces[0]->material) ++count;
      mesh.primitives.push_back(MakePrimitive(faces.first(count)));
      faces = faces.subspan(count);
    }
    return Add(document_.gltf().meshes, std::move(mesh));
  }

  tinygltf::Primitive MakePrimitive(std::span<const Face* const> faces) {
    const std::uint32_t material = faces[0]->material;
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> uvs;
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    std::vector<std::uint32_t> indices;
    const bool skinned = !joints_.empty();
    const auto append = [](std::vector<float>& list, const auto& values) {
      list.insert(list.end(), values.begin(), values.end());
    };
    std::uint32_t count = 0;
    for (const Face* face : faces) {
      const std::uint32_t part = PartOf(*face);
      // A player turns a mirrored node's faces round, but not a mirrored joint's.
      const bool mirrored = skinned && Mirrors(pose_.matrices[part]);
      const Affine bind = skinned ? joints_[part].bind : Affine();
      const auto own_joint = switch_joints_.find(face->bone);
      const auto joint =
          static_cast<std::uint16_t>(own_joint != switch_joints_.end() ? own_joint->second : part);
      for (std::uint32_t i = 0; i < face->corners; ++i) {
        const ModelVertex& vertex = CornerOf(model_, *face, i, mirrored);
        append(positions, bind.Point(to_output_.Direction(vertex.position)));
        append(normals, bind.Direction(TransformNormal(to_output_, vertex.normal)));
        append(uvs, PosedUv(vertex, pose_.materials[material]));
        if (!skinned) continue;
        joints.insert(joints.end(), {joint, 0, 0, 0});
        append(weights, Vec4{1, 0, 0, 0});
      }
      for (std::uint32_t i = 2; i < face->corners; ++i) {
        indices.insert(indices.end(), {count, count + i - 1, count + i});
      }
      count += face->corners;
    }
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] = document_.AddFloats(positions, 3, Document::Use::kPositions);
    primitive.attributes["NORMAL"] = document_.AddFloats(normals, 3, Document::Use::kAttribute);
    primitive.attributes["TEXCOORD_0"] = document_.AddFloats(uvs, 2, Document::Use::kAttribute);
    if (skinned) {
      primitive.attributes["JOINTS_0"] = document_.AddJoints(joints);
      primitive.attributes["WEIGHTS_0"] =
          document_.AddFloats(weights, 4, Document::Use::kAttribute);
    }
    primitive.indices = document_.AddIndices(indices, count);
    primitive.material = MaterialIndex(material);
    return primitive;
  }

  int MaterialIndex(std::uint32_t index) {
    if (!materials_.contains(index)) {
      const Material& material = model_.materials()[index];
      WarnOfMaterialLoss(material, "glTF", job_);
      materials_[index] =
          document_.AddMaterial(material, pose_.materials[index], instance_.texture(index));
    }
    return materials_[index];
  }

  int AddKeyValues(const BakedTrack& track) {
    const std::size_t width = track.channel == Channel::kRot ? 4 : 3;
    std::vector<float> values;
    for (Vec4 value : track.keys.values) {
      if (track.channel == Channel::kRot) value = Rotation(value);
      if (track.channel == Channel::kPos) {
        const bool at_top = model_.parts()[track.target].parent == kNoIndex;
        std::ranges::copy(Translation({value[0], value[1], value[2]}, at_top), value.begin());
      }
      values.insert(values.end(), value.data(), value.data() + width);
    }
    return document_.AddFloats(values, width, Document::Use::kKeyValues);
  }

  void AddAnimation(const BakedClip& baked) {
    const Clip& clip = model_.clips()[baked.clip];
    tinygltf::Animation animation;
    animation.name = clip.name;
    animation.extras = ClipExtras(clip, model_);
    for (const BakedTrack& track : baked.tracks) {
      tinygltf::AnimationChannel channel;
      channel.target_node = static_cast<int>(track.target);
      if (track.channel == Channel::kVisible) {
        const auto found = switch_nodes_.find(track.target);
        if (found == switch_nodes_.end()) continue;  // The bone has no faces.
        channel.target_node = found->second;
      }
      channel.target_path = track.channel == Channel::kPos   ? "translation"
                            : track.channel == Channel::kRot ? "rotation"
                                                             : "scale";
      tinygltf::AnimationSampler sampler;
      sampler.interpolation = track.keys.stepped ? "STEP" : "LINEAR";
      sampler.input = document_.AddFloats(track.keys.times, 1, Document::Use::kTimes);
      sampler.output = AddKeyValues(track);
      channel.sampler = Add(animation.samplers, std::move(sampler));
      animation.channels.push_back(std::move(channel));
    }
    if (!animation.channels.empty()) document_.gltf().animations.push_back(std::move(animation));
  }

  ExportJob& job_;
  const ModelInstance& instance_;
  const ModelPose& pose_;
  const Model& model_;
  Affine to_output_;  // From model space.
  Document document_;
  std::vector<tinygltf::Node>& nodes_;
  tinygltf::Node root_;
  UniqueNames names_;
  std::map<std::uint32_t, int> switch_nodes_;  // By bone.
  std::map<std::uint32_t, int> materials_;
  FaceList skinned_faces_;
  std::vector<Joint> joints_;
  std::map<std::uint32_t, std::size_t> switch_joints_;  // By bone.
};

void Write(ExportJob& job, bool binary) {
  const std::optional<Player> posed = job.Pose(job.options().player.clip, job.options().time);
  const std::optional<Player> start = posed ? job.Pose("", 0) : std::nullopt;
  if (!start) return;
  const std::vector<BakedClip> clips = bake::BakeClips(*start->model(), *posed->pose(), job);
  job.SetContent(SceneWriter(job, *posed).Write(clips, binary));
}

}  // namespace
}  // namespace gltf

void WriteGlb(ExportJob& job) { gltf::Write(job, true); }
void WriteGltf(ExportJob& job) { gltf::Write(job, false); }

}  // namespace emberbox::converters
