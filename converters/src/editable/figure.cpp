#include "editable/figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "editable/effects.h"
#include "emberbox/animator.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::editable {
namespace {

constexpr Vec3 kOnes{1, 1, 1};

/// The decimal that was typed, which sums keep better than they do a float.
double Decimal(float value) { return Json(value).number(); }

Point Times(const Vec3& a, const Vec3& b) {
  return {Decimal(a[0]) * Decimal(b[0]), Decimal(a[1]) * Decimal(b[1]),
          Decimal(a[2]) * Decimal(b[2])};
}

/// A mirrored frame turns the other way about the two axes that it keeps.
Vec3 TurnSigns(const Vec3& scale) {
  const auto sign = [](float a, float b) { return a * b < 0 ? -1.0F : 1.0F; };
  return {sign(scale[1], scale[2]), sign(scale[2], scale[0]), sign(scale[0], scale[1])};
}

/// Whether what is turned by `rot` and then scaled is sheared.
bool Shears(const Vec3& scale, const Vec3& rot) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float difference = std::abs(scale[(axis + 1) % 3]) - std::abs(scale[(axis + 2) % 3]);
    if (rot[axis] != 0 && std::abs(difference) > 1e-5F) return true;
  }
  return false;
}

class FigureBuilder {
 public:
  FigureBuilder(Figure& figure, ExportJob& job, std::string_view format)
      : figure_(figure), model_(figure.model()), job_(job), format_(format) {}

  void Run() {
    AddBones();
    for (const outline::Box& box : figure_.outline.boxes) AddCube(box);
    AddMeshes();
    for (const Locator& locator : model_.locators()) {
      figure_.bones[locator.part].AddLocator(locator.name, locator.pos, locator.rot);
    }
    if (!sheared_.empty()) {
      job_.Warning(
          fmt::format("an uneven scale shears {}, which {} cannot do", ListOf(sheared_), format_));
    }
    std::vector<std::string> restless;
    restless.reserve(figure_.outline.restless_parts.size());
    for (const std::uint32_t part : figure_.outline.restless_parts) {
      restless.push_back(figure_.bones[part].name);
    }
    if (!restless.empty()) {
      job_.Warning(fmt::format("the rest pose of {} follows time or settings, but is fixed in {}",
                               ListOf(restless), format_));
    }
  }

 private:
  void AddBones() {
    UniqueNames names;
    for (const Part& part : model_.parts()) names.Expect(part.name);
    const Bone top;
    for (const Part& part : model_.parts()) {
      const PartPose& pose = figure_.rest.parts[figure_.bones.size()];
      const Bone& parent = part.parent == kNoIndex ? top : figure_.bones[part.parent];
      Bone bone{.name = names.Claim(part.name.empty() ? "bone" : part.name),
                .parent = part.parent,
                .shown = pose.branch_visible,
                .pivot = parent.Place(pose.pos),
                .rot = Times(pose.rot, TurnSigns(parent.scale)),
                .factors = {parent.scale, TurnSigns(parent.scale)}};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        bone.scale[axis] = parent.scale[axis] * pose.scale[axis];
      }
      // The whole model's scale comes after the clips, so it acts on how far they move a top part.
      if (part.parent == kNoIndex && part.scale[0] != 0) {
        bone.factors[0].fill(pose.scale[0] / part.scale[0]);
      }
      if (Shears(parent.scale, pose.rot)) sheared_.push_back(bone.name);
      figure_.bones.push_back(std::move(bone));
    }
  }

  /// Whether it is drawn, or would be if its part were shown.
  [[nodiscard]] bool IsShown(std::uint32_t bone) const {
    const emberbox::Bone& drawn = model_.bones()[bone];
    if (figure_.bones[drawn.part].shown) return figure_.rest.bones[bone] != kHiddenBone;
    return drawn.layer == kNoIndex;
  }

  [[nodiscard]] std::string NameOf(std::uint32_t shape, std::uint32_t bone) const {
    const emberbox::Bone& drawn = model_.bones()[bone];
    if (const std::string& own = figure_.outline.shape_names[shape]; !own.empty()) return own;
    return std::string(drawn.layer != kNoIndex ? model_.layers()[drawn.layer].name
                                               : model_.parts()[drawn.part].name);
  }

  void AddCube(const outline::Box& box) {
    if (!box.visible && model_.shapes()[box.shape].kind != ShapeKind::kBox) return;
    Bone& bone = figure_.bones[model_.bones()[box.bone].part];
    Cube cube{.name = NameOf(box.shape, box.bone),
              .shown = box.visible && IsShown(box.bone),
              .low = bone.Place(box.origin),
              .size = Times(box.size, bone.scale),
              .rot = Times(box.rot, TurnSigns(bone.scale)),
              .pivot = box.rot == Vec3{} ? bone.pivot : bone.Place(box.pivot),
              .faces = box.faces,
              .mirror = box.mirror};
    const Point grow = Times(box.grow, bone.scale);
    if (grow[0] == grow[1] && grow[0] == grow[2]) {
      cube.inflate = grow[0];
      if (bone.scale == kOnes) cube.tex_offs = box.tex_offs;
    } else {
      cube.low = Subtract(cube.low, grow);
      cube.size = Add(cube.size, Add(grow, grow));
    }
    if (Shears(bone.scale, box.rot)) sheared_.push_back(cube.name);
    bone.cubes.push_back(std::move(cube));
  }

  void AddMeshes() {
    std::map<std::uint32_t, std::vector<const Face*>> shapes;
    for (const Face& face : model_.faces()) {
      if (face.side == Side::kNone) shapes[face.shape].push_back(&face);
    }
    for (auto& [shape, faces] : shapes) {
      const std::uint32_t bone = faces.front()->bone;
      figure_.bones[model_.bones()[bone].part].meshes.push_back(
          {NameOf(shape, bone), IsShown(bone), std::move(faces)});
    }
  }

  Figure& figure_;
  const Model& model_;
  ExportJob& job_;
  std::string_view format_;
  std::vector<std::string> sheared_;
};

}  // namespace

Point Bone::Place(const Vec3& point) const { return Add(pivot, Times(point, scale)); }

void Bone::AddLocator(std::string_view locator, const Vec3& place, const Vec3& angles) {
  locators.push_back({std::string(locator), Place(place), Times(angles, TurnSigns(scale))});
}

TexturePtr Figure::Image(std::uint32_t material) const {
  TexturePtr image = original.texture(material);
  if (image && image->placeholder) image = nullptr;
  const Vec4& color = rest.materials[material].color;
  if (color == Vec4{1, 1, 1, 1}) return image;
  constexpr float kLargestPlainSide = 256;
  const Vec2& size = model().materials()[material].tex_size;
  // A plain image has the proportions of the UVs, or it would be taken for a strip of frames.
  const auto side = [&](float units) {
    return static_cast<std::uint32_t>(std::clamp(units, 1.0F, kLargestPlainSide));
  };
  const std::uint32_t width = image ? image->width : side(size[0]);
  const std::uint32_t height = image ? image->height : side(size[1]);
  Bytes rgba(std::size_t{4} * width * height);
  for (std::size_t i = 0; i < rgba.size(); ++i) {
    const float texel = image ? static_cast<float>(image->rgba[i]) : 255;
    rgba[i] =
        static_cast<std::uint8_t>(std::lround(std::clamp(texel * color[i % 4], 0.0F, 255.0F)));
  }
  return std::make_shared<const Texture>(
      MakeTexture(std::string(model().materials()[material].name), width, height, std::move(rgba)));
}

std::optional<Figure> MakeFigure(ExportJob& job, std::string_view format) {
  const ExportOptions& options = job.options();
  if (!job.opened().origin) {
    job.Error("a pack holds compiled assets, which cannot be made editable again");
    return std::nullopt;
  }
  if (!options.player.clip.empty() || options.time != 0 || options.scale != 1 ||
      options.face_minus_z || options.skinned) {
    job.Warning("poses, scale, facing and skinning apply only to meshes, so it is written at rest");
  }
  const std::optional<Player> player = job.Pose("", 0);
  if (!player) return std::nullopt;
  std::optional<outline::Outline> outline = job.Outline(*player->model());
  if (!outline) return std::nullopt;
  Figure figure{*player->model(), std::move(*outline)};
  Animator().Pose(figure.outline.instance, figure.rest);
  FigureBuilder(figure, job, format).Run();
  AddEffectKeys(figure, format, job);
  return figure;
}

std::string ListOf(std::span<const std::string> names) {
  constexpr std::size_t kMostNamed = 6;
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == kMostNamed) return fmt::format("{} and {} more", text, names.size() - i);
    text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + Quote(names[i]);
  }
  return text;
}

}  // namespace emberbox::converters::editable
