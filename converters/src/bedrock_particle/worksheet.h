#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "bedrock_particle/term.h"
#include "emberbox/internal/json.h"

namespace emberbox::converters::bedrock_particle {

/// The working of one output file: temporaries, lasting random numbers and curves. Terms name these
/// by placeholders, which get their real names in the order that the finished file uses them. So
/// none is spent on a term that was folded away, and the order of C++ evaluation does not show.
class Worksheet {
 public:
  /// A number from 0 to 1 that stays the same for a particle, or for a loop of the emitter. Equal
  /// arguments give the same number.
  [[nodiscard]] Term Draw(const void* owner, std::string_view purpose, bool of_emitter = false);
  /// `term` under a short name, if it is long.
  [[nodiscard]] Term Share(const Term& term);
  /// The value of Molang that may be a list of statements.
  [[nodiscard]] Term Adopt(const std::string& text);
  /// A Bedrock curve, as its variable.
  [[nodiscard]] Term AddCurve(Json curve);
  /// A variable that gets the value of `term` at the particle's birth.
  [[nodiscard]] Term Keep(const Term& term);

  /// A field's value, with the statements that it needs.
  [[nodiscard]] Json Write(const Term& term) const;
  [[nodiscard]] Json Write(const Term3& vector) const;
  /// The same for statements.
  [[nodiscard]] std::string WriteScript(const std::string& script) const;
  /// The statements behind Keep, for the variables that `components` reads.
  [[nodiscard]] std::string KeptIn(const Json& components) const;

  /// Gives the placeholders their names, and returns the file's "curves".
  [[nodiscard]] Json Finish(Json& components, Json& events) const;

  /// Whether the word stands for a lasting random number.
  [[nodiscard]] static bool IsDraw(std::string_view name);

 private:
  void AppendNeeded(const std::string& text, std::set<std::string>& done, std::string& out) const;

  std::map<std::pair<const void*, std::string>, std::size_t> draws_;
  std::map<std::string, std::string> shared_;      // By the term's text.
  std::map<std::string, std::string> statements_;  // That set each temporary.
  std::map<std::string, std::string> originals_;   // Of adopted lists.
  std::map<std::string, Json> curves_;
  std::map<std::string, Term> kept_;
};

}  // namespace emberbox::converters::bedrock_particle
