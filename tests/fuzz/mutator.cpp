#include "mutator.h"

#include <array>
#include <cstdlib>
#include <cstring>

#include "emberbox/internal/source.h"

namespace emberbox::fuzz {
namespace {

std::optional<Json> ParseObject(std::string_view text) {
  Diagnostics ignored;
  const Source source("", text, ignored);
  std::optional<Json> json = ParseJson(source, DuplicateKeys::kAllow, ignored);
  return json && json->is_object() ? json : std::nullopt;  // Its spans are never looked at.
}

}  // namespace

int CaseCount(int usual) {
  const char* scale = std::getenv("EMBERBOX_FUZZ_SCALE");
  return scale != nullptr ? usual * std::stoi(scale) : usual;
}

Mutator::Mutator(std::span<const std::string> seeds) {
  for (const std::string& seed : seeds) {
    std::optional<Json> json = ParseObject(seed);
    std::vector<Place> places;
    if (json) ListPlaces(*json, "", places);
    for (const Place& place : places) known_[place.key].push_back(*place.value);
  }
}

void Mutator::ListPlaces(Json& value, const std::string& key, std::vector<Place>& places) {
  places.push_back({&value, key});
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) ListPlaces(item, key + "[]", places);
  } else if (value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) ListPlaces(member.value, member.key, places);
  }
}

Json Mutator::AwkwardValue() {
  static constexpr std::array kNumbers{0.0,  -0.0,   1.0,    -1.0,  0.5,     2.0,
                                       17.0, 256.0,  1e-9,   1e-42, 65536.0, 1e9,
                                       -1e9, 0x1p31, 0x1p32, 3e38,  -3e38,   1e300};
  static constexpr std::array kTexts{"",
                                     "a.png",
                                     "#a",
                                     "..",
                                     "a b\n\"é",
                                     "nan",
                                     "-inf",
                                     "this",
                                     "q.life_time * 1e30",
                                     "v.particle_age",
                                     "v.x = v.x * 1e20 + 9; return v.x;",
                                     "math.random(-5, 5)",
                                     "math.pow(-2, 200)",
                                     "1 / 0"};
  const std::size_t kind = Below(16);
  if (kind < 9) return kNumbers[Below(kNumbers.size())];
  if (kind < 13) return kTexts[Below(kTexts.size())];
  if (kind == 13) return Below(2) == 0;
  if (kind == 14) return Below(2) == 0 ? Json(Json::Array()) : Json(Json::Object());
  return {};
}

void Mutator::Change(const Place& place, const Place& other) {
  Json& value = *place.value;
  const auto known = known_.find(place.key);
  const Json like = known != known_.end() ? known->second[Below(known->second.size())] : Json();
  const std::size_t way = Below(8);
  const auto some = [this](auto& list) {
    return list.begin() + static_cast<std::ptrdiff_t>(Below(list.size()));
  };
  if (way == 0) {
    value = like;
  } else if (way == 1) {
    value = Below(2) == 0 ? AwkwardValue() : Json(*other.value);
  } else if (way < 4 && !value.members().empty()) {
    value.MutableMembers().erase(some(value.MutableMembers()));
  } else if (way < 5 && !value.items().empty()) {
    value.MutableItems().erase(some(value.MutableItems()));
  } else if (value.is_object() && !like.members().empty()) {
    const JsonMember& member = like.members()[Below(like.members().size())];
    value.Set(member.key, member.value);
  } else if (value.is_array() && !like.items().empty()) {
    value.Push(like[Below(like.items().size())]);
  } else if (way < 4 && value.is_number()) {
    value = value.number() * (static_cast<double>(Below(81)) / 8 - 2);
  } else {
    value = AwkwardValue();
  }
}

std::optional<std::string> Mutator::ChangeValues(std::string_view input) {
  std::optional<Json> json = ParseObject(input);
  if (!json) return std::nullopt;
  for (std::size_t changes = 1 + Below(3); changes > 0; --changes) {
    std::vector<Place> places;
    ListPlaces(*json, "", places);
    const Place& place = places[Below(places.size())];
    Change(place, places[Below(places.size())]);
  }
  return WriteJsonLine(*json);
}

std::string Mutator::ChangeBytes(std::string input) {
  constexpr std::array<std::uint32_t, 6> kWords{0,           1,           0x7fff'ffff,
                                                0xffff'ffff, 0x7f80'0000, 0x0000'807f};
  for (std::size_t changes = 1 + Below(3); changes > 0 && input.size() > 4; --changes) {
    const std::size_t at = Below(input.size() - 4);
    const std::size_t way = Below(8);
    if (way < 4) {
      input[at] = static_cast<char>(input[at] ^ 1 << Below(8));
    } else if (way < 6) {
      std::memcpy(&input[at], &kWords[Below(kWords.size())], sizeof(kWords[0]));
    } else if (way == 6) {
      input.erase(at, Below(16));
    } else {
      const std::size_t from = Below(input.size());
      input.insert(at, input.substr(from, Below(32)));
    }
  }
  return input;
}

}  // namespace emberbox::fuzz
