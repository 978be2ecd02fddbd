#include "model/references.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <algorithm>
#include <functional>
#include <set>

#include "document/strings.h"
#include "document/values.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"
#include "model/nodes.h"

namespace emberbox::editor {
namespace {

/// Says what becomes of a name: another, the same, or nothing, which drops what holds it.
using Rewrite = std::function<std::optional<std::string>(const std::string&)>;
using Visit = std::function<void(Json&)>;

/// Calls `visit` for each item or member of `holder`'s field `key`.
void Each(Json& holder, std::string_view key, const Visit& visit) {
  Json* found = holder.Find(key);
  if (found != nullptr && found->is_array()) std::ranges::for_each(found->MutableItems(), visit);
  if (found == nullptr || !found->is_object()) return;
  for (JsonMember& member : found->MutableMembers()) visit(member.value);
}

/// Calls `visit` for each object at or within `value`.
void EachObject(Json& value, const Visit& visit) {
  if (value.is_object()) {
    visit(value);
    for (JsonMember& member : value.MutableMembers()) EachObject(member.value, visit);
  } else if (value.is_array()) {
    for (Json& item : value.MutableItems()) EachObject(item, visit);
  }
}

/// False if what holds the name is to be dropped.
bool RewriteName(Json* name, const Rewrite& rewrite) {
  if (name == nullptr || !name->is_string()) return true;
  const std::optional<std::string> result = rewrite(name->string());
  if (result && *result != name->string()) *name = Json(*result).At(name->span());
  return result.has_value();
}

/// Rewrites the field `key` of each entry of `holder`'s list or map `entries`, or with no `key` the
/// entry itself.
void RewriteEntries(Json& holder, std::string_view entries, std::string_view key,
                    const Rewrite& rewrite) {
  Json* found = holder.Find(entries);
  if (found == nullptr) return;
  Each(holder, entries, [&](Json& entry) {
    if (!RewriteName(key.empty() ? &entry : entry.Find(key), rewrite)) entry = {};
  });
  if (found->is_array()) {
    std::erase_if(found->MutableItems(), [](const Json& item) { return item.is_null(); });
  } else if (found->is_object()) {
    std::erase_if(found->MutableMembers(), [](const JsonMember& m) { return m.value.is_null(); });
  }
}

void RewriteKeys(Json* map, const Rewrite& rewrite) {
  if (map == nullptr || !map->is_object()) return;
  std::erase_if(map->MutableMembers(), [&](const JsonMember& m) { return !rewrite(m.key); });
  for (JsonMember& member : map->MutableMembers()) member.key = *rewrite(member.key);
}

void RewriteFields(Json& file, std::string_view key, const Rewrite& rewrite) {
  EachObject(file, [&](Json& object) {
    if (!RewriteName(object.Find(key), rewrite)) object.Erase(key);
  });
}

void RewriteParts(Json& file, const Rewrite& rewrite) {
  // A child that names its parent goes when that does, so `parent` is never dropped.
  if (Json* parts = file.Find("parts")) {
    EachObject(*parts, [&](Json& part) { RewriteName(part.Find("parent"), rewrite); });
  }
  Each(file, "animations", [&](Json& clip) { RewriteKeys(clip.Find("parts"), rewrite); });
  Each(file, "layers", [&](Json& layer) {
    RewriteEntries(layer, "parts", {}, rewrite);
    RewriteEntries(layer, "boxes", "part", rewrite);
  });
  RewriteEntries(file, "skinBoxes", "part", rewrite);
  RewriteEntries(file, "effects", "part", rewrite);
  if (Json* young = file.Find("young")) RewriteEntries(*young, "head", {}, rewrite);
}

void RewriteLocators(Json& file, const Rewrite& rewrite) {
  RewriteEntries(file, "effects", "locator", rewrite);
  if (Json* clips = file.Find("animations")) RewriteFields(*clips, "locator", rewrite);
}

/// Puts `text` in place of `v.NAME`, or `q.NAME`, in every expression.
void RewriteExpressions(Json& value, const QRegularExpression& use, const QString& text) {
  static const std::set<std::string_view> kNotMolang{"name",    "description", "help",  "texture",
                                                     "extends", "effect",      "model", "allow"};
  if (value.is_string()) {
    const std::string result = FromUtf8(value.string()).replace(use, text).toStdString();
    if (result != value.string()) value = FromFieldText(result).At(value.span());
  } else if (value.is_array()) {
    for (Json& item : value.MutableItems()) RewriteExpressions(item, use, text);
  } else if (value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) {
      if (!kNotMolang.contains(member.key)) RewriteExpressions(member.value, use, text);
    }
  }
}

QRegularExpression UseOf(const JsonPath& setting) {
  return QRegularExpression(QString(R"((?<![\w.])(%1)\.%2\b)")
                                .arg(setting.key(0) == "inputs" ? "q|query" : "v|variable",
                                     QRegularExpression::escape(FromUtf8(setting[1].key))),
                            QRegularExpression::CaseInsensitiveOption);
}

std::set<std::string> LocatorNames(const Definition& definition) {
  std::set<std::string> names;
  for (const WrittenPart& part : definition.parts()) {
    for (std::string& name : definition.Names(PartPath(part.name) / "locators")) {
      names.insert(std::move(name));
    }
  }
  return names;
}

std::set<std::string> PartNames(const Definition& definition) {
  std::set<std::string> names;
  for (const WrittenPart& part : definition.parts()) names.insert(part.name);
  return names;
}

/// Renames `from`, and its copies, to `to`; with no `to`, drops them. `written` are its fellows.
Rewrite Renaming(const std::string& from, const std::optional<std::string>& to,
                 std::set<std::string> written) {
  return [=, others = std::move(written)](const std::string& name) -> std::optional<std::string> {
    if (name == from) return to;
    const std::optional<std::string> number = CopyNumber(from, name);
    if (!number || others.contains(name)) return name;
    return to ? std::optional(CopyName(*to, *number)) : std::nullopt;
  };
}

bool IsSetting(const JsonPath& path) {
  return path.key(0) == "params" || path.key(0) == "variables" || path.key(0) == "inputs";
}

void FollowEntry(Json& file, const JsonPath& entry, const std::string& name) {
  const std::string_view map = entry.key(0);
  const Rewrite rewrite = [&](const std::string& old) { return old == entry[1].key ? name : old; };
  if (IsSetting(entry)) {
    RewriteExpressions(file, UseOf(entry), "\\1." + FromUtf8(name));
    Each(file, "skins", [&](Json& skin) { RewriteKeys(skin.Find("params"), rewrite); });
  } else if (map == "mapTex") {
    RewriteFields(file, "texOffs", rewrite);
  } else if (map == "materials") {
    RewriteFields(file, "material", rewrite);
    Each(file, "skins", [&](Json& skin) { RewriteKeys(skin.Find("textures"), rewrite); });
  } else if (map == "layers") {
    RewriteFields(file, "layer", rewrite);
    EachObject(file, [&](Json& box) { RewriteEntries(box, "hiddenBy", {}, rewrite); });
  } else if (map == "animations") {
    RewriteEntries(file, "effects", "clip", rewrite);
  } else if (map == "effects") {
    EachObject(file, [&](Json& event) {
      if (event["type"].string() == "particle") RewriteName(event.Find("name"), rewrite);
    });
  }
}

/// The repeated part that would have a copy of this name; else empty.
std::string RepeaterOf(const Definition& definition, const std::string& name) {
  std::string written = definition.WrittenName(name);
  const std::span<const WrittenPart> parts = definition.parts();
  std::string above = written;
  for (std::size_t depth = 0; depth < parts.size(); ++depth) {
    const auto part = std::ranges::find(parts, above, &WrittenPart::name);
    if (part == parts.end()) break;
    if (definition.Has(PartPath(above) / "repeat")) return written;
    above = part->parent;
  }
  return {};
}

QString WhyNot(const Definition& definition, const JsonPath& path, const std::string& name) {
  const NodeKind kind = KindOf(path);
  if (name.empty()) return QObject::tr("A name cannot be empty");
  if (IsSetting(path) && !molang::IsName(name)) {
    return QObject::tr("Expressions need a name of letters, digits and underscores");
  }
  bool taken = definition.Has(path.Parent() / name);
  if (kind == NodeKind::kLocator) taken = LocatorNames(definition).contains(name);
  if (kind == NodeKind::kPart) {
    const std::string other = RepeaterOf(definition, name);
    taken |= !other.empty() && other != path[1].key;
  }
  return taken ? QObject::tr("The name \"%1\" is taken").arg(FromUtf8(name)) : QString();
}

std::string FreeAmong(const std::set<std::string>& names, const std::string& wanted, bool repeats) {
  std::string name = wanted;
  const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
  // A number at the end would be the name of a copy.
  for (int number = 2; names.contains(name); ++number) {
    name = repeats ? name : stem;
    name += repeats ? "_copy" : std::to_string(number);
  }
  return name;
}

}  // namespace

JsonPath RenameWithReferences(Edit& edit, const JsonPath& path, const std::string& name) {
  const NodeKind kind = KindOf(path);
  if (IsBox(kind) || kind == NodeKind::kMesh) {
    name.empty() ? edit.Revert(path / "name") : edit.Set(path / "name", name);
    return path;
  }
  const std::string& old = path.back().key;
  if (name == old) return path;
  if (const QString why = WhyNot(edit, path, name); !why.isEmpty()) {
    edit.Refuse(why);
    return path;
  }
  const Rewrite rewrite =
      Renaming(old, name, kind == NodeKind::kPart ? PartNames(edit) : LocatorNames(edit));
  if (!edit.Rename(path, name)) {
    edit.Refuse(
        QObject::tr("\"%1\" comes from the model that this one extends, so it keeps its name")
            .arg(FromUtf8(old)));
    return path;
  }
  if (kind == NodeKind::kPart) {
    if (old == "head" && edit.Has({"young"}) && !edit.Has({"young", "head"})) {
      edit.Set({"young", "head"}, Json::Array{name});
    }
    RewriteParts(edit.MutableOwn(), rewrite);
  } else if (kind == NodeKind::kLocator) {
    RewriteLocators(edit.MutableOwn(), rewrite);
  } else if (path.size() == 2) {
    FollowEntry(edit.MutableOwn(), path, name);
  }
  return path.Parent() / name;
}

void DropReferences(Edit& edit, const JsonPath& path) {
  const std::set<std::string> parts = PartNames(edit);
  const std::set<std::string> locators = LocatorNames(edit);
  std::set<std::string> lost_parts;
  std::set<std::string> lost_locators;
  if (KindOf(path) == NodeKind::kLocator) lost_locators.insert(path.back().key);
  if (KindOf(path) == NodeKind::kPart) {
    for (const WrittenPart& part : BranchOf(edit, path[1].key)) {
      lost_parts.insert(part.name);
      for (const std::string& name : edit.Names(PartPath(part.name) / "locators")) {
        lost_locators.insert(name);
      }
    }
  }
  const auto dropping = [](const std::set<std::string>& lost, const std::set<std::string>& all) {
    return [&lost, &all](const std::string& name) {
      const auto copied = [&](const std::string& from) {
        return CopyNumber(from, name).has_value();
      };
      const bool goes =
          all.contains(name) ? lost.contains(name) : std::ranges::any_of(lost, copied);
      return goes ? std::nullopt : std::optional(name);
    };
  };
  RewriteParts(edit.MutableOwn(), dropping(lost_parts, parts));
  RewriteLocators(edit.MutableOwn(), dropping(lost_locators, locators));
}

void RemoveAndInline(Edit& edit, const JsonPath& entry) {
  const std::string& name = entry[1].key;
  const Json value = IsSetting(entry) ? edit.Value(entry / "default") : edit.Get(entry);
  if (edit.ProvenanceOf(entry) == Provenance::kOverride) return edit.Revert(entry);
  if (!edit.Remove(entry)) {
    return edit.Refuse(QObject::tr("\"%1\" comes from the model that this one extends, so it stays")
                           .arg(FromUtf8(name)));
  }
  Json& file = edit.MutableOwn();
  if (IsSetting(entry)) {
    const QString text = FromUtf8(ToFieldText(value));
    RewriteExpressions(file, UseOf(entry), IsExpression(value) ? '(' + text + ')' : text);
    Each(file, "skins", [&](Json& skin) {
      if (Json* params = skin.Find("params")) params->Erase(name);
    });
  } else {
    EachObject(file, [&](Json& box) {
      if (box["texOffs"].string() == name) box.Set("texOffs", Json::Array{value[0], value[1]});
    });
  }
}

std::string FreePartName(const Definition& definition, const std::string& wanted) {
  const std::set<std::string> names = PartNames(definition);
  std::string numbered = FreeAmong(names, wanted, false);
  if (RepeaterOf(definition, numbered).empty()) return numbered;
  return FreeAmong(names, wanted + "_copy", true);
}

std::string FreeLocatorName(const Definition& definition, const std::string& wanted) {
  const auto repeats = [&](const WrittenPart& part) {
    return definition.Has(PartPath(part.name) / "repeat");
  };
  return FreeAmong(LocatorNames(definition), wanted,
                   std::ranges::any_of(definition.parts(), repeats));
}

}  // namespace emberbox::editor
