#include "compile/formulas.h"

#include <algorithm>

#include "compile/build.h"
#include "emberbox/anim_overrides.h"
#include "emberbox/internal/node_math.h"
#include "emberbox/internal/random.h"

namespace emberbox::model {

using molang::Space;
using vm::Node;

Site Site::Within(std::string_view name) const {
  return {unit, locals, random::HashName(name, key)};
}

Site Site::Within(std::size_t index) const {
  return {unit, locals, random::Hash(key, static_cast<std::uint32_t>(index))};
}

Node Formulas::Compile(const Json& value, const Site& site, std::size_t axis,
                       std::optional<Node> this_value) {
  const Json& item = value.is_array() ? value[axis] : value;
  site_ = value.is_array() ? site.Within(axis) : site;
  place_ = item.span();
  this_value_ = this_value;
  read_time_ = false;
  const Node node = molang::Compile(item, site_.key, *this, graph_, build_.diagnostics);
  // Only a loop is not folded.
  return mode_ == Mode::kFixed && !node.constant() ? graph_.Constant(graph_.Evaluate(node)) : node;
}

Node Formulas::Define(std::uint32_t index) {
  const Symbol& symbol = build_.symbols[index];
  read_time_ = false;
  Node value = symbol.formula != nullptr ? Compile(*symbol.formula, symbol.site)
                                         : graph_.Constant(molang::kUnset);
  bool yields_to_row = symbol.kept && mode_ == Mode::kDefaults;
  if (symbol.setting != kNoIndex) {
    const SettingRecord& setting = build_.tables.settings[symbol.setting];
    if (static_cast<SettingType>(setting.type) == SettingType::kInteger) value = Trunc(value);
    value = Clamp(value, setting.min, setting.max);
    if (mode_ != Mode::kFixed && value.constant()) value = graph_.LoadFinite(symbol.row);
    yields_to_row = mode_ != Mode::kFixed;
  }
  if (yields_to_row) {
    const Node held = graph_.Load(symbol.row);
    value = Select(Equal(held, held), held, value);
  }
  values_[index] = value;
  return value;
}

Node Formulas::ValueOf(std::uint32_t index) {
  const Symbol& symbol = build_.symbols[index];
  read_time_ |= symbol.timed;
  if (const auto found = values_.find(index); found != values_.end()) return found->second;
  if (mode_ == Mode::kFixed || symbol.row == kNoIndex) return graph_.Constant(symbol.initial);
  return symbol.setting != kNoIndex ? graph_.LoadFinite(symbol.row) : graph_.Load(symbol.row);
}

std::optional<Node> Formulas::ReadBuiltIn(const std::string& name) {
  const auto row = [&](Row id) {
    read_time_ = true;
    return plays() ? graph_.LoadFinite(id) : graph_.Constant(0);
  };
  if (name == "life_time") return row(kLifeTimeRow);
  if (name == "delta_time") return row(kDeltaTimeRow);
  if (name == "anim_time") return row(mode_ == Mode::kClip ? kClipTimeRow : kLifeTimeRow);
  if (name == "anim_length" && mode_ == Mode::kClip) return row(kClipLengthRow);
  constexpr std::string_view kOverride = "override.";
  if (name.starts_with(kOverride)) {
    if (const auto bit = FindAnimOverride(std::string_view(name).substr(kOverride.size()))) {
      const auto mask = static_cast<float>(MaskOf(*bit));
      return Mod(row(kOverridesRow), 2 * mask) >= mask;
    }
  }
  return std::nullopt;
}

std::optional<Node> Formulas::Read(Space space, const std::string& name) {
  if (space == Space::kVariable) {
    for (std::size_t i = site_.locals.size(); i-- > 0;) {
      const Local& local = site_.locals[i];
      if (local.name == name) return graph_.Constant(static_cast<float>(local.value));
    }
    const auto symbol = site_.unit->variables.Find(name);
    return symbol ? std::optional(ValueOf(*symbol)) : std::nullopt;
  }
  if (space != Space::kQuery) return std::nullopt;
  if (const auto symbol = site_.unit->queries.Find(name)) return ValueOf(*symbol);
  if (const auto symbol = build_.inputs.Find(name)) return ValueOf(*symbol);
  if (const auto value = ReadBuiltIn(name)) return value;
  if (name.starts_with("override.")) return std::nullopt;
  return ValueOf(AddUndeclaredInput(build_, name, place_));
}

bool Formulas::Write(const std::string& name, Node value) {
  const auto symbol = site_.unit->variables.Find(name);
  if (mode_ < Mode::kRows || !symbol || build_.symbols[*symbol].row == kNoIndex) return false;
  values_[*symbol] = value;
  return true;
}

Node Formulas::RandomKey() {
  if (!plays()) return graph_.Bits(0);
  return graph_.Load(mode_ == Mode::kDefaults ? kInstanceKeyRow : key_row_);
}

std::vector<std::string> Formulas::Names(Space space) const {
  if (space == Space::kVariable) return site_.unit->variables.names();
  // Any other query is an input.
  std::vector<std::string> names;
  for (std::uint32_t bit = 0; space == Space::kQuery && bit < kAnimOverrideCount; ++bit) {
    names.push_back("override." + ToLower(AnimOverrideName(static_cast<AnimOverride>(bit))));
  }
  return names;
}

std::uint32_t Formulas::Finish(const Span& place, std::optional<Node> where) {
  if (mode_ >= Mode::kRows) {
    for (const auto& [index, value] : values_) {
      const std::uint32_t row = build_.symbols[index].row;
      graph_.Store(row, where ? Select(*where, value, graph_.Load(row)) : value);
    }
  }
  Result<vm::Program> program = graph_.Finish();
  if (!program) build_.diagnostics.Error(place, std::move(program.error()));
  if (!program || program->code.empty()) return kNoProgram;
  build_.programs.push_back(std::move(*program));
  return static_cast<std::uint32_t>(build_.programs.size() - 1);
}

}  // namespace emberbox::model
