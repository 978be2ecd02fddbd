#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/internal/result.h"
#include "points.h"

/// What importers of other tools' JSON share: reading its values, and writing ours tidily.
namespace emberbox::converters {

/// Reads fields of the type that they should have. One that is absent or null gives the default,
/// and one of another type is an error at its place.
class FieldReader {
 public:
  explicit FieldReader(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  [[nodiscard]] double Number(const Json& object, std::string_view key, double otherwise = 0) const;
  [[nodiscard]] bool Flag(const Json& object, std::string_view key, bool otherwise = false) const;
  [[nodiscard]] std::string Text(const Json& object, std::string_view key) const;
  [[nodiscard]] std::span<const Json> List(const Json& object, std::string_view key) const;
  [[nodiscard]] std::span<const JsonMember> Map(const Json& object, std::string_view key) const;
  /// Whether `value` is an object. `what` is like "each element".
  [[nodiscard]] bool IsObject(const Json& value, std::string_view what) const;

  /// `value` as a list of N numbers. `name` is for the message.
  template <std::size_t N>
  [[nodiscard]] Numbers<N> Vector(const Json& value, std::string_view name,
                                  Numbers<N> otherwise = {}) const {
    ReadVector(value, name, otherwise);
    return otherwise;
  }
  [[nodiscard]] Point Triple(const Json& object, std::string_view key, Point otherwise = {}) const {
    return Vector<3>(object[key], key, otherwise);
  }

 private:
  void ReadVector(const Json& value, std::string_view name, std::span<double> out) const;
  void Mismatch(const Json& value, std::string_view name, std::string_view wanted) const;

  Diagnostics* diagnostics_;
};

/// To five decimals, which drops an editor's rounding noise and nothing that can be seen.
[[nodiscard]] double Tidy(double value);
[[nodiscard]] Json TidyList(std::span<const double> values);
/// Sets `key` to the tidied values unless they are all 0.
void SetUnlessZero(Json& object, std::string_view key, std::span<const double> values);

/// An empty object that stands where `original` does.
[[nodiscard]] Json ObjectAt(const Json& original);
/// Adds to an object in constant time. `key` must be new to it.
void Append(Json& object, std::string key, Json value);
/// Gives every value that has no place that of the value around it, so that all of the loader's
/// diagnostics point into the original.
void InheritSpans(Json& value);

/// The definition with its spans inherited, or nothing if there have been errors since `errors`.
[[nodiscard]] std::optional<Json> Finish(Json definition, std::size_t errors,
                                         const Diagnostics& diagnostics);

/// The bytes of a base64 "data:" URL.
[[nodiscard]] Result<Bytes> DecodeDataUrl(std::string_view url);

/// Whether a path in another tool's file may be followed: it is neither absolute nor a URL.
[[nodiscard]] bool IsRelativePath(std::string_view path);
/// What follows the last separator of any system.
[[nodiscard]] std::string_view LastPathStep(std::string_view path);

}  // namespace emberbox::converters
