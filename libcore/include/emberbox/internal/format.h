#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

/// Describes a file format once. The description checks files as they load, gives the loader its
/// defaults, and generates the JSON Schema and the reference tables.
namespace emberbox::format {

enum class Kind : std::uint8_t {
  kBool,
  kNumber,
  kInteger,
  kText,
  kPath,        ///< A file, relative to the one that names it.
  kChoice,      ///< One of `choices`.
  kExpression,  ///< A number, true or false, or Molang in a string.
  kScript,      ///< Molang run for its assignments.
  kTuple,       ///< A list with one item for each of `parts`.
  kList,        ///< A list of parts[0], with `min` to `max` items.
  kMap,         ///< An object from any names to parts[0].
  kObject,      ///< An object with `fields`.
  kOneOf,       ///< The first of `parts` that the value looks like.
  kLater,       ///< `resolve()`, which lets a type contain itself.
};

struct Type;
using TypePtr = std::shared_ptr<const Type>;

struct Field {
  std::string name;
  TypePtr type;
  std::string help;      ///< Whole sentences.
  std::string fallback;  ///< The default as JSON text, kRequired, or empty for none.
  std::string unit;
  Json fallback_value;  ///< Filled in by Object().

  [[nodiscard]] bool required() const;
  /// The name in words: "faceMask" is "Face mask".
  [[nodiscard]] std::string Title() const;
};

inline constexpr const char* kRequired = "required";
inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct Type {
  Kind kind = Kind::kText;
  std::string name;  ///< A named type has its own entry in the schema and the reference.
  std::string help;
  double min = -kUnbounded;
  double max = kUnbounded;
  std::vector<std::string> choices;
  std::vector<TypePtr> parts;
  std::vector<Field> fields;
  TypePtr (*resolve)() = nullptr;

  [[nodiscard]] const Field* FindField(std::string_view field) const;
};

TypePtr Bool();
TypePtr Number(double min = -kUnbounded, double max = kUnbounded);
TypePtr Integer(double min = -kUnbounded, double max = kUnbounded);
TypePtr Text();
TypePtr Path();
TypePtr Choice(std::vector<std::string> choices);
/// The range applies where the value is a plain number.
TypePtr Expression(double min = -kUnbounded, double max = kUnbounded);
TypePtr Script();
TypePtr Tuple(std::vector<TypePtr> parts);
TypePtr Vector(const TypePtr& item, std::size_t size);
TypePtr List(TypePtr item, double min_size = 0, double max_size = kUnbounded);
TypePtr Map(TypePtr value);
TypePtr Object(std::string name, std::string help, std::vector<Field> fields);
/// Alternatives are told apart by JSON type, then objects by their required fields and lists by
/// their first item and length.
TypePtr OneOf(std::vector<TypePtr> alternatives);
/// `resolve` must return the same named type on every call, from a static.
TypePtr Later(TypePtr (*resolve)());
TypePtr Named(std::string name, std::string help, const TypePtr& type);

/// `type`, or what it stands for if it is a Later.
const Type& Resolve(const Type& type);

/// Checks `value` against `type` and leaves it in a form that needs no more checks: numbers and
/// booleans in strings become real ones, unknown fields (a warning) and wrong values (an error)
/// are removed, so that loading can go on and find the file's other problems. Fields that are
/// null or start with "$" or "//" are removed silently. False if `value` itself is unusable.
bool Conform(Json& value, const Type& type, Diagnostics& diagnostics);

/// Reads a conformed object, with its description's defaults. Both must outlive the record.
class Record {
 public:
  Record(const Json& value, const Type& type) : value_(&value), type_(&Resolve(type)) {}

  /// Naming a field that the description lacks is a bug, and throws std::logic_error.
  [[nodiscard]] bool Has(std::string_view field) const;
  /// The field's value, else its default, else null.
  const Json& operator[](std::string_view field) const;
  /// A field that is an object; when absent, one of all defaults.
  [[nodiscard]] Record Child(std::string_view field) const;
  /// A field that is a list of objects.
  [[nodiscard]] std::vector<Record> Children(std::string_view field) const;

  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] const Span& span() const { return value_->span(); }

 private:
  [[nodiscard]] const Field& Describe(std::string_view field) const;

  const Json* value_;
  const Type* type_;
};

/// The named types that `root` reaches, itself first, each once.
std::vector<const Type*> NamedTypes(const Type& root);

/// A draft-07 JSON Schema for files of type `root`.
Json MakeSchema(const Type& root, std::string_view title);

/// Markdown: a section with a table of fields for each named type.
std::string MakeReference(const Type& root);

}  // namespace emberbox::format
