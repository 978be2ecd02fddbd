#include "model/outline_rows.h"

#include <map>
#include <tuple>

#include "document/values.h"

namespace emberbox::editor {

std::vector<OutlineRow> OutlineOf(const Definition& definition) {
  constexpr int kDeepest = 64;  // Qt walks a tree by recursion, so deeper parts become siblings.
  std::map<std::string, std::vector<const WrittenPart*>> children;
  for (const WrittenPart& part : definition.parts()) {
    children[WrittenFor(definition, part.parent)].push_back(&part);
  }
  std::multimap<std::string, JsonPath> attached;
  for (const JsonPath& box : AttachedBoxes(definition))
    attached.emplace(PartOf(definition, box), box);

  std::vector<OutlineRow> rows;
  std::vector<std::tuple<const WrittenPart*, std::size_t, int>> open;
  const auto schedule = [&](const std::string& name, std::size_t row, int depth) {
    const auto found = children.extract(name);
    for (std::size_t i = found ? found.mapped().size() : 0; i-- > 0;) {
      open.emplace_back(found.mapped()[i], row, depth);
    }
  };
  const auto add = [&](JsonPath path, const Json& fields, std::size_t parent, bool inherited) {
    rows.push_back({std::move(path),
                    parent,
                    fields["name"].string(),
                    {},
                    inherited,
                    fields["visible"].boolean(true) && !fields["neverRender"].boolean()});
  };
  for (schedule({}, OutlineRow::kTop, 0); !open.empty();) {
    const auto [part, parent, depth] = open.back();
    open.pop_back();
    const JsonPath path = PartPath(part->name);
    const std::size_t row = rows.size();
    const bool inherited = definition.ProvenanceOf(path) != Provenance::kOwn;
    const Json& fields = definition.Get(path);
    add(path, fields, parent, inherited);
    if (const Json& repeat = fields["repeat"]; !repeat.is_null()) {
      rows[row].repeat = ToFieldText(repeat.is_object() ? repeat["count"] : repeat);
    }
    for (const std::string_view list : {"boxes", "meshes", "locators"}) {
      const std::span<const Json> items = definition.Get(path / list).items();
      std::size_t holder = row;
      // A long list would push the part's children out of sight.
      if (list == "boxes" && items.size() > 2 && children.contains(part->name)) {
        holder = rows.size();
        rows.push_back({.path = path / list, .parent = row, .folded = items.size()});
      }
      for (std::size_t i = 0; i < items.size(); ++i) {
        const PathStep step =
            list == "locators" ? PathStep(items[i]["name"].string()) : PathStep(i);
        add({"parts", part->name, list, step}, items[i], holder, false);
        if (rows.back().name.empty()) rows.back().name = items[i]["texOffs"].string();
      }
    }
    const auto [first, last] = attached.equal_range(part->name);
    for (auto box = first; box != last; ++box)
      add(box->second, definition.Get(box->second), row, false);
    schedule(part->name, depth < kDeepest ? row : parent, depth + 1);
  }
  return rows;
}

}  // namespace emberbox::editor
