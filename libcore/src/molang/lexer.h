#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

namespace emberbox::molang {

struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
};

struct Token {
  enum class Kind : std::uint8_t { kNumber, kString, kName, kSymbol, kEnd };

  Kind kind = Kind::kEnd;
  std::string text;  ///< A name is in lower case, with its dots; a string has no quotes.
  float number = 0;
  std::size_t offset = 0;
};

/// The last token is kEnd.
[[nodiscard]] tl::expected<std::vector<Token>, SyntaxError> Tokenize(std::string_view text);

}  // namespace emberbox::molang
