#include "emberbox/internal/simd_dispatch.h"

#include <hwy/targets.h>

#include <array>
#include <cstdlib>

#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

struct Target {
  Simd simd;
  std::string_view name;
  std::int64_t bit;
  int lanes;
};

constexpr std::array<Target, 5> kTargets{{{Simd::kScalar, "scalar", 0, 1},
                                          {Simd::kSse4, "sse4", HWY_SSE4, 4},
                                          {Simd::kAvx2, "avx2", HWY_AVX2, 8},
                                          {Simd::kAvx512, "avx512", HWY_AVX3, 16},
                                          {Simd::kNeon, "neon", HWY_NEON, 4}}};

#if HWY_ARCH_X86 && !HWY_COMPILER_MSVC && !HWY_COMPILER_CLANGCL
/// The features that Highway compiles each target with. Asking its library would link that, and
/// Highway 1.0 spends 4 ms timing the clock whenever it is loaded.
std::int64_t TargetsOfCpu() {
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") &&
                    __builtin_cpu_supports("pclmul");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
}
#elif defined(EMBERBOX_HEADERS_ONLY)
std::int64_t TargetsOfCpu() { return HWY_STATIC_TARGET; }
#else
std::int64_t TargetsOfCpu() { return hwy::SupportedTargets(); }
#endif

Simd ChooseDefault() {
  const char* setting = std::getenv("EMBERBOX_SIMD");
  const std::string cap = ToLower(setting != nullptr ? setting : "");
  int most_lanes = 16;
  for (const Target& target : kTargets) {
    if (target.name == cap) most_lanes = target.lanes;
  }
  Simd best = Simd::kScalar;
  for (const Target& target : kTargets) {
    if (target.lanes <= most_lanes && IsSupported(target.simd)) best = target.simd;
  }
  return best;
}

}  // namespace

bool IsSupported(Simd simd) {
  static const std::int64_t kSupported = TargetsOfCpu() & (HWY_TARGETS);  // CPUID is slow.
  const auto index = static_cast<std::size_t>(simd);
  return index == 0 || (index < kTargets.size() && (kSupported & kTargets[index].bit) != 0);
}

Simd DefaultSimd() {
  static const Simd kDefault = ChooseDefault();
  return kDefault;
}

std::string_view SimdName(Simd simd) { return kTargets.at(static_cast<std::size_t>(simd)).name; }

}  // namespace emberbox
