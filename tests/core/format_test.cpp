#include "emberbox/internal/format.h"

#include <stdexcept>

#include "support/support.h"

namespace emberbox::test {
namespace {

using namespace format;

TypePtr NodeType() {
  static const TypePtr kRange =
      Object("Range", "", {{"min", Number(), "", kRequired}, {"max", Number(), "", kRequired}});
  static const TypePtr kType = Object("Node", "A node.",
                                      {{"name", Text(), "Its name.", kRequired},
                                       {"faceMask", Integer(0, 63), "Which faces.", "63"},
                                       {"shown", Bool(), "Whether.", "true"},
                                       {"pos", Vector(Expression(), 2), "Where.", "[0, 0]", "px"},
                                       {"size", OneOf({Number(), kRange}), "How big."},
                                       {"children", List(Later(NodeType)), "More."}});
  return kType;
}

std::string Conformed(std::string_view text) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  Json value = ParseText(context, text, "f");
  const bool usable = Conform(value, *NodeType(), diagnostics);
  return (usable ? WriteJsonLine(value) : "unusable") + "\n" + diagnostics.ToString();
}

TEST(Format, NormalisesWhatItAccepts) {
  EXPECT_EQ(
      Conformed(
          R"({"$schema": "x", "name": 7, "faceMask": "3", "shown": "false", "pos": ["1.5", "v.a"], "size": null})"),
      R"({"name": "7", "faceMask": 3, "shown": false, "pos": [1.5, "v.a"]})"
      "\n");
}

TEST(Format, RemovesWhatItReportsAndGoesOn) {
  EXPECT_EQ(Conformed(R"({"name": "a", "facemask": 1, "pos": [1], "size": {"min": 1},
"children": [{}, {"name": "b", "faceMask": 64}, {"name": "c", "faceMask": 1.5, "size": []}]})"),
            R"({"name": "a", "children": [{"name": "b"}, {"name": "c"}]}
f:1:15: warning: unknown key "facemask" is ignored; did you mean "faceMask"?
f:1:37: error: "pos" takes a list of 2 values, not a list of 1
f:1:50: error: missing "max"
f:2:14: error: missing "name"
f:2:44: error: "faceMask" takes 0 to 63, not 64
f:2:75: error: "faceMask" takes a whole number, not 1.5
f:2:88: error: "size" takes a number, or an object with "min", not a list of 0
)");
  EXPECT_EQ(Conformed("[]"),
            "unusable\nf:1:1: error: the file takes an object with \"name\", not a list of 0\n");
}

TEST(Format, ARecordGivesDefaultsAndRefusesUndescribedFields) {
  const Json value = Json::Object{{"name", "a"}};
  const Record record(value, *NodeType());
  EXPECT_EQ(record["faceMask"].integer(), 63);
  EXPECT_FALSE(record.Has("faceMask"));
  EXPECT_THROW(record["colour"], std::logic_error);
}

TEST(Format, TheSchemaAndReferenceCarryHelpUnitAndDefault) {
  const Json schema = MakeSchema(*NodeType(), "Test");
  EXPECT_EQ(
      WriteJsonLine(schema["definitions"]["Node"]["properties"]["faceMask"]),
      R"({"title": "Face mask", "description": "Which faces.", "default": 63, "type": "integer", "minimum": 0, "maximum": 63})");
  EXPECT_TRUE(Contains(MakeReference(*NodeType()),
                       "| `pos` | 2 × (expression) | `[0, 0]` | px | Where. |"));
}

TEST(Diagnostics, KeepRepeatsOnceAndStopAtTheirCap) {
  Diagnostics diagnostics;
  for (int i = 0; i < 2000; ++i) diagnostics.Warning({}, std::to_string(i / 2));
  diagnostics.Error({}, "still shown");
  EXPECT_EQ(diagnostics.all().size(), 502);
  EXPECT_EQ(diagnostics.all()[500].ToString(),
            "warning: more than 500 warnings; the rest are not shown");
  EXPECT_EQ(diagnostics.all()[501].ToString(), "error: still shown");
}

}  // namespace
}  // namespace emberbox::test
