// Lays the part tree out as a list, parents first, with repeated parts copied.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compile/build.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/random.h"

namespace emberbox::model {
namespace {

constexpr std::size_t kMaxNestedRepeats = 8;

/// `name` with the number of each enclosing copy in place of its "{i}", or else at its end.
std::string CopyName(std::string name, std::span<const Local> locals) {
  std::string suffix;
  for (std::size_t i = locals.size(); i-- > 0;) {
    const std::string mark = "{" + locals[i].name + "}";
    const std::string number = std::to_string(locals[i].value);
    if (const std::size_t at = ToLower(name).find(mark); at != std::string::npos) {
      name.replace(at, mark.size(), number);
    } else {
      suffix.insert(0, suffix.empty() ? number : number + "_");
    }
  }
  return name + suffix;
}

class Expander {
 public:
  Expander(Build& build, Unit& unit)
      : build_(build), unit_(unit), waiting_(unit.definition.on_copies) {}

  void Run() {
    Schedule(unit_.definition.roots, unit_.holder, {});
    while (!tasks_.empty() && !build_.refused) {
      Task task = std::move(tasks_.back());
      tasks_.pop_back();
      if (task.copies_left > 0 || Begin(task)) AddCopy(task);
    }
    if (build_.refused) return;
    for (const auto& [name, parts] : waiting_) {
      const Json& parent = unit_.definition.parts[parts.front()].fields["parent"];
      build_.diagnostics.Error(parent.span(), "there is no part " + Quote(name) +
                                                  build_.part_names.Hint(name, build_.diagnostics));
    }
  }

 private:
  struct Task {
    const PartDefinition* part;
    std::uint32_t parent;
    std::vector<Local> locals;
    int copies_left = 0;
    bool chain = false;
  };

  void Schedule(std::span<const std::size_t> parts, std::uint32_t parent,
                const std::vector<Local>& locals) {
    for (std::size_t i = parts.size(); i-- > 0;) {
      tasks_.push_back({&unit_.definition.parts[parts[i]], parent, locals});
    }
  }

  /// Works out how many copies `task` makes. False if none.
  bool Begin(Task& task) {
    const Json& repeat = task.part->fields["repeat"];
    task.copies_left = 1;
    if (repeat.is_null()) return true;
    const Record record(repeat, ObjectTypeOf(FileFieldType("parts"), "repeat"));
    const Site site{&unit_, task.locals, unit_.key};
    const float count = build_.FixedNumber(repeat.is_object() ? record["count"] : repeat, site);
    task.copies_left = static_cast<int>(std::clamp(count, 0.0F, limits::kParts + 1.0F));
    task.chain = record["chain"].boolean();
    const Json& index = record["index"];
    if (!molang::IsName(index.string())) {
      build_.diagnostics.Error(index.span(), Quote(index.string()) + " is not a name");
    }
    task.locals.push_back({ToLower(index.string()), 0});
    if (task.locals.size() > kMaxNestedRepeats) {
      build_.Refuse(repeat.span(), fmt::format("repeats nest at most {} deep", kMaxNestedRepeats));
    }
    // With no copies, clips may still name it.
    unit_.copies.try_emplace(task.part->fields["name"].string());
    return build_.Repeat(repeat) && task.copies_left > 0;
  }

  void AddCopy(const Task& task) {
    const Json& fields = task.part->fields;
    if ((unit_.carried() || !task.locals.empty()) && !build_.Repeat(fields)) return;
    const std::uint32_t index = AddPart(fields, task.parent, task.locals);
    if (build_.refused) return;
    for (const Record& locator : build_.parts[index].record().Children("locators")) {
      AddLocator(locator, index);
    }
    if (task.copies_left > 1) {
      Task next = task;
      --next.copies_left;
      ++next.locals.back().value;
      if (task.chain) next.parent = index;
      tasks_.push_back(std::move(next));
    }
    if (const auto found = waiting_.extract(CopyName(fields["name"].string(), task.locals))) {
      Schedule(found.mapped(), index, {});
    }
    Schedule(task.part->children, index, task.locals);
  }

  std::uint32_t AddPart(const Json& fields, std::uint32_t parent,
                        const std::vector<Local>& locals) {
    const Json& written = fields["name"];
    const auto index = static_cast<std::uint32_t>(build_.parts.size());
    if (index == limits::kParts) {
      build_.Refuse(written.span(), fmt::format("a model has at most {} parts", limits::kParts));
    }
    const std::string name = unit_.prefix + CopyName(written.string(), locals);
    if (!build_.part_names.Add(name, index)) {
      build_.diagnostics.Error(written.span(), "there is already a part " + Quote(name));
    }
    if (!locals.empty()) unit_.copies[written.string()].push_back(index);
    unit_.parts.push_back(index);
    const Allowed allowed = (parent == kNoIndex ? Allowed() : build_.parts[parent].allowed) |
                            unit_.allowed | ReadAllowed(fields["allow"], build_.diagnostics);
    build_.parts.push_back({&fields, &unit_, locals, random::HashName(name), allowed});
    build_.tables.joints.push_back({build_.AddText(name), parent});
    return index;
  }

  void AddLocator(const Record& record, std::uint32_t part) {
    const PartSource& source = build_.parts[part];
    const std::string name = unit_.prefix + CopyName(record["name"].string(), source.locals);
    const auto index = static_cast<std::uint32_t>(build_.tables.locators.size());
    if (!build_.locator_names.Add(name, index)) {
      build_.diagnostics.Error(record["name"].span(), "there is already a locator " + Quote(name));
      return;
    }
    const Site site = source.site().Within(name);
    LocatorRecord locator{build_.AddText(name), part};
    build_.ShapeNumbers(record, "pos", site, std::span(locator.place).first(3));
    build_.ShapeNumbers(record, "rot", site, std::span(locator.place).last(3));
    build_.tables.locators.push_back(locator);
    if (!record.Has("model") || build_.refused) return;

    // A locator's fields mean the same on a part.
    const std::uint32_t holder = AddPart(record.json(), part, source.locals);
    Unit& carried = build_.units.emplace_back();
    carried.prefix = name + "/";
    carried.key = site.key;
    carried.holder = holder;
    carried.locator = &record.json();
    carried.carrier = site;
  }

  Build& build_;
  Unit& unit_;
  std::vector<Task> tasks_;
  std::map<std::string, std::vector<std::size_t>> waiting_;  // For a copy that is yet to be made.
};

}  // namespace

void ExpandParts(Build& build, Unit& unit) { Expander(build, unit).Run(); }

}  // namespace emberbox::model
