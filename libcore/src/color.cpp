#include "emberbox/internal/color.h"

#include <charconv>

#include "emberbox/internal/text.h"

namespace emberbox {

std::optional<Vec4> ParseHexColor(std::string_view text) {
  text = Trim(text);
  if ((text.size() != 7 && text.size() != 9) || text[0] != '#') return std::nullopt;
  Vec4 color{1, 1, 1, 1};
  for (std::size_t channel = 0; channel < text.size() / 2; ++channel) {
    const char* digits = text.data() + 1 + 2 * channel;
    unsigned value = 0;
    if (std::from_chars(digits, digits + 2, value, 16).ptr != digits + 2) return std::nullopt;
    color[channel] = static_cast<float>(value) / 255;
  }
  return color;
}

}  // namespace emberbox
