#include "model/mirror.h"

#include <QRegularExpression>
#include <algorithm>
#include <map>
#include <utility>

#include "document/strings.h"
#include "document/values.h"
#include "model/clipboard.h"
#include "model/references.h"
#include "model/structure.h"

namespace emberbox::editor {
namespace {

Json Not(const Json& value) {
  if (!IsExpression(value)) return !value.boolean();
  static const QRegularExpression kNegation(R"(^!(?:([\w.]+)|\(([^()]*)\))$)");
  const QRegularExpressionMatch match = kNegation.match(FromUtf8(value.string()));
  if (match.hasMatch()) return match.captured(match.lastCapturedIndex()).toStdString();
  return "!(" + value.string() + ")";
}

void NegateItems(Json* list, std::initializer_list<std::size_t> axes) {
  if (list == nullptr || list->items().size() != 3) return;
  for (const std::size_t axis : axes) list->MutableItems()[axis] = Negate((*list)[axis]);
}

void FlipPlace(Json& fields) {
  for (const char* key : {"pos", "pivot", "offset"}) NegateItems(fields.Find(key), {0});
  NegateItems(fields.Find("rot"), {1, 2});
}

/// Sets `mirror`, or leaves it out where it would be `unwritten` anyway.
void SetMirror(Json& fields, Json mirror, const Json& unwritten) {
  if (IsExpression(mirror) || IsExpression(unwritten) ? mirror == unwritten
                                                      : mirror.boolean() == unwritten.boolean()) {
    return fields.Erase("mirror");
  }
  fields.Set("mirror", std::move(mirror));
}

void FlipBoxShape(Json& box) {
  FlipPlace(box);
  if (box["origin"].items().size() != 3) box.Set("origin", std::array{0, 0, 0});
  const Json origin = box["origin"][0];
  const Json size = box["size"][0];
  Json& x = box.Find("origin")->MutableItems()[0];
  if (!IsExpression(size)) {
    x = Offset(Negate(origin), -size.number());
  } else if (!IsExpression(origin)) {
    x = Offset(Negate(size), -origin.number());
  } else {
    x = "-(" + origin.string() + ") - (" + size.string() + ")";
  }
}

void FlipMesh(Json& mesh) {
  if (!mesh["vertices"].is_array() || !mesh["faces"].is_array()) return;
  for (Json& vertex : mesh.Find("vertices")->MutableItems()) NegateItems(&vertex, {0});
  for (Json& face : mesh.Find("faces")->MutableItems()) {
    for (const std::string_view key : {"vertices", "uvs", "normals"}) {
      if (!face[key].is_array()) continue;
      Json::Array& corners = face.Find(key)->MutableItems();
      std::ranges::reverse(corners);
      if (key != "normals") continue;
      for (Json& normal : corners) NegateItems(&normal, {0});
    }
  }
}

Json FlippedPart(Json part) {
  const auto each = [&](const char* list, void (*flip)(Json&)) {
    if (part[list].is_array()) std::ranges::for_each(part.Find(list)->MutableItems(), flip);
  };
  FlipPlace(part);
  each("meshes", FlipMesh);
  each("locators", FlipPlace);
  each("boxes", [](Json& box) {
    FlipBoxShape(box);
    if (box.Has("mirror")) box.Set("mirror", Not(box["mirror"]));
  });
  if (part.Has("boxes")) SetMirror(part, Not(part["mirror"]), false);
  return part;
}

/// The mirror image of a node that is not a part, to be written on `part`.
Json FlippedOn(const Definition& definition, const JsonPath& node, const std::string& part) {
  Json fields = FieldsOn(definition, node, part);
  const NodeKind kind = KindOf(node);
  if (kind == NodeKind::kMesh) FlipMesh(fields);
  if (kind == NodeKind::kLocator) FlipPlace(fields);
  if (IsBox(kind)) {
    const Json given = kind == NodeKind::kBox ? definition.Get(PartPath(part) / "mirror") : Json();
    FlipBoxShape(fields);
    SetMirror(fields, Not(fields.Has("mirror") ? fields["mirror"] : given), given);
  }
  return fields;
}

/// Gives a part these fields and no others, touching only those that differ.
void Overwrite(Edit& edit, const std::string& name, const Json& fields) {
  const JsonPath path = PartPath(name);
  const Json before = PartFields(edit, name);
  for (const JsonMember& old : before.members()) {
    if (!fields.Has(old.key)) edit.Remove(path / old.key);
  }
  for (const JsonMember& member : fields.members()) {
    if (member.key != "name" && member.value != before[member.key]) {
      edit.Set(path / member.key, member.value);
    }
  }
}

/// The twin of a part if that exists, and else the part.
std::string OtherSide(const Definition& definition, const std::string& part) {
  const std::string twin = TwinName(part);
  return !twin.empty() && definition.Has(PartPath(twin)) ? twin : part;
}

void NameTwinLocator(const Definition& definition, const std::string& part, Json& locator) {
  const std::string old = locator["name"].string();
  const std::string twin = TwinName(old);
  const bool there = !twin.empty() && definition.Has(PartPath(part) / "locators" / twin);
  locator.Set("name", there ? twin : FreeLocatorName(definition, twin.empty() ? old : twin));
}

JsonPath MirrorBranch(Edit& edit, const std::string& root) {
  const std::vector<WrittenPart> branch = BranchOf(edit, root);
  std::map<std::string, std::string> twins;
  for (const WrittenPart& part : branch) {
    const std::string written_parent = WrittenFor(edit, part.parent);
    std::string parent = OtherSide(edit, part.parent);
    if (twins.contains(written_parent)) {
      const std::optional<std::string> number = CopyNumber(written_parent, part.parent);
      parent = number ? CopyName(twins[written_parent], *number) : twins[written_parent];
    }
    // What has no side in its name is known again by the name that it was given last time.
    std::string twin = TwinName(part.name);
    if (twin.empty()) twin = part.name + "_mirrored";
    const bool inside = std::ranges::count(branch, twin, &WrittenPart::name) > 0;
    if (inside) twin = FreePartName(edit, twin);
    twins[part.name] = twin;
    Json fields = FlippedPart(PartFields(edit, part.name));
    if (!edit.Has(PartPath(twin))) {
      edit.Insert({"parts"}, Json::Object{{"name", twin, {}}});
      if (!parent.empty()) HangPart(edit, twin, parent);
    } else if (BranchOf(edit, twin).front().parent != parent) {
      HangPart(edit, twin, parent);
    }
    if (Json* locators = fields.Find("locators"); locators != nullptr && locators->is_array()) {
      for (Json& locator : locators->MutableItems()) {
        if (TwinName(locator["name"].string()).empty()) {
          locator.Set("name", locator["name"].string() + "_mirrored");
        } else {
          NameTwinLocator(edit, twin, locator);
        }
      }
    }
    Overwrite(edit, twin, fields);
  }
  return PartPath(twins[root]);
}

}  // namespace

std::string TwinName(const std::string& name) {
  static const QRegularExpression kSide(
      R"((?<![a-zA-Z])(?:left|right)|Left|Right|LEFT|RIGHT|(?<=[._ -])[lrLR]$|^[lrLR](?=[._ -]))"
      R"(|(?<=[a-z0-9])[LR]$)");
  static const std::map<QString, QString> kOpposites{
      {"left", "right"}, {"right", "left"}, {"Left", "Right"}, {"Right", "Left"}, {"LEFT", "RIGHT"},
      {"RIGHT", "LEFT"}, {"l", "r"},        {"r", "l"},        {"L", "R"},        {"R", "L"}};
  QString text = FromUtf8(name);
  if (text.endsWith("_mirrored")) return text.chopped(9).toStdString();
  const QRegularExpressionMatch match = kSide.match(text);
  if (!match.hasMatch()) return {};
  return text
      .replace(match.capturedStart(), match.capturedLength(), kOpposites.at(match.captured()))
      .toStdString();
}

void FlipNodes(Edit& edit, const Selection& selection) {
  for (const JsonPath& node : Outermost(edit, selection)) {
    if (KindOf(node) != NodeKind::kPart) {
      edit.Set(node, FlippedOn(edit, node, PartOf(edit, node)));
      continue;
    }
    for (const WrittenPart& part : BranchOf(edit, node[1].key)) {
      Overwrite(edit, part.name, FlippedPart(PartFields(edit, part.name)));
      for (const JsonPath& box : AttachedBoxes(edit)) {
        if (PartOf(edit, box) == part.name) edit.Set(box, FlippedOn(edit, box, part.name));
      }
    }
  }
}

void MirrorNodes(Edit& edit, const Selection& selection) {
  Selection twins;
  for (const JsonPath& node : Outermost(edit, selection)) {
    const NodeKind kind = KindOf(node);
    if (kind == NodeKind::kPart) {
      twins.push_back(MirrorBranch(edit, node[1].key));
      continue;
    }
    const std::string part = OtherSide(edit, PartOf(edit, node));
    Json fields = FlippedOn(edit, node, part);
    if (fields.Has("part")) fields.Set("part", part);
    if (kind == NodeKind::kLocator) {
      NameTwinLocator(edit, part, fields);
      twins.push_back(PartPath(part) / "locators" / fields["name"].string());
      edit.Set(twins.back(), std::move(fields));
    } else if (kind == NodeKind::kLayerBox) {
      twins.push_back(node.Parent() / edit.Get(node.Parent()).items().size());
      edit.Insert(node.Parent(), std::move(fields));
    } else {
      twins.push_back(AppendNode(edit, kind, part, std::move(fields)));
    }
  }
  edit.Select(std::move(twins));
}

}  // namespace emberbox::editor
