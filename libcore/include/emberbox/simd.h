#pragma once

#include <cstdint>
#include <string_view>

#include "emberbox/api.h"

namespace emberbox {

/// An instruction set to run on. Results are bit-identical on all of them.
enum class Simd : std::uint8_t { kScalar, kSse4, kAvx2, kAvx512, kNeon };

/// Whether this CPU and this build can run `simd`. Asking for one that they cannot runs kScalar.
[[nodiscard]] EMBERBOX_API bool IsSupported(Simd simd);

/// The widest supported set, capped by the environment variable EMBERBOX_SIMD.
[[nodiscard]] EMBERBOX_API Simd DefaultSimd();

/// "scalar", "sse4", "avx2", "avx512" or "neon", as EMBERBOX_SIMD spells them.
[[nodiscard]] EMBERBOX_API std::string_view SimdName(Simd simd);

}  // namespace emberbox
