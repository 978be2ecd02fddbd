#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compile/build.h"
#include "emberbox/internal/model_outline.h"

namespace emberbox::model {

/// Replaces the names in Molang that only this model gives a meaning to.
class Inliner {
 public:
  Inliner(const Build& build, const ModelInstance& instance);

  /// Does every string in `value`. `length` is that of the clip that it stands in.
  [[nodiscard]] outline::Portable Inline(Json value, const Site& site, float length = 0);

 private:
  void Visit(Json& value, const Site& site);
  std::string InlineText(std::string_view text, const Site& site);
  /// These give nothing for a name that stays.
  std::optional<std::string> Replacement(const std::string& word, const Site& site);
  [[nodiscard]] std::optional<std::string> BuiltIn(std::string_view name) const;
  std::optional<std::string> Definition(std::uint32_t index);

  const Build& build_;
  const ModelInstance& instance_;
  std::vector<bool> scripted_;  // By symbol: `prepare` or `update` assigns to it.
  float length_ = 0;
  int depth_ = 0;
  std::size_t inlined_ = 0;  // Characters, for the present string.
  std::string obstacle_;
};

}  // namespace emberbox::model
