// Opens a compiled model. Every index and number is checked here, so that nothing later needs to.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/model_io.h"
#include "model_data.h"
#include "storage.h"

namespace emberbox {
namespace model {
namespace {

template <typename Enum>
constexpr std::size_t CountTo(Enum last) {
  return static_cast<std::size_t>(last) + 1;
}

/// Gathers failures without branching, which keeps the long tables quick to check.
class Checker {
 public:
  explicit Checker(const Rig& rig) : rig_(rig) {}

  /// The name of the first table that is wrong, or null.
  const char* Run() {
    const std::pair<const char*, void (Checker::*)()> steps[] = {
        {"programs", &Checker::Programs}, {"parts", &Checker::Parts},
        {"settings", &Checker::Settings}, {"materials", &Checker::Materials},
        {"clips", &Checker::Clips},       {"boxes", &Checker::Boxes},
        {"meshes", &Checker::Meshes},     {"effects", &Checker::Attachments}};
    for (const auto& [name, step] : steps) {
      (this->*step)();
      if (!ok_) return name;
    }
    return nullptr;
  }

 private:
  void That(bool condition) { ok_ &= condition; }
  void Below(std::size_t index, std::size_t count) { That(index < count); }
  void BelowOrNone(std::uint32_t index, std::size_t count) {
    That(index < count || index == kNoIndex);
  }
  void Within(Range range, std::size_t count) {
    That(std::uint64_t{range.first} + range.count <= count);
  }
  void Name(Range range) { Within(range, rig_.text.size()); }
  void Program(std::uint32_t index) {
    Below(index, rig_.programs.size());
    That(index == kNoProgram || index != rig_.header.shape);
  }
  void Numbers(std::span<const Number> numbers, std::size_t rows) {
    for (const Number& number : numbers) {
      That(std::isfinite(number.value));
      BelowOrNone(number.row, rows);
    }
  }
  template <std::size_t N>
  void Finite(const std::array<float, N>& values) {
    // The sum is NaN if any value is NaN or infinite.
    float sum = 0;
    for (const float value : values) sum += value * 0;
    That(sum == 0);
  }

  void Programs() {
    const Header& header = rig_.header;
    Name(header.description);
    That(header.tick_rate >= 1 && header.tick_rate <= 1000);
    // Whatever has a row also takes up some bytes, which bounds the memory that posing asks for.
    That(header.rows >= kFirstFreeRow && header.rows <= rig_.blob.bytes.size() / 4);
    That(header.shape_results <= rig_.blob.bytes.size() / 4);
    That(!rig_.programs.empty() && rig_.programs[kNoProgram].slots.empty());
    for (const std::uint32_t index : {header.defaults, header.rest, header.finish, header.update}) {
      Program(index);
    }
    Below(header.shape, rig_.programs.size());
    for (std::size_t i = 0; i < rig_.programs.size(); ++i) {
      for (const vm::Slot& slot : rig_.programs[i].slots) {
        if (i == header.shape && slot.written) {
          Below(slot.id - kShapeResult, header.shape_results);
        } else {
          Below(slot.id, header.rows);
        }
      }
    }
  }

  void Parts() {
    That(rig_.joints.size() <= limits::kParts && rig_.layers.size() <= kMaxLayers);
    for (std::size_t i = 0; i < rig_.joints.size(); ++i) {
      Name(rig_.joints[i].name);
      BelowOrNone(rig_.joints[i].parent, i);
      Numbers(rig_.joints[i].channels, rig_.header.rows);
    }
    for (const LocatorRecord& locator : rig_.locators) {
      Name(locator.name);
      Below(locator.part, rig_.joints.size());
      Numbers(locator.place, rig_.header.shape_results);
    }
    for (const LayerRecord& layer : rig_.layers) {
      Name(layer.name);
      Below(layer.row, rig_.header.rows);
    }
  }

  void Settings() {
    BelowOrNone(rig_.header.aspect_setting, rig_.settings.size());
    for (const SettingRecord& setting : rig_.settings) {
      Name(setting.name);
      Name(setting.help);
      Below(setting.kind, CountTo(SettingKind::kInput));
      Below(setting.type, CountTo(SettingType::kBool));
      Below(setting.row, rig_.header.rows);
      Finite(Vec3{setting.initial, setting.min, setting.max});
      That(setting.min <= setting.max);
    }
    for (const std::uint32_t row : rig_.kept_rows) Below(row, rig_.header.rows);
    That(std::ranges::is_sorted(rig_.kept_rows));
  }

  void Materials() {
    That(!rig_.materials.empty());
    for (const TexturePtr& texture : rig_.textures) That(texture != nullptr);
    for (const MaterialRecord& material : rig_.materials) {
      Name(material.name);
      Name(material.tag);
      BelowOrNone(material.texture, rig_.textures.size());
      Below(material.blend, CountTo(ModelBlend::kAdditive));
      That(material.frames >= 1 && material.frames <= limits::kTextureSide);
      Numbers(material.tex_size, rig_.header.shape_results);
      That(material.tex_size[0].value > 0 && material.tex_size[1].value > 0);
      Numbers(material.pose, rig_.header.rows);
    }
    for (const MapTexRecord& entry : rig_.map_tex) {
      Name(entry.name);
      Finite(entry.offset);
    }
    for (const SkinRecord& skin : rig_.skins) {
      Name(skin.name);
      Within(skin.textures, rig_.skin_textures.size());
      That(skin.textures.count == rig_.materials.size());
      Within(skin.values, rig_.skin_values.size());
    }
    for (const std::uint32_t index : rig_.skin_textures) BelowOrNone(index, rig_.textures.size());
    for (const SkinValue& value : rig_.skin_values) {
      Below(value.setting, rig_.settings.size());
      That(std::isfinite(value.value));
    }
  }

  void Clips() {
    std::size_t next_event = 0;
    for (const ClipRecord& clip : rig_.clips) {
      Name(clip.name);
      Numbers(clip.timing, rig_.header.shape_results);
      Below(clip.loop, CountTo(LoopMode::kLoop));
      for (const std::uint32_t index : {clip.clock, clip.weight, clip.pose}) Program(index);
      Within(clip.tracks, rig_.tracks.size());
      Within(clip.events, rig_.events.size());
      That(clip.events.first == next_event);
      if (!ok_) return;
      next_event += clip.events.count;
      That(std::ranges::is_sorted(rig_.events.subspan(clip.events.first, clip.events.count), {},
                                  &EventRecord::time));
    }
    for (const TrackRecord& track : rig_.tracks) {
      Below(track.part, rig_.joints.size());
      Below(track.channel, CountTo(Channel::kHideBoxes));
      Within(track.keys, rig_.keys.size());
    }
    for (const TrackKey& key : rig_.keys) That(std::isfinite(key.time));
    for (const EventRecord& event : rig_.events) {
      Name(event.name);
      That(std::isfinite(event.time) && event.time >= 0);
      Below(event.type, CountTo(ClipEventType::kParticle));
      BelowOrNone(event.locator, rig_.locators.size());
      Program(event.script);
    }
  }

  void Attachments() {
    for (const auto& effect : rig_.effects) That(effect != nullptr);
    std::size_t next_signal = 0;
    for (const AttachmentRecord& attachment : rig_.attachments) {
      Name(attachment.name);
      Below(attachment.effect, rig_.effects.size());
      Below(attachment.part, rig_.joints.size());
      BelowOrNone(attachment.locator, rig_.locators.size());
      BelowOrNone(attachment.clip, rig_.clips.size());
      Below(attachment.clip_row, rig_.header.rows);
      Finite(attachment.place);
      Within(attachment.signals, rig_.signals.size());
      That(attachment.signals.first == next_signal && attachment.signals.count > 0);
      next_signal += attachment.signals.count;
    }
    for (const SignalRecord& signal : rig_.signals) Numbers({&signal.value, 1}, rig_.header.rows);
  }

  void Boxes() {
    const Geometry<Viewed>& geometry = rig_.geometry;
    That(geometry.bones.size() >= rig_.joints.size());
    for (std::size_t i = 0; i < geometry.bones.size(); ++i) {
      const Bone& bone = geometry.bones[i];
      Below(bone.part, rig_.joints.size());
      That(i >= rig_.joints.size() || bone.part == i);
      BelowOrNone(bone.layer, rig_.layers.size());
      That(static_cast<std::size_t>(std::bit_width(bone.hidden_by)) <= rig_.layers.size());
    }
    for (const Shape& shape : geometry.shapes) {
      That(shape.kind <= ShapeKind::kSkinBox);
      Below(shape.part, rig_.joints.size());
      for (const Vec4& row : shape.frame.rows) Finite(row);
    }
    // The mesh builder copes with any numbers.
    for (const BoxRecord& box : rig_.boxes) {
      Below(box.bone, geometry.bones.size());
      Below(box.shape, geometry.shapes.size());
      for (const BoxFace& face : box.faces) Below(face.material, rig_.materials.size());
    }
  }

  void Meshes() {
    const Geometry<Viewed>& geometry = rig_.geometry;
    for (const ModelVertex& vertex : geometry.vertices) {
      Finite(vertex.position);
      Finite(vertex.normal);
      Finite(vertex.uv);
      Below(vertex.bone, geometry.bones.size());
    }
    for (const std::uint32_t index : geometry.indices) Below(index, geometry.vertices.size());
    for (const Face& face : geometry.faces) {
      That((face.corners == 3 || face.corners == 4) && face.side <= Side::kNone);
      Within({face.first_vertex, face.corners}, geometry.vertices.size());
      Below(face.bone, geometry.bones.size());
      Below(face.material, rig_.materials.size());
      Below(face.shape, geometry.shapes.size());
    }
    That(geometry.ranges.size() <= rig_.materials.size());
    for (const MeshRange& range : geometry.ranges) {
      Below(range.material, rig_.materials.size());
      Within({range.first_index, range.index_count}, geometry.indices.size());
      That(range.first_index % 3 == 0 && range.index_count % 3 == 0);
    }
  }

  const Rig& rig_;
  bool ok_ = true;
};

template <typename Record, typename Shown, typename Make>
void Convert(std::span<const Record> records, std::vector<Shown>& shown, Make make) {
  shown.reserve(records.size());
  for (const Record& record : records) shown.push_back(make(record));
}

template <typename T>
std::span<const T> Slice(std::span<const T> items, Range range) {
  return items.subspan(range.first, range.count);
}

void Describe(Rig& rig) {
  Convert(rig.joints, rig.shown.parts, [&](const Joint& joint) {
    const auto triple = [&](std::size_t first) {
      const Number* numbers = &joint.channels[first];
      return Vec3{numbers[0].value, numbers[1].value, numbers[2].value};
    };
    return Part{rig.Text(joint.name),  joint.parent,
                triple(Joint::kPos),   triple(Joint::kRot),
                triple(Joint::kScale), joint.channels[Joint::kVisible].value != 0};
  });
  Convert(rig.settings, rig.shown.settings, [&](const SettingRecord& setting) {
    return Setting{rig.Text(setting.name),
                   rig.Text(setting.help),
                   static_cast<SettingKind>(setting.kind),
                   static_cast<SettingType>(setting.type),
                   setting.initial,
                   setting.min,
                   setting.max,
                   (setting.flags & SettingRecord::kDeclared) != 0,
                   (setting.flags & SettingRecord::kStructural) != 0};
  });
  Convert(rig.skins, rig.shown.skins, [&](const SkinRecord& skin) {
    return Skin{rig.Text(skin.name), Slice(rig.skin_textures, skin.textures),
                Slice(rig.skin_values, skin.values), skin.anim_overrides};
  });
  Convert(rig.layers, rig.shown.layers,
          [&](const LayerRecord& layer) { return Layer{rig.Text(layer.name), layer.armor != 0}; });
  Convert(rig.map_tex, rig.shown.map_tex, [&](const MapTexRecord& entry) {
    return NamedOffset{rig.Text(entry.name), entry.offset};
  });
  Convert(rig.tracks, rig.shown.tracks, [&](const TrackRecord& track) {
    return Track{track.part, static_cast<Channel>(track.channel),
                 (track.flags & TrackRecord::kStepped) != 0,
                 (track.flags & TrackRecord::kLinear) != 0, Slice(rig.keys, track.keys)};
  });
  Convert(rig.events, rig.shown.events, [&](const EventRecord& event) {
    return ClipEvent{event.time, static_cast<ClipEventType>(event.type), rig.Text(event.name),
                     event.locator};
  });
  Convert(rig.attachments, rig.shown.attachments, [&](const AttachmentRecord& record) {
    const auto& place = record.place;
    Attachment attachment{rig.Text(record.name),
                          record.effect,
                          record.part,
                          record.locator,
                          {place[0], place[1], place[2]},
                          {place[3], place[4], place[5]},
                          place[6],
                          record.by_event != 0,
                          record.clip,
                          record.signals.first};
    for (const SignalRecord& signal : Slice(rig.signals, record.signals).subspan(1)) {
      attachment.params.push_back(signal.param);
    }
    return attachment;
  });
  rig.stepped =
      !rig.kept_rows.empty() || std::ranges::any_of(rig.clips, [](const ClipRecord& clip) {
        return (clip.flags & ClipRecord::kIntegrates) != 0;
      });
}

}  // namespace

std::unique_ptr<Data> MakeData(std::shared_ptr<const Rig> shared, std::span<const float> results) {
  auto data = std::make_unique<Data>();
  data->rig = std::move(shared);
  const Rig& rig = *data->rig;
  const auto value = [&](const Number& number) {
    return number.row < results.size() ? results[number.row] : number.value;
  };
  Convert(rig.locators, data->locators, [&](const LocatorRecord& locator) {
    const auto& place = locator.place;
    return Locator{rig.Text(locator.name),
                   locator.part,
                   {value(place[0]), value(place[1]), value(place[2])},
                   {value(place[3]), value(place[4]), value(place[5])}};
  });
  Convert(rig.clips, data->clips, [&](const ClipRecord& clip) {
    const auto seconds = [&](std::size_t i) { return std::max(value(clip.timing[i]), 0.0F); };
    return Clip{rig.Text(clip.name),
                seconds(0),
                seconds(1),
                seconds(2),
                static_cast<LoopMode>(clip.loop),
                (clip.flags & ClipRecord::kAutomatic) != 0,
                clip.clock != kNoProgram,
                clip.layer,
                Slice<Track>(rig.shown.tracks, clip.tracks),
                Slice<ClipEvent>(rig.shown.events, clip.events)};
  });
  Convert(rig.materials, data->materials, [&](const MaterialRecord& material) {
    return Material{rig.Text(material.name),
                    rig.Text(material.tag),
                    material.texture,
                    static_cast<ModelBlend>(material.blend),
                    (material.flags & MaterialRecord::kEmissive) != 0,
                    (material.flags & MaterialRecord::kDoubleSided) != 0,
                    (material.flags & MaterialRecord::kWrap) != 0,
                    material.frames,
                    {value(material.tex_size[0]), value(material.tex_size[1])}};
  });
  return data;
}

}  // namespace model

Result<ModelPtr> OpenModel(Blob bytes, std::vector<TexturePtr> textures,
                           std::vector<std::shared_ptr<const Effect>> effects) {
  if (reinterpret_cast<std::uintptr_t>(bytes.bytes.data()) % 8 != 0) {
    bytes = Blob::Own({bytes.bytes.begin(), bytes.bytes.end()});
  }
  auto rig = std::make_shared<model::Rig>();
  rig->blob = std::move(bytes);
  rig->textures = std::move(textures);
  rig->effects = std::move(effects);
  if (auto read = model::ReadTables(rig->blob.bytes, *rig, rig->programs); !read) {
    return Failure("the model is damaged: " + read.error());
  }
  if (const char* table = model::Checker(*rig).Run()) {
    return Failure(std::string("the model is damaged: its ") + table + " are not valid");
  }
  model::Describe(*rig);
  auto data = model::MakeData(std::move(rig), {});
  data->geometry = data->rig->geometry;
  return std::make_shared<const Model>(std::move(data));
}

ByteView ModelBytes(const Model& model) { return model.data().rig->blob.bytes; }

}  // namespace emberbox
