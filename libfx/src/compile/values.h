#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compile/pass.h"

/// Lowers the four kinds of value: constants, expressions, ranges and curves.
namespace emberbox::fx {

using Node2 = std::array<Node, 2>;
using Node4 = std::array<Node, 4>;

/// `site` keeps the value's random draws apart from those of every other field.
[[nodiscard]] Node Scalar(Pass& pass, const Json& value, std::uint32_t site);

/// An object of the definition, whose fields are read as values in one pass.
class Fields {
 public:
  Fields(Pass& pass, const format::Record& record, std::uint32_t site)
      : pass_(&pass), record_(record), site_(site) {}
  /// One of the emitter's modules.
  Fields(Pass& pass, std::string_view module);

  [[nodiscard]] Pass& pass() const { return *pass_; }
  [[nodiscard]] const format::Record& record() const { return record_; }
  [[nodiscard]] bool Has(std::string_view field) const { return record_.Has(field); }
  const Json& operator[](std::string_view field) const { return record_[field]; }
  [[nodiscard]] std::uint32_t Site(std::string_view field) const;
  [[nodiscard]] Fields Child(std::string_view field) const;
  [[nodiscard]] std::vector<Fields> Children(std::string_view field) const;

  [[nodiscard]] Node Number(std::string_view field) const;
  [[nodiscard]] Node NumberOr(std::string_view field, float otherwise) const;
  /// As Number, with ranges drawn afresh on every step.
  [[nodiscard]] Node FreshNumber(std::string_view field) const;
  /// Item `index` of a field that is a tuple of values.
  [[nodiscard]] Node Item(std::string_view field, std::uint32_t index) const;
  /// A direction or a place: a range is drawn for each component.
  [[nodiscard]] Node3 Vector(std::string_view field) const;
  [[nodiscard]] Node3 FreshVector(std::string_view field) const;
  /// A factor for each axis: a value with no list in it is the same on all.
  [[nodiscard]] Node3 Factors3(std::string_view field) const;
  [[nodiscard]] Node2 Factors2(std::string_view field) const;
  [[nodiscard]] Node4 Color(std::string_view field) const;

  /// A number from 0 to 1 that the particle keeps for life.
  [[nodiscard]] Node Draw(std::string_view purpose) const;

  /// Warns if `field` is given though `reason` says that nothing reads it.
  void WarnIfGiven(std::string_view field, std::string_view reason) const;

 private:
  Pass* pass_;
  format::Record record_;
  std::uint32_t site_;
};

}  // namespace emberbox::fx
