#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "emberbox/model.h"

/// The compiled form of a model, laid out as in schemas/model.fbs.
///
/// Programs work on rows: arrays with one float for each instance that is being posed. A slot's id
/// is its row. A pose runs `defaults`, `rest`, the programs of each playing clip, and `finish`.
namespace emberbox::model {

/// The rows that every model has.
enum Row : std::uint32_t {
  kLifeTimeRow,
  kDeltaTimeRow,
  kInstanceKeyRow,
  kStepKeyRow,
  kOverridesRow,
  kClipTimeRow,
  kClipLengthRow,
  kClipWeightRow,
  kClipClockRow,
  kFirstFreeRow,
};

/// Added to the number of a result of the `shape` program to give its slot id.
inline constexpr std::uint32_t kShapeResult = 1U << 30;
/// The first program does nothing.
inline constexpr std::uint32_t kNoProgram = 0;
/// A mask of layers fits one integer.
inline constexpr std::uint32_t kMaxLayers = 32;

/// Items of a table, or bytes of the text.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// A number that may vary. Where the comment says "shape", `row` is a result of that program.
struct Number {
  float value = 0;  ///< With every setting at its default.
  std::uint32_t row = kNoIndex;

  [[nodiscard]] bool varies() const { return row != kNoIndex; }
};

struct Joint {
  enum : std::uint8_t { kPos = 0, kRot = 3, kScale = 6, kVisible = 9, kHideBoxes, kChannels };

  Range name;
  std::uint32_t parent = kNoIndex;
  std::array<Number, kChannels> channels;  ///< A row starts each pose filled with `value`.
};

struct LocatorRecord {
  Range name;
  std::uint32_t part = 0;
  std::array<Number, 6> place;  ///< Shape: pos, then rot.
};

struct LayerRecord {
  Range name;
  std::uint32_t armor = 0;
  std::uint32_t row = 0;
};

struct MapTexRecord {
  Range name;
  Vec2 offset{};
};

struct SettingRecord {
  /// A derived setting has a formula, which applies while its row holds NaN.
  enum : std::uint32_t { kDeclared = 1, kStructural = 2, kDerived = 4 };

  Range name;
  Range help;
  std::uint32_t kind = 0;
  std::uint32_t type = 0;
  std::uint32_t flags = 0;
  std::uint32_t row = 0;
  float initial = 0;
  float min = 0;
  float max = 0;
};

struct MaterialRecord {
  enum : std::uint32_t { kEmissive = 1, kDoubleSided = 2, kWrap = 4 };

  Range name;
  Range tag;
  std::uint32_t texture = kNoIndex;
  std::uint32_t blend = 0;
  std::uint32_t flags = 0;
  std::uint32_t frames = 1;
  std::uint32_t rank = 0;          ///< Its place in the draw order.
  std::array<Number, 2> tex_size;  ///< Shape.
  std::array<Number, 8> pose;      ///< The members of MaterialPose.
};

struct SkinRecord {
  Range name;
  Range textures;
  Range values;
  std::uint32_t anim_overrides = 0;
};

struct TrackRecord {
  enum : std::uint32_t { kStepped = 1, kLinear = 2 };

  std::uint32_t part = 0;
  std::uint32_t channel = 0;
  std::uint32_t flags = 0;
  Range keys;
};

struct EventRecord {
  Range name;
  float time = 0;
  std::uint32_t type = 0;
  std::uint32_t locator = kNoIndex;
  std::uint32_t script = kNoProgram;
};

struct ClipRecord {
  /// A clock integrates if it builds on its last value.
  enum : std::uint32_t { kAutomatic = 1, kIntegrates = 2 };

  Range name;
  std::array<Number, 3> timing;  ///< Shape: length, start delay and loop delay.
  std::uint32_t loop = 0;
  std::uint32_t flags = 0;
  std::int32_t layer = 0;
  std::uint32_t clock = kNoProgram;   ///< Writes kClipClockRow.
  std::uint32_t weight = kNoProgram;  ///< Scales kClipWeightRow.
  std::uint32_t pose = kNoProgram;    ///< Leaves lanes of no weight exactly as they are.
  Range tracks;
  Range events;
};

struct AttachmentRecord {
  Range name;
  std::uint32_t effect = 0;
  std::uint32_t part = 0;
  std::uint32_t locator = kNoIndex;
  std::array<float, 7> place{};  ///< Pos, rot and scale.
  std::uint32_t by_event = 0;
  std::uint32_t clip = kNoIndex;
  std::uint32_t clip_row = 0;  ///< With a clip: 1 while that plays within `clip_range`.
  Vec2 clip_range{};
  Range signals;  ///< The condition, then the params.
};

struct SignalRecord {
  std::uint32_t param = kNoIndex;
  Number value;
};

struct BoxFace {
  enum : std::uint32_t { kAbsent, kUnwrapped, kRectangle };

  std::uint32_t mapping = kUnwrapped;
  std::uint32_t turns = 0;
  std::uint32_t material = 0;
};

/// How to make a box. Only those that vary are stored; the rest are just their faces.
struct BoxRecord {
  enum : std::uint8_t {
    kOrigin = 0,
    kSize = 3,
    kGrow = 6,
    kRot = 9,
    kPivot = 12,
    kOffset = 15,
    kTexOffs = 18,
    kLayerGrow = 20,
    kMirror,
    kFaceMask,
    kHumanoid,
    kFloorUv,
    kVisible,
    kTexSizes,                     ///< Two for each side.
    kRectangles = kTexSizes + 12,  ///< Four for each side.
    kNumbers = kRectangles + 24,
  };

  std::array<Number, kNumbers> numbers;  ///< Shape.
  std::array<BoxFace, 6> faces;
  std::uint32_t centred = 1;  ///< It turns about its centre, not kPivot.
  std::uint32_t bone = 0;
  std::uint32_t shape = 0;
};

struct Header {
  Range description;
  std::int32_t version_tag = 0;
  float tick_rate = 60;
  std::uint32_t anim_overrides = 0;
  std::uint32_t always_overrides = 0;
  std::uint32_t rows = kFirstFreeRow;
  std::uint32_t shape_results = 0;
  std::uint32_t aspect_setting = kNoIndex;  ///< The input that follows the texture's proportions.
  std::uint32_t defaults = kNoProgram;      ///< Works out derived settings and variables.
  std::uint32_t rest = kNoProgram;          ///< `prepare`, and the rest pose where it varies.
  std::uint32_t finish = kNoProgram;        ///< Young and whole-model scale, layers and materials.
  std::uint32_t update = kNoProgram;
  std::uint32_t shape = kNoProgram;  ///< From structural settings to shape results.
};

template <typename T>
using Owned = std::vector<T>;
template <typename T>
using Viewed = std::span<const T>;

template <template <typename> typename List>
struct Geometry {
  List<Bone> bones;
  List<Shape> shapes;
  List<ModelVertex> vertices;
  List<std::uint32_t> indices;
  List<Face> faces;
  List<MeshRange> ranges;
};

template <template <typename> typename List>
struct Tables {
  Header header;
  List<char> text;
  List<Joint> joints;
  List<LocatorRecord> locators;
  List<LayerRecord> layers;
  List<MapTexRecord> map_tex;
  List<SettingRecord> settings;
  List<std::uint32_t> kept_rows;  ///< Ascending: the variables that an instance keeps.
  List<MaterialRecord> materials;
  List<SkinRecord> skins;
  List<std::uint32_t> skin_textures;
  List<SkinValue> skin_values;
  List<ClipRecord> clips;
  List<TrackRecord> tracks;
  List<TrackKey> keys;
  List<EventRecord> events;
  List<BoxRecord> boxes;
  List<AttachmentRecord> attachments;
  List<SignalRecord> signals;
  Geometry<List> geometry;
};

}  // namespace emberbox::model
