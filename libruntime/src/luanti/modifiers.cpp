#include "luanti/modifiers.h"

#include <algorithm>
#include <charconv>

#include "emberbox/internal/image.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"

namespace emberbox::luanti {
namespace {

constexpr std::uint32_t kLargestResize = 2048;

/// The named colours of CSS.
constexpr std::string_view kNamedColors =
    " aliceblue=f0f8ff antiquewhite=faebd7 aqua=00ffff aquamarine=7fffd4 azure=f0ffff"
    " beige=f5f5dc bisque=ffe4c4 black=000000 blanchedalmond=ffebcd blue=0000ff"
    " blueviolet=8a2be2 brown=a52a2a burlywood=deb887 cadetblue=5f9ea0 chartreuse=7fff00"
    " chocolate=d2691e coral=ff7f50 cornflowerblue=6495ed cornsilk=fff8dc crimson=dc143c"
    " cyan=00ffff darkblue=00008b darkcyan=008b8b darkgoldenrod=b8860b darkgray=a9a9a9"
    " darkgreen=006400 darkkhaki=bdb76b darkmagenta=8b008b darkolivegreen=556b2f"
    " darkorange=ff8c00 darkorchid=9932cc darkred=8b0000 darksalmon=e9967a darkseagreen=8fbc8f"
    " darkslateblue=483d8b darkslategray=2f4f4f darkturquoise=00ced1 darkviolet=9400d3"
    " deeppink=ff1493 deepskyblue=00bfff dimgray=696969 dodgerblue=1e90ff firebrick=b22222"
    " floralwhite=fffaf0 forestgreen=228b22 fuchsia=ff00ff gainsboro=dcdcdc ghostwhite=f8f8ff"
    " gold=ffd700 goldenrod=daa520 gray=808080 green=008000 greenyellow=adff2f honeydew=f0fff0"
    " hotpink=ff69b4 indianred=cd5c5c indigo=4b0082 ivory=fffff0 khaki=f0e68c lavender=e6e6fa"
    " lavenderblush=fff0f5 lawngreen=7cfc00 lemonchiffon=fffacd lightblue=add8e6"
    " lightcoral=f08080 lightcyan=e0ffff lightgoldenrodyellow=fafad2 lightgray=d3d3d3"
    " lightgreen=90ee90 lightpink=ffb6c1 lightsalmon=ffa07a lightseagreen=20b2aa"
    " lightskyblue=87cefa lightslategray=778899 lightsteelblue=b0c4de lightyellow=ffffe0"
    " lime=00ff00 limegreen=32cd32 linen=faf0e6 magenta=ff00ff maroon=800000"
    " mediumaquamarine=66cdaa mediumblue=0000cd mediumorchid=ba55d3 mediumpurple=9370db"
    " mediumseagreen=3cb371 mediumslateblue=7b68ee mediumspringgreen=00fa9a"
    " mediumturquoise=48d1cc mediumvioletred=c71585 midnightblue=191970 mintcream=f5fffa"
    " mistyrose=ffe4e1 moccasin=ffe4b5 navajowhite=ffdead navy=000080 oldlace=fdf5e6"
    " olive=808000 olivedrab=6b8e23 orange=ffa500 orangered=ff4500 orchid=da70d6"
    " palegoldenrod=eee8aa palegreen=98fb98 paleturquoise=afeeee palevioletred=db7093"
    " papayawhip=ffefd5 peachpuff=ffdab9 peru=cd853f pink=ffc0cb plum=dda0dd powderblue=b0e0e6"
    " purple=800080 rebeccapurple=663399 red=ff0000 rosybrown=bc8f8f royalblue=4169e1"
    " saddlebrown=8b4513 salmon=fa8072 sandybrown=f4a460 seagreen=2e8b57 seashell=fff5ee"
    " sienna=a0522d silver=c0c0c0 skyblue=87ceeb slateblue=6a5acd slategray=708090 snow=fffafa"
    " springgreen=00ff7f steelblue=4682b4 tan=d2b48c teal=008080 thistle=d8bfd8 tomato=ff6347"
    " turquoise=40e0d0 violet=ee82ee wheat=f5deb3 white=ffffff whitesmoke=f5f5f5 yellow=ffff00"
    " yellowgreen=9acd32";

/// Removes and returns what comes before `separator`, or all.
std::string_view Next(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

/// Two whole numbers from `least` to `most`. Like Luanti, it ignores what follows their digits.
std::optional<std::array<std::uint32_t, 2>> Pair(std::string_view text, char separator,
                                                 std::uint32_t least, std::uint32_t most) {
  std::array<std::uint32_t, 2> pair{};
  for (std::uint32_t& number : pair) {
    const std::string_view digits = Trim(Next(text, separator));
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (read.ec != std::errc() || number < least || number > most) return std::nullopt;
  }
  return pair;
}

std::optional<Modifier> ParseModifier(std::string_view step) {
  using Kind = Modifier::Kind;
  const std::string_view name = Next(step, ':');
  const std::string_view first = Next(step, ':');
  if (name == "[sheet") {
    const auto size = Pair(first, 'x', 1, limits::kTextureSide);
    const auto cell = Pair(step, ',', 0, limits::kTextureSide);
    if (!size || !cell || (*cell)[0] >= (*size)[0] || (*cell)[1] >= (*size)[1]) return {};
    return Modifier{Kind::kSheet, *size, *cell};
  }
  if (name == "[resize") {
    const auto size = Pair(first, 'x', 1, kLargestResize);
    return size ? std::optional(Modifier{Kind::kResize, *size}) : std::nullopt;
  }
  const std::optional<Rgba> color = ParseColorString(first);
  if (!color || (name != "[multiply" && name != "[colorize")) return std::nullopt;
  const double ratio = std::clamp(ParseNumber(step).value_or((*color)[3]), 0.0, 255.0);
  return Modifier{.kind = name == "[multiply" ? Kind::kMultiply : Kind::kColorize,
                  .color = *color,
                  .ratio = static_cast<int>(ratio),
                  .keeps_alpha = step == "alpha"};
}

/// Splits at each "^" that is neither escaped nor within brackets. Brackets around the first step
/// change nothing, so they are looked through.
std::vector<std::string_view> Steps(std::string_view text) {
  std::vector<std::string_view> steps;
  std::size_t leading = std::min(text.find_first_not_of('('), text.size());
  std::size_t begin = leading;
  std::size_t depth = 0;
  for (std::size_t i = begin; i <= text.size(); ++i) {
    const char c = i < text.size() ? text[i] : '^';
    const bool closes_leading = c == ')' && depth == 0 && leading > 0;
    if (closes_leading || (c == '^' && (depth == 0 || i == text.size()))) {
      if (i > begin) steps.push_back(text.substr(begin, i - begin));
      begin = i + 1;
      leading -= closes_leading ? 1 : 0;
    } else if (c == '\\' && i + 1 < text.size()) {
      ++i;
    } else if (c == '(' || (c == ')' && depth > 0)) {
      depth = c == '(' ? depth + 1 : depth - 1;
    }
  }
  return steps;
}

void Recolor(const Modifier& modifier, std::span<std::uint8_t, 4> texel) {
  const bool multiplies = modifier.kind == Modifier::Kind::kMultiply;
  if (!multiplies && texel[3] == 0) return;
  for (std::size_t c = 0; c < (multiplies ? 3 : 4); ++c) {
    const int given = modifier.color[c];
    int value = (given * modifier.ratio + texel[c] * (255 - modifier.ratio) + 127) / 255;
    if (modifier.keeps_alpha) value = given;
    if (multiplies || (modifier.keeps_alpha && c == 3)) value = texel[c] * given / 255;
    texel[c] = static_cast<std::uint8_t>(value);
  }
}

}  // namespace

std::optional<Rgba> ParseColorString(std::string_view text) {
  std::string name = ToLower(Next(text, '#'));
  std::string digits(text);
  if (!name.empty()) {
    if (const std::size_t grey = name.find("grey"); grey != std::string::npos) name[grey + 2] = 'a';
    const std::size_t at = kNamedColors.find(' ' + name + '=');
    if (at == std::string_view::npos || digits.size() > 2) return std::nullopt;
    if (digits.size() == 1) digits += digits;
    digits.insert(0, kNamedColors.substr(at + name.size() + 2, 6));
  }
  const std::size_t width = digits.size() > 4 ? 2 : 1;
  if (digits.size() != 3 * width && digits.size() != 4 * width) return std::nullopt;
  Rgba color{0, 0, 0, 255};
  for (std::size_t c = 0; c * width < digits.size(); ++c) {
    const char* const begin = digits.data() + c * width;
    std::uint8_t value = 0;
    if (std::from_chars(begin, begin + width, value, 16).ptr != begin + width) return std::nullopt;
    color[c] = width == 1 ? value * 17 : value;
  }
  return color;
}

TextureString ParseTextureString(std::string_view text) {
  TextureString parsed;
  for (const std::string_view step : Steps(text)) {
    if (parsed.file.empty() && !step.starts_with('[') && !step.starts_with('(')) {
      parsed.file = step;
    } else if (const std::optional<Modifier> modifier = ParseModifier(step)) {
      parsed.modifiers.push_back(*modifier);
    } else {
      parsed.unsupported.emplace_back(step);
    }
  }
  return parsed;
}

Texture Apply(const Modifier& modifier, const Texture& image) {
  const std::array<std::uint32_t, 2> from{image.width, image.height};
  std::array<std::uint32_t, 2> to = modifier.kind == Modifier::Kind::kResize ? modifier.size : from;
  const bool crops = modifier.kind == Modifier::Kind::kSheet;
  for (std::size_t i = 0; crops && i < 2; ++i) to[i] = std::max(from[i] / modifier.size[i], 1U);
  const auto source = [&](std::size_t axis, std::size_t at) {
    if (!crops) return at * from[axis] / to[axis];
    return std::min<std::size_t>(modifier.cell[axis] * to[axis] + at, from[axis] - 1);
  };
  Bytes rgba(std::size_t{4} * to[0] * to[1]);
  const bool recolors = !crops && modifier.kind != Modifier::Kind::kResize;
  for (std::size_t y = 0; y < to[1]; ++y) {
    for (std::size_t x = 0; x < to[0]; ++x) {
      const std::span<std::uint8_t, 4> texel(&rgba[4 * (y * to[0] + x)], 4);
      std::copy_n(&image.rgba[4 * (source(1, y) * from[0] + source(0, x))], 4, texel.begin());
      if (recolors) Recolor(modifier, texel);
    }
  }
  return MakeTexture(image.name, to[0], to[1], std::move(rgba));
}

}  // namespace emberbox::luanti
