#pragma once

#include <xxhash.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/result.h"
#include "pack_generated.h"

/// What the pack reader and writer agree on. docs/packs.md describes it.
namespace emberbox::pack {

namespace stored = fb::pack;

static_assert(std::endian::native == std::endian::little, "packs are used in place");

/// The line ending shows up a transfer in text mode.
inline constexpr std::array<char, 8> kMagic{'E', 'B', 'P', 'A', 'C', 'K', '\r', '\n'};
inline constexpr std::size_t kAlignment = 16;
/// The pixels of the largest texture.
inline constexpr std::size_t kMostSectionBytes =
    std::size_t{4} * limits::kTextureSide * limits::kTextureSide;
/// What one pack may decompress to in all.
inline constexpr std::uint64_t kMostUnpackedBytes = std::uint64_t{2} << 30;

/// `magic` and `version` stand here in every version.
struct Header {
  std::array<char, 8> magic = kMagic;
  std::uint32_t version = 0;
  std::uint32_t directory_size = 0;  ///< Padded.
  std::uint64_t file_size = 0;
  std::uint64_t directory_checksum = 0;
};
static_assert(sizeof(Header) == 32);

constexpr std::size_t Aligned(std::size_t size) {
  return (size + kAlignment - 1) / kAlignment * kAlignment;
}

inline std::uint64_t Checksum(ByteView bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace emberbox::pack
