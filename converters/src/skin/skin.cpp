#include "skin/skin.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"

namespace emberbox::converters::skin {
namespace {

struct BoxType {
  std::string_view name;
  std::string_view part;
  std::string_view layer;
  Point pivot{};  ///< Of the humanoid's part.
};

constexpr auto kBoxTypes = std::to_array<BoxType>({
    {"HEAD", "head"},
    {"BODY", "body"},
    {"ARM0", "arm0", "", {-5, 2, 0}},
    {"ARM1", "arm1", "", {5, 2, 0}},
    {"LEG0", "leg0", "", {-2, 12, 0}},
    {"LEG1", "leg1", "", {2, 12, 0}},
    {"HEADWEAR", "hair"},
    {"JACKET", "body", "jacket"},
    {"SLEEVE0", "arm0", "sleeve0"},
    {"SLEEVE1", "arm1", "sleeve1"},
    {"PANTS0", "leg0", "pants0"},
    {"PANTS1", "leg1", "pants1"},
    {"BODYARMOR", "body", "chestplate"},
    {"ARMARMOR0", "arm0", "chestplate"},
    {"ARMARMOR1", "arm1", "chestplate"},
    {"BELT", "body", "leggings"},
    {"LEGGING0", "leg0", "leggings"},
    {"LEGGING1", "leg1", "leggings"},
    {"SOCK0", "leg0", "boots"},
    {"SOCK1", "leg1", "boots"},
    {"BOOT0", "leg0", "boots"},
    {"BOOT1", "leg1", "boots"},
});
constexpr std::size_t kLimbs = 6;  // The first types, which offsets may move.

constexpr std::uint32_t kOverrideBits = (1U << 17) - 1;
constexpr int kHideHairBit = 16;
constexpr int kWideBit = 18;
constexpr int kSlimBit = 19;

/// A skin's image, measured in the 64 texels that it has across whatever its resolution.
class SkinImage {
 public:
  explicit SkinImage(Texture texture) : texture_(std::move(texture)) {}

  /// Slim arms leave the end of the right arm's unwrap empty.
  [[nodiscard]] bool IsSlim() const {
    const auto is_clear = [](const Pixel& pixel) { return pixel[3] == 0; };
    return texture_.width == texture_.height && All(54, 20, 2, 12, is_clear) &&
           !All(44, 20, 3, 12, is_clear);
  }

  /// Old skins were often saved without alpha, with a flat colour where there is no hat.
  [[nodiscard]] bool HasFilledHat() const {
    const Pixel fill = At(32, 0);
    const auto is_fill = [&](const Pixel& pixel) { return pixel == fill; };
    return texture_.width != texture_.height && fill[3] == 255 && All(32, 0, 32, 16, is_fill) &&
           !All(8, 8, 8, 8, is_fill);
  }

 private:
  using Pixel = std::array<std::uint8_t, 4>;

  [[nodiscard]] Pixel At(std::size_t u, std::size_t v) const {
    const std::size_t width = texture_.width;
    const std::size_t row = std::min<std::size_t>(v * width / 64, texture_.height - 1);
    const std::uint8_t* const p = &texture_.rgba[(row * width + u * width / 64) * 4];
    return {p[0], p[1], p[2], p[3]};
  }

  template <typename Predicate>
  [[nodiscard]] bool All(std::size_t u, std::size_t v, std::size_t width, std::size_t height,
                         const Predicate& holds) const {
    for (std::size_t i = 0; i < width * height; ++i) {
      if (!holds(At(u + i % width, v + i / width))) return false;
    }
    return true;
  }

  Texture texture_;
};

/// The ANIM bits that a bare image implies.
std::uint32_t InspectImage(const std::filesystem::path& path, const Span& place,
                           LoadContext& context) {
  const std::optional<Bytes> bytes = context.ReadBytes(path);
  if (!bytes) return 0;
  Result<Texture> texture = DecodeImage(*bytes, "");
  if (!texture) {
    context.diagnostics().Error(place, "cannot read this image: " + texture.error());
    return 0;
  }
  const std::uint32_t width = texture->width;
  if (width % 64 != 0 || (texture->height != width && texture->height != width / 2)) {
    context.diagnostics().Error(
        place, fmt::format("an image on its own must be a skin, of 64x32 or 64x64 or a multiple, "
                           "and this is {}x{}; a texture goes after its model",
                           width, texture->height));
    return 0;
  }
  const SkinImage image(std::move(*texture));
  return (image.IsSlim() ? 1U << kSlimBit : 0) | (image.HasFilledHat() ? 1U << kHideHairBit : 0);
}

void WriteAnim(std::uint32_t anim, const Span& place, Json& model, Diagnostics& diagnostics) {
  const auto has = [&](int bit) { return (anim >> bit & 1) != 0; };
  if ((anim & kOverrideBits) != 0) model.Set("animOverrides", Json(anim & kOverrideBits).At(place));
  if (has(kWideBit) || has(kSlimBit)) {
    Json& params = model.Set("params", Json::Object());
    params.Set("modern", true);
    if (has(kSlimBit)) params.Set("slim", true);
  }
  Json layers;
  for (const auto& [bit, layer] : {std::pair(20, "sleeve1"),
                                   {21, "sleeve0"},
                                   {22, "pants1"},
                                   {23, "pants0"},
                                   {24, "jacket"}}) {
    if (has(bit)) layers.Set(layer, Json::Object()).Set("visible", false);
  }
  if (!layers.is_null()) model.Set("layers", std::move(layers));
  for (const auto& [bits, feature] : {std::pair(1U << 17, "bit 17 (backwards crouch) is"),
                                      {0x3FU << 25, "bits 25 to 30 (armour on hidden parts) are"},
                                      {1U << 31, "bit 31 (upside down) is"}}) {
    if ((anim & bits) != 0) diagnostics.Warning(place, fmt::format("ANIM {} left out", feature));
  }
}

Json MakeBox(const Skin::Box& box, const BoxType& type) {
  Json out = Json(Json::Object()).At(box.place);
  out.Set("part", type.part);
  out.Set("origin", TidyList(box.origin));
  out.Set("size", TidyList(box.size));
  SetUnlessZero(out, "texOffs", box.uv);
  if (Tidy(box.grow) != 0) out.Set("grow", Tidy(box.grow));
  if (box.mirror) out.Set("mirror", true);
  out.Set("humanoid", "!v.square");
  if (!type.layer.empty()) {
    out.Set("layer", type.layer);
    out.Set("material", "default");
  }
  Json covers;
  constexpr std::array<std::string_view, 4> kArmor{"helmet", "chestplate", "leggings", "boots"};
  for (std::size_t i = 0; i < kArmor.size(); ++i) {
    if ((box.armor >> i & 1) != 0) covers.Push(kArmor[i]);
  }
  if (!covers.is_null()) out.Set("hiddenBy", std::move(covers));
  return out;
}

void WriteBoxes(const Skin& skin, Json& model, Diagnostics& diagnostics) {
  std::vector<std::string> names;
  names.reserve(kBoxTypes.size());
  for (const BoxType& type : kBoxTypes) names.emplace_back(type.name);
  Json boxes;
  for (const Skin::Box& box : skin.boxes) {
    const auto* const type = std::ranges::find(kBoxTypes, box.type, &BoxType::name);
    if (type != kBoxTypes.end()) {
      boxes.Push(MakeBox(box, *type));
    } else {
      diagnostics.Error(box.place,
                        "there is no box type " + Quote(box.type) + DidYouMean(box.type, names));
    }
  }
  if (!boxes.is_null()) model.Set("skinBoxes", std::move(boxes));
}

void WriteOffsets(const Skin& skin, Json& model, Diagnostics& diagnostics) {
  std::map<std::string_view, Json> parts;
  const std::span<const BoxType> limbs = std::span(kBoxTypes).first(kLimbs);
  for (const Skin::Offset& offset : skin.offsets) {
    const auto part_named = [&](std::string_view name) -> Json& {
      Json& part = parts.try_emplace(name, Json(Json::Object()).At(offset.place)).first->second;
      part.Set("name", name);
      return part;
    };
    const auto limb = std::ranges::find(limbs, offset.type, &BoxType::name);
    if (limb != limbs.end()) {
      part_named(limb->part).Set("pos", TidyList(Add(limb->pivot, {0, offset.down, 0})));
    } else if (offset.type == "TOOL0" || offset.type == "TOOL1") {
      const bool is_right = offset.type == "TOOL0";
      Json hand;
      hand.Set("name", is_right ? "hand0" : "hand1");
      hand.Set("pos", TidyList(Point{is_right ? -1.0 : 1.0, 9 + offset.down, 0}));
      part_named(is_right ? "arm0" : "arm1").Set("locators", Json::Array{hand});
    } else if (offset.down != 0) {
      diagnostics.Warning(offset.place,
                          fmt::format("the offset of {} is left out", Quote(offset.type)));
    }
  }
  Json list;
  for (auto& entry : parts) list.Push(std::move(entry.second));
  if (!list.is_null()) model.Set("parts", std::move(list));
}

}  // namespace

Json MakeHumanoid(const Skin& skin, const AssetSource& source, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  Json model = Json(Json::Object()).At(skin.place);
  model.Set("version", 1);
  model.Set("extends", "emberbox:humanoid");
  const bool is_bare = source.format->role == FileFormat::Role::kCompanion;
  if (const auto image = is_bare ? source.path : FindImageFor(source.path, source.companions)) {
    model.Set("texture", PathFrom(skin.place, *image));
  } else {
    diagnostics.Warning(skin.place,
                        "no image of this name is beside it, so it wears the "
                        "humanoid's own; name one after it when converting");
  }
  WriteAnim(is_bare ? InspectImage(source.path, skin.place, context) : skin.anim, skin.anim_place,
            model, diagnostics);
  WriteOffsets(skin, model, diagnostics);
  WriteBoxes(skin, model, diagnostics);
  if (!skin.boxes.empty()) {
    model.Set("allow", Json::Object()).Set("uvOverlap", "Skin boxes share the skin's few texels.");
  }
  return model;
}

}  // namespace emberbox::converters::skin
