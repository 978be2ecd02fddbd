#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/graph.h"
#include "emberbox/internal/molang.h"
#include "records.h"

namespace emberbox::model {

struct Build;
struct Unit;

/// The number of a repeated part's copy.
struct Local {
  std::string name;
  int value = 0;
};

/// Where an expression stands.
struct Site {
  Unit* unit = nullptr;
  std::span<const Local> locals;
  std::uint32_t key = 0;  ///< Keeps its random draws apart from others'.

  [[nodiscard]] Site Within(std::string_view name) const;
  [[nodiscard]] Site Within(std::size_t index) const;
};

/// A param, an input or a variable.
struct Symbol {
  std::string name;
  const Json* formula = nullptr;
  Site site;
  std::uint32_t setting = kNoIndex;
  std::uint32_t row = kNoIndex;  ///< None for a variable that is a constant.
  float initial = 0;
  bool assigned = false;
  bool kept = false;   ///< An instance keeps what is assigned to it.
  bool timed = false;  ///< It changes without any setting changing.
};

/// Builds one program from a model's expressions, and gives the names in them their meaning.
class Formulas final : private molang::Scope {
 public:
  enum class Mode : std::uint8_t {
    kFixed,     ///< Everything is a constant, with settings at their defaults.
    kShape,     ///< Only settings vary.
    kDefaults,  ///< Works out the symbols' formulas.
    kRows,      ///< Reads symbols from their rows, and may assign to them.
    kClip,      ///< The same, within a clip.
  };

  Formulas(Build& build, Mode mode) : build_(build), mode_(mode) {}

  [[nodiscard]] vm::Graph& graph() { return graph_; }

  /// `value` may be a list, which stands for its item `axis`.
  vm::Node Compile(const Json& value, const Site& site, std::size_t axis = 0,
                   std::optional<vm::Node> this_value = std::nullopt);

  /// Works out a symbol whose formula reads only symbols that are already defined.
  vm::Node Define(std::uint32_t index);
  vm::Node ValueOf(std::uint32_t index);

  /// Makes math.random draw once for each instance, not once for each step.
  void DrawOncePerInstance() { key_row_ = kInstanceKeyRow; }

  /// Whether the last expression read anything that changes without a setting changing.
  [[nodiscard]] bool read_time() const { return read_time_; }

  /// Adds the program to the build and returns its index. Assignments take effect in the lanes
  /// where `where` is not 0.
  std::uint32_t Finish(const Span& place, std::optional<vm::Node> where = std::nullopt);

 private:
  std::optional<vm::Node> Read(molang::Space space, const std::string& name) override;
  bool Write(const std::string& name, vm::Node value) override;
  std::optional<vm::Node> This() override { return this_value_; }
  vm::Node RandomKey() override;
  [[nodiscard]] std::vector<std::string> Names(molang::Space space) const override;

  std::optional<vm::Node> ReadBuiltIn(const std::string& name);
  [[nodiscard]] bool plays() const { return mode_ >= Mode::kDefaults; }

  Build& build_;
  Mode mode_;
  vm::Graph graph_;
  std::map<std::uint32_t, vm::Node> values_;  // By symbol.
  std::uint32_t key_row_ = kStepKeyRow;

  // Of the expression that is being compiled.
  Site site_;
  Span place_;
  std::optional<vm::Node> this_value_;
  bool read_time_ = false;
};

}  // namespace emberbox::model
