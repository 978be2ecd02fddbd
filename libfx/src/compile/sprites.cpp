#include "compile/sprites.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "compile/builtins.h"
#include "compile/modules.h"
#include "emberbox/effect.h"

namespace emberbox::fx {
namespace {

/// Keeps a frame that is due exactly on a step from being rounded down to the one before.
constexpr float kFrameSlack = 1e-4F;

/// A part of the texture, from 0 to 1.
struct Region {
  Node2 corner;
  Node2 size;
};

/// Cell `index` of a grid, row by row.
Region Cell(const Region& region, Node index, float columns, float rows) {
  const Node row = Floor(index / columns);
  const Node2 size{region.size[0] / columns, region.size[1] / rows};
  return {{(index - row * columns) * size[0] + region.corner[0], row * size[1] + region.corner[1]},
          size};
}

Node FrameNumber(const Fields& frames, Node count) {
  Pass& pass = frames.pass();
  const Node age = ReadBuiltin(pass, "particle_age");
  const Node life = ReadBuiltin(pass, "particle_life");
  std::string_view pace;
  for (const char* field : {"index", "fps", "duration", "loops"}) {
    if (!frames.Has(field)) continue;
    if (!pace.empty()) frames.WarnIfGiven(field, "beside \"" + std::string(pace) + "\"");
    if (pace.empty()) pace = field;
  }
  const Node given = pace.empty() ? pass.Constant(1) : frames.Number(pace);
  if (pace == "duration" && given.constant() && *given.constant() <= 0) {
    pass.build().diagnostics().Error(frames[pace].span(), R"("duration" must be more than 0)");
  }
  Node frame = life * count * given;
  if (pace == "index") frame = given;
  if (pace == "fps") frame = age * given;
  if (pace == "duration") frame = age * count / given;
  frame = Floor(frame + kFrameSlack);
  const bool loops = frames["loop"].boolean(!pace.empty() && pace != "index");
  frame = loops ? frame - Floor(frame / count) * count : Clamp(frame, 0, count - 1);
  return frames["reverse"].boolean() ? count - 1 - frame : frame;
}

/// One entry of the pool, or the look itself. Fields that it lacks come from the look.
class SpriteCompiler {
 public:
  SpriteCompiler(const Fields& own, const Fields& look)
      : own_(own), look_(look), pass_(own.pass()) {}

  stored::MaterialT Material() {
    stored::MaterialT material;
    if (Has("texture")) {
      EffectDefinition& effect = pass_.build().effect;
      material.texture = static_cast<std::int32_t>(effect.AddTexture(Get("texture")));
      const Texture& texture = *effect.textures()[material.texture];
      image_size_ = {static_cast<float>(texture.width), static_cast<float>(texture.height)};
    }
    constexpr std::array<std::string_view, 8> kBlends{
        "opaque", "cutout", "multiply", "alpha", "premultiplied", "subtract", "screen", "add"};
    material.blend = static_cast<std::uint8_t>(std::ranges::find(kBlends, Get("blend").string()) -
                                               kBlends.begin());
    if (material.texture < 0 && !Has("tile")) {  // The disc is round only if its alpha counts.
      material.blend = std::max(material.blend, static_cast<std::uint8_t>(ParticleBlend::kCutout));
    }
    material.smooth = Get("filter").string() == "linear";
    material.wrap = Get("wrap").boolean();
    material.tile = Has("tile");
    material.from_surface = Has("surfacePatch");
    material.tile_decides_blend = material.tile && !Has("blend");
    material.inside = material.texture >= 0 && !material.wrap && !material.tile &&
                      !material.from_surface && StaysInside();
    return material;
  }

  /// Call after Material, which finds the image's size.
  Node4 Uv() {
    Region region{{pass_.Constant(0), pass_.Constant(0)}, {pass_.Constant(1), pass_.Constant(1)}};
    units_ = Units();
    if (Has("rect")) {
      for (std::uint32_t i = 0; i < 2; ++i) {
        region.corner[i] = Owner("rect").Item("rect", i) / units_[i];
        region.size[i] = Owner("rect").Item("rect", i + 2) / units_[i];
      }
    }
    const Fields frames = Owner("frames").Child("frames");
    const bool own_layout = frames.Has("grid") || frames.Has("strip") || frames.Has("step");
    if (Has("slot") || (Has("frames") && !own_layout)) {
      Node slot = Floor(Owner("slot").NumberOr("slot", 0) + kFrameSlack);
      if (Has("frames") && !own_layout)
        slot = slot + FrameNumber(frames, Count(frames, std::nullopt));
      region = Cell(region, slot, Get("sheet")[0].real(), Get("sheet")[1].real());
    }
    if (own_layout) region = Animate(frames, region);
    if (Has("surfacePatch")) {
      const Node texels = Owner("surfacePatch").Number("surfacePatch");
      for (std::size_t i = 0; i < 2; ++i) {
        region.size[i] = pass_.Get(i == 0 ? "surface_texel_u" : "surface_texel_v") * texels;
        region.corner[i] = pass_.Get(i == 0 ? "surface_u" : "surface_v") - region.size[i] / 2;
      }
    }
    if (Has("patch")) {
      const Node side = Clamp(Owner("patch").Number("patch"), 0, 1);
      for (std::size_t i = 0; i < 2; ++i) {
        const Node along = own_.Draw(i == 0 ? "patch.u" : "patch.v") * (1 - side);
        region.corner[i] = along * region.size[i] + region.corner[i];
        region.size[i] = side * region.size[i];
      }
    }
    return {region.corner[0], region.corner[1], region.corner[0] + region.size[0],
            region.corner[1] + region.size[1]};
  }

  Node3 Tile() {
    if (!Has("tile")) return pass_.Constant3(0, 0, 0);
    const Fields tile = Owner("tile").Child("tile");
    return {tile.Number("id"), tile.Number("data"), tile.Number("face")};
  }

 private:
  [[nodiscard]] const Fields& Owner(std::string_view field) const {
    return own_.Has(field) ? own_ : look_;
  }
  [[nodiscard]] bool Has(std::string_view field) const { return Owner(field).Has(field); }
  [[nodiscard]] const Json& Get(std::string_view field) const { return Owner(field)[field]; }

  [[nodiscard]] Vec2 Units() const {
    return Has("texSize") ? Vec2{Get("texSize")[0].real(), Get("texSize")[1].real()} : image_size_;
  }

  /// Whether no quad can lie partly on the image and partly off it. A cell of the whole image is
  /// either on or off, whatever its number. Where expressions decide, the answer is no.
  [[nodiscard]] bool StaysInside() const {
    const Json& frames = Get("frames");
    const bool counted = frames.Has("count");
    if (frames.Has("strip") && counted) return false;
    if (!Has("rect")) return !frames.Has("step");
    const bool own_layout = frames.Has("grid") || frames.Has("strip") || frames.Has("step");
    if (Has("slot") || (Has("frames") && !own_layout) || (frames.Has("grid") && counted)) {
      return false;
    }
    constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
    for (std::size_t i = 0; i < 2; ++i) {
      const double corner = Get("rect")[i].number(kUnknown);
      const double size = Get("rect")[i + 2].number(kUnknown);
      const double travel = frames.Has("step") ? frames["step"][i].number(kUnknown) *
                                                     (frames["count"].number(kUnknown) - 1)
                                               : 0;
      for (const double edge : {corner, corner + size, corner + travel, corner + travel + size}) {
        if (!(edge >= 0 && edge <= Units()[i])) return false;
      }
    }
    return true;
  }

  Node Count(const Fields& frames, std::optional<float> all) {
    if (!all && !frames.Has("count")) {
      pass_.build().diagnostics().Error(frames.record().span(),
                                        R"(frames with no "grid" or "strip" need a "count")");
    }
    return Max(Floor(frames.NumberOr("count", all.value_or(1))), 1);
  }

  Region Animate(const Fields& frames, Region region) {
    if (frames.Has("grid")) {
      for (const char* field : {"strip", "step"}) frames.WarnIfGiven(field, R"(beside "grid")");
      const float columns = frames["grid"][0].real();
      const float rows = frames["grid"][1].real();
      return Cell(region, FrameNumber(frames, Count(frames, columns * rows)), columns, rows);
    }
    if (frames.Has("strip")) {
      frames.WarnIfGiven("step", R"(beside "strip")");
      // Frames are whole pixels high, and what is left over at the bottom is not shown.
      const Node width = region.size[0] * image_size_[0];
      const Node height = region.size[1] * image_size_[1];
      const Node wanted =
          Floor(width / frames["strip"][0].real() * frames["strip"][1].real() + kFrameSlack);
      const Node frame_height = Clamp(wanted, 1, height);
      const Node count = frames.Has("count") ? Count(frames, 1) : Floor(height / frame_height);
      region.size[1] = frame_height / image_size_[1];
      region.corner[1] = FrameNumber(frames, count) * region.size[1] + region.corner[1];
      return region;
    }
    const Node frame = FrameNumber(frames, Count(frames, std::nullopt));
    for (std::uint32_t i = 0; i < 2; ++i) {
      region.corner[i] = frame * (frames.Item("step", i) / units_[i]) + region.corner[i];
    }
    return region;
  }

  const Fields& own_;
  const Fields& look_;
  Pass& pass_;
  Vec2 image_size_{16, 16};  // A tile's, or the disc's.
  Vec2 units_{};
};

std::size_t AddMaterial(const stored::MaterialT& material, stored::LookT& out) {
  const auto key = [](const stored::MaterialT& m) {
    return std::tie(m.texture, m.blend, m.smooth, m.wrap, m.tile, m.tile_decides_blend,
                    m.from_surface);
  };
  for (std::size_t i = 0; i < out.materials.size(); ++i) {
    if (key(*out.materials[i]) != key(material)) continue;
    out.materials[i]->inside &= material.inside;
    return i;
  }
  out.materials.push_back(std::make_unique<stored::MaterialT>(material));
  return out.materials.size() - 1;
}

SpriteLook CompileSprite(const Fields& own, const Fields& look, stored::LookT& out) {
  Pass& pass = own.pass();
  SpriteCompiler sprite(own, look);
  const Node material = pass.Constant(static_cast<float>(AddMaterial(sprite.Material(), out)));
  const Node one = pass.Constant(1);
  const bool pooled = &own != &look;
  return {sprite.Uv(), pooled ? own.Number("alpha") : one,
          pooled ? own.Factors2("scale") : Node2{one, one}, material, sprite.Tile()};
}

template <std::size_t kSize>
void SelectEach(Node condition, const std::array<Node, kSize>& chosen,
                std::array<Node, kSize>& value) {
  for (std::size_t i = 0; i < kSize; ++i) value[i] = Select(condition, chosen[i], value[i]);
}

}  // namespace

void PickSprite(Pass& birth) {
  const Fields look(birth, "look");
  std::vector<Node> edges{birth.Constant(0)};
  for (const Fields& sprite : look.Children("sprites")) {
    edges.push_back(edges.back() + Max(sprite.Number("weight"), 0));
  }
  const Node pick = look.Draw("sprite") * edges.back();
  Node index = birth.Constant(0);
  for (std::size_t i = 1; i + 1 < edges.size(); ++i) index = index + (pick >= edges[i]);
  birth.Set("sprite", index);
}

SpriteLook CompileSprites(const Fields& look, stored::LookT& out) {
  const std::vector<Fields> pool = look.Children("sprites");
  if (pool.empty()) return CompileSprite(look, look, out);
  SpriteLook result = CompileSprite(pool[0], look, out);
  for (std::size_t i = 1; i < pool.size(); ++i) {
    const SpriteLook sprite = CompileSprite(pool[i], look, out);
    const Node chosen = Equal(look.pass().Get("sprite"), i);
    SelectEach(chosen, sprite.uv, result.uv);
    SelectEach(chosen, sprite.scale, result.scale);
    SelectEach(chosen, sprite.tile, result.tile);
    result.alpha = Select(chosen, sprite.alpha, result.alpha);
    result.material = Select(chosen, sprite.material, result.material);
  }
  return result;
}

}  // namespace emberbox::fx
