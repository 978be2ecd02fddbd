#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace emberbox::editor {

/// A key of an object or an index into a list. In a list, a key is the `name` of an item.
struct PathStep {
  static constexpr std::size_t kNone = static_cast<std::size_t>(-1);

  PathStep(std::string name) : key(std::move(name)) {}
  PathStep(std::string_view name) : key(name) {}
  PathStep(const char* name) : key(name) {}
  template <std::integral T>
  PathStep(T at) : index(static_cast<std::size_t>(at)) {}

  [[nodiscard]] bool is_index() const { return index != kNone; }
  friend auto operator<=>(const PathStep&, const PathStep&) = default;

  std::string key;
  std::size_t index = kNone;
};

/// A place in a definition, as it is after `extends` is merged. Parts, at any depth, locators and
/// emitters go by name, and all other lists by index:
///
///     {"parts", "head", "boxes", 0, "size", 1}    {"emitters", "smoke", "look", "color"}
class JsonPath {
 public:
  JsonPath() = default;
  JsonPath(std::initializer_list<PathStep> steps) : steps_(steps) {}

  [[nodiscard]] bool empty() const { return steps_.empty(); }
  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] auto begin() const { return steps_.begin(); }
  [[nodiscard]] auto end() const { return steps_.end(); }
  [[nodiscard]] const PathStep& back() const { return steps_.back(); }
  const PathStep& operator[](std::size_t i) const { return steps_[i]; }
  PathStep& operator[](std::size_t i) { return steps_[i]; }

  /// The key of step `i`; empty if that is an index or past the end.
  [[nodiscard]] std::string_view key(std::size_t i) const;
  /// The first `count` steps, or all if there are fewer.
  [[nodiscard]] JsonPath First(std::size_t count) const;
  [[nodiscard]] JsonPath Parent() const { return First(empty() ? 0 : size() - 1); }
  [[nodiscard]] bool StartsWith(const JsonPath& prefix) const;
  /// "parts.head.boxes[0].size[1]", which is also the object name of its control.
  [[nodiscard]] std::string ToString() const;

  friend JsonPath operator/(JsonPath path, PathStep step) {
    path.steps_.push_back(std::move(step));
    return path;
  }
  friend auto operator<=>(const JsonPath&, const JsonPath&) = default;

 private:
  std::vector<PathStep> steps_;
};

}  // namespace emberbox::editor
