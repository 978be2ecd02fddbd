#include "bedrock/geometry_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "import/neighbours.h"

namespace emberbox::converters::bedrock {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "geometry.";

GeometryEntry MakeEntry(std::string_view title, const Json& body, const Span& place) {
  const std::size_t colon = std::min(ToLower(title).find(":geometry."), title.size());
  GeometryEntry entry{.identifier = std::string(title.substr(0, colon)),
                      .base = std::string(title.substr(std::min(colon + 1, title.size()))),
                      .body = &body,
                      .place = place};
  const bool has_prefix = ToLower(entry.identifier).starts_with(kPrefix);
  entry.name = entry.identifier.substr(has_prefix ? kPrefix.size() : 0);
  if (entry.name.empty()) entry.name = "geometry";
  return entry;
}

std::optional<GeometryEntry> FindEntry(const Json& content, const std::string& identifier) {
  for (GeometryEntry& entry : ListGeometries(content)) {
    if (ToLower(entry.identifier) == identifier) return std::move(entry);
  }
  return std::nullopt;
}

/// Given fields win, and cubes and locators are added to those that the bone has.
void MergeBone(const Json& bone, Json& inherited) {
  if (bone["reset"].boolean()) {
    inherited.Erase("cubes");
    inherited.Erase("poly_mesh");
  }
  for (const char* key :
       {"parent", "pivot", "rotation", "bind_pose_rotation", "mirror", "inflate", "neverRender",
        "cubes", "locators", "poly_mesh", "texture_meshes", "binding"}) {
    const Json& value = bone[key];
    Json* const old = inherited.Find(key);
    if (old != nullptr && std::string_view(key) == "cubes" && value.is_array()) {
      std::ranges::copy(value.items(), std::back_inserter(old->MutableItems()));
    } else if (old != nullptr && std::string_view(key) == "locators" && value.is_object()) {
      std::set<std::string_view> names;
      for (const JsonMember& locator : value.members()) names.insert(locator.key);
      std::erase_if(old->MutableMembers(),
                    [&](const JsonMember& locator) { return names.contains(locator.key); });
      std::ranges::copy(value.members(), std::back_inserter(old->MutableMembers()));
    } else if (!value.is_null()) {
      inherited.Set(key, value);
    }
  }
}

void Apply(const Json& body, const FieldReader& read, Geometry& geometry) {
  geometry.legacy = !body.Has("description");
  const Json& sizes = geometry.legacy ? body : body["description"];
  Numbers<2>& size = geometry.texture_size;
  size = {read.Number(sizes, "texture_width", read.Number(sizes, "texturewidth", size[0])),
          read.Number(sizes, "texture_height", read.Number(sizes, "textureheight", size[1]))};

  std::map<std::string, std::size_t> inherited;
  for (std::size_t i = 0; i < geometry.bones.size(); ++i) {
    inherited.try_emplace(ToLower(geometry.bones[i]["name"].string()), i);
  }
  for (const Json& bone : read.List(body, "bones")) {
    if (!read.IsObject(bone, "each bone")) continue;
    if (const auto same = inherited.extract(ToLower(bone["name"].string()))) {
      MergeBone(bone, geometry.bones[same.mapped()]);
    } else {
      geometry.bones.push_back(bone);
    }
  }
}

class BaseFinder {
 public:
  BaseFinder(const Json& content, const ResourcePack& pack, LoadContext& context)
      : content_(content), pack_(pack), context_(context) {}

  /// `identifier` is in lower case. The entry lives as long as this does.
  std::optional<GeometryEntry> Find(const std::string& identifier) {
    if (auto entry = FindEntry(content_, identifier)) return entry;
    for (const Json& content : others_) {
      if (auto entry = FindEntry(content, identifier)) return entry;
    }
    const fs::path folder = content_.span().source->path().parent_path();
    for (const fs::path& path : GeometryFiles(folder, pack_)) {
      if (!FindEntry(Glimpse(path, identifier).content, identifier)) continue;
      others_.push_back(context_.ReadJson(path, DuplicateKeys::kAllow).value_or(Json()));
      return FindEntry(others_.back(), identifier);
    }
    return std::nullopt;
  }

 private:
  const Json& content_;
  const ResourcePack& pack_;
  LoadContext& context_;
  std::deque<Json> others_;
};

}  // namespace

std::vector<GeometryEntry> ListGeometries(const Json& content) {
  std::vector<GeometryEntry> entries;
  for (const Json& body : content["minecraft:geometry"].items()) {
    const Json& identifier = body["description"]["identifier"];
    entries.push_back(MakeEntry(identifier.string(), body,
                                identifier.is_null() ? body.span() : identifier.span()));
  }
  for (const JsonMember& member : content.members()) {
    if (ToLower(member.key).starts_with(kPrefix) && member.value.is_object()) {
      entries.push_back(MakeEntry(member.key, member.value, member.key_span));
    }
  }
  UniqueNames names;
  for (GeometryEntry& entry : entries) entry.name = names.Claim(entry.name);
  return entries;
}

Geometry ResolveGeometry(const GeometryEntry& entry, const Json& content, const ResourcePack& pack,
                         LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  BaseFinder finder(content, pack, context);
  std::vector<GeometryEntry> chain{entry};
  std::set<std::string> seen{ToLower(entry.identifier)};
  while (!chain.back().base.empty()) {
    const GeometryEntry& last = chain.back();
    const std::string title =
        fmt::format("{} cannot inherit from {}", Quote(last.identifier), Quote(last.base));
    if (!seen.insert(ToLower(last.base)).second) {
      diagnostics.Error(last.place, title + ": that would be circular");
    } else if (chain.size() > limits::kExtendsDepth) {
      diagnostics.Error(last.place, fmt::format("{}: bases would be more than {} deep", title,
                                                limits::kExtendsDepth));
    } else if (std::optional<GeometryEntry> base = finder.Find(ToLower(last.base))) {
      chain.push_back(std::move(*base));
      continue;
    } else {
      diagnostics.Warning(last.place, title +
                                          ", which is not beside it, in its pack or under "
                                          "--search; only its own bones are read");
    }
    break;
  }
  const FieldReader read(diagnostics);
  Geometry geometry;
  for (const auto& link : std::views::reverse(chain)) {
    if (read.IsObject(*link.body, "each geometry")) Apply(*link.body, read, geometry);
  }
  return geometry;
}

std::vector<fs::path> GeometryFiles(const fs::path& folder, const ResourcePack& pack) {
  std::vector<fs::path> files = FilesIn(folder);
  for (const fs::path& root : pack.roots()) {
    for (const auto& list : {JsonFilesBelow(root / "models"), JsonFilesBelow(root / "geo"),
                             root == folder ? std::vector<fs::path>() : FilesIn(root)}) {
      files.insert(files.end(), list.begin(), list.end());
    }
  }
  std::erase_if(files, [](const fs::path& path) { return path.extension() != ".json"; });
  return files;
}

}  // namespace emberbox::converters::bedrock
