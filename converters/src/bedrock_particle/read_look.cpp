// The material, the texture and the three appearance components.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bedrock_particle/discs.h"
#include "bedrock_particle/import.h"
#include "bedrock_particle/molang_text.h"
#include "bedrock_particle/particle_format.h"
#include "emberbox/internal/color.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters::bedrock_particle {
namespace {

using Object = Json::Object;

constexpr double kOurSpeedThreshold = 0.01;
/// For a flipbook that names no last frame.
constexpr int kEndlessFrames = 10'000;

std::string_view ReadBlend(const Import& in) {
  const Json& material = in.effect["description"]["basic_render_parameters"]["material"];
  const std::string name = ToLower(material.string());
  const auto* known = std::ranges::find(kMaterials, name, &Synonym::theirs);
  if (known != kMaterials.end()) return known->ours;
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  const Synonym& nearest = kMaterials[has("add") ? 2 : has("blend") ? 1 : 0];
  if (!name.empty()) {
    in.Warn(material.span(), fmt::format("material {} is not a built-in one, and is drawn as {}",
                                         Quote(material.string()), nearest.theirs));
  }
  return nearest.ours;
}

void ReadSize(const Import& in, const Json& billboard, Json& init, Json& look) {
  const Json& half = billboard["size"];
  if (half.is_null()) return in.Warn(billboard.span(), R"(with no "size", particles are 1 m wide)");
  const bool square = half[0] == half[1] && !DrawsAtRandom(half[0].string());
  if (half[0].is_number() && half[1].is_number()) {
    const std::array full{half[0].number() * 2, half[1].number() * 2};
    Carry(init, "size", (square ? Json(full[0]) : Json(full)).At(half.span()), 1);
  } else {
    init.Set("size", 2);
    look.Set("size", square ? half[0] : half);
  }
}

void ReadFacing(const Import& in, const Json& billboard, Json& look) {
  const auto* facing =
      std::ranges::find(kFacings, billboard["facing_camera_mode"].string(), &Synonym::theirs);
  if (facing == kFacings.end() || facing->ours == "view") return;
  look.Set("facing", facing->ours);
  if (!FacesByDirection(facing->ours)) return;
  const Json& direction = billboard["direction"];
  const bool custom = direction["mode"].string().starts_with("custom");
  Carry(look, "direction",
        custom ? direction["custom_direction"] : in["particle_motion_parametric"]["direction"]);
  const Json& threshold = direction["min_speed_threshold"];
  if (!look.Has("direction") && Tidy(threshold.number(kOurSpeedThreshold)) != kOurSpeedThreshold) {
    in.Warn(threshold.span(),
            fmt::format(R"("min_speed_threshold" is always {} here)", kOurSpeedThreshold));
  }
}

Json ReadFlipbook(const Json& flipbook) {
  const Json& last = flipbook["max_frame"];
  const bool counted = last.is_string() || last.number() >= 1;
  const bool stretched = flipbook["stretch_to_lifetime"].boolean();
  const Json& fps = flipbook["frames_per_second"];
  Json frames;
  Carry(frames, "step", flipbook["step_UV"], 0);
  if (frames.is_null() || (stretched ? !counted : fps.is_number() && fps.number() == 0) ||
      (!stretched && fps.is_null())) {
    return {};
  }
  frames.Set("count", counted ? last : kEndlessFrames);
  if (!stretched) {
    frames.Set("fps", fps);
    if (!flipbook["loop"].boolean()) frames.Set("loop", false);
  }
  return frames;
}

/// Returns where the cells lie, as far as constants tell.
CellGrid ReadUv(const Json& uv, Json& look) {
  CellGrid grid;
  if (uv.members().empty()) return grid;
  const Json& flipbook = uv["flipbook"];
  const Json& corner = flipbook.is_null() ? uv["uv"] : flipbook["base_UV"];
  const Json& size = flipbook.is_null() ? uv["uv_size"] : flipbook["size_UV"];
  for (std::size_t i = 0; i < 2; ++i) {
    const double side = uv[i == 0 ? "texture_width" : "texture_height"].number();
    grid.sheet[i] = side > 0 ? side : 1;
    grid.corner[i] = corner[i].number();
    grid.cell[i] = std::abs(size[i].is_null() ? 1 : size[i].number());
  }
  look.Set("texSize", grid.sheet);
  look.Set("rect", Json::Array{Or(corner[0], 0), Or(corner[1], 0), Or(size[0], 1), Or(size[1], 1)});
  SetUnlessEmpty(look, "frames", ReadFlipbook(flipbook));
  return grid;
}

Json ReadTexture(const Import& in, const CellGrid& grid) {
  const Json& path = in.effect["description"]["basic_render_parameters"]["texture"];
  if (const auto found = in.pack.FindTexture(path.string())) {
    return in.pack.Reference(*found, path.span());
  }
  // Most files use the game's own atlas, of which a chequerboard would show one flat square.
  const Span place = path.is_null() ? in.effect.span() : path.span();
  const bool required = in.context.options().require_textures && !path.is_null();
  in.context.diagnostics().Report(
      required ? Severity::kError : Severity::kWarning, place,
      (path.is_null() ? "no texture is named"
                      : fmt::format("texture {} cannot be found", Quote(path.string()))) +
          (required ? "" : ", so discs stand in for it"));
  constexpr const char* kName = "discs.png";
  in.context.Embed(*place.source, kName, EncodePng(PaintDiscs(grid, 190)));
  return Json(kName).At(place);
}

Json ReadColor(const Import& in, const Json& color, bool with_alpha) {
  if (color.is_array()) {
    Json channels = color;
    if (!with_alpha || color[3].ToNumber() == 1) channels.MutableItems().resize(3);
    return channels;
  }
  std::string digits = ToLower(Trim(color.string()));
  if (digits.starts_with('#')) digits.erase(0, 1);
  if (!ParseHexColor("#" + digits)) {
    in.context.diagnostics().Error(color.span(),
                                   Quote(color.string()) + " is not #RRGGBB or #AARRGGBB");
    return "#ffffff";
  }
  const std::string alpha = digits.substr(0, digits.size() - 6);
  return "#" + digits.substr(alpha.size()) + (with_alpha && alpha != "ff" ? alpha : "");
}

Json ReadTint(const Import& in, bool with_alpha) {
  const Json& tint = in["particle_appearance_tinting"]["color"];
  if (!tint.is_object()) return tint.is_null() ? tint : ReadColor(in, tint, with_alpha);
  Json stops;
  for (const Json& color : tint["gradient"].items()) stops.Push(ReadColor(in, color, with_alpha));
  const std::size_t spread = stops.items().size();
  std::map<double, const Json*> placed;
  for (const JsonMember& stop : tint["gradient"].members()) {
    if (const std::optional<double> time = NumberOfKey(stop, in)) placed[*time] = &stop.value;
  }
  for (const auto& [time, color] : placed) {
    stops.Push(Json::Array{time, ReadColor(in, *color, with_alpha)});
  }
  if (stops.items().size() <= 1) return spread == 1 ? stops[0] : stops[0][1];
  Json gradient = Object{{"gradient", std::move(stops)}};
  if (!IsLife(tint["interpolant"])) gradient.Set("input", Or(tint["interpolant"], 0));
  return gradient;
}

}  // namespace

Json ReadLook(const Import& in, Json& init) {
  const Json& billboard = in["particle_appearance_billboard"];
  if (billboard.is_null()) return Object{{"visible", false}};
  Json look = ObjectAt(billboard);
  ReadSize(in, billboard, init, look);
  const std::string_view blend = ReadBlend(in);
  // Bedrock cuts out by the texture alone, and many such files have a tint whose alpha is 0.
  const Json tint = ReadTint(in, blend != "cutout");
  if (tint.string() != "#ffffff") Carry(look, "color", tint, 1);
  look.Set("texture", {});  // Ahead of the fields that refer to it.
  look.Set("texture", ReadTexture(in, ReadUv(billboard["uv"], look)));
  if (blend != "alpha") look.Set("blend", blend);
  ReadFacing(in, billboard, look);
  if (!in["particle_appearance_lighting"].is_null()) look.Set("light", Object());
  return look;
}

}  // namespace emberbox::converters::bedrock_particle
