#include "skin/skin_readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"
#include "skin/skin.h"

namespace emberbox::converters::skin {
namespace {

using Words = std::vector<std::string_view>;

/// Removes the first line of `text` and returns its words. A property's name may end in a colon.
Words TakeLine(std::string_view& text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  Words words;
  while (!line.empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t:"));
    if (!word.empty()) words.push_back(word);
    line.remove_prefix(std::min(word.size() + 1, line.size()));
  }
  return words;
}

std::string Upper(std::string_view word) {
  std::string upper(word);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

class PropertyReader {
 public:
  PropertyReader(const Source& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics) {}

  Skin Read() {
    skin_.place = {&source_};
    bool has_any = false;
    for (std::string_view rest = source_.text(); !rest.empty();) {
      const Words words = TakeLine(rest);
      if (words.empty() || words[0].starts_with('#') || words[0].starts_with("//")) continue;
      has_any = ReadLine(words) || has_any;
    }
    if (!has_any) diagnostics_.Error(skin_.place, "there is no BOX, OFFSET or ANIM line here");
    return std::move(skin_);
  }

 private:
  [[nodiscard]] Span PlaceOf(std::string_view word) const {
    const auto begin = static_cast<std::uint32_t>(word.data() - source_.text().data());
    return {&source_, begin, begin + static_cast<std::uint32_t>(word.size())};
  }

  [[nodiscard]] double Number(std::string_view word) const {
    std::string text(word);
    std::ranges::replace(text, ',', '.');  // As it is saved in some locales.
    const std::optional<double> number = ParseNumber(text);
    if (!number) diagnostics_.Error(PlaceOf(word), Quote(word) + " is not a number");
    return number.value_or(0);
  }

  /// Returns whether it is a property of the model.
  bool ReadLine(const Words& words) {
    // What the game's menus show.
    constexpr std::array<std::string_view, 6> kLabels{"DISPLAYNAME", "DISPLAYNAMEID", "THEMENAME",
                                                      "THEMENAMEID", "GAME_FLAGS",    "FREE"};
    const std::string key = Upper(words[0]);
    if (key == "BOX") {
      ReadBox(words);
    } else if (key == "OFFSET") {
      ReadOffset(words);
    } else if (key == "ANIM") {
      ReadAnim(words);
    } else {
      if (std::ranges::count(kLabels, key) == 0) {
        diagnostics_.Warning(PlaceOf(words[0]),
                             fmt::format("the property {} is left out", Quote(words[0])));
      }
      return false;
    }
    return true;
  }

  void ReadBox(const Words& words) {
    if (words.size() < 10 || words.size() > 13) {
      return diagnostics_.Error(PlaceOf(words[0]),
                                "a BOX takes TYPE x y z w h d u v [armourMask [mirror [grow]]]");
    }
    Numbers<11> n{};
    for (std::size_t i = 2; i < words.size(); ++i) {
      const std::string word = Upper(words[i]);
      n[i - 2] = i > 9 && (word == "TRUE" || word == "FALSE") ? 0 : Number(words[i]);
    }
    skin_.boxes.push_back({.type = Upper(words[1]),
                           .origin = {n[0], n[1], n[2]},
                           .size = {n[3], n[4], n[5]},
                           .uv = {n[6], n[7]},
                           .armor = static_cast<unsigned>(std::clamp(n[8], 0.0, 65535.0)),
                           .mirror = n[9] == 1,
                           .grow = n[10],
                           .place = PlaceOf(words[1])});
  }

  void ReadOffset(const Words& words) {
    if (words.size() != 4 || Upper(words[2]) != "Y") {
      return diagnostics_.Error(PlaceOf(words[0]), "an OFFSET takes TYPE Y value");
    }
    skin_.offsets.push_back({Upper(words[1]), Number(words[3]), PlaceOf(words[1])});
  }

  void ReadAnim(const Words& words) {
    skin_.anim_place = PlaceOf(words.back());
    const std::string text = words.size() == 2 ? Upper(words[1]) : "";
    const char* const end = text.data() + text.size();
    if (text.starts_with("0X")) {
      const std::from_chars_result read = std::from_chars(text.data() + 2, end, skin_.anim, 16);
      if (read.ec == std::errc() && read.ptr == end) return;
    }
    if (text != "0") diagnostics_.Error(skin_.anim_place, "ANIM takes 0x and up to 8 hex digits");
  }

  const Source& source_;
  Diagnostics& diagnostics_;
  Skin skin_;
};

/// Little-endian values. Past the end they are 0, and `ended` says so.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  std::uint32_t Unsigned(std::size_t size) {
    ended_ = ended_ || rest_.size() < size;
    if (ended_) return 0;
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint32_t{rest_[i]} << (8 * i);
    rest_ = rest_.subspan(size);
    return value;
  }

  double Float() {
    const auto value = std::bit_cast<float>(Unsigned(4));
    finite_ = finite_ && std::isfinite(value);
    return value;
  }

  Point Triple() { return {Float(), Float(), Float()}; }

  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool finite() const { return finite_; }

 private:
  ByteView rest_;
  bool ended_ = false;
  bool finite_ = true;
};

Result<Skin> ParsePsm(ByteView bytes, const Span& place) {
  constexpr std::array<std::string_view, 17> kTypes{
      "HEAD",      "BODY",      "ARM0",  "ARM1",  "LEG0",   "LEG1",   "TOOL0", "TOOL1", "HELMET",
      "SHOULDER0", "SHOULDER1", "CHEST", "WAIST", "PANTS0", "PANTS1", "BOOT0", "BOOT1"};
  // A box has one bit for armour, which stands for whatever covers its part.
  constexpr std::array<unsigned, 6> kArmorOver{1, 2, 2, 2, 4, 4};
  if (!AsText(bytes).starts_with("psm")) return Failure("it does not start with \"psm\"");
  ByteReader in(bytes.subspan(3));
  if (const std::uint32_t version = in.Unsigned(1); version != 1 && !in.ended()) {
    return Failure(fmt::format("it is of version {}, and only version 1 is known", version));
  }
  Skin skin{.anim = in.Unsigned(4), .anim_place = place, .place = place};
  const std::uint32_t boxes = in.Unsigned(4);
  if (boxes > limits::kBoxes) return Failure(fmt::format("it has over {} boxes", limits::kBoxes));
  for (std::uint32_t i = 0; i < boxes && !in.ended(); ++i) {
    const std::uint32_t type = in.Unsigned(1);
    if (type >= kArmorOver.size()) return Failure(fmt::format("box {} is on no known part", i + 1));
    Skin::Box box{.type = std::string(kTypes[type]),
                  .origin = in.Triple(),
                  .size = in.Triple(),
                  .place = place};
    const std::uint32_t u = in.Unsigned(1);
    const std::uint32_t v = in.Unsigned(1);
    box.uv = {static_cast<double>(u & 127), static_cast<double>(v & 127)};
    box.mirror = u > 127;
    box.armor = v > 127 ? kArmorOver[type] : 0;
    box.grow = in.Float();
    skin.boxes.push_back(std::move(box));
  }
  const std::uint32_t offsets = in.Unsigned(4);
  if (offsets > limits::kParts)
    return Failure(fmt::format("it has over {} offsets", limits::kParts));
  for (std::uint32_t i = 0; i < offsets && !in.ended(); ++i) {
    const std::uint32_t type = in.Unsigned(1);
    if (type >= kTypes.size()) return Failure(fmt::format("offset {} is of no known type", i + 1));
    skin.offsets.push_back({std::string(kTypes[type]), in.Float(), place});
  }
  if (in.ended()) return Failure("it is cut short");
  if (!in.finite()) return Failure("it holds a number that is not finite");
  return skin;
}

}  // namespace

bool SniffProperties(std::string_view text) {
  while (!text.empty()) {
    const Words words = TakeLine(text);
    if (words.size() < 2) continue;
    if ((words[0] == "BOX" && words.size() > 2 && ParseNumber(words[2])) ||
        (words[0] == "OFFSET" && words.size() == 4 && words[2] == "Y") ||
        (words[0] == "ANIM" && words[1].starts_with("0x"))) {
      return true;
    }
  }
  return false;
}

std::optional<Json> ReadProperties(const AssetSource& source, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const std::optional<Bytes> bytes = context.ReadBytes(source.path);
  if (!bytes) return std::nullopt;
  const Skin skin =
      PropertyReader(context.AddSource(source.path, AsText(*bytes)), diagnostics).Read();
  return Finish(MakeHumanoid(skin, source, context), errors, diagnostics);
}

std::optional<Json> ReadPsm(const AssetSource& source, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const std::optional<Bytes> bytes = context.ReadBytes(source.path);
  if (!bytes) return std::nullopt;
  const Span place{&context.AddSource(source.path, "")};
  const Result<Skin> skin = ParsePsm(*bytes, place);
  if (skin) return Finish(MakeHumanoid(*skin, source, context), errors, diagnostics);
  diagnostics.Error(place, "cannot read this skin model: " + skin.error());
  return std::nullopt;
}

std::optional<Json> ReadImage(const AssetSource& source, LoadContext& context) {
  const std::size_t errors = context.diagnostics().error_count();
  const Span place{&context.AddSource(source.path, "")};
  return Finish(MakeHumanoid({.anim_place = place, .place = place}, source, context), errors,
                context.diagnostics());
}

}  // namespace emberbox::converters::skin
