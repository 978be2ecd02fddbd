#pragma once

#include <cstdint>
#include <string_view>

/// Keyed random numbers. A number is a pure function of a key (whose it is) and a site (what it is
/// for), so draws depend neither on their order nor on each other. The interpreter's kHash and
/// kRandom give the same bits.
namespace emberbox::random {

inline constexpr std::uint32_t kMultiplierA = 0x7feb352dU;
inline constexpr std::uint32_t kMultiplierB = 0x846ca68bU;
inline constexpr std::uint32_t kGoldenRatio = 0x9e3779b9U;

/// A bijection with full avalanche: Chris Wellons's public-domain "lowbias32" constants.
constexpr std::uint32_t Mix(std::uint32_t x) {
  x = (x ^ (x >> 16)) * kMultiplierA;
  x = (x ^ (x >> 15)) * kMultiplierB;
  return x ^ (x >> 16);
}

/// Derives a key. For one `key`, different values of `salt` never collide.
constexpr std::uint32_t Hash(std::uint32_t key, std::uint32_t salt) {
  return Mix(key ^ Mix(salt + kGoldenRatio));
}

/// A site or key from a name, under `parent`.
constexpr std::uint32_t HashName(std::string_view name, std::uint32_t parent = 0) {
  std::uint32_t hash = parent;
  for (const char c : name) hash = Hash(hash, static_cast<unsigned char>(c));
  return hash;
}

constexpr std::uint32_t KeyFromSeed(std::uint64_t seed) {
  return Hash(Mix(static_cast<std::uint32_t>(seed >> 32)), static_cast<std::uint32_t>(seed));
}

/// Uniform in [0, 1). `key` and `site` come from the functions above.
constexpr float Uniform(std::uint32_t key, std::uint32_t site) {
  return static_cast<float>(Mix(key ^ site) >> 8) * 0x1p-24F;
}

}  // namespace emberbox::random
