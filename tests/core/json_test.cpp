#include "emberbox/internal/json.h"

#include "emberbox/internal/source.h"
#include "support/support.h"

namespace emberbox::test {
namespace {

/// The value on one line, then whatever was reported.
std::string Read(std::string_view bytes) {
  Diagnostics diagnostics;
  const Source source("f.json", bytes, diagnostics);
  const std::optional<Json> value = ParseJson(source, DuplicateKeys::kWarn, diagnostics);
  return (value ? WriteJsonLine(*value) : "") + diagnostics.ToString();
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

TEST(Json, TakesWhatPeopleWrite) {
  EXPECT_EQ(Read("\xEF\xBB\xBF// note\r\n{\"a\": [1, /* two */ +2.50, .5e1,],\r\n \"b\": \"x\ny\", "
                 "\"c\": null,}"),
            R"({"a": [1, 2.5, 5], "b": "x\ny", "c": null})");
  EXPECT_EQ(Read(R"("\u00e9\ud83d\udd25\ud83d\t\/")"), "\"é🔥\uFFFD\\u0009/\"");
}

TEST(Json, ReadsUtf16WithOrWithoutAMark) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(Read(Utf16(u"\uFEFF[\"é🔥\"]", big_endian)), "[\"é🔥\"]");
    EXPECT_EQ(Read(Utf16(u"[\"é🔥\"]", big_endian)), "[\"é🔥\"]");
  }
}

TEST(Json, WarnsOfWindows1252AndOfDuplicates) {
  EXPECT_TRUE(Read("[\"\xE9\x80\"]").starts_with("[\"é€\"]f.json:1:3: warning: this is not UTF-8"));
  EXPECT_EQ(
      Read("{\"a\": 1,\n\"b\": 2, \"a\": 3}"),
      "{\"b\": 2, \"a\": 3}f.json:2:9: warning: duplicate key \"a\" replaces the one on line 1\n");
}

TEST(Json, ErrorsNameThePlaceInCharactersAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1:1: error: the file is empty"},
      {"{\"é\": 1 \"b\": 2}",
       R"(1:9: error: expected "," or the "}" that closes line 1, found a string)"},
      {"[1,\r\r\n  tru]", R"(3:3: error: expected a value, found "tru")"},
      {"[1,,]", "1:4: error: expected a value"},
      {"{'a': 1}", "strings take straight double quotes"},
      {"[1e999]", R"(1:2: error: "1e999" is not a number that can be held)"},
      {"[NaN]", "1:2: error: expected a value"},
      {R"(["C:\art"])", "1:5: error: unknown escape"},
      {"[\"abc", "1:2: error: this string is never closed"},
      {"[] /* x", "1:4: error: this comment is never closed"},
      {std::string("[1] \0", 5), "1:5: error: expected the end of the file"},
      {std::string(9000, '\n') + std::string(5000, ' ') + "?", "9001:5001: error"}};
  for (const auto& [text, message] : cases) EXPECT_TRUE(Contains(Read(text), message));
}

TEST(Json, NestsUpToTheLimit) {
  const std::string deepest = std::string(256, '[') + std::string(256, ']');
  EXPECT_EQ(Read(deepest), deepest);
  EXPECT_TRUE(
      Contains(Read(std::string(1'000'000, '[')), "1:257: error: nested more than 256 deep"));
}

TEST(Json, EveryCutOfAFileIsAnError) {
  const std::string text = R"({"a": [1.5, true, "\u00e9\n"], /* c */ "b": {}})";
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_TRUE(Contains(Read(text.substr(0, size)), "error"));
}

TEST(Json, ValuesKnowTheirText) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  const Json value = ParseText(context, R"({"list": [ 1.50 /* x */, "a\u0062\nc" ]})");
  const auto text = [](const Span& span) {
    return span.source->text().substr(span.begin, span.end - span.begin);
  };
  EXPECT_EQ(text(value["list"][0].span()), "1.50");
  EXPECT_EQ(text(value.members()[0].key_span), "\"list\"");
  EXPECT_EQ(text(value["list"][1].SpanInString(3)), "c\"");
  EXPECT_EQ(text(Json("-(ab\nc)").At(value["list"][1].span()).SpanInString(5)), "c\"");
}

TEST(Json, WritesShortNumbersAndBreaksOnlyLongLines) {
  const Json value = Json::Object{{"v", Json::Array{0.1F, -0.0, 1e21, 3}},
                                  {"list", Json::Array{"0123456789", "0123456789"}}};
  EXPECT_EQ(WriteJson(value, 30), R"({
  "v": [0.1, 0, 1e+21, 3],
  "list": [
    "0123456789",
    "0123456789"
  ]
}
)");
}

TEST(Json, NumbersAndBooleansMayStandInStrings) {
  EXPECT_EQ(Json(" -1.5e1 ").ToNumber(), -15);
  EXPECT_EQ(Json("1,5").ToNumber(), std::nullopt);
  EXPECT_EQ(Json("inf").ToNumber(), std::nullopt);
  EXPECT_EQ(Json("TRUE").ToBool(), true);
  EXPECT_EQ(Json(2).ToBool(), std::nullopt);
  EXPECT_EQ(Json(1e300).integer(), 2147483647);
}

}  // namespace
}  // namespace emberbox::test
