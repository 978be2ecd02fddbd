#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/geometry.h"
#include "emberbox/texture.h"

/// Box models as assets. Model space is in pixels: +X is the creature's left, +Y is down, -Z is its
/// front, and the ground is at y = 24. Angles are in degrees and times in seconds.
namespace emberbox {

class Effect;

namespace model {
struct Data;
}

/// Model space to world space (metres, +Y up, facing +Z, standing on y = 0). Winding is kept.
inline constexpr Affine kModelToWorld{
    {{{0.0625F, 0, 0, 0}, {0, -0.0625F, 0, 1.5F}, {0, 0, -0.0625F, 0}}}};

/// An index that refers to nothing.
inline constexpr std::uint32_t kNoIndex = 0xffff'ffffU;

/// A joint. Its matrix, relative to its parent, is T(pos) * Rz * Ry * Rx * S(scale).
struct Part {
  std::string_view name;
  std::uint32_t parent = kNoIndex;  ///< Less than the part's own index.
  /// The rest pose, with params and inputs at their defaults.
  Vec3 pos{};
  Vec3 rot{};
  Vec3 scale{1, 1, 1};
  bool visible = true;
};

/// A named frame on a part, for effects and carried things.
struct Locator {
  std::string_view name;
  std::uint32_t part = 0;
  Vec3 pos{};
  Vec3 rot{};
};

/// Geometry that moves with one part and is shown or hidden as a whole. Bone i, for each part i,
/// holds the part's own boxes. Layers and skin boxes have the bones after those.
struct Bone {
  std::uint32_t part = 0;
  std::uint32_t layer = kNoIndex;  ///< Drawn only while this layer is shown.
  std::uint32_t hidden_by = 0;     ///< Not drawn while a layer is shown whose bit is set here.
  std::uint32_t skin_box = 0;      ///< 1 if it is drawn even while the part's own boxes are hidden.
};

struct ModelVertex {
  Vec3 position;  ///< Pixels from the pivot of the bone's part.
  Vec3 normal;
  Vec2 uv;  ///< 0 to 1 across one frame of the texture, from the top left.
  std::uint32_t bone;
};

/// A box's faces, named by axis. Bit i of `faceMask` is side i. kNone is a face of a free mesh.
enum class Side : std::uint16_t { kPlusX, kMinusX, kMinusY, kPlusY, kMinusZ, kPlusZ, kNone };

/// A quad or a triangle: consecutive vertices, anticlockwise seen from outside.
struct Face {
  std::uint32_t first_vertex;
  std::uint16_t corners;
  Side side;
  std::uint32_t bone;
  std::uint32_t material;
  std::uint32_t shape;
};

enum class ShapeKind : std::uint32_t { kBox, kMesh, kLayerBox, kSkinBox };

/// The box or mesh that faces were made from.
struct Shape {
  ShapeKind kind;
  std::uint32_t part;
  std::uint32_t index;  ///< In the file's list of that kind, after `extends` is merged.
  Affine frame;         ///< From the unit cube to the grown box, or the mesh's bounds, in the part.
};

/// The triangles of one material: one draw call.
struct MeshRange {
  std::uint32_t material;
  std::uint32_t first_index;
  std::uint32_t index_count;
};

/// kCutout drops texels whose alpha is below Material::kAlphaCutoff and is otherwise opaque.
enum class ModelBlend : std::uint8_t { kOpaque, kCutout, kTranslucent, kAdditive };

/// Textures are sampled with the nearest texel. What changes with time is in MaterialPose.
struct Material {
  static constexpr float kAlphaCutoff = 0.05F;

  std::string_view name;
  std::string_view tag;              ///< For the game's own renderer.
  std::uint32_t texture = kNoIndex;  ///< In Model::textures(). With none, it is plain white.
  ModelBlend blend = ModelBlend::kCutout;
  bool emissive = false;  ///< Ignores light.
  /// Back faces are drawn too. A box of no thickness has two faces in one plane, so they should
  /// lose a tie in depth.
  bool double_sided = true;
  bool wrap = false;         ///< The texture repeats; otherwise UVs are clamped.
  std::uint32_t frames = 1;  ///< The image is a strip of this many, top to bottom.
  Vec2 tex_size{64, 32};     ///< The size of a frame in the file's UV units.
};

/// A set of boxes, such as armour, that each instance shows or hides.
struct Layer {
  std::string_view name;
  bool armor = false;  ///< Hidden by AnimOverride::kDontRenderArmour.
};

struct NamedOffset {
  std::string_view name;
  Vec2 offset{};
};

enum class SettingKind : std::uint8_t { kParam, kInput };
enum class SettingType : std::uint8_t { kNumber, kInteger, kBool };

/// A value that is set for each instance: a param (`v.NAME`) or an input (`q.NAME`).
struct Setting {
  std::string_view name;
  std::string_view help;
  SettingKind kind = SettingKind::kParam;
  SettingType type = SettingType::kNumber;
  float initial = 0;
  float min = 0;  ///< With no range, these are the lowest and the largest float.
  float max = 0;
  bool declared = true;     ///< False for an input that the file merely reads.
  bool structural = false;  ///< It reaches geometry, so a change makes a variant of the model.
};

struct SkinValue {
  std::uint32_t setting;
  float value;
};

/// Another look for a model.
struct Skin {
  std::string_view name;
  std::span<const std::uint32_t> textures;  ///< For each material, as Material::texture.
  std::span<const SkinValue> values;
  std::uint32_t anim_overrides = 0;
};

/// At its end a clip stops, keeps its last pose, or starts again.
enum class LoopMode : std::uint8_t { kOnce, kHold, kLoop };
enum class Channel : std::uint8_t { kPos, kRot, kScale, kVisible, kHideBoxes };

struct TrackKey {
  float time;
  std::uint32_t jumps;  ///< 1 if the value may be discontinuous at this time.
};

/// One channel of one part that a clip sets. It describes the clip for timelines and exporters.
struct Track {
  std::uint32_t part = 0;
  Channel channel = Channel::kPos;
  bool stepped = false;            ///< It is constant between keys.
  bool linear = false;             ///< It is constant or linear between keys.
  std::span<const TrackKey> keys;  ///< By time; none for a plain expression.
};

enum class ClipEventType : std::uint8_t { kEvent, kSound, kParticle };

struct ClipEvent {
  float time = 0;
  ClipEventType type = ClipEventType::kEvent;
  std::string_view name;
  std::uint32_t locator = kNoIndex;
};

struct Clip {
  std::string_view name;
  float length = 0;  ///< 0 for a clip of expressions that has no end.
  float start_delay = 0;
  float loop_delay = 0;
  LoopMode loop = LoopMode::kOnce;
  bool automatic = false;  ///< Plays without being asked.
  bool has_clock = false;  ///< An expression gives its time.
  std::int32_t layer = 0;
  std::span<const Track> tracks;
  std::span<const ClipEvent> events;  ///< By time.
};

/// An effect that the model wears. A Scene plays it.
struct Attachment {
  std::string_view name;
  std::uint32_t effect = 0;  ///< In Model::effects().
  std::uint32_t part = 0;
  std::uint32_t locator = kNoIndex;  ///< It hangs from this if there is one, else from the part.
  Vec3 pos{};
  Vec3 rot{};
  float scale = 1;
  bool by_event = false;          ///< Only the clip events that name it start it.
  std::uint32_t clip = kNoIndex;  ///< It emits only during this clip.
  /// In ModelPose::signals: whether it may emit, and after that a value for each of `params`.
  std::uint32_t first_signal = 0;
  std::vector<std::uint32_t> params;  ///< Of the effect.
};

/// An immutable model, which threads may share. What it returns lives as long as it does.
class EMBERBOX_API Model {
 public:
  explicit Model(std::unique_ptr<model::Data> data);
  ~Model();
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  /// The file's `modelVersion`, which means something to the game alone.
  [[nodiscard]] std::int32_t version_tag() const;
  [[nodiscard]] std::string_view description() const;

  /// Parents come before their children.
  [[nodiscard]] std::span<const Part> parts() const;
  [[nodiscard]] std::span<const Locator> locators() const;
  /// In the order that they are applied: by layer, automatic ones first, then as in the file.
  [[nodiscard]] std::span<const Clip> clips() const;
  [[nodiscard]] std::span<const Setting> settings() const;
  [[nodiscard]] std::span<const Skin> skins() const;
  [[nodiscard]] std::span<const Layer> layers() const;
  [[nodiscard]] std::span<const NamedOffset> map_tex() const;
  /// The first is "default", which has the file's `texture` and `texSize`.
  [[nodiscard]] std::span<const Material> materials() const;
  [[nodiscard]] std::span<const TexturePtr> textures() const;
  [[nodiscard]] std::span<const Attachment> attachments() const;
  [[nodiscard]] std::span<const std::shared_ptr<const Effect>> effects() const;
  /// How many values ModelPose::signals holds.
  [[nodiscard]] std::size_t signal_count() const;

  [[nodiscard]] std::span<const Bone> bones() const;
  [[nodiscard]] std::span<const ModelVertex> vertices() const;
  /// Triangles, anticlockwise seen from outside.
  [[nodiscard]] std::span<const std::uint32_t> indices() const;
  /// One for each material that has faces, in the order to draw them.
  [[nodiscard]] std::span<const MeshRange> ranges() const;
  /// The same geometry as quads and triangles, in the order of the ranges. All have some area.
  [[nodiscard]] std::span<const Face> faces() const;
  [[nodiscard]] std::span<const Shape> shapes() const;

  [[nodiscard]] std::optional<std::uint32_t> FindPart(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> FindLocator(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> FindClip(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> FindSkin(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> FindLayer(std::string_view name) const;
  [[nodiscard]] std::optional<std::uint32_t> FindMaterial(std::string_view name) const;
  [[nodiscard]] std::optional<Vec2> FindMapTex(std::string_view name) const;
  /// In any letter case. "v." or "q." before the name chooses between a param and an input.
  [[nodiscard]] std::optional<std::uint32_t> FindSetting(std::string_view name) const;

  /// For the library itself.
  [[nodiscard]] const model::Data& data() const { return *data_; }

 private:
  std::unique_ptr<model::Data> data_;
};

using ModelPtr = std::shared_ptr<const Model>;

}  // namespace emberbox
