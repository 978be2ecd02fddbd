#include "compile/definition.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <unordered_map>
#include <utility>

#include "compile/name_table.h"
#include "emberbox/internal/text.h"

namespace emberbox::model {
namespace {

/// Merges the value of one key into the base's, which is null if it had none.
using Merge = std::function<void(const std::string& key, Json& base, Json&& change)>;

void Replace(const std::string& /*key*/, Json& base, Json&& change) { base = std::move(change); }

void MergeMembers(Json& base, Json&& change, const Merge& merge) {
  base.set_span(change.span());
  Json::Object& members = base.MutableMembers();
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < members.size(); ++i) places[members[i].key] = i;
  for (JsonMember& member : change.MutableMembers()) {
    const auto [place, added] = places.try_emplace(member.key, members.size());
    if (added) members.push_back({member.key, {}, {}});
    JsonMember& target = members[place->second];
    target.key_span = member.key_span;
    merge(member.key, target.value, std::move(member.value));
  }
  std::erase_if(members, [](const JsonMember& member) { return member.value.is_null(); });
}

void Overlay(const std::string& /*key*/, Json& base, Json&& change) {
  MergeMembers(base, std::move(change), Replace);
}

void Append(Json& base, Json&& change) {
  std::ranges::move(change.MutableItems(), std::back_inserter(base.MutableItems()));
}

/// For what may be an object or a bare value that stands for its field `main`.
Merge OverlayWithShorthand(const char* main) {
  return [main](const std::string& key, Json& base, Json&& change) {
    if (!change.is_object()) {
      const Span span = change.span();
      change = Json(Json::Object{{main, std::move(change), span}}).At(span);
    }
    if (change["remove"].boolean()) {
      base = {};
    } else {
      Overlay(key, base, std::move(change));
    }
  };
}

void MergeClip(const std::string& /*name*/, Json& base, Json&& change) {
  const bool remove = change["remove"].boolean();
  if (remove || (change.Has("parts") && !change["merge"].boolean())) base = {};
  if (remove) return;
  MergeMembers(base, std::move(change), [](const std::string& key, Json& field, Json&& value) {
    if (key == "parts") return MergeMembers(field, std::move(value), Overlay);
    if (key == "events") return Append(field, std::move(value));
    field = std::move(value);
  });
}

void MergeFileField(const std::string& key, Json& base, Json&& change) {
  if (key == "params" || key == "inputs") {
    MergeMembers(base, std::move(change), OverlayWithShorthand("default"));
  } else if (key == "skins" || key == "effects" || key == "layers" || key == "materials") {
    MergeMembers(base, std::move(change), OverlayWithShorthand("texture"));
  } else if (key == "animations") {
    MergeMembers(base, std::move(change), MergeClip);
  } else if (key == "skinBoxes") {
    Append(base, std::move(change));
  } else if (key == "prepare" || key == "update") {
    base.Push(std::move(change));
  } else if (change.is_object()) {
    Overlay(key, base, std::move(change));
  } else {
    base = std::move(change);
  }
}

void MergeLocators(Json& base, Json&& change) {
  Json::Array& locators = base.MutableItems();
  std::unordered_map<std::string, std::size_t> inherited;
  for (std::size_t i = 0; i < locators.size(); ++i) inherited[locators[i]["name"].string()] = i;
  for (Json& locator : change.MutableItems()) {
    const auto found = inherited.find(locator["name"].string());
    if (found == inherited.end()) {
      locators.push_back(std::move(locator));
    } else {
      Overlay({}, locators[found->second], std::move(locator));
    }
  }
  std::erase_if(locators, [](const Json& locator) { return locator["remove"].boolean(); });
}

/// Merges the part trees of one file after another.
class PartMerger {
 public:
  explicit PartMerger(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void AddFile(Json parts) {
    ++file_;
    for (Json& part : parts.MutableItems()) Add(std::move(part), kTop);
    for (const auto& [index, name] : std::exchange(named_parents_, {})) {
      entries_[index].parent = kTop;
      entries_[index].on_copy = false;
      if (name.string().empty()) continue;
      if (const auto original = FindOriginal(name.string())) {
        entries_[index].parent = *original;
        entries_[index].on_copy = true;
        entries_[index].fields.Set("parent", name);
      } else if (const auto parent = names_.Require(name, "part", diagnostics_)) {
        entries_[index].parent = *parent;
      }
    }
  }

  void Finish(Definition& definition) {
    definition.parts.resize(entries_.size());
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const std::uint32_t parent = entries_[i].parent;
      (parent == kTop ? definition.roots : definition.parts[parent].children).push_back(i);
      definition.parts[i].fields = std::move(entries_[i].fields);
    }
    std::vector<bool> reached(entries_.size());
    for (std::vector<std::size_t> open = definition.roots; !open.empty();) {
      const std::size_t index = open.back();
      open.pop_back();
      reached[index] = true;
      PartDefinition& part = definition.parts[index];
      if (entries_[index].removed) definition.removed_parts.insert(part.fields["name"].string());
      for (const std::size_t child : part.children) {
        entries_[child].removed |= entries_[index].removed;
        open.push_back(child);
      }
    }
    const auto is_removed = [&](std::size_t index) { return entries_[index].removed; };
    std::erase_if(definition.roots, is_removed);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      std::erase_if(definition.parts[i].children, [&](std::size_t child) {
        return is_removed(child) || entries_[child].on_copy;
      });
      if (entries_[i].on_copy && !is_removed(i) && reached[i]) {
        definition.on_copies[definition.parts[i].fields["parent"].string()].push_back(i);
      }
      const Json& name = definition.parts[i].fields["name"];
      if (reached[i]) continue;
      diagnostics_.Error(name.span(), fmt::format("the parents of part {} go round in a circle",
                                                  Quote(name.string())));
    }
  }

 private:
  static constexpr std::uint32_t kTop = 0xffff'ffffU;

  struct Entry {
    Json fields;
    std::uint32_t parent = kTop;
    int file = 0;  // The last that named it.
    bool removed = false;
    bool on_copy = false;  // It hangs from the one copy of `parent` that its own fields name.
  };

  /// If no part is written as `name`, the one that it would be a copy of: "neck" or "neck{i}" for
  /// "neck4". Whether there is such a copy is known only once the repeats are counted.
  [[nodiscard]] std::optional<std::uint32_t> FindOriginal(const std::string& name) const {
    constexpr std::string_view kDigits = "0123456789";
    const std::size_t last = name.find_last_of(kDigits);
    if (last == std::string::npos || names_.Find(name)) return std::nullopt;
    const std::string before = name.substr(0, name.find_last_not_of(kDigits, last) + 1);
    const std::string after = name.substr(last + 1);
    if (const auto marked = names_.Find(before + "{i}" + after)) return marked;
    return after.empty() ? names_.Find(before) : std::nullopt;
  }

  /// The entry that `part` changes, made anew if there is none.
  std::optional<std::uint32_t> Claim(const Json& part) {
    const Json& name = part["name"];
    std::optional<std::uint32_t> index = names_.Find(name.string());
    if (index && entries_[*index].file == file_) {
      diagnostics_.Error(name.span(), "there is already a part " + Quote(name.string()));
      return std::nullopt;
    }
    if (index && !entries_[*index].removed) return index;
    if (part["remove"].boolean()) {
      diagnostics_.Warning(name.span(),
                           fmt::format("there is no part {} to remove{}", Quote(name.string()),
                                       names_.Hint(name.string(), diagnostics_)));
      return std::nullopt;
    }
    index = static_cast<std::uint32_t>(entries_.size());
    entries_.emplace_back();
    names_.Set(name.string(), *index);
    return index;
  }

  void Add(Json part, std::uint32_t parent) {
    const std::optional<std::uint32_t> index = Claim(part);
    if (!index) return;
    Entry& entry = entries_[*index];
    entry.file = file_;
    entry.removed = part["remove"].boolean();
    // Naming a base's part at the top changes it where it is.
    if (parent != kTop) {
      entry.parent = parent;
      entry.on_copy = false;
    }
    Json children;
    Json more_boxes;
    MergeMembers(entry.fields, std::move(part),
                 [&](const std::string& key, Json& base, Json&& value) {
                   if (key == "children") {
                     children = std::move(value);
                   } else if (key == "addBoxes") {
                     more_boxes = std::move(value);
                   } else if (key == "parent") {
                     named_parents_.emplace_back(*index, std::move(value));
                   } else if (key == "locators") {
                     MergeLocators(base, std::move(value));
                   } else if (key == "allow") {
                     Overlay(key, base, std::move(value));
                   } else {
                     base = std::move(value);
                   }
                 });
    if (!more_boxes.is_null()) {
      Json* boxes = entry.fields.Find("boxes");
      Append(boxes != nullptr ? *boxes : entry.fields.Set("boxes", Json::Array{}),
             std::move(more_boxes));
    }
    for (Json& child : children.MutableItems()) Add(std::move(child), *index);
  }

  Diagnostics& diagnostics_;
  std::vector<Entry> entries_;
  NameTable names_;
  std::vector<std::pair<std::uint32_t, Json>> named_parents_;
  int file_ = 0;
};

}  // namespace

Definition MergeChain(std::vector<Json> chain, Diagnostics& diagnostics) {
  Definition definition;
  PartMerger parts(diagnostics);
  for (Json& file : chain) {
    if (Json* tree = file.Find("parts")) parts.AddFile(std::move(*tree));
    file.Erase("parts");
    MergeMembers(definition.fields, std::move(file), MergeFileField);
  }
  parts.Finish(definition);
  return definition;
}

}  // namespace emberbox::model
