#include "effects/emitter_edits.h"

#include <QRegularExpression>
#include <algorithm>

#include "document/rewrite.h"
#include "document/strings.h"
#include "emberbox/internal/source.h"

namespace emberbox::editor {
namespace {

const JsonPath kEmitters{"emitters"};

constexpr auto kStarters = std::to_array<Starter>({
    {"Plain", R"({"name": "emitter", "spawn": {"rate": 20},
       "shape": {"type": "cone", "radius": 0.1, "angle": 40},
       "init": {"lifetime": 1, "speed": 1, "size": 0.1}, "look": {"color": "#ffffff"}})"},
    {"Flames",
     R"({"name": "flames", "spawn": {"rate": 60}, "shape": {"type": "disc", "radius": 0.18},
       "init": {"lifetime": {"min": 0.5, "max": 0.9}, "velocity": [0, 0.5, 0], "size": 0.26},
       "motion": {"acceleration": [0, 1.4, 0]},
       "look": {"size": {"curve": [[0, 0.6], [0.2, 1], [1, 0.1]]}, "blend": "add",
         "color": {"gradient": [[0, "#ffc85a70"], [0.4, "#f0601880"], [1, "#80100000"]]}}})"},
    {"Smoke", R"({"name": "smoke", "spawn": {"rate": 9},
       "shape": {"type": "disc", "radius": 0.12, "offset": [0, 0.5, 0]},
       "init": {"lifetime": {"min": 1.8, "max": 2.6}, "velocity": [0, 0.55, 0], "size": 0.3},
       "motion": {"forces": [{"type": "curl", "strength": 0.25}]},
       "look": {"size": {"curve": [[0, 0.6], [1, 2]]},
         "color": {"gradient": [[0, "#30303000"], [0.2, "#40404070"], [1, "#a0a0a000"]]}}})"},
    {"Sparks", R"({"name": "sparks", "spawn": {"rate": 25, "random": true},
       "shape": {"type": "cone", "radius": 0.1, "angle": 50},
       "init": {"lifetime": {"min": 0.5, "max": 1}, "speed": {"min": 1.5, "max": 3}, "size": 0.025},
       "motion": {"acceleration": [0, -4, 0], "drag": 0.5},
       "look": {"color": {"fadeOut": "#ffd070"}, "stretch": 0.04, "blend": "add"}})"},
    {"Burst", R"({"name": "burst", "spawn": {"bursts": [{"count": 60}]},
       "shape": {"type": "sphere", "radius": 0.1, "offset": [0, 0.8, 0]},
       "init": {"lifetime": {"min": 0.6, "max": 1.1}, "speed": {"min": 2, "max": 3}, "size": 0.08},
       "motion": {"drag": 3}, "look": {"size": {"curve": "easeOut"}, "color": "#8fd8ff"}})"},
    {"Motes", R"({"name": "motes", "spawn": {"rate": 15},
       "shape": {"type": "box", "size": [2, 1.5, 2], "offset": [0, 0.75, 0]},
       "init": {"lifetime": {"min": 2, "max": 3}, "size": 0.04},
       "motion": {"forces": [{"type": "curl", "strength": 0.4}], "drag": 1},
       "look": {"color": "#e8ff90", "blend": "add",
         "alpha": {"curve": [[0, 0], [0.5, 1], [1, 0]], "interpolation": "cubic"}}})"},
    {"For Events", R"({"name": "pieces", "shape": {"type": "sphere", "radius": 0.05},
       "init": {"lifetime": 0.5, "speed": 1, "size": 0.05}, "look": {"color": {"fadeOut": "#ffffff"}}})"},
});

void FindTexts(const Json& value, const JsonPath& path,
               std::vector<std::pair<JsonPath, std::string>>& found) {
  if (value.is_string()) found.emplace_back(path, value.string());
  for (std::size_t i = 0; i < value.items().size(); ++i) FindTexts(value[i], path / i, found);
  for (const JsonMember& member : value.members())
    FindTexts(member.value, path / member.key, found);
}

/// An emitter with no name goes by its place, which is about to change.
void WriteNames(Edit& edit) {
  for (const std::string& name : edit.Names(kEmitters)) {
    if (!edit.Has(kEmitters / name / "name")) edit.Set(kEmitters / name / "name", name);
  }
}

}  // namespace

Json JsonOf(std::string_view text) {
  Diagnostics ignored;
  const Source source({}, text, ignored);
  return WithoutSpans(ParseJson(source, DuplicateKeys::kAllow, ignored).value_or(Json()));
}

std::optional<JsonPath> CurrentEmitter(const Document& document) {
  JsonPath path = document.current().First(2);
  if (path.size() < 2 || path.key(0) != "emitters" || !document.Get(path).is_object()) return {};
  return path;
}

std::span<const Starter> EmitterStarters() { return kStarters; }

void AddEmitters(Document& document, std::span<const Json> emitters, const QString& label) {
  document.Change(label, [&](Edit& edit) {
    Selection added;
    for (Json emitter : emitters) {
      const std::string& wanted = emitter["name"].string();
      const std::string name = edit.FreeName(kEmitters, wanted.empty() ? "emitter" : wanted);
      emitter.Set("name", name);
      edit.Insert(kEmitters, std::move(emitter));
      added.push_back(kEmitters / name);
    }
    edit.Select(std::move(added));
  });
}

Json::Array SelectedEmitters(const Document& document) {
  Json::Array emitters;
  for (const JsonPath& path : document.selection()) {
    if (path.size() != 2 || path.key(0) != "emitters") continue;
    emitters.push_back(WithoutSpans(document.Get(path)));
  }
  return emitters;
}

void RemoveSelectedEmitters(Document& document) {
  const Selection selection = document.selection();
  document.Change(QObject::tr("Delete emitter"), [&](Edit& edit) {
    for (const JsonPath& path : selection) {
      if (path.size() != 2 || path.key(0) != "emitters") continue;
      WriteNames(edit);
      edit.Remove(path);
    }
    edit.Select({});
  });
}

bool RenameInEffect(Edit& edit, const JsonPath& path, const std::string& name) {
  const std::string from = path.back().key;
  if (name.empty() || !edit.Rename(path, name)) return false;
  if (path.size() != 2) return true;
  const std::string_view list = path.key(0);
  const QRegularExpression variable(
      R"(\b(v|variable|q|query)\.)" + QRegularExpression::escape(FromUtf8(from)) + R"((?![\w.]))",
      QRegularExpression::CaseInsensitiveOption);
  const auto renamed = [&](const JsonPath& place, const std::string& text) {
    if (list == "params" || list == "curves") {
      return FromUtf8(text).replace(variable, "\\1." + FromUtf8(name)).toStdString();
    }
    if (text != from) return text;
    const FieldInfo info = edit.Describe(place);
    if (info.field == nullptr) return text;
    const std::string& field = info.field->name;
    const bool refers = list == "emitters" ? field == "emit" && !edit.Has(place.Parent() / "effect")
                        : list == "events" ? field == "do" || field == "sequence" ||
                                                 field == "choose" || field == "events"
                                           : field == "entry" || info.type->name == "Color";
    return refers ? name : text;
  };
  std::vector<std::pair<JsonPath, std::string>> texts;
  for (const char* top : {"curves", "events"}) FindTexts(edit.Get({top}), {top}, texts);
  for (const std::string& emitter : edit.Names(kEmitters)) {
    FindTexts(edit.Get(kEmitters / emitter), kEmitters / emitter, texts);
  }
  for (const auto& [place, text] : texts) edit.Set(place, renamed(place, text));
  return true;
}

void RenameEmitter(Document& document, const std::string& from, const std::string& to) {
  if (from == to || to.empty()) return;
  document.Change(QObject::tr("Rename emitter"), [&](Edit& edit) {
    if (std::ranges::count(edit.Names(kEmitters), to) > 0) {
      edit.Refuse(QObject::tr("There is already an emitter named “%1”.").arg(FromUtf8(to)));
    } else if (!RenameInEffect(edit, kEmitters / from, to)) {
      edit.Refuse(QObject::tr("An emitter from the base keeps its name. Duplicate it instead."));
    }
    edit.Select({kEmitters / to});
  });
}

void MoveEmitter(Document& document, const std::string& name, int places) {
  document.Change(QObject::tr("Move emitter"), [&](Edit& edit) {
    const std::vector<std::string> names = edit.Names(kEmitters);
    const std::ptrdiff_t to = std::ranges::find(names, name) - names.begin() + places;
    if (to < 0 || to >= std::ssize(names)) return;
    WriteNames(edit);
    if (!edit.Move(kEmitters / name, to)) {
      edit.Refuse(QObject::tr("The base decides the order of its emitters."));
    }
  });
}

}  // namespace emberbox::editor
