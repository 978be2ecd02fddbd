#pragma once

#include <cstddef>

/// Memory straight from the system, for machine code. It is never writable and executable at once.
namespace emberbox::pages {

inline constexpr std::size_t kSize = 4096;

/// Zeroed and writable. Null if the system refuses, or is not one that we know how to ask.
[[nodiscard]] std::byte* Map(std::size_t bytes);
/// Makes whole pages executable and read-only. False if the system forbids that.
[[nodiscard]] bool Seal(std::byte* first, std::size_t bytes);
void Unmap(void* first, std::size_t bytes);

#if defined(__linux__)
inline constexpr bool kHasLarge = true;
#else
inline constexpr bool kHasLarge = false;
#endif
inline constexpr std::size_t kLargeSize = std::size_t{2} << 20;

/// A hint, for any memory that starts on a large page. Arrays that are streamed through then need
/// fewer address translations.
void PreferLarge(void* first, std::size_t bytes);

}  // namespace emberbox::pages
