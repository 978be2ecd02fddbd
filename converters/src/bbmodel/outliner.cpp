#include "bbmodel/outliner.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "bbmodel/elements.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bbmodel {
namespace {

/// Parts deeper than this are listed with `parent`, which keeps the JSON within its nesting limit.
constexpr int kDeepestNesting = 64;

/// What is gathered for one part.
struct Contents {
  Point pivot{};
  bool hidden = false;  ///< In the viewport, or not exported; either has been dealt with.
  Json boxes;
  Json meshes;
  Json locators;
  Json children;

  void MoveTo(Json& part) {
    for (auto [key, list] : {std::pair("boxes", &boxes), std::pair("meshes", &meshes),
                             std::pair("locators", &locators), std::pair("children", &children)}) {
      if (!list->is_null()) part.Set(key, std::move(*list));
    }
  }
};

class OutlinerImporter {
 public:
  OutlinerImporter(const Project& project, Materials& materials, NodeNames& names)
      : project_(project), read_(project.read), materials_(materials), names_(names) {}

  Json Import() {
    const Json& root = project_.root;
    for (const Json& element : project_.elements) {
      if (!read_.IsObject(element, "each element")) continue;
      elements_.try_emplace(element["uuid"].string(), &element);
    }
    for (const Json& group : read_.List(root, "groups")) {
      groups_.try_emplace(group["uuid"].string(), &group);
    }
    ExpectNames(root["outliner"].items());

    // The loose elements hang from Blockbench's origin, on the ground.
    Contents loose{.pivot = ToModelPoint({})};
    AddEntries(read_.List(root, "outliner"), {}, 0, loose);
    for (const Json& element : project_.elements) {
      if (element.is_object() && !placed_.contains(&element)) AddElement(element, loose);
    }
    Json::Array parts = std::move(loose.children.MutableItems());
    loose.children = Json();
    if (!loose.boxes.is_null() || !loose.meshes.is_null() || !loose.locators.is_null()) {
      Json part = ObjectAt(root["outliner"]);
      part.Set("name", part_names_.Claim("root"));
      part.Set("pos", TidyList(loose.pivot));
      loose.MoveTo(part);
      parts.insert(parts.begin(), std::move(part));
    }
    std::ranges::move(deep_parts_, std::back_inserter(parts));
    return parts;
  }

 private:
  struct Parent {
    std::string name;
    Point pivot{};
  };

  /// From version 5 the outliner holds only a uuid, and the group is in a list of its own.
  [[nodiscard]] const Json& GroupOf(const Json& entry) const {
    const auto found = groups_.find(entry["uuid"].string());
    return found != groups_.end() ? *found->second : entry;
  }

  void ExpectNames(std::span<const Json> entries) {
    for (const Json& entry : entries) {
      if (!entry.is_object()) continue;
      part_names_.Expect(GroupOf(entry)["name"].string());
      ExpectNames(entry["children"].items());
    }
  }

  void AddEntries(std::span<const Json> entries, const Parent& parent, int depth, Contents& into) {
    for (const Json& entry : entries) {
      const std::string& uuid = entry.is_object() ? entry["uuid"].string() : entry.string();
      const auto element = uuid.empty() ? elements_.end() : elements_.find(uuid);
      if (element != elements_.end()) {
        // An armature is an element that has children.
        if (!placed_.contains(element->second)) AddElement(*element->second, into);
        AddEntries(entry["children"].items(), parent, depth, into);
      } else if (entry.is_object()) {
        AddGroup(entry, parent, depth, into);
      } else {
        project_.Warning(entry, "the outliner names an element that does not exist");
      }
    }
  }

  void AddGroup(const Json& entry, const Parent& parent, int depth, Contents& into) {
    const Json& group = GroupOf(entry);
    const std::string given = read_.Text(group, "name");
    const std::string name = part_names_.Claim(given.empty() ? "group" : given);
    names_.parts.try_emplace(entry["uuid"].string(), name);
    names_.parts_by_name.try_emplace(ToLower(given), name);

    Contents contents{.pivot = ToModelPoint(read_.Triple(group, "origin"))};
    Point angles = ToModelAngles(read_.Triple(group, "rotation"));
    if (project_.OlderThan(3, 2)) angles[2] = -angles[2];
    Json part = ObjectAt(group);
    part.Set("name", name);
    if (depth >= kDeepestNesting) part.Set("parent", parent.name);
    SetUnlessZero(part, "pos", Subtract(contents.pivot, parent.pivot));
    SetUnlessZero(part, "rot", angles);
    contents.hidden = ReadVisibility(group, "group", into.hidden, part);
    if (!group["bedrock_binding"].string().empty()) {
      project_.Warning(group["bedrock_binding"],
                       fmt::format("the binding of group {} is left out", Quote(given)));
    }
    AddEntries(read_.List(entry, "children"), {name, contents.pivot}, depth + 1, contents);
    contents.MoveTo(part);
    if (depth >= kDeepestNesting) {
      deep_parts_.push_back(std::move(part));
    } else {
      into.children.Push(std::move(part));
    }
  }

  /// Follows Blockbench's exports, for which the eye in the outliner is only a working state.
  /// Returns whether the node is hidden in either way.
  bool ReadVisibility(const Json& node, std::string_view kind, bool within_hidden, Json& out) {
    const bool exported = read_.Flag(node, "export", true);
    const bool shown = read_.Flag(node, "visibility", true);
    if (!exported) {
      out.Set("visible", false);
    } else if (!shown && !within_hidden) {
      project_.Warning(node["visibility"],
                       fmt::format("{} {} is hidden in Blockbench's viewport but not from its "
                                   "exports, so it is drawn; turn off its Export to leave it out",
                                   kind, Quote(node["name"].string())));
    }
    return within_hidden || !exported || !shown;
  }

  void AddElement(const Json& element, Contents& into) {
    placed_.insert(&element);
    const std::string type = read_.Text(element, "type");
    if (type.empty() || type == "cube") {
      Json& box = into.boxes.Push(ImportCube(element, into.pivot, project_, materials_));
      ReadVisibility(element, "cube", into.hidden, box);
    } else if (type == "mesh") {
      Json& mesh = into.meshes.Push(ImportMesh(element, into.pivot, project_, materials_));
      ReadVisibility(element, "mesh", into.hidden, mesh);
    } else if (type == "locator" || type == "null_object") {
      into.locators.Push(ImportLocator(element, into.pivot));
    } else {
      project_.Warning(element, fmt::format("{} is an element of type {}, which is left out",
                                            Quote(element["name"].string()), Quote(type)));
    }
  }

  Json ImportLocator(const Json& element, const Point& pivot) {
    const std::string given = read_.Text(element, "name");
    const std::string name = locator_names_.Claim(given.empty() ? "locator" : given);
    names_.locators.try_emplace(element["uuid"].string(), name);
    names_.locators_by_name.try_emplace(ToLower(given), name);
    const Point place = read_.Triple(element, element.Has("position") ? "position" : "from");
    Json locator = ObjectAt(element);
    locator.Set("name", name);
    SetUnlessZero(locator, "pos", Subtract(ToModelPoint(place), pivot));
    SetUnlessZero(locator, "rot", ToModelAngles(read_.Triple(element, "rotation")));
    if (!element["ik_target"].string().empty()) {
      project_.Warning(element["ik_target"],
                       fmt::format("the inverse kinematics of {} are left out; bake them to keys "
                                   "in Blockbench",
                                   Quote(given)));
    }
    if (element["ignore_inherited_scale"].boolean()) {
      project_.Warning(element["ignore_inherited_scale"],
                       fmt::format("locator {} does inherit its group's scale", Quote(given)));
    }
    return locator;
  }

  const Project& project_;
  const FieldReader& read_;
  Materials& materials_;
  NodeNames& names_;
  std::map<std::string, const Json*> elements_;
  std::map<std::string, const Json*> groups_;
  std::set<const Json*> placed_;
  UniqueNames part_names_;
  UniqueNames locator_names_;
  Json::Array deep_parts_;
};

}  // namespace

Json ImportOutliner(const Project& project, Materials& materials, NodeNames& names) {
  return OutlinerImporter(project, materials, names).Import();
}

}  // namespace emberbox::converters::bbmodel
