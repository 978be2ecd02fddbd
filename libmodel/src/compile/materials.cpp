// Materials, layers and skins.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "compile/build.h"
#include "emberbox/internal/color.h"
#include "emberbox/internal/node_math.h"
#include "model_data.h"

namespace emberbox::model {
namespace {

using vm::Node;

ModelBlend ReadBlend(const std::string& name) {
  if (name == "opaque") return ModelBlend::kOpaque;
  if (name == "translucent") return ModelBlend::kTranslucent;
  return name == "additive" ? ModelBlend::kAdditive : ModelBlend::kCutout;
}

bool UsesMainTexture(const Record& material) {
  return material["textured"].boolean() && !material.Has("texture");
}

void AddMaterial(Build& build, Unit& unit, const std::string& name, const Json& fields) {
  const Record record(fields, FileFieldType("materials"));
  MaterialRecord material;
  material.name = build.AddText(unit.prefix + name);
  material.tag = build.AddText(record["tag"].string());
  if (UsesMainTexture(record)) {
    material.texture = unit.texture;
  } else if (record["textured"].boolean()) {
    material.texture = build.AddTexture(record["texture"]);
  }
  material.blend = static_cast<std::uint32_t>(ReadBlend(record["blend"].string()));
  if (record["emissive"].boolean()) material.flags |= MaterialRecord::kEmissive;
  if (record["doubleSided"].boolean()) material.flags |= MaterialRecord::kDoubleSided;
  if (record.Has("scroll")) material.flags |= MaterialRecord::kWrap;
  material.frames = record["frames"].integer();

  const Record sized = record.Has("texSize") ? record : unit.file();
  build.ShapeNumbers(sized, "texSize", unit.site(), material.tex_size);
  if (std::min(material.tex_size[0].value, material.tex_size[1].value) <= 0) {
    build.diagnostics.Error(sized["texSize"].span(), R"("texSize" must be more than 0)");
  }
  unit.materials.Set(name, static_cast<std::uint32_t>(build.materials.size()));
  build.materials.push_back(record);
  build.tables.materials.push_back(material);
}

/// The members of MaterialPose.
std::array<Node, 8> PoseOf(Build& build, Formulas& finish, std::uint32_t index, const Site& site) {
  const Record& record = build.materials[index];
  const MaterialRecord& material = build.tables.materials[index];
  vm::Graph& graph = finish.graph();
  const auto field = [&](const char* name, std::size_t axis = 0) {
    return finish.Compile(record[name], site.Within(name), axis);
  };
  const auto frames = static_cast<float>(material.frames);
  Node frame = record.Has("frame") ? field("frame")
                                   : graph.LoadFinite(kLifeTimeRow) / field("frameTime") + 1e-4F;
  frame = material.frames > 1 ? Mod(Mod(Floor(frame), frames) + frames, frames) : graph.Constant(0);

  std::array<Node, 8> pose;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    pose[axis] = Mod(field("scroll", axis) / material.tex_size[axis].value, 1);
  }
  pose[1] = (pose[1] + frame) / frames;
  pose[2] = graph.Constant(1);
  pose[3] = graph.Constant(1 / frames);

  const Json& color = record["color"];
  const std::optional<Vec4> hex = ParseHexColor(color.string());
  if (color.is_string() && !hex) {
    build.diagnostics.Error(
        color.span(),
        Quote(color.string()) + R"( is not a colour such as "#ff8000" or "#ff800080")");
  }
  for (std::size_t i = 0; i < 4; ++i) {
    pose[4 + i] = color.is_string() ? graph.Constant(hex.value_or(Vec4{})[i])
                                    : Clamp(field("color", i), 0, 1);
  }
  return pose;
}

void RankMaterials(Build& build) {
  std::vector<MaterialRecord>& materials = build.tables.materials;
  std::vector<std::uint32_t> order(materials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
    return std::tuple(materials[i].blend, build.materials[i]["order"].integer());
  });
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) materials[order[rank]].rank = rank;
}

void AddSkinValues(Build& build, Unit& unit, const Json& params) {
  for (const JsonMember& param : params.members()) {
    const Json name = Json(ToLower(param.key)).At(param.key_span);
    const auto symbol = unit.variables.Require(name, "param", build.diagnostics);
    if (!symbol) continue;
    const std::uint32_t setting = build.symbols[*symbol].setting;
    if (setting == kNoIndex) {
      build.diagnostics.Error(param.key_span, Quote(param.key) + " is a variable, not a param");
    } else {
      build.tables.skin_values.push_back({setting, build.FixedNumber(param.value, unit.site())});
    }
  }
}

}  // namespace

void LoadMainTexture(Build& build, Unit& unit) {
  const Record file = unit.file();
  if (file.Has("texture")) unit.texture = build.AddTexture(file["texture"]);
  const Json& material = file["materials"]["default"];
  const std::uint32_t shown =
      material.Has("texture") ? build.AddTexture(material["texture"]) : unit.texture;
  if (shown != kNoIndex) {
    unit.texture_aspect = TextureAspect(build.textures[shown].get(), material["frames"].integer(1));
  }
}

void DeclareMaterials(Build& build, Unit& unit) {
  const Record file = unit.file();
  AddMaterial(build, unit, "default", file["materials"]["default"]);
  for (const JsonMember& member : file["materials"].members()) {
    if (member.key != "default") AddMaterial(build, unit, member.key, member.value);
  }
  for (const JsonMember& member : file["mapTex"].members()) {
    unit.map_tex.Set(member.key, static_cast<std::uint32_t>(unit.map_tex.size()));
    const Site site = unit.site().Within(member.key);
    const auto at = [&](std::size_t axis) {
      return *build.fixed.Compile(member.value, site, axis).constant();
    };
    build.tables.map_tex.push_back({build.AddText(unit.prefix + member.key), {at(0), at(1)}});
  }
}

void DeclareLayers(Build& build, Unit& unit) {
  for (const JsonMember& member : unit.file()["layers"].members()) {
    if (build.layers.size() == kMaxLayers) {
      return build.Refuse(member.key_span,
                          fmt::format("a model has at most {} layers", kMaxLayers));
    }
    const Record record(member.value, FileFieldType("layers"));
    unit.layers.Set(member.key, static_cast<std::uint32_t>(build.layers.size()));
    build.layers.push_back(record);
    build.tables.layers.push_back(
        {build.AddText(unit.prefix + member.key), record["armor"].boolean(), build.AddRow()});
  }
}

void CompileSkins(Build& build) {
  Unit& unit = build.units[0];
  Tables<Owned>& tables = build.tables;
  constexpr std::size_t kMaxSkinTextures = 1 << 22;
  for (const JsonMember& member : unit.file()["skins"].members()) {
    if (tables.skin_textures.size() > kMaxSkinTextures) {
      return build.Refuse(member.key_span, "there are too many skins for so many materials");
    }
    const Record record(member.value, FileFieldType("skins"));
    SkinRecord skin{build.AddText(member.key)};
    skin.textures = {static_cast<std::uint32_t>(tables.skin_textures.size()),
                     static_cast<std::uint32_t>(tables.materials.size())};
    const std::uint32_t main =
        record.Has("texture") ? build.AddTexture(record["texture"]) : kNoIndex;
    for (std::size_t i = 0; i < tables.materials.size(); ++i) {
      const bool replaced = main != kNoIndex && i < unit.materials.size() &&
                            (i == 0 || UsesMainTexture(build.materials[i]));
      tables.skin_textures.push_back(replaced ? main : tables.materials[i].texture);
    }
    for (const JsonMember& texture : record["textures"].members()) {
      const Json name = Json(texture.key).At(texture.key_span);
      if (const auto material = unit.materials.Require(name, "material", build.diagnostics)) {
        tables.skin_textures[skin.textures.first + *material] = build.AddTexture(texture.value);
      }
    }
    skin.values.first = static_cast<std::uint32_t>(tables.skin_values.size());
    AddSkinValues(build, unit, record["params"]);
    skin.values.count = static_cast<std::uint32_t>(tables.skin_values.size()) - skin.values.first;
    skin.anim_overrides = record.Has("animOverrides")
                              ? ReadOverrides(build, record["animOverrides"], unit.site())
                              : tables.header.anim_overrides;
    tables.skins.push_back(skin);
  }
}

void FinishMaterials(Build& build, Formulas& finish) {
  RankMaterials(build);
  for (Unit& unit : build.units) {
    for (const std::string& name : unit.materials.names()) {
      const std::uint32_t index = *unit.materials.Find(name);
      const std::array<Node, 8> pose = PoseOf(build, finish, index, unit.site().Within(name));
      for (std::size_t i = 0; i < pose.size(); ++i) {
        Number& number = build.tables.materials[index].pose[i];
        number.value = pose[i].constant().value_or(0);
        if (!pose[i].constant()) finish.graph().Store(number.row = build.AddRow(), Finite(pose[i]));
      }
    }
    for (const std::string& name : unit.layers.names()) {
      const std::uint32_t index = *unit.layers.Find(name);
      finish.graph().Store(
          build.tables.layers[index].row,
          finish.Compile(build.layers[index]["visible"], unit.site().Within(name)));
    }
  }
}

}  // namespace emberbox::model
