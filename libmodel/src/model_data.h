#pragma once

#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/internal/program.h"
#include "emberbox/internal/result.h"
#include "emberbox/model.h"
#include "emberbox/model_instance.h"
#include "records.h"

namespace emberbox::model {

/// What a model and its variants share. Everything in it has been verified.
struct Rig : Tables<Viewed> {
  Blob blob;
  std::vector<vm::Program> programs;
  std::vector<TexturePtr> textures;
  std::vector<std::shared_ptr<const Effect>> effects;
  bool stepped = false;  ///< It keeps state, so time must pass in steps.

  /// The tables as the public interface shows them.
  struct {
    std::vector<Part> parts;
    std::vector<Setting> settings;
    std::vector<Skin> skins;
    std::vector<Layer> layers;
    std::vector<NamedOffset> map_tex;
    std::vector<Track> tracks;
    std::vector<ClipEvent> events;
    std::vector<Attachment> attachments;
  } shown;

  /// The variants that are in use, by the bits of what they were made from.
  mutable std::map<std::vector<std::uint32_t>, std::weak_ptr<const Model>> variants;
  mutable std::size_t variants_after_sweep = 0;
  mutable std::mutex variants_mutex;

  [[nodiscard]] std::string_view Text(Range range) const {
    return {text.data() + range.first, range.count};
  }
};

/// A model, or one variant of it.
struct Data {
  std::shared_ptr<const Rig> rig;
  ModelPtr base;  ///< Of a variant, the model that it came from.
  std::vector<Locator> locators;
  std::vector<Clip> clips;
  std::vector<Material> materials;
  Geometry<Viewed> geometry;
  Geometry<Owned> own_geometry;  ///< A variant's; the model's is in the rig's bytes.
};

/// What an instance holds for a setting until it is set.
inline float UnsetValue(const SettingRecord& setting) {
  return (setting.flags & SettingRecord::kDerived) != 0 ? std::numeric_limits<float>::quiet_NaN()
                                                        : setting.initial;
}

/// `value`, brought within a setting's range and type.
[[nodiscard]] float Constrain(const SettingRecord& setting, float value);

/// Width over height of one frame; 0 for no image or a placeholder.
[[nodiscard]] float TextureAspect(const Texture* texture, std::uint32_t frames);

/// All of a model but its geometry. `results` are the shape program's; empty means the defaults.
[[nodiscard]] std::unique_ptr<Data> MakeData(std::shared_ptr<const Rig> shared,
                                             std::span<const float> results);

/// The rig's boxes as they are with these values, one for each setting.
[[nodiscard]] std::vector<BoxRecord> ShapedBoxes(const Rig& rig, std::span<const float> values);

/// `base` as it is with these values, one for each setting, and these valid skin boxes.
[[nodiscard]] ModelPtr FindVariant(const ModelPtr& base, std::span<const float> values,
                                   std::span<const SkinBox> skin_boxes);

}  // namespace emberbox::model
