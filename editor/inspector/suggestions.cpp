#include "inspector/suggestions.h"

#include <algorithm>

#include "document/strings.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/molang_names.h"

namespace emberbox::editor {
namespace {

QStringList Framed(const std::vector<std::string>& names, const char* before = "",
                   const char* after = "") {
  QStringList list;
  for (const std::string& name : names) list << before + FromUtf8(name) + after;
  return list;
}

template <typename Items>
QStringList NamesOf(const Items& items) {
  QStringList list;
  for (const auto& item : items) list << FromUtf8(item.name);
  return list;
}

}  // namespace

QStringList ExpressionNames(const Document& document) {
  const Definition& definition = document.definition();
  QStringList names = Framed(definition.Names({"params"}), "v.");
  if (document.kind() == AssetKind::kModel) {
    names << Framed(definition.Names({"variables"}), "v.")
          << Framed(definition.Names({"inputs"}), "q.")
          << Framed({"anim_time", "life_time", "delta_time"}, "q.");
  } else {
    names << Framed(definition.Names({"curves"}), "v.") << Framed(EffectBuiltinNames(), "v.");
  }
  names << Framed(molang::FunctionNames(), "math.", "(");
  names.replaceInStrings("math.pi(", "math.pi");
  names.removeDuplicates();
  return names;
}

QStringList Referents(const Document& document, const JsonPath& path) {
  const format::Field* field = document.definition().Describe(path).field;
  if (field == nullptr || document.asset() == nullptr) return {};
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, field->name) > 0;
  };
  const Model* model = document.asset()->model.get();
  if (model == nullptr) {
    if (is({"emit"})) return Framed(document.definition().Names({"emitters"}));
    if (is({"do", "sequence", "choose"})) return Framed(document.definition().Names({"events"}));
    return is({"entry", "color"}) ? Framed(document.definition().Names({"colors"})) : QStringList();
  }
  if (is({"part", "parts", "parent", "head"})) return NamesOf(model->parts());
  if (is({"material"})) return NamesOf(model->materials());
  if (is({"layer", "hiddenBy"})) return NamesOf(model->layers());
  if (is({"locator"})) return NamesOf(model->locators());
  if (is({"clip"})) return NamesOf(model->clips());
  return is({"texOffs"}) ? NamesOf(model->map_tex()) : QStringList();
}

}  // namespace emberbox::editor
