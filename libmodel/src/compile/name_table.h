#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/text.h"

namespace emberbox::model {

/// Names of one kind, and the indices that they stand for.
class NameTable {
 public:
  /// False if the name is taken.
  bool Add(std::string name, std::uint32_t index) {
    return indices_.try_emplace(std::move(name), index).second;
  }
  void Set(const std::string& name, std::uint32_t index) { indices_[name] = index; }

  [[nodiscard]] std::optional<std::uint32_t> Find(std::string_view name) const {
    const auto found = indices_.find(name);
    return found != indices_.end() ? std::optional(found->second) : std::nullopt;
  }

  /// As Find, with an error if there is no such `what`.
  std::optional<std::uint32_t> Require(const Json& name, std::string_view what,
                                       Diagnostics& diagnostics) const {
    const auto index = Find(name.string());
    if (!index) {
      diagnostics.Error(name.span(), "there is no " + std::string(what) + " " +
                                         Quote(name.string()) + Hint(name.string(), diagnostics));
    }
    return index;
  }

  /// "did you mean", unless the file has so many problems that looking would be slow.
  [[nodiscard]] std::string Hint(std::string_view name, const Diagnostics& diagnostics) const {
    constexpr std::size_t kMaxHints = 100;
    if (diagnostics.error_count() + diagnostics.warning_count() > kMaxHints) return {};
    return DidYouMean(name, names());
  }

  [[nodiscard]] std::size_t size() const { return indices_.size(); }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(indices_.size());
    for (const auto& entry : indices_) all.push_back(entry.first);
    return all;
  }

 private:
  std::map<std::string, std::uint32_t, std::less<>> indices_;
};

}  // namespace emberbox::model
