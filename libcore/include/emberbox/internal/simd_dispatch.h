#pragma once

// Include first in a file that is compiled once for each instruction set with Highway.

#include <hwy/detect_compiler_arch.h>

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#include "emberbox/simd.h"

namespace emberbox {

/// Picks among one function's builds, without the global state of Highway's own dispatch.
/// `simd` must be supported; vm::Machine::simd() always is.
template <typename Pointer>
Pointer ChooseBuild(Simd simd, Pointer scalar, decltype(scalar) sse4, decltype(scalar) avx2,
                    decltype(scalar) avx512, decltype(scalar) neon) {
  const Pointer builds[] = {scalar, sse4, avx2, avx512, neon};
  const Pointer chosen = builds[static_cast<int>(simd)];
  return chosen != nullptr ? chosen : scalar;
}

}  // namespace emberbox

/// The build of `function`, defined in HWY_NAMESPACE, for `simd`.
#define EMBERBOX_DISPATCH(simd, function)                                                 \
  ::emberbox::ChooseBuild(simd, HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_SSE4(function), \
                          HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function),           \
                          HWY_CHOOSE_NEON(function))
