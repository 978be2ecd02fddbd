#include "compile/pass.h"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "compile/builtins.h"
#include "compile/values.h"
#include "emberbox/internal/program_io.h"
#include "emberbox/internal/random.h"
#include "emberbox/internal/text.h"

namespace emberbox::fx {
namespace {

constexpr std::array<const char*, 3> kAxes{".x", ".y", ".z"};
constexpr std::size_t kMaxCurveDepth = 16;
/// Curves that use each other can expand beyond any bound.
constexpr std::size_t kMaxNodes = 1'000'000;

}  // namespace

std::uint32_t EmitterBuild::Keep(const std::string& attribute) {
  const auto [column, added] = attribute_columns.try_emplace(attribute, out.particle_columns);
  if (!added) return column->second;
  ++out.particle_columns;
  if (!out.local && (attribute.starts_with("previous.") || attribute.starts_with("origin.") ||
                     attribute.starts_with("trail"))) {
    out.anchored.emplace_back(column->second, attribute.back() - 'x');
  }
  return column->second;
}

std::uint32_t EmitterBuild::Keep3(const std::string& attribute) {
  for (const char* axis : kAxes) Keep(attribute + axis);
  return Keep(attribute + kAxes[0]);
}

std::uint32_t EmitterBuild::AddEmitterColumns(std::uint32_t count) {
  return std::exchange(out.emitter_columns, out.emitter_columns + count);
}

Node3 Pass::Load3(Table table, std::uint32_t first) {
  return {Load(table, first), Load(table, first + 1), Load(table, first + 2)};
}

std::optional<Node> Pass::Find(const std::string& attribute) {
  if (const auto found = attributes_.find(attribute); found != attributes_.end()) {
    return found->second;
  }
  if (phase_ == Phase::kClock || phase_ == Phase::kBirth) return std::nullopt;
  const std::optional<Node> first = build_.birth->Find(attribute);
  if (!first) return std::nullopt;
  if (first->constant() && !build_.attribute_columns.contains(attribute)) {
    return Constant(*first->constant());
  }
  return Load(Table::kParticle, build_.Keep(attribute));
}

Node3 Pass::Get3(const std::string& attribute) {
  return {Get(attribute + kAxes[0]), Get(attribute + kAxes[1]), Get(attribute + kAxes[2])};
}

void Pass::Set(const std::string& attribute, Node value) {
  attributes_[attribute] = value;
  if (open_curves_.empty()) curve_values_.clear();
}

void Pass::Set3(const std::string& attribute, const Node3& value) {
  for (std::size_t axis = 0; axis < 3; ++axis) Set(attribute + kAxes[axis], value[axis]);
}

Node3 Pass::ToWorld(const Node3& direction) {
  const std::uint32_t first =
      phase_ == Phase::kDraw ? instance::kDrawRotation : instance::kRotation;
  const auto row = [&](std::uint32_t r) { return Load3(Table::kInstance, first + 3 * r); };
  return {Dot(row(0), direction), Dot(row(1), direction), Dot(row(2), direction)};
}

Node3 Pass::FromWorld(const Node3& direction) {
  const auto row = [&](std::uint32_t r) {
    return Load3(Table::kInstance, instance::kRotation + 3 * r);
  };
  return row(0) * direction[0] + row(1) * direction[1] + row(2) * direction[2];
}

Node3 Pass::EmitterPosition() {
  return build_.out.local ? Constant3(0, 0, 0) : Load3(Table::kInstance, instance::kPosition);
}

Node Pass::LastingKey() {
  if (each_step) return RandomKey();
  return phase_ == Phase::kClock ? Load(Table::kEmitter, emitter::kLoopKey) : Get("key");
}

Node Pass::RandomKey() {
  if (phase_ == Phase::kClock) return Load(Table::kEmitter, emitter::kStepKey);
  if (phase_ == Phase::kBirth) return Get("key");
  // A draw takes the stored age, so that two views and all the frames of one step agree.
  return Hash(Get("key"),
              phase_ == Phase::kDraw ? Load(Table::kParticle, particle::kTicks) : Get("ticks"));
}

stored::Port Pass::Publish(Node value) {
  if (value.constant()) return {-1, *Finite(value).constant()};
  const auto [column, added] = published_.try_emplace(value.id);
  if (added && phase_ == Phase::kClock) {
    column->second = static_cast<std::int32_t>(build_.AddEmitterColumns(1));
    StoreSelected(column->second, value);
  } else if (added) {
    column->second = static_cast<std::int32_t>(build_.out.scratch_columns++);
    graph_.Store(SlotId(Table::kScratch, column->second), value);
  }
  return {column->second, 0};
}

void Pass::StoreSelected(std::uint32_t column, Node value) {
  graph_.Store(SlotId(Table::kEmitter, column), Select(Load(Table::kEmitter, emitter::kSelected),
                                                       value, Load(Table::kEmitter, column)));
}

void Pass::Run(const Json& script, std::uint32_t site, Node condition) {
  if (script.is_null()) return;
  const Node outer = std::exchange(condition_, condition);
  static_cast<void>(Scalar(*this, script, site));
  condition_ = outer;
}

std::unique_ptr<fb::ProgramT> Pass::Finish() {
  for (const auto& [name, value] : emitter_values_) {
    StoreSelected(build_.emitter_variables.at(name), value);
  }
  for (const auto& [attribute, value] : attributes_) {
    const auto column = build_.attribute_columns.find(attribute);
    if (phase_ == Phase::kDraw || column == build_.attribute_columns.end()) continue;
    graph_.Store(SlotId(Table::kParticle, column->second), value);
  }
  const Result<vm::Program> program = graph_.Finish();
  if (!program) build_.diagnostics().Error(build_.definition.span(), program.error());
  return program && !program->code.empty() ? vm::StoreProgram(*program) : nullptr;
}

Node Pass::ReadShared(const std::string& name) {
  if (const auto value = emitter_values_.find(name); value != emitter_values_.end()) {
    return value->second;
  }
  if (const auto column = build_.emitter_variables.find(name);
      column != build_.emitter_variables.end()) {
    return Load(Table::kEmitter, column->second);
  }
  const auto param = build_.system.params.find(name);
  if (param == build_.system.params.end()) return Constant(molang::kUnset);
  const std::uint32_t slot = SlotId(Table::kInstance, instance::kParams + param->second);
  return build_.system.out.params[param->second]->declared ? graph_.LoadFinite(slot)
                                                           : graph_.Load(slot);
}

Node Pass::ReadCurve(const std::string& name, const Json& curve) {
  if (const auto known = curve_values_.find(name); known != curve_values_.end())
    return known->second;
  if (open_curves_.contains(name) || open_curves_.size() >= kMaxCurveDepth ||
      graph_.size() > kMaxNodes) {
    build_.diagnostics().Error(
        place, fmt::format("curve {} depends on itself, or on too many others", Quote(name)));
    return curve_values_[name] = Constant(0);
  }
  open_curves_.insert(name);
  const Span outer_place = place;
  const bool outer_each_step = std::exchange(each_step, false);
  const Node value = Scalar(*this, curve, random::HashName("curves." + name));
  each_step = outer_each_step;
  place = outer_place;
  open_curves_.erase(name);
  return curve_values_[name] = value;
}

std::optional<Node> Pass::Read(molang::Space space, const std::string& name) {
  if (space == molang::Space::kContext) return std::nullopt;
  if (IsBuiltin(name)) return ReadBuiltin(*this, name);
  SystemDefinition& system = build_.system;
  if (const auto curve = system.curves.find(name); curve != system.curves.end()) {
    return ReadCurve(name, *curve->second);
  }
  if (space == molang::Space::kQuery && !system.params.contains(name)) {
    stored::ParamT input;
    input.name = name;
    input.min = std::numeric_limits<float>::lowest();
    input.max = std::numeric_limits<float>::max();
    system.AddParam(std::move(input));
  }
  if (space == molang::Space::kQuery) {
    return Load(Table::kInstance, instance::kParams + system.params.at(name));
  }
  const bool per_particle = build_.particle_variables.contains(name);
  if (per_particle && phase_ != Phase::kClock) return Get(VariableAttribute(name));
  if (build_.emitter_variables.contains(name) || system.params.contains(name))
    return ReadShared(name);
  return std::nullopt;
}

bool Pass::Write(const std::string& name, Node value) {
  if (phase_ == Phase::kClock) {
    if (!build_.emitter_variables.contains(name)) return false;
    const Node changed = Select(condition_, value, ReadShared(name));
    emitter_values_[name] = changed;
  } else {
    const std::string attribute = VariableAttribute(name);
    if (!build_.particle_variables.contains(name)) return false;
    if (phase_ == Phase::kStep && !build_.attribute_columns.contains(attribute)) return false;
    Set(attribute, Select(condition_, value, Get(attribute)));
  }
  if (open_curves_.empty()) curve_values_.clear();
  return true;
}

std::vector<std::string> Pass::Names(molang::Space /*space*/) const {
  std::vector<std::string> names = BuiltinNames();
  for (const auto& more : {KeysOf(build_.system.params), KeysOf(build_.system.curves),
                           KeysOf(build_.emitter_variables)}) {
    names.insert(names.end(), more.begin(), more.end());
  }
  names.insert(names.end(), build_.particle_variables.begin(), build_.particle_variables.end());
  return names;
}

}  // namespace emberbox::fx
