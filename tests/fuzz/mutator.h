#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/json.h"

namespace emberbox::fuzz {

/// How many cases a seeded test tries: `usual`, times EMBERBOX_FUZZ_SCALE if that is set.
[[nodiscard]] int CaseCount(int usual);

/// Changes inputs at random. Most changes to the bytes of JSON only break its syntax, so this can
/// change its values instead: to awkward ones, or to what the seeds have in such a place.
class Mutator {
 public:
  explicit Mutator(std::span<const std::string> seeds);

  void Reseed(std::uint32_t seed) { random_.seed(seed); }

  /// Nothing if `input` is not a JSON object.
  [[nodiscard]] std::optional<std::string> ChangeValues(std::string_view input);
  [[nodiscard]] std::string ChangeBytes(std::string input);

  /// A number from 0 to `limit` - 1, the same with every standard library.
  std::size_t Below(std::size_t limit) { return random_() % limit; }

 private:
  struct Place {
    Json* value;
    std::string key;  ///< That of the nearest member.
  };

  static void ListPlaces(Json& value, const std::string& key, std::vector<Place>& places);
  [[nodiscard]] Json AwkwardValue();
  void Change(const Place& place, const Place& other);

  std::mt19937 random_;
  /// What the seeds have under each key, or in a list there.
  std::map<std::string, std::vector<Json>> known_;
};

}  // namespace emberbox::fuzz
