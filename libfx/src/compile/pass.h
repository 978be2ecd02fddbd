#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compile/definition.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/node_math.h"
#include "slots.h"

namespace emberbox::fx {

using vm::Node;
using vm::Node3;

class Pass;

/// An emitter being compiled. Particles have attributes, by name: the birth pass gives each its
/// first value, and one gets a column only if a later pass needs it and it is not a constant.
struct EmitterBuild {
  EffectDefinition& effect;
  SystemDefinition& system;
  format::Record definition;
  std::uint32_t index;
  stored::EmitterT out;

  Pass* birth = nullptr;
  std::map<std::string, std::uint32_t> attribute_columns;
  std::map<std::string, std::uint32_t> emitter_variables;  ///< With their columns.
  std::set<std::string> particle_variables;
  std::set<std::string> stepped_attributes;  ///< The variables and flags that a step changes.

  [[nodiscard]] Diagnostics& diagnostics() const { return effect.diagnostics(); }
  [[nodiscard]] float tick_rate() const { return system.out.tick_rate; }

  /// Gives an attribute a column, which lets a step change it.
  std::uint32_t Keep(const std::string& attribute);
  /// The same for "name.x", "name.y" and "name.z", side by side.
  std::uint32_t Keep3(const std::string& attribute);
  std::uint32_t AddEmitterColumns(std::uint32_t count);
};

enum class Phase : std::uint8_t { kClock, kBirth, kStep, kDraw };

/// Builds one of an emitter's programs, and tells expressions what names mean there.
class Pass final : public molang::Scope {
 public:
  Pass(EmitterBuild& build, Phase phase) : build_(build), phase_(phase) {}

  [[nodiscard]] EmitterBuild& build() const { return build_; }
  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] vm::Graph& graph() { return graph_; }
  [[nodiscard]] float dt() const { return 1 / build_.tick_rate(); }

  Node Constant(float value) { return graph_.Constant(value); }
  Node3 Constant3(float x, float y, float z) { return {Constant(x), Constant(y), Constant(z)}; }
  Node Load(Table table, std::uint32_t column) { return graph_.Load(SlotId(table, column)); }
  Node3 Load3(Table table, std::uint32_t first);

  /// An attribute's present value. Nothing if birth has not come to it yet.
  std::optional<Node> Find(const std::string& attribute);
  Node Get(const std::string& attribute) { return Find(attribute).value(); }
  Node3 Get3(const std::string& attribute);
  /// On a step, the attribute must have been kept. On a draw, the value is not stored.
  void Set(const std::string& attribute, Node value);
  void Set3(const std::string& attribute, const Node3& value);

  /// A direction in the emitter's frame, along the world's axes; and the reverse.
  Node3 ToWorld(const Node3& direction);
  Node3 FromWorld(const Node3& direction);
  /// The emitter's place, measured as particles' are.
  Node3 EmitterPosition();

  /// What a range draws from: the same all through a particle's life, or an emitter's loop.
  Node LastingKey();

  /// Makes `value` a result that the runtime can read after this program.
  stored::Port Publish(Node value);
  /// Stores to an emitter column, in the selected rows only.
  void StoreSelected(std::uint32_t column, Node value);

  /// Runs statements, whose assignments take effect only where `condition` holds.
  void Run(const Json& script, std::uint32_t site, Node condition);

  /// Stores what has changed, and assembles the program. Null if it does nothing.
  std::unique_ptr<fb::ProgramT> Finish();

  std::optional<Node> Read(molang::Space space, const std::string& name) override;
  bool Write(const std::string& name, Node value) override;
  Node RandomKey() override;
  [[nodiscard]] std::vector<std::string> Names(molang::Space space) const override;

  /// The value that the emitter's variable or the param `name` has; kUnset if there is neither.
  Node ReadShared(const std::string& name);

  /// The expression being compiled, for problems that are found while looking up its names.
  Span place;
  /// Ranges draw afresh on every step.
  bool each_step = false;

 private:
  Node ReadCurve(const std::string& name, const Json& curve);

  EmitterBuild& build_;
  Phase phase_;
  vm::Graph graph_;
  std::map<std::string, Node> attributes_;
  std::map<std::string, Node> emitter_values_;
  std::map<std::string, Node> curve_values_;
  std::set<std::string> open_curves_;
  std::map<std::uint32_t, std::int32_t> published_;
  Node condition_ = graph_.Constant(1);
};

/// The attribute that holds the particle variable `name`.
inline std::string VariableAttribute(const std::string& name) { return "v." + name; }

}  // namespace emberbox::fx
