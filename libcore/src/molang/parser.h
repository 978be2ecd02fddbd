#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

#include "emberbox/internal/molang.h"
#include "molang/lexer.h"

namespace emberbox::molang {

struct Syntax {
  enum class Kind : std::uint8_t {
    kNumber,
    kString,
    kName,  ///< With children, a query that was given arguments.
    kThis,
    kCall,  ///< math.`text`
    kNegate,
    kNot,
    kChain,  ///< Children of one precedence, left to right, each joined by its `joiner`.
    kCondition,
    kCoalesce,
    kAssign,  ///< To the name in `space` and `text`.
    kBlock,
    kLoop,
    kBreak,
    kContinue,
    kReturn,
    kNeedsEntities,  ///< `text` names the feature.
  };

  Kind kind = Kind::kNumber;
  std::size_t offset = 0;
  std::string text;
  float number = 0;
  Space space = Space::kVariable;
  std::string joiner;
  std::vector<Syntax> children;
};

/// A lone expression, or a kBlock if the text has a semicolon.
[[nodiscard]] tl::expected<Syntax, SyntaxError> Parse(std::string_view text);

/// "v.name" and so on.
[[nodiscard]] std::string Spell(Space space, std::string_view name);

}  // namespace emberbox::molang
