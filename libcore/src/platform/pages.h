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

}  // namespace emberbox::pages
