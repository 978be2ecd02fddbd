#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/graph.h"
#include "emberbox/internal/json.h"

namespace emberbox::molang {

enum class Space : std::uint8_t { kVariable, kQuery, kContext, kTemp };

/// What a variable holds until it is assigned. It reads as 0, and `??` takes its right side.
inline constexpr float kUnset = std::numeric_limits<float>::quiet_NaN();

/// The number that the string literal 'text' stands for.
[[nodiscard]] float StringValue(std::string_view text);

/// What names mean where an expression stands. Names arrive in lower case with no prefix.
class Scope {
 public:
  virtual ~Scope() = default;

  /// The name's present value, which may be kUnset. Nothing if it is unknown, which warns.
  virtual std::optional<vm::Node> Read(Space space, const std::string& name) = 0;
  /// Gives `v.name` a new value. False if it cannot be assigned here, which is an error.
  virtual bool Write(const std::string& /*name*/, vm::Node /*value*/) { return false; }
  /// The value of `this`, where it has one.
  virtual std::optional<vm::Node> This() { return std::nullopt; }
  /// The key that math.random draws from: whose evaluation this is, and of which step.
  virtual vm::Node RandomKey() = 0;
  /// The known names, for "did you mean".
  [[nodiscard]] virtual std::vector<std::string> Names(Space /*space*/) const { return {}; }
};

/// Adds `value` (a number, a boolean, or Molang in a string) to `graph`. The result is always
/// finite. Problems are reported at their place inside the string, and then the result is 0.
///
/// `site` names the field (see random::HashName), which keeps its random draws apart from others'.
[[nodiscard]] vm::Node Compile(const Json& value, std::uint32_t site, Scope& scope,
                               vm::Graph& graph, Diagnostics& diagnostics);

struct NameUse {
  Space space = Space::kVariable;
  std::string name;
  bool assigned = false;
};

/// The names that `text` reads and assigns, temporaries aside; none if it does not parse.
[[nodiscard]] std::vector<NameUse> FindNames(std::string_view text);

/// Whether `name` can follow "v." or "q.".
[[nodiscard]] bool IsName(std::string_view name);

}  // namespace emberbox::molang
