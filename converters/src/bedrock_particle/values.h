#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bedrock_particle/ledger.h"
#include "bedrock_particle/term.h"
#include "bedrock_particle/worksheet.h"

namespace emberbox::converters::bedrock_particle {

/// One of our effect files, as one of the ways that it is started.
struct System {
  const Json* json = nullptr;            ///< From FlattenEffect.
  std::map<std::string, double> params;  ///< In lower case, with the values that they start at.
  std::string label;                     ///< For file names; empty for the input itself.

  [[nodiscard]] bool flat() const { return (*json)["dimensions"].integer(3) == 2; }
};

/// When Bedrock evaluates the field that a value goes into, which decides how a range is drawn.
enum class When : std::uint8_t {
  kEmitter,  ///< For the emitter; a range is drawn for the loop.
  kFiring,   ///< For the emitter; drawn each time.
  kOnce,     ///< At birth, and in one place only.
  kBirth,    ///< A value of the birth that may be evaluated several times, and must not change.
  kStep,     ///< All through the particle's life; drawn once.
  kFresh,    ///< The same, drawn each time.
};

using Term2 = std::array<Term, 2>;
using Term4 = std::array<Term, 4>;

/// Turns the values of one emitter into Molang for one output file.
class Values {
 public:
  Values(const System& system, const Json& emitter, Ledger& ledger);

  [[nodiscard]] Term Number(const Json& value, When when);
  /// A direction or place, whose ranges are drawn for each component.
  [[nodiscard]] Term3 Vector(const Json& value, When when);
  /// One value for all components, or one each.
  [[nodiscard]] Term2 Factors2(const Json& value, When when);
  [[nodiscard]] Term3 Factors3(const Json& value, When when);
  [[nodiscard]] Term4 Color(const Json& value, When when);
  /// The input of a curve or gradient, after its `start`, `repeat` and `mode`.
  [[nodiscard]] Term Progress(const Fields& curve, When when);
  /// Statements, ending in ";" unless there are none.
  [[nodiscard]] std::string Script(const Json& script, When when);

  /// For where Bedrock takes only a number. Warns of a value that is not a constant.
  [[nodiscard]] double Fixed(const Fields& owner, std::string_view field, When when);
  /// With params as they start, lasting random numbers at `share`, and all else at 0.
  [[nodiscard]] double Estimate(const Term& term, double share = 0.5) const;

  /// A value of the birth, in a form that stays the same all through the particle's life.
  [[nodiscard]] Term Lasting(const Term& term);
  /// Says what one of our built-in variables stands for.
  void Provide(const std::string& name, const Term& value) { provided_[name] = value; }
  /// Whether the emitter or a curve reads a variable whose name starts so.
  [[nodiscard]] bool Reads(std::string_view prefix) const;

  [[nodiscard]] Worksheet& sheet() { return sheet_; }
  [[nodiscard]] Ledger& ledger() const { return *ledger_; }
  [[nodiscard]] const System& system() const { return *system_; }

 private:
  /// One term, which stands for every component, or one for each.
  using Terms = std::vector<Term>;
  struct Slot {
    When when;
    std::size_t draws = 1;  ///< How many a range with single ends makes.
    bool color = false;
  };
  struct Key;

  Terms Lower(const Json& value, const Slot& slot);
  Terms LowerColor(const Json& value, const Slot& slot);
  Terms NamedColor(const Json& name, const Term& index) const;
  Terms Range(const Fields& range, const Slot& slot);
  Terms Curve(const Fields& curve, const Json& list, const Slot& slot);
  Key ReadKey(const Json& json, const Fields& curve, const Slot& slot);
  Term Sample(const std::vector<Key>& keys, std::size_t component, const Term& input, bool smooth);
  std::string Translate(const Json& text, When when);
  Term Variable(const std::string& name, const Json& place, When when);
  Term Builtin(const std::string& name, const Json& place, When when);

  const System* system_;
  Ledger* ledger_;
  Worksheet sheet_;
  std::map<std::string, const Json*> curves_;
  std::map<std::pair<std::string, When>, Term> curve_values_;
  std::map<std::string, Term> provided_;
  std::set<std::string> read_;
  std::set<std::string> changing_;  // Variables that a step or an event assigns.
  bool has_duration_;
};

}  // namespace emberbox::converters::bedrock_particle
