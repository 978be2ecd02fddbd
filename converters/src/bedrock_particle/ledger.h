#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/format.h"
#include "emberbox/internal/json.h"

namespace emberbox::converters::bedrock_particle {

class Ledger;

/// One object of an effect definition, which notes the fields that the writer takes from it.
class Fields {
 public:
  Fields(Ledger& ledger, const Json& json, const format::Type& type);

  /// This does not count as taking it.
  [[nodiscard]] bool Has(std::string_view field) const { return json_->Has(field); }
  /// The field's value, else its default, else null.
  const Json& operator[](std::string_view field) const;
  /// For fields that make no difference in Bedrock.
  void Skip(std::initializer_list<std::string_view> fields) const;

  [[nodiscard]] Fields Child(std::string_view field) const;
  [[nodiscard]] std::vector<Fields> Children(std::string_view field) const;
  [[nodiscard]] const Json& json() const { return *json_; }

 private:
  Ledger* ledger_;
  const Json* json_;
  const format::Type* type_;
};

/// Knows which fields the writer took, so that it can warn of all others. A field that is added to
/// our format later is therefore reported without a change here.
class Ledger {
 public:
  explicit Ledger(Diagnostics& diagnostics);

  /// `type` is a name in EffectFormat(), such as "Emitter". `json` must outlive this.
  [[nodiscard]] Fields Open(const Json& json, std::string_view type);

  /// "Bedrock cannot express FEATURE", and what happens instead.
  void Lose(const Json& place, std::string_view feature, std::string_view outcome = "") const;
  void ReportUntaken() const;

 private:
  friend class Fields;

  Diagnostics* diagnostics_;
  std::map<std::string_view, const format::Type*> types_;
  std::map<const Json*, const format::Type*> opened_;
  std::set<const Json*> taken_;
};

}  // namespace emberbox::converters::bedrock_particle
