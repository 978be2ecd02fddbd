#include "bbmodel/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bbmodel {
namespace {

constexpr double kTicksPerSecond = 20;

bool IsEmbedded(const Json& texture) { return texture["source"].string().starts_with("data:"); }

bool IsColor(const Json& texture) {
  const std::string& channel = texture["pbr_channel"].string();
  return channel.empty() || channel == "color";
}

}  // namespace

Materials::Materials(const Project& project)
    : project_(project),
      textures_(project.read.List(project.root, "textures")),
      references_(textures_.size()) {
  material_names_.Expect(kDefault);
  std::size_t layered = 0;
  for (std::size_t i = 0; i < textures_.size(); ++i) {
    const Json& texture = textures_[i];
    if (!project.read.IsObject(texture, "each texture")) continue;
    by_uuid_.try_emplace(texture["uuid"].string(), i);
    if (project.single_texture && texture["use_as_default"].boolean()) main_ = i;
    if (texture["render_mode"].string() == "layered" && ++layered == 2) {
      project.Warning(texture["render_mode"], "layered textures are not drawn over each other");
    }
    if (!IsColor(texture)) {
      project.Warning(texture["pbr_channel"],
                      fmt::format("texture {} is a {} map, which is left out", Quote(Stem(i)),
                                  Quote(texture["pbr_channel"].string())));
    }
  }
  if (main_ == kUntextured) main_ = MostUsed();
}

std::size_t Materials::MostUsed() const {
  if (textures_.empty()) return kUntextured;
  std::vector<std::size_t> uses(textures_.size());
  for (const Json& element : project_.elements) {
    for (const JsonMember& face : element["faces"].members()) {
      if (const std::size_t index = IndexOf(face.value); index != kUntextured) ++uses[index];
    }
  }
  const auto most = std::ranges::max_element(uses);
  if (*most == 0 && !project_.single_texture) return kUntextured;
  return most - uses.begin();
}

std::size_t Materials::IndexOf(const Json& face) const {
  const Json& given = face["texture"];
  std::size_t index = kUntextured;
  if (const auto found = by_uuid_.find(given.string());
      given.is_string() && found != by_uuid_.end()) {
    index = found->second;
  } else if (given.ToNumber() && given.number() >= 0) {
    index = static_cast<std::size_t>(given.integer());
  }
  if (index != kUntextured && index >= textures_.size()) {
    project_.Warning(given, fmt::format("there is no texture {}, so this face has none", index));
    index = kUntextured;
  }
  return index;
}

bool Materials::IsOneSided(std::size_t texture, bool inside_out) const {
  const std::string sides =
      texture == kUntextured ? "" : textures_[texture]["render_sides"].string();
  if (sides == "front" || sides == "double") return sides == "front";
  return inside_out || project_.format == "java_block" || project_.format == "bedrock_block";
}

std::optional<std::string> Materials::ForFace(const Json& face, bool inside_out) {
  const Json* given = face.Find("texture");
  if (given != nullptr && given->is_null()) return std::nullopt;
  const std::size_t texture = project_.single_texture ? main_ : IndexOf(face);
  return Use(texture, IsOneSided(texture, inside_out));
}

const std::string& Materials::Use(std::size_t texture, bool one_sided) {
  std::string& name = used_[{texture, one_sided}];
  if (!name.empty()) return name;
  const bool is_usual = one_sided == IsOneSided(texture, false);
  if (is_usual && main_ == texture) return name = kDefault;
  std::string wanted = Stem(texture) + (is_usual ? "" : "_outline");
  if (ToLower(wanted) == kDefault) wanted += "_texture";
  return name = material_names_.Claim(wanted);
}

std::string Materials::Stem(std::size_t texture) const {
  if (texture == kUntextured) return "untextured";
  std::string_view name = LastPathStep(textures_[texture]["name"].string());
  if (ToLower(name).ends_with(".png")) name.remove_suffix(4);
  return name.empty() ? "texture" : SafeWord(name);
}

Numbers<2> Materials::UvSize(std::size_t texture) const {
  if (texture == kUntextured || !project_.own_uv_sizes) return project_.resolution;
  const Numbers<2> own{project_.read.Number(textures_[texture], "uv_width"),
                       project_.read.Number(textures_[texture], "uv_height")};
  return own[0] > 0 && own[1] > 0 ? own : project_.resolution;
}

const Json& Materials::Reference(std::size_t texture) {
  Json& reference = references_[texture];
  if (!reference.is_null()) return reference;
  const Json& entry = textures_[texture];
  if (!IsEmbedded(entry)) return reference = FindOnDisk(entry);
  const Span& place = entry["source"].span();
  reference = Json(file_names_.Claim(Stem(texture)) + ".png").At(place);
  if (Result<Bytes> image = DecodeDataUrl(entry["source"].string())) {
    project_.context.Embed(*place.source, reference.string(), std::move(*image));
  } else {
    project_.context.diagnostics().Error(
        place, fmt::format("cannot use texture {}: {}", Quote(Stem(texture)), image.error()));
  }
  return reference;
}

Json Materials::FindOnDisk(const Json& texture) const {
  std::vector<std::string> candidates;
  std::string relative = texture["relative_path"].string();
  std::ranges::replace(relative, '\\', '/');
  if (IsRelativePath(relative)) {
    candidates.push_back(relative);
    // Older versions start from the project file itself, not from its folder.
    if (relative.starts_with("../")) {
      candidates.insert(candidates.begin() + (project_.OlderThan(4, 10) ? 0 : 1),
                        relative.substr(3));
    }
  }
  // Of the author's own path, only the file's name is used.
  for (const char* key : {"name", "path", "relative_path"}) {
    std::string name(LastPathStep(texture[key].string()));
    if (name.empty()) continue;
    candidates.push_back(name.find('.') == std::string::npos ? name + ".png" : name);
  }
  std::erase_if(candidates, [](const std::string& path) { return !IsRelativePath(path); });
  const Source& source = *project_.root.span().source;
  for (const std::string& candidate : candidates) {
    std::error_code error;
    if (is_regular_file(source.path().parent_path() / PathFromUtf8(candidate), error)) {
      return Json(candidate).At(texture.span());
    }
  }
  return Json(candidates.empty() ? "texture.png" : candidates.front()).At(texture.span());
}

void Materials::DescribeStrip(std::size_t texture, Json& material) {
  if (project_.format == "modded_entity" || project_.format == "skin") return;
  const Json& entry = textures_[texture];
  Numbers<2> pixels{entry["width"].number(), entry["height"].number()};
  if (const Bytes* file = project_.context.FindEmbedded(Reference(texture))) {
    const Result<Texture> image = DecodeImage(*file, "");
    if (image) pixels = {static_cast<double>(image->width), static_cast<double>(image->height)};
  }
  const Numbers<2> uv = UvSize(texture);
  const double frames = pixels[1] * uv[0] / (pixels[0] * uv[1]);
  if (!(frames >= 2 && frames <= pixels[1]) || std::abs(frames - std::round(frames)) > 1e-3) return;
  material.Set("frames", std::round(frames));
  const double fps = entry["fps"].number();
  const double ticks = std::max(entry["frame_time"].number(1), 1.0);
  const bool in_ticks = project_.format == "java_block" || fps <= 0;
  material.Set("frameTime", Tidy(in_ticks ? ticks / kTicksPerSecond : std::max(1 / fps, 0.001)));
  const std::string& order = entry["frame_order_type"].string();
  if ((!order.empty() && order != "loop") || entry["frame_interpolate"].boolean()) {
    project_.Warning(entry, fmt::format("the frames of texture {} play from top to bottom, without "
                                        "their own order or blending",
                                        Quote(Stem(texture))));
  }
}

Json Materials::Describe(std::size_t texture, bool one_sided) {
  Json material = Json::Object();
  if (main_ != texture) {
    if (texture == kUntextured) {
      material.Set("textured", false);
    } else {
      material.Set("texture", Reference(texture));
    }
    const Numbers<2> size = UvSize(texture);
    if (size != UvSize(main_)) material.Set("texSize", TidyList(size));
  }
  if (one_sided) material.Set("doubleSided", false);
  if (texture == kUntextured) return material;
  material.set_span(textures_[texture].span());
  const std::string& mode = textures_[texture]["render_mode"].string();
  if (mode == "additive") material.Set("blend", "additive");
  if (mode == "additive" || mode == "emissive") material.Set("emissive", true);
  DescribeStrip(texture, material);
  return material;
}

/// A texture that no face uses lives on as a skin or a spare material, if the project holds it.
void Materials::KeepUnused(Json& skins) {
  UniqueNames skin_names;
  for (std::size_t i = 0; i < textures_.size(); ++i) {
    const bool is_used = used_.contains({i, false}) || used_.contains({i, true});
    if (is_used || !IsColor(textures_[i])) continue;
    if (!IsEmbedded(textures_[i])) {
      project_.Warning(textures_[i], fmt::format("texture {} is neither used nor embedded, and is "
                                                 "left out",
                                                 Quote(Stem(i))));
    } else if (project_.single_texture && main_ != i) {
      Append(skins, skin_names.Claim(Stem(i)), Reference(i));
    } else {
      Use(i, IsOneSided(i, false));
    }
  }
}

void Materials::WriteTo(Json& model) {
  Json skins;
  KeepUnused(skins);
  if (main_ != kUntextured) model.Set("texture", Reference(main_));
  model.Set("texSize", TidyList(UvSize(main_)).At(project_.root["resolution"].span()));
  Json materials;
  for (const auto& [key, name] : used_) {
    Json material = Describe(key.first, key.second);
    if (name != kDefault || !material.members().empty())
      Append(materials, name, std::move(material));
  }
  if (!materials.is_null()) model.Set("materials", std::move(materials));
  if (!skins.is_null()) model.Set("skins", std::move(skins));
}

}  // namespace emberbox::converters::bbmodel
