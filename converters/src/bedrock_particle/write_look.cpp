// `look`: the material, the texture, the billboard and the tint.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bedrock_particle/discs.h"
#include "bedrock_particle/part.h"
#include "bedrock_particle/particle_format.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

constexpr std::string_view kBillboard = "particle_appearance_billboard";
/// Keeps a frame that is due exactly on a step from being rounded down, as our runtime does.
constexpr double kFrameSlack = 1e-4;
constexpr double kDiscSide = 32;

/// What one sprite shows, in the pixels of its image.
struct Sprite {
  TexturePtr image;
  Term2 corner;
  Term2 size;
  Term2 scale{1, 1};
  Term alpha = 1;
  Term weight = 1;
  Term2 step;     ///< With `flipbook`, how far the corner moves each frame.
  Json flipbook;  ///< Its pace, if Bedrock's own animation can play it.
};

/// One entry of the pool, or the look itself. Fields that it lacks come from the look.
class SpriteReader {
 public:
  SpriteReader(Part& part, const Fields& own, const Fields& look, bool alone)
      : part_(part), values_(part.values), own_(own), look_(look), alone_(alone) {}

  Sprite Read() {
    sprite_.image = Has("texture")
                        ? part_.conversion.context().LoadTexture(Get("texture"))
                        : std::make_shared<const Texture>(PaintDiscs(
                              {{kDiscSide, kDiscSide}, {0, 0}, {kDiscSide, kDiscSide}}, 255));
    const std::array<double, 2> pixels{static_cast<double>(sprite_.image->width),
                                       static_cast<double>(sprite_.image->height)};
    for (std::size_t i = 0; i < 2; ++i) {
      unit_[i] = pixels[i] / Get("texSize")[i].number(Has("texture") ? pixels[i] : 16);
      sprite_.size[i] = Has("rect") ? Number(Get("rect")[i + 2]) * unit_[i] : pixels[i];
      sprite_.corner[i] = Number(Get("rect")[i]) * unit_[i];
    }
    const Fields frames = Owner("frames").Child("frames");
    const bool own_layout = frames.Has("grid") || frames.Has("strip") || frames.Has("step");
    const bool by_slots = Has("frames") && !own_layout;
    if (Has("slot") || by_slots) {
      Term slot = Floor(Number(Get("slot")) + kFrameSlack);
      if (by_slots) slot = slot + Frame(frames, Count(frames, 1));
      TakeCell(slot, Get("sheet"));
    }
    if (own_layout) Animate(frames);
    if (Has("patch")) TakePatch();
    return std::move(sprite_);
  }

 private:
  [[nodiscard]] const Fields& Owner(std::string_view field) const {
    look_.Skip({field});
    return own_.Has(field) ? own_ : look_;
  }
  [[nodiscard]] bool Has(std::string_view field) const { return Owner(field).Has(field); }
  [[nodiscard]] const Json& Get(std::string_view field) const { return Owner(field)[field]; }
  Term Number(const Json& value) { return values_.Number(value, When::kStep); }

  Term Count(const Fields& frames, const Term& all) {
    return frames.Has("count") ? Term::Call("max", {Floor(Number(frames["count"])), 1}) : all;
  }

  static std::string_view Pace(const Fields& frames) {
    for (const std::string_view field : {"index", "fps", "duration", "loops"}) {
      if (frames.Has(field)) return field;
    }
    return "";
  }

  static bool Loops(const Fields& frames) {
    return frames["loop"].boolean(!Pace(frames).empty() && Pace(frames) != "index");
  }

  Term FramesPerSecond(const Fields& frames, const Term& count) {
    const std::string_view pace = Pace(frames);
    Term given = pace.empty() ? 1 : Number(frames[pace]);
    if (pace == "fps") return given;
    return pace == "duration" ? count / given : count * given / Term::Of("v.particle_lifetime");
  }

  Term Frame(const Fields& frames, const Term& count) {
    const Term exact = frames.Has("index")
                           ? Number(frames["index"])
                           : Term::Of("v.particle_age") * FramesPerSecond(frames, count);
    const Term whole = values_.sheet().Share(Floor(exact + kFrameSlack));
    const Term frame =
        Loops(frames) ? whole - Floor(whole / count) * count : Clamp(whole, 0, count - 1);
    return frames["reverse"].boolean() ? count - 1 - frame : frame;
  }

  void TakeCell(const Term& cell, const Json& grid) {
    const Term index = values_.sheet().Share(cell);
    const Term row = Floor(index / grid[0].number());
    const Term2 place{index - row * grid[0].number(), row};
    for (std::size_t i = 0; i < 2; ++i) {
      sprite_.size[i] = sprite_.size[i] / grid[i].number();
      sprite_.corner[i] = sprite_.corner[i] + place[i] * sprite_.size[i];
    }
  }

  /// Frames that lie along one line.
  void Step(const Fields& frames, const Term& count, const Term2& step) {
    const bool native = alone_ && !Has("patch") && !frames.Has("index") &&
                        !frames["reverse"].boolean() && step[0].constant() && step[1].constant() &&
                        sprite_.size[0].constant() && sprite_.size[1].constant() &&
                        (Pace(frames).empty() || FramesPerSecond(frames, count).constant());
    if (!native) {
      const Term frame = Frame(frames, count);
      for (std::size_t i = 0; i < 2; ++i) sprite_.corner[i] = sprite_.corner[i] + frame * step[i];
      return;
    }
    sprite_.step = step;
    sprite_.flipbook.Set("max_frame", values_.sheet().Write(count));
    if (Pace(frames).empty()) {
      sprite_.flipbook.Set("stretch_to_lifetime", true);
    } else {
      sprite_.flipbook.Set("frames_per_second", FramesPerSecond(frames, count).ToJson());
    }
    if (Loops(frames)) sprite_.flipbook.Set("loop", true);
  }

  void Animate(const Fields& frames) {
    Term2& size = sprite_.size;
    if (frames.Has("grid")) {
      const Json& grid = frames["grid"];
      const Term count = Count(frames, grid[0].number() * grid[1].number());
      if (grid[0].number() > 1 && grid[1].number() > 1) return TakeCell(Frame(frames, count), grid);
      TakeCell(0, grid);
      Step(frames, count, grid[0].number() > 1 ? Term2{size[0], 0} : Term2{0, size[1]});
    } else if (frames.Has("strip")) {
      const double ratio = frames["strip"][1].number() / frames["strip"][0].number();
      const Term height = Clamp(Floor(size[0] * ratio + kFrameSlack), 1, size[1]);
      const Term count = Count(frames, Floor(size[1] / height));
      size[1] = height;
      Step(frames, count, {0, height});
    } else {
      Step(frames, Count(frames, 1),
           {Number(frames["step"][0]) * unit_[0], Number(frames["step"][1]) * unit_[1]});
    }
  }

  void TakePatch() {
    const Term side = Clamp(Number(Get("patch")), 0, 1);
    for (std::size_t i = 0; i < 2; ++i) {
      const Term along = values_.sheet().Draw(&own_.json(), i == 0 ? "u" : "v") * (1 - side);
      sprite_.corner[i] = sprite_.corner[i] + along * sprite_.size[i];
      sprite_.size[i] = sprite_.size[i] * side;
    }
  }

  Part& part_;
  Values& values_;
  const Fields& own_;
  const Fields& look_;
  bool alone_;
  std::array<double, 2> unit_{};  // Pixels to one unit of `rect`.
  Sprite sprite_;
};

/// Bedrock has one texture for a file, so the pool's images go side by side.
TexturePtr JoinImages(Part& part, const Json& place, std::vector<Sprite>& pool) {
  std::vector<std::pair<TexturePtr, std::uint32_t>> images;  // With their left edges.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  for (Sprite& sprite : pool) {
    auto image = std::ranges::find(images, sprite.image, &decltype(images)::value_type::first);
    if (image == images.end()) {
      if (width + sprite.image->width > limits::kTextureSide) {
        part.Lose(place, "a pool of so many large images", "some sprites show the first one");
        continue;
      }
      image = images.emplace(images.end(), sprite.image, width);
      width += sprite.image->width;
      height = std::max(height, sprite.image->height);
    }
    sprite.corner[0] = sprite.corner[0] + image->second;
  }
  if (images.size() == 1) return images[0].first;
  Bytes rgba(std::size_t{width} * height * 4);
  for (const auto& [image, left] : images) {
    const std::size_t row = std::size_t{image->width} * 4;
    for (std::size_t y = 0; y < image->height; ++y) {
      std::ranges::copy(image->rgba.subspan(y * row, row), &rgba[(y * width + left) * 4]);
    }
  }
  return std::make_shared<const Texture>(MakeTexture("pool", width, height, std::move(rgba)));
}

/// The whole pool as one sprite, whose terms choose by one of the particle's random numbers.
Sprite ReadSprites(Part& part, const Fields& look) {
  const std::vector<Fields> entries = look.Children("sprites");
  if (entries.empty()) return SpriteReader(part, look, look, true).Read();
  Values& values = part.values;
  std::vector<Sprite> pool;
  Term total = 0;
  for (const Fields& entry : entries) {
    Sprite& sprite = pool.emplace_back(SpriteReader(part, entry, look, entries.size() == 1).Read());
    sprite.scale = values.Factors2(entry["scale"], When::kStep);
    sprite.alpha = values.Number(entry["alpha"], When::kStep);
    sprite.weight = values.Lasting(values.Number(entry["weight"], When::kBirth));
    total = total + sprite.weight;
  }
  const TexturePtr image = JoinImages(part, look["sprites"], pool);
  const Term pick = values.sheet().Draw(&look.json(), "sprite") * total;
  Sprite all = pool[0];
  all.image = image;
  Term edge = 0;
  for (std::size_t i = 1; i < pool.size(); ++i) {
    edge = edge + pool[i - 1].weight;
    const auto choose = [&](Term& so_far, const Term& own) {
      so_far = values.sheet().Share(Select(Term::Test(pick, ">=", edge), own, so_far));
    };
    choose(all.alpha, pool[i].alpha);
    for (std::size_t c = 0; c < 2; ++c) {
      choose(all.corner[c], pool[i].corner[c]);
      choose(all.size[c], pool[i].size[c]);
      choose(all.scale[c], pool[i].scale[c]);
    }
  }
  return all;
}

Json WriteUv(const Worksheet& sheet, const Sprite& sprite) {
  const auto pair = [&](const Term2& terms) {
    return Json::Array{sheet.Write(terms[0]), sheet.Write(terms[1])};
  };
  Json uv = Json::Object{{"texture_width", sprite.image->width},
                         {"texture_height", sprite.image->height}};
  if (sprite.flipbook.is_null()) {
    uv.Set("uv", pair(sprite.corner));
    uv.Set("uv_size", pair(sprite.size));
    return uv;
  }
  Json flipbook = Json::Object{{"base_UV", pair(sprite.corner)},
                               {"size_UV", pair(sprite.size)},
                               {"step_UV", pair(sprite.step)}};
  for (const JsonMember& pace : sprite.flipbook.members()) flipbook.Set(pace.key, pace.value);
  uv.Set("flipbook", std::move(flipbook));
  return uv;
}

std::string_view ChooseMaterial(Part& part, const Fields& look) {
  // A pool's entries that differ from the first are left for the ledger to report.
  const std::vector<Fields> pool = look.Children("sprites");
  const Json& blend = !pool.empty() && pool[0].Has("blend") ? pool[0]["blend"] : look["blend"];
  for (const Fields& entry : pool) {
    if (entry.json()["blend"] == blend) entry.Skip({"blend"});
  }
  const bool is_disc = !look.Has("texture") && (pool.empty() || !pool[0].Has("texture"));
  const bool cut =
      (is_disc && blend.string() == "opaque") || (look.Has("tile") && !look.Has("blend"));
  const auto* known =
      std::ranges::find(kMaterials, cut ? "cutout" : blend.string(), &Synonym::ours);
  if (known != kMaterials.end()) return known->theirs;
  const std::string_view nearest = blend.string() == "screen" ? "particles_add" : "particles_blend";
  part.Lose(blend, "the blend " + Quote(blend.string()), fmt::format("it becomes {}", nearest));
  return nearest;
}

Json WriteColor(const Worksheet& sheet, const Term4& color) {
  Json channels;
  for (const Term& channel : color) {
    const std::optional<double>& constant = channel.constant();
    channels.Push(constant ? Json(Tidy(*constant)) : sheet.Write(channel));
  }
  return channels;
}

/// Null unless `color` is a gradient that Bedrock's own can play.
Json WriteGradient(Part& part, const Json& color, const Term4& factor) {
  if (!color.Has("gradient") || !factor[3].constant()) return {};
  const Fields gradient = part.values.ledger().Open(color, "Gradient");
  if (gradient["interpolation"].string() != "linear") return {};
  const std::span<const Json> stops = gradient["gradient"].items();
  std::map<float, Json> placed;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    const bool is_pair = stops[i].items().size() == 2;
    const float spread =
        static_cast<float>(i) / static_cast<float>(std::max<std::size_t>(stops.size() - 1, 1));
    Term4 rgba = part.values.Color(is_pair ? stops[i][1] : stops[i], When::kStep);
    for (std::size_t c = 0; c < 4; ++c) rgba[c] = rgba[c] * factor[c];
    const float time = is_pair ? stops[i][0].real() : spread;
    if (!placed.emplace(time, WriteColor(part.values.sheet(), rgba)).second) return {};
  }
  Json keys;
  for (auto& [time, stop] : placed) Append(keys, Term(time).text(), std::move(stop));
  return Json::Object{
      {"interpolant", part.values.sheet().Write(part.values.Progress(gradient, When::kStep))},
      {"gradient", std::move(keys)}};
}

/// Returns the alpha.
Term WriteTint(Part& part, const Fields& look, const Term& sprite_alpha) {
  const Term alpha = part.values.Number(look["alpha"], When::kStep) * sprite_alpha;
  Term4 color = part.values.Color(look["color"], When::kStep);
  // What would be taken from the scene is nearer to a shadow than to its own colour.
  const bool darkens = look["blend"].string() == "subtract";
  const Term brightness = part.values.Number(look["brightness"], When::kStep) * (darkens ? 0 : 1);
  const Term4 factor{brightness, brightness, brightness, alpha};
  for (std::size_t c = 0; c < 4; ++c) color[c] = color[c] * factor[c];
  const bool may_overflow = brightness.constant().value_or(2) > 1;
  for (std::size_t c = 0; may_overflow && c < 3; ++c) color[c] = Term::Call("min", {color[c], 1});
  Json tint = may_overflow ? Json() : WriteGradient(part, look["color"], factor);
  if (tint.is_null() && !std::ranges::all_of(color, [](const Term& c) { return c.Is(1); })) {
    tint = WriteColor(part.values.sheet(), color);
  }
  if (!tint.is_null()) part["particle_appearance_tinting"].Set("color", std::move(tint));
  return color[3];
}

/// What `stretch` adds to the width.
Term Stretch(Part& part, const Fields& look) {
  if (!look.Has("stretch")) return 0;
  if (!part.emitter.json()["motion"].members().empty() || part.emitter.Has("collide")) {
    part.Lose(look["stretch"], "stretching by the present speed",
              "it goes by the speed at birth, less drag");
  }
  return part.speed * part.values.Number(look["stretch"], When::kStep);
}

void WriteFacing(Part& part, const Fields& look) {
  const Json& ours = look["facing"];
  const bool streaks = look.Has("stretch") && !look.Has("facing");
  const auto* facing =
      std::ranges::find(kFacings, streaks ? "lookAtDirection" : ours.string(), &Synonym::ours);
  if (facing == kFacings.end()) {
    part.Lose(ours, "the facing " + Quote(ours.string()), "particles face the view");
    facing = kFacings.begin();
  }
  part[kBillboard].Set("facing_camera_mode", facing->theirs);
  if (!FacesByDirection(facing->ours) || !look.Has("direction")) return;
  const Term3 direction = part.values.Vector(look["direction"], When::kStep);
  part[kBillboard].Set(
      "direction",
      Json::Object{{"mode", "custom"}, {"custom_direction", part.values.sheet().Write(direction)}});
}

}  // namespace

void WriteLook(Part& part) {
  if (!part.emitter.json()["look"]["visible"].boolean(true)) return part.emitter.Skip({"look"});
  const Fields look = part.emitter.Child("look");
  const Worksheet& sheet = part.values.sheet();
  const Sprite sprite = ReadSprites(part, look);
  const std::string_view material = ChooseMaterial(part, look);
  part.render.Set("material", material);
  part.render.Set("texture", part.conversion.TexturePath(*sprite.image));

  const Term alpha = WriteTint(part, look, sprite.alpha);
  // Bedrock's cut-out goes by the texture alone, so a particle that ours would hide has no size.
  const Term shown = material == "particles_alpha" ? Term::Test(alpha, ">=", 0.5) : 1;
  const Term2 factor = part.values.Factors2(look["size"], When::kStep);
  Json half;
  for (std::size_t i = 0; i < 2; ++i) {
    const Term added = i == 0 ? Stretch(part, look) * 0.5 : 0;
    half.Push(sheet.Write((part.size[i] * 0.5 * factor[i] * sprite.scale[i] + added) * shown));
  }
  part[kBillboard].Set("size", std::move(half));
  WriteFacing(part, look);
  part[kBillboard].Set("uv", WriteUv(sheet, sprite));
  if (look.Has("light") && look.Child("light")["lit"].boolean()) {
    part["particle_appearance_lighting"] = Json::Object();
  }
}

}  // namespace emberbox::converters::bedrock_particle
