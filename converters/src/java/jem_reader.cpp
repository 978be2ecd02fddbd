#include "java/jem_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "emberbox/converters/formats.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"
#include "import/part_tree.h"
#include "import/shapes.h"
#include "java/asset_folders.h"

namespace emberbox::converters::java {
namespace {

namespace fs = std::filesystem;

/// In the order of kSides, each with its other name.
constexpr std::array<std::array<std::string_view, 2>, 6> kFaceKeys{{{"uvWest", "uvLeft"},
                                                                    {"uvEast", "uvRight"},
                                                                    {"uvUp", "uvUp"},
                                                                    {"uvDown", "uvDown"},
                                                                    {"uvNorth", "uvFront"},
                                                                    {"uvSouth", "uvBack"}}};

constexpr auto kPartKeys = std::to_array<std::string_view>(
    {"attach", "attachments", "baseId", "boxes", "credit", "id", "invertAxis", "mirrorTexture",
     "model", "part", "rotate", "scale", "sprites", "submodel", "submodels", "texture",
     "textureSize", "translate"});
constexpr auto kFileKeys =
    std::to_array<std::string_view>({"credit", "models", "texture", "textureSize"});

class JemImporter {
 public:
  JemImporter(const Json& root, const AssetSource& source, LoadContext& context)
      : root_(root),
        source_(source),
        context_(context),
        read_(context.diagnostics()),
        folders_(source.path, context.options()),
        size_(read_.Vector<2>(root["textureSize"], "textureSize", {64, 32})) {
    material_names_.Expect("default");
  }

  Json Import() {
    Json model = ObjectAt(root_);
    model.Set("version", 1);
    if (!root_["texture"].string().empty()) {
      model.Set("texture", FindTexture(root_["texture"]));
    } else if (const std::optional<fs::path> image =
                   FindImageFor(source_.path, source_.companions)) {
      model.Set("texture", PathFrom(root_.span(), *image));
    }
    model.Set("texSize", TidyList(size_));
    if (root_.Has("models")) WarnOfOthers(root_, kFileKeys);
    for (const Json& entry :
         root_.Has("models") ? read_.List(root_, "models") : std::span(&root_, 1)) {
      if (!read_.IsObject(entry, "each model")) continue;
      AddPart(Resolve(entry), {.size = size_});
      if (parts_.size() > limits::kParts || boxes_ > limits::kBoxes) {
        context_.diagnostics().Error(
            entry.span(), fmt::format("a model has at most {} parts and {} boxes", limits::kParts,
                                      limits::kBoxes));
        break;
      }
    }
    if (needs_texture_ && !model.Has("texture")) {
      Warning(root_.span(),
              fmt::format("no texture is named, so it is white; put {} beside this file, or name "
                          "an image after it when converting",
                          Quote(NameOfFile(source_.path) + ".png")));
    }
    if (!materials_.is_null()) model.Set("materials", std::move(materials_));
    model.Set("parts", NestParts(std::move(parts_)));
    return model;
  }

 private:
  /// What a part hands down to its submodels.
  struct Heritage {
    std::optional<std::size_t> parent;
    Point shift{};  // A top-level part's contents are measured from the entity's feet.
    std::string material;
    Numbers<2> size{};
  };

  void Warning(const Span& place, std::string message) const {
    context_.diagnostics().Warning(place, std::move(message));
  }

  void WarnOfOthers(const Json& object, std::span<const std::string_view> known) const {
    for (const JsonMember& member : object.members()) {
      if (std::ranges::count(known, member.key) > 0) continue;
      Warning(member.key_span, member.key == "animations"
                                   ? "OptiFine's animations are left out"
                                   : fmt::format("{} is left out", Quote(member.key)));
    }
  }

  [[nodiscard]] std::optional<fs::path> FindFile(std::string_view name,
                                                 std::string_view extension) const {
    std::optional<fs::path> found;
    if (name.starts_with("~/")) {
      found = folders_.Find(name.substr(2), "optifine", extension);
    } else if (!name.starts_with("./") && name.find_first_of("/:") != std::string_view::npos) {
      found = folders_.Find(name, "", extension);
    }
    return found ? found : folders_.FindLoose(name, extension);
  }

  [[nodiscard]] Json FindTexture(const Json& name) const {
    return TextureField(name, FindFile(name.string(), ".png"));
  }

  /// The entry with the fields that it lacks taken from its part file and its base.
  Json Resolve(const Json& entry) {
    Json merged = entry;
    const auto inherit = [&](const Json& base) {
      for (const std::string_view key : kPartKeys) {
        if (key != "id" && base.Has(key) && !merged.Has(key)) merged.Set(key, base[key]);
      }
    };
    if (const std::string name = read_.Text(entry, "model"); !name.empty()) {
      if (const std::optional<fs::path> path = FindFile(name, ".jpm")) {
        const auto [file, is_new] = part_files_.try_emplace(*path);
        if (is_new) file->second = context_.ReadJson(*path, DuplicateKeys::kAllow).value_or(Json());
        WarnOfOthers(file->second, kPartKeys);
        inherit(file->second);
      } else {
        Warning(entry["model"].span(),
                fmt::format("the part model {} cannot be found, and is left out", Quote(name)));
      }
    }
    if (const std::string base = read_.Text(entry, "baseId"); bases_.contains(base)) {
      inherit(bases_[base]);
    } else if (!base.empty()) {
      Warning(entry["baseId"].span(),
              fmt::format("no model before this has the id {}", Quote(base)));
    }
    if (!entry["id"].string().empty()) bases_.try_emplace(entry["id"].string(), merged);
    return merged;
  }

  [[nodiscard]] static Point Inverted(const Json& entry, Point value, const Point& size = {}) {
    const std::string axes = ToLower(entry["invertAxis"].string());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (axes.find("xyz"[axis]) != std::string::npos) value[axis] = -value[axis] - size[axis];
    }
    return value;
  }

  const std::string& MaterialFor(const Json& texture) {
    std::string& name = material_of_[texture.string()];
    if (!name.empty()) return name;
    const Json field = FindTexture(texture);
    name = material_names_.Claim(SafeWord(PathToUtf8(PathFromUtf8(field.string()).stem())) +
                                 "_texture");
    Json material = ObjectAt(texture);
    material.Set("texture", field);
    Append(materials_, name, std::move(material));
    return name;
  }

  void AddPart(const Json& entry, const Heritage& from) {
    WarnOfOthers(entry, kPartKeys);
    const bool is_top = !from.parent;
    const Point translate = Inverted(entry, read_.Triple(entry, "translate"));
    const std::string name = read_.Text(entry, entry.Has("part") ? "part" : "id");
    Json part = ObjectAt(entry);
    part.Set("name", part_names_.Claim(name.empty() ? "part" : name));
    SetUnlessZero(part, "pos",
                  is_top ? Subtract({0, 24, 0}, translate) : Add(translate, from.shift));
    SetUnlessZero(part, "rot", Inverted(entry, read_.Triple(entry, "rotate")));
    if (const double scale = read_.Number(entry, "scale", 1); scale != 1) part.Set("scale", scale);

    Heritage own{parts_.size(), is_top ? translate : Point{}, from.material,
                 read_.Vector<2>(entry["textureSize"], "textureSize", from.size)};
    const Json& texture = entry["texture"];
    if (!texture.string().empty()) {
      own.material = texture == root_["texture"] ? "" : MaterialFor(texture);
    }
    if (!own.material.empty()) part.Set("material", own.material);
    if (own.size != size_) part.Set("texSize", TidyList(own.size));
    const std::string mirrored = ToLower(read_.Text(entry, "mirrorTexture"));
    if (mirrored.find('u') != std::string::npos) part.Set("mirror", true);
    if (mirrored.find('v') != std::string::npos) {
      Warning(entry["mirrorTexture"].span(), "the mirroring of V is left out");
    }
    AddBoxes(entry, own.shift, part);
    needs_texture_ |= own.material.empty() && part.Has("boxes");
    AddLocators(entry, own.shift, part);
    parts_.push_back({std::move(part), from.parent});

    if (entry["submodel"].is_object()) AddPart(entry["submodel"], own);
    for (const Json& child : read_.List(entry, "submodels")) {
      if (read_.IsObject(child, "each submodel")) AddPart(child, own);
    }
  }

  void AddBoxes(const Json& entry, const Point& shift, Json& part) {
    Json boxes;
    for (const bool is_sprite : {false, true}) {
      for (const Json& theirs : read_.List(entry, is_sprite ? "sprites" : "boxes")) {
        if (!theirs.Has("coordinates")) {
          context_.diagnostics().Error(theirs.span(), "a box needs \"coordinates\"");
          continue;
        }
        const Numbers<6> place = read_.Vector<6>(theirs["coordinates"], "coordinates");
        const Point size{place[3], place[4], place[5]};
        const Point origin = Add(Inverted(entry, {place[0], place[1], place[2]}, size), shift);
        if (boxes_ + boxes.items().size() > limits::kBoxes) break;
        if (is_sprite) {
          const auto [u, v] = read_.Vector<2>(theirs["textureOffset"], "textureOffset");
          AddSprite({origin, size, {u, v, u + size[0], v + size[1]}, {size[0], size[1]}},
                    theirs.span(), boxes);
        } else {
          boxes.Push(ImportBox(theirs, origin, size));
        }
      }
    }
    boxes_ += boxes.items().size();
    if (!boxes.is_null()) part.Set("boxes", std::move(boxes));
  }

  [[nodiscard]] Json ImportBox(const Json& theirs, const Point& origin, const Point& size) const {
    Json box = ObjectAt(theirs);
    box.Set("origin", TidyList(origin));
    box.Set("size", TidyList(KeepFloors(size)));
    const double grow = read_.Number(theirs, "sizeAdd");
    SetGrow(box, read_.Triple(theirs, "sizesAdd", {grow, grow, grow}));
    if (theirs.Has("textureOffset")) {
      SetUnlessZero(box, "texOffs", read_.Vector<2>(theirs["textureOffset"], "textureOffset"));
      return box;
    }
    Json faces;
    for (std::size_t i = 0; i < kSides.size(); ++i) {
      const std::string_view key = kFaceKeys[i][theirs.Has(kFaceKeys[i][0]) ? 0 : 1];
      if (theirs[key].is_null()) continue;
      Json face = ObjectAt(theirs[key]);
      SetFaceUv(face, kSides[i].ours, read_.Vector<4>(theirs[key], key), 0);
      AddFace(faces, kSides[i].ours, face);
    }
    SetFaces(box, std::move(faces));
    return box;
  }

  void AddLocators(const Json& entry, const Point& shift, Json& part) {
    Json locators;
    for (const JsonMember& point : read_.Map(entry, "attachments")) {
      Json& locator = locators.Push(ObjectAt(point.value));
      locator.Set("name", locator_names_.Claim(point.key));
      SetUnlessZero(locator, "pos",
                    Add(Inverted(entry, read_.Vector<3>(point.value, point.key)), shift));
    }
    if (!locators.is_null()) part.Set("locators", std::move(locators));
  }

  const Json& root_;
  const AssetSource& source_;
  LoadContext& context_;
  FieldReader read_;
  AssetFolders folders_;
  Numbers<2> size_;
  std::vector<FlatPart> parts_;
  std::size_t boxes_ = 0;
  bool needs_texture_ = false;  // Some box has no texture of its own.
  Json materials_;
  std::map<std::string, std::string> material_of_;  // By the texture as it is written.
  std::map<std::string, Json> bases_;
  std::map<fs::path, Json> part_files_;
  UniqueNames part_names_;
  UniqueNames locator_names_;
  UniqueNames material_names_;
};

}  // namespace

bool RecognizeJem(const Json& content) { return content["models"][0].Has("part"); }

std::optional<Json> ReadJem(const AssetSource& source, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const std::optional<Json> content = context.ReadJson(source.path, DuplicateKeys::kAllow);
  if (!content) return std::nullopt;
  if (std::ranges::none_of(std::array{"models", "boxes", "sprites", "submodel", "submodels"},
                           [&](const char* key) { return content->Has(key); })) {
    diagnostics.Error(content->span(),
                      R"(this is not an OptiFine model, which has "models" or "boxes")");
    return std::nullopt;
  }
  return Finish(JemImporter(*content, source, context).Import(), errors, diagnostics);
}

}  // namespace emberbox::converters::java
