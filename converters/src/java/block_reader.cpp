#include "java/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"
#include "import/part_tree.h"
#include "import/shapes.h"
#include "java/asset_folders.h"
#include "java/standard_parents.h"

namespace emberbox::converters::java {
namespace {

namespace fs = std::filesystem;

constexpr double kBlock = 16;  // Pixels, and UV units across any image.

/// Appends the parents of the last model to `chain`, the nearest first.
void ReadParents(std::deque<Json>& chain, const AssetFolders& folders, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  std::set<fs::path> seen{FileIdentity(chain.back().span().source->path())};
  while (true) {
    const std::string name = FieldReader(diagnostics).Text(chain.back(), "parent");
    const Span place = chain.back()["parent"].span();
    if (name.empty()) return;
    std::optional<fs::path> path = folders.Find(name, "models", ".json");
    std::optional<Json> parent;
    if (!path) parent = StandardParent(name.starts_with("minecraft:") ? name.substr(10) : name);
    if (parent) return InheritSpans(chain.emplace_back(std::move(*parent).At(place)));
    if (!path) path = folders.FindLoose(name, ".json");
    if (!path) {
      return diagnostics.Warning(
          place, fmt::format("the parent {} cannot be found, so what it adds is left out; give "
                             "its pack with --search",
                             Quote(name)));
    }
    if (!seen.insert(FileIdentity(*path)).second) {
      return diagnostics.Error(place, fmt::format("the parent {} is circular", Quote(name)));
    }
    if (chain.size() > limits::kExtendsDepth) {
      return diagnostics.Error(
          place, fmt::format("parents would be more than {} deep", limits::kExtendsDepth));
    }
    parent = context.ReadJson(*path, DuplicateKeys::kAllow);
    if (!parent) return;
    chain.push_back(std::move(*parent));
  }
}

/// Makes a material of each image that faces use. The first is the default.
class Materials {
 public:
  Materials(const std::deque<Json>& chain, const AssetFolders& folders, LoadContext& context)
      : folders_(folders), context_(context) {
    for (const Json& model : chain) {
      for (const JsonMember& entry : FieldReader(context.diagnostics()).Map(model, "textures")) {
        const Json& value = entry.value;
        keys_.try_emplace(entry.key, value.is_object() ? &value["sprite"] : &value);
      }
    }
    static_cast<void>(names_.Claim("default"));
  }

  struct Use {
    std::string name;  ///< Empty for the default.
    Numbers<2> pixels{kBlock, kBlock};
  };

  [[nodiscard]] bool Has(const std::string& key) const { return keys_.contains(key); }

  /// `reference` is like "#side".
  const Use& For(const Json& reference) {
    const Json* image = &reference;
    std::size_t steps = 0;
    do {
      const auto found =
          keys_.find(image->string().substr(image->string().starts_with('#') ? 1 : 0));
      image = found != keys_.end() && ++steps <= limits::kExtendsDepth ? found->second : nullptr;
    } while (image != nullptr && image->string().starts_with('#'));

    const auto [use, is_new] = uses_.try_emplace(image != nullptr ? image->string() : "");
    if (is_new) Add(image, reference, use->second);
    return use->second;
  }

  void WriteTo(Json& model) {
    if (!texture_.is_null()) model.Set("texture", std::move(texture_));
    model.Set("texSize", Numbers<2>{kBlock, kBlock});
    if (!materials_.is_null()) model.Set("materials", std::move(materials_));
  }

 private:
  void Add(const Json* image, const Json& reference, Use& use) {
    Json material = ObjectAt(reference);
    if (image == nullptr || image->string().empty()) {
      context_.diagnostics().Warning(
          reference.span(), fmt::format("{} leads to no texture", Quote(reference.string())));
      use.name = names_.Claim("untextured");
      material.Set("textured", false);
    } else {
      std::optional<fs::path> path = folders_.Find(image->string(), "textures", ".png");
      if (!path) path = folders_.FindLoose(image->string(), ".png");
      if (texture_.is_null()) {
        texture_ = TextureField(*image, path);
      } else {
        use.name = names_.Claim(SafeWord(LastPathStep(image->string())));
        material.Set("texture", TextureField(*image, path));
      }
      if (path) use.pixels = DescribeStrip(*path, material);
    }
    material.Set("doubleSided", false);
    Append(materials_, use.name.empty() ? "default" : use.name, std::move(material));
  }

  /// An image with an animation in its .mcmeta file is a strip of frames. Returns a frame's size.
  Numbers<2> DescribeStrip(const fs::path& image, Json& material) {
    constexpr double kTicksPerSecond = 20;
    const auto [width, height] = ImageSize(image).value_or(Numbers<2>{kBlock, kBlock});
    const fs::path notes = fs::path(image).concat(".mcmeta");
    if (!IsRegularFile(notes)) return {width, height};
    const Json content = context_.ReadJson(notes, DuplicateKeys::kAllow).value_or(Json());
    const Json& animation = content["animation"];
    const double frames = std::floor(height / std::max(animation["height"].number(width), 1.0));
    if (!animation.is_object() || frames < 2) return {width, height};
    material.Set("frames", frames);
    material.Set("frameTime",
                 Tidy(std::max(animation["frametime"].number(1), 1.0) / kTicksPerSecond));
    if (animation.Has("frames") || animation["interpolate"].boolean()) {
      context_.diagnostics().Warning(
          animation.span(),
          "the frames play from top to bottom, without their own order or blending");
    }
    return {width, height / frames};
  }

  const AssetFolders& folders_;
  LoadContext& context_;
  std::map<std::string, const Json*> keys_;
  std::map<std::string, Use> uses_;  // By the image's location.
  UniqueNames names_;
  Json texture_;
  Json materials_;
};

/// The UVs of a face that gives none: its shadow on the side of the block.
Numbers<4> ProjectedUv(std::string_view side, const Point& from, const Point& to) {
  if (side == "up") return {from[0], from[2], to[0], to[2]};
  if (side == "down") return {from[0], kBlock - to[2], to[0], kBlock - from[2]};
  const std::size_t axis = side == "north" || side == "south" ? 0 : 2;
  const bool reversed = side == "north" || side == "east";
  return {reversed ? kBlock - to[axis] : from[axis], kBlock - to[1],
          reversed ? kBlock - from[axis] : to[axis], kBlock - from[1]};
}

class BlockImporter {
 public:
  BlockImporter(const std::deque<Json>& chain, const AssetFolders& folders, LoadContext& context)
      : chain_(chain),
        diagnostics_(context.diagnostics()),
        read_(diagnostics_),
        materials_(chain, folders, context) {}

  Json Import() {
    const Json& own = chain_.front();
    AddPart("root", ToModelPoint({}), std::nullopt, own);
    const auto shaped =
        std::ranges::find_if(chain_, [](const Json& model) { return model.Has("elements"); });
    if (shaped != chain_.end()) {
      AddElements(*shaped);
    } else {
      AddLayers();
    }
    WarnOnce(own, "display", "display settings (in hand, on head, in the GUI) are left out");
    WarnOnce(own, "overrides", "item overrides are left out");
    WarnOnce(own, "loader", "what a mod's model loader adds is left out");
    Json model = ObjectAt(own);
    model.Set("version", 1);
    materials_.WriteTo(model);
    model.Set("parts", NestParts(std::move(parts_)));
    return model;
  }

 private:
  void WarnOnce(const Json& object, const char* key, const char* message) {
    if (object.Has(key) && warned_.insert(key).second) {
      diagnostics_.Warning(object[key].span(), message);
    }
  }

  std::size_t AddPart(std::string_view name, const Point& pivot, std::optional<std::size_t> parent,
                      const Json& place) {
    Json part = ObjectAt(place);
    part.Set("name", part_names_.Claim(name.empty() ? "group" : name));
    SetUnlessZero(part, "pos", Subtract(pivot, parent ? pivots_[*parent] : Point{}));
    parts_.push_back({std::move(part), parent});
    pivots_.push_back(pivot);
    return parts_.size() - 1;
  }

  Json& BoxesOf(std::size_t part) {
    Json* const boxes = parts_[part].part.Find("boxes");
    return boxes != nullptr ? *boxes : parts_[part].part.Set("boxes", Json::Array());
  }

  /// Blockbench's groups, which hold elements by their numbers.
  void AddGroups(const Json& entries, std::size_t parent, std::vector<std::size_t>& owners) {
    for (const Json& entry : entries.items()) {
      if (entry.is_object()) {
        const Point pivot = ToModelPoint(read_.Triple(entry, "origin"));
        AddGroups(entry["children"], AddPart(read_.Text(entry, "name"), pivot, parent, entry),
                  owners);
      } else if (const auto index = static_cast<std::size_t>(entry.integer(-1));
                 index < owners.size()) {
        owners[index] = parent;
      }
    }
  }

  void AddElements(const Json& model) {
    const std::span<const Json> elements = read_.List(model, "elements");
    std::vector<std::size_t> owners(elements.size());
    AddGroups(model["groups"], 0, owners);
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (!elements[i].Has("from") || !elements[i].Has("to")) {
        diagnostics_.Error(elements[i].span(), R"(an element needs "from" and "to")");
        continue;
      }
      BoxesOf(owners[i]).Push(ImportElement(elements[i], pivots_[owners[i]]));
    }
  }

  [[nodiscard]] Point AnglesOf(const Json& rotation) const {
    Point angles{read_.Number(rotation, "x"), read_.Number(rotation, "y"),
                 read_.Number(rotation, "z")};
    if (!rotation.Has("axis")) return ToModelAngles(angles);
    const std::string axis = ToLower(read_.Text(rotation, "axis"));
    if (axis == "x" || axis == "y" || axis == "z") {
      angles[static_cast<std::size_t>(axis[0] - 'x')] = read_.Number(rotation, "angle");
    } else {
      diagnostics_.Error(rotation["axis"].span(), R"("axis" must be "x", "y" or "z")");
    }
    return ToModelAngles(angles);
  }

  Json ImportElement(const Json& element, const Point& pivot) {
    const Point from = read_.Triple(element, "from");
    const Point to = read_.Triple(element, "to");
    const Json& rotation = element["rotation"];
    const Point angles = AnglesOf(rotation);
    const Point centre = ToModelPoint(read_.Triple(rotation, "origin", {8, 8, 8}));
    const Point scale = read_.Flag(rotation, "rescale") ? Rescale(angles) : Point{1, 1, 1};
    Point origin = ToModelPoint({to[0], to[1], from[2]});
    Point size = Subtract(to, from);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      origin[axis] = centre[axis] + (origin[axis] - centre[axis]) * scale[axis];
      size[axis] *= scale[axis];
    }
    Json box = ObjectAt(element);
    if (element["name"].is_string()) box.Set("name", element["name"]);
    box.Set("origin", TidyList(Subtract(origin, pivot)));
    box.Set("size", TidyList(size));
    SetUnlessZero(box, "rot", angles);
    if (box.Has("rot")) box.Set("pivot", TidyList(Subtract(centre, pivot)));
    WarnOnce(element, "light_emission", "the light that elements give is left out");

    Json faces;
    for (const SideName& side : kSides) {
      const Json& theirs = element["faces"][side.theirs];
      if (theirs.is_null() || !read_.IsObject(theirs, "a face")) continue;
      Json face = ObjectAt(theirs);
      SetFaceUv(face, side.ours,
                read_.Vector<4>(theirs["uv"], "uv", ProjectedUv(side.theirs, from, to)),
                read_.Number(theirs, "rotation"));
      const std::string& material =
          materials_.For(theirs.Has("texture") ? theirs["texture"] : theirs).name;
      if (!material.empty()) face.Set("material", material);
      if (theirs["tintindex"].number(-1) >= 0) {
        WarnOnce(theirs, "tintindex", "the tints that the game gives faces are left out");
      }
      AddFace(faces, side.ours, face);
    }
    SetFaces(box, std::move(faces));
    return box;
  }

  /// An item with no elements is its pictures, a pixel thick.
  void AddLayers() {
    constexpr int kLayers = 5;
    constexpr double kStep = 0.01;  // Keeps each layer in front of the last.
    const Span& place = chain_.front().span();
    int i = 0;
    for (; i < kLayers && materials_.Has(fmt::format("layer{}", i)); ++i) {
      const Materials::Use& use = materials_.For(Json(fmt::format("#layer{}", i)).At(place));
      // The picture reads the right way round from the south, which is our back.
      AddSprite({.origin = {-kBlock, -kBlock, 7.5 - i * kStep},
                 .size = {kBlock, kBlock, 1 + 2 * i * kStep},
                 .uv = {kBlock, 0, 0, kBlock},
                 .pixels = use.pixels,
                 .material = use.name},
                place, BoxesOf(0));
    }
    if (i == 0) diagnostics_.Warning(place, "this model has no elements, so nothing is drawn");
  }

  const std::deque<Json>& chain_;
  Diagnostics& diagnostics_;
  FieldReader read_;
  Materials materials_;
  std::vector<FlatPart> parts_;
  std::vector<Point> pivots_;
  UniqueNames part_names_;
  std::set<std::string> warned_;
};

}  // namespace

bool RecognizeBlock(const Json& content) {
  if (content["elements"][0].Has("from")) return true;
  // Advancements have a parent too.
  if (!content["parent"].is_string() || content.Has("criteria")) return false;
  return content["textures"].is_object() || content["display"].is_object() ||
         content["elements"].is_array() || content.members().size() == 1 ||
         content["parent"].string().find("block/") != std::string::npos ||
         content["parent"].string().find("item/") != std::string::npos;
}

std::optional<Json> ReadBlock(const fs::path& path, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  std::optional<Json> content = context.ReadJson(path, DuplicateKeys::kAllow);
  if (!content) return std::nullopt;
  if (!content->Has("elements") && !content->Has("parent")) {
    diagnostics.Error(
        content->span(),
        R"(this is not a Java block or item model, which has "elements" or "parent")");
    return std::nullopt;
  }
  const AssetFolders folders(path, context.options());
  std::deque<Json> chain;
  chain.push_back(std::move(*content));
  ReadParents(chain, folders, context);
  return Finish(BlockImporter(chain, folders, context).Import(), errors, diagnostics);
}

}  // namespace emberbox::converters::java
