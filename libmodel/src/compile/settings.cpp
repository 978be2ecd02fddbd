// Params, inputs, variables and override bits.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "compile/build.h"
#include "emberbox/anim_overrides.h"

namespace emberbox::model {
namespace {

constexpr float kLargest = std::numeric_limits<float>::max();

std::uint32_t AddSymbol(Build& build, Symbol symbol) {
  build.symbols.push_back(std::move(symbol));
  return static_cast<std::uint32_t>(build.symbols.size() - 1);
}

void MakeSetting(Build& build, Symbol& symbol, SettingRecord setting) {
  setting.name = build.AddText(symbol.name);
  setting.row = symbol.row = build.AddRow();
  symbol.setting = static_cast<std::uint32_t>(build.tables.settings.size());
  build.tables.settings.push_back(setting);
}

/// Conforming makes a number of true and false, but the source still tells.
bool WrittenAsBool(const Json& value) {
  const Span& span = value.span();
  if (span.source == nullptr) return false;
  const std::string_view text = span.source->text().substr(span.begin, span.end - span.begin);
  return text == "true" || text == "false";
}

SettingRecord ReadSetting(Build& build, const Record& record, SettingKind kind) {
  const std::string& named = record["type"].string();
  SettingType type = named == "integer" ? SettingType::kInteger : SettingType::kNumber;
  if (named == "bool" || (named.empty() && WrittenAsBool(record["default"]))) {
    type = SettingType::kBool;
  }
  SettingRecord setting;
  setting.help = build.AddText(record["help"].string());
  setting.kind = static_cast<std::uint32_t>(kind);
  setting.type = static_cast<std::uint32_t>(type);
  setting.flags = SettingRecord::kDeclared;
  setting.min = record["min"].real(type == SettingType::kBool ? 0 : -kLargest);
  setting.max = record["max"].real(type == SettingType::kBool ? 1 : kLargest);
  const Json& initial = record["default"];
  if (setting.min > setting.max) {
    build.diagnostics.Error(record.span(), R"("min" is more than "max")");
    setting.max = setting.min;
  } else if (record.Has("default") && initial.is_number() &&
             (initial.real() < setting.min || initial.real() > setting.max)) {
    build.diagnostics.Warning(initial.span(),
                              "this default is outside the range, and is held to it");
  }
  return setting;
}

/// Enters a new symbol under the key of `member`; null if that cannot be.
Symbol* Declare(Build& build, Unit& unit, NameTable& table, const JsonMember& member) {
  const std::string name = ToLower(member.key);
  if (!molang::IsName(member.key)) {
    build.diagnostics.Error(
        member.key_span,
        Quote(member.key) + " cannot be read in an expression: use letters, digits and \"_\"");
    return nullptr;
  }
  if (!table.Add(name, static_cast<std::uint32_t>(build.symbols.size()))) {
    build.diagnostics.Error(member.key_span,
                            Quote(member.key) + " is already declared; letter case is ignored");
    return nullptr;
  }
  AddSymbol(build, {member.key, &member.value, unit.site().Within(name)});
  return &build.symbols.back();
}

void DeclareSettings(Build& build, Unit& unit) {
  const Record file = unit.file();
  const format::Type& type = FileFieldType("params");
  for (const JsonMember& member : file["params"].members()) {
    Symbol* symbol = Declare(build, unit, unit.variables, member);
    if (symbol == nullptr) continue;
    const Record record(member.value, type);
    symbol->formula = &record["default"];
    // The params of a carried model are the carrier's to give, so they are mere variables.
    if (!unit.carried())
      MakeSetting(build, *symbol, ReadSetting(build, record, SettingKind::kParam));
  }
  if (unit.carried()) {
    for (const JsonMember& given : (*unit.locator)["params"].members()) {
      const Json name = Json(ToLower(given.key)).At(given.key_span);
      if (const auto index = unit.variables.Require(name, "param", build.diagnostics)) {
        build.symbols[*index].formula = &given.value;
        build.symbols[*index].site = unit.carrier.Within(given.key);
      }
    }
  }
  for (const JsonMember& member : file["inputs"].members()) {
    if (unit.carried() && build.inputs.Find(ToLower(member.key))) continue;
    Symbol* symbol = Declare(build, unit, build.inputs, member);
    if (symbol == nullptr) continue;
    const Record record(member.value, type);
    symbol->formula = &record["default"];
    MakeSetting(build, *symbol, ReadSetting(build, record, SettingKind::kInput));
    build.declared_inputs.push_back(ToLower(member.key));
  }
}

/// Declares the variables that the expressions in `value` assign to.
void DeclareAssigned(Build& build, Unit& unit, const Json& value, bool kept) {
  for (const Json& item : value.items()) DeclareAssigned(build, unit, item, kept);
  for (const JsonMember& member : value.members()) {
    DeclareAssigned(build, unit, member.value, kept || member.key == "script");
  }
  if (value.string().find('=') == std::string::npos) return;
  for (const molang::NameUse& use : molang::FindNames(value.string())) {
    if (!use.assigned || use.space != molang::Space::kVariable) continue;
    if (!unit.variables.Find(use.name)) unit.variables.Set(use.name, AddSymbol(build, {use.name}));
    Symbol& symbol = build.symbols[*unit.variables.Find(use.name)];
    if (symbol.row == kNoIndex) symbol.row = build.AddRow();
    symbol.assigned = true;
    symbol.kept |= kept && symbol.setting == kNoIndex;
    if (kept && symbol.setting != kNoIndex) {
      build.diagnostics.Warning(
          value.span(),
          fmt::format("{} is a param, so it will not keep what a script assigns; move "
                      "it to \"variables\"",
                      Quote(use.name)));
    }
  }
}

void DeclareQueries(Build& build, Unit& unit) {
  const Json& tex_size = unit.file()["texSize"];
  unit.queries.Set("uv_width", AddSymbol(build, {"uv_width", &tex_size[0], unit.site()}));
  unit.queries.Set("uv_height", AddSymbol(build, {"uv_height", &tex_size[1], unit.site()}));
  if (unit.carried()) {
    const Json& aspect = build.made_up.emplace_back(unit.texture_aspect);
    unit.queries.Set("texture_aspect", AddSymbol(build, {"texture_aspect", &aspect, unit.site()}));
  }
}

std::vector<std::uint32_t> SymbolsReadBy(const Build& build, const Symbol& symbol) {
  std::vector<std::uint32_t> read;
  if (symbol.formula == nullptr || !symbol.formula->is_string()) return read;
  const Unit& unit = *symbol.site.unit;
  for (const molang::NameUse& use : molang::FindNames(symbol.formula->string())) {
    std::optional<std::uint32_t> index;
    if (use.space == molang::Space::kVariable) index = unit.variables.Find(use.name);
    if (use.space == molang::Space::kQuery) index = unit.queries.Find(use.name);
    if (use.space == molang::Space::kQuery && !index) index = build.inputs.Find(use.name);
    if (index) read.push_back(*index);
  }
  return read;
}

void Define(Build& build, std::uint32_t index) {
  Symbol& symbol = build.symbols[index];
  symbol.initial = *build.fixed.Define(index).constant();
  build.shape.Define(index);
  symbol.timed = build.shape.read_time() || (symbol.assigned && symbol.setting == kNoIndex);
  const vm::Node value = build.defaults.Define(index);
  vm::Graph& graph = build.defaults.graph();
  if (symbol.row == kNoIndex && !value.constant()) symbol.row = build.AddRow();
  if (symbol.row == kNoIndex) return;

  const bool derived = !value.SameAs(graph.Load(symbol.row));
  if (derived) graph.Store(symbol.row, value);
  if (symbol.kept) build.tables.kept_rows.push_back(symbol.row);
  if (symbol.setting != kNoIndex) {
    SettingRecord& setting = build.tables.settings[symbol.setting];
    setting.initial = symbol.initial + 0.0F;
    if (derived) setting.flags |= SettingRecord::kDerived;
  }
}

/// Defines the symbols from `first` on, each after those that it reads.
void DefineInOrder(Build& build, std::uint32_t first) {
  enum class Mark : std::uint8_t { kNew, kOpen, kDone };
  struct Visit {
    std::uint32_t symbol;
    std::vector<std::uint32_t> waits_for;
  };
  std::vector<Mark> marks(build.symbols.size() - first, Mark::kNew);
  std::vector<Visit> path;
  const auto enter = [&](std::uint32_t index) {
    // Inputs that turn up along the way have no formula.
    if (index < first || index - first >= marks.size()) return;
    Mark& mark = marks[index - first];
    const Symbol& symbol = build.symbols[index];
    if (mark == Mark::kOpen) {
      build.diagnostics.Error(
          symbol.formula->span(),
          fmt::format("{} depends on itself; to build on its last value, assign "
                      "to it in \"update\"",
                      Quote(symbol.name)));
    } else if (mark == Mark::kNew) {
      mark = Mark::kOpen;
      path.push_back({index, SymbolsReadBy(build, symbol)});
    }
  };
  for (std::uint32_t i = 0; i < marks.size(); ++i) {
    for (enter(first + i); !path.empty();) {
      Visit& visit = path.back();
      if (visit.waits_for.empty()) {
        Define(build, visit.symbol);
        marks[visit.symbol - first] = Mark::kDone;
        path.pop_back();
      } else {
        const std::uint32_t next = visit.waits_for.back();
        visit.waits_for.pop_back();
        enter(next);
      }
    }
  }
}

std::uint32_t ReadOverride(Build& build, const Json& name) {
  if (const auto bit = FindAnimOverride(name.string())) return MaskOf(*bit);
  std::vector<std::string> names;
  names.reserve(kAnimOverrideCount);
  for (std::uint32_t bit = 0; bit < kAnimOverrideCount; ++bit) {
    names.emplace_back(AnimOverrideName(static_cast<AnimOverride>(bit)));
  }
  build.diagnostics.Error(name.span(), "there is no override " + Quote(name.string()) +
                                           DidYouMean(name.string(), names));
  return 0;
}

}  // namespace

void DeclareSymbols(Build& build, Unit& unit) {
  const auto first = static_cast<std::uint32_t>(build.symbols.size());
  const Record file = unit.file();
  DeclareSettings(build, unit);
  for (const JsonMember& member : file["variables"].members()) {
    Declare(build, unit, unit.variables, member);
  }
  DeclareAssigned(build, unit, file["update"], true);
  DeclareAssigned(build, unit, file["prepare"], false);
  DeclareAssigned(build, unit, file["animations"], false);
  DeclareQueries(build, unit);
  DefineInOrder(build, first);
}

std::uint32_t AddUndeclaredInput(Build& build, const std::string& name,
                                 const std::optional<Span>& place) {
  constexpr std::size_t kMaxCompared = 256;
  if (place && build.inputs.size() < kMaxCompared) {
    std::vector<std::string> known = build.declared_inputs;
    known.insert(known.end(), {"anim_time", "life_time", "delta_time"});
    if (const std::string hint = DidYouMean(name, known); !hint.empty()) {
      build.diagnostics.Warning(*place, Quote("q." + name) + " is not among the inputs" + hint);
    }
  }
  const std::uint32_t index = AddSymbol(build, {name});
  Symbol& symbol = build.symbols[index];
  SettingRecord setting{
      .kind = static_cast<std::uint32_t>(SettingKind::kInput), .min = -kLargest, .max = kLargest};
  if (name == "texture_aspect") {
    setting.help = build.AddText("The texture's width over its height. It follows the skin.");
    setting.initial = symbol.initial = build.units[0].texture_aspect;
    build.tables.header.aspect_setting = static_cast<std::uint32_t>(build.tables.settings.size());
  } else if (name == "young") {
    setting.type = static_cast<std::uint32_t>(SettingType::kBool);
    setting.min = 0;
    setting.max = 1;
  }
  MakeSetting(build, symbol, setting);
  build.inputs.Set(name, index);
  return index;
}

std::uint32_t ReadOverrides(Build& build, const Json& value, const Site& site) {
  std::uint32_t mask = 0;
  const std::string text = ToLower(Trim(value.string()));
  if (value.is_array()) {
    for (const Json& name : value.items()) mask |= ReadOverride(build, name);
  } else if (value.is_number()) {
    mask = static_cast<std::uint32_t>(value.number());
  } else if (text.starts_with("0x")) {
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data() + 2, end, mask, 16);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      build.diagnostics.Error(value.span(), Quote(value.string()) + " is not a 32-bit mask");
    }
  } else if (text.find_first_of(".+*(") != std::string::npos) {
    mask = static_cast<std::uint32_t>(std::clamp(build.FixedNumber(value, site), 0.0F, 0x1p31F));
  } else {
    mask = ReadOverride(build, value);
  }
  return mask;
}

void FinishSettings(Build& build) {
  Header& header = build.tables.header;
  const Span& place = build.units[0].definition.fields.span();
  std::ranges::sort(build.tables.kept_rows);
  header.defaults = build.defaults.Finish(place);

  vm::Graph& graph = build.shape.graph();
  for (const vm::Node result : build.shape_results) {
    graph.Store(kShapeResult + header.shape_results++, result);
  }
  header.shape = build.shape.Finish(place);
  std::vector<bool> read(header.rows);
  for (const vm::Slot& slot : build.programs[header.shape].slots) {
    if (slot.id < kShapeResult) read[slot.id] = true;
  }
  for (SettingRecord& setting : build.tables.settings) {
    if (read[setting.row]) setting.flags |= SettingRecord::kStructural;
  }
}

}  // namespace emberbox::model
