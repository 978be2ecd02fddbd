// This file is compiled once for each instruction set.

#include "emberbox/internal/simd_dispatch.h"

#include <cstring>
#include <numeric>

#include "sim/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "emberbox/internal/simd_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace emberbox::HWY_NAMESPACE {
namespace {

using D = hn::CappedTag<float, vm::kVector>;
using V = hn::Vec<D>;
constexpr D kD;
constexpr hn::RebindToSigned<D> kDi;
constexpr std::size_t kLanes = hn::MaxLanes(kD);

/// A bit for each of `count` values, at most 64, that is 0.
HWY_INLINE std::uint64_t Zeros(const float* values, std::size_t count) {
  std::uint64_t zeros = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; i += kLanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kD, hn::Eq(hn::LoadU(kD, values + i), hn::Zero(kD)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    zeros |= bits << i;
  }
  return zeros;
}

std::size_t NonZeroLanes(const float* values, std::size_t count, std::uint16_t* lanes) {
  std::size_t found = 0;
  for (std::size_t first = 0; first < count; first += 64) {
    const std::size_t left = count - first;
    std::uint64_t hits = left >= 64
                             ? ~Zeros(values + first, 64)
                             : ~Zeros(values + first, left) & ((std::uint64_t{1} << left) - 1);
    // Few die on a step, so writing three whether they are there or not saves wrong guesses.
    do {
#pragma GCC unroll 3
      for (int i = 0; i < 3; ++i) {
        lanes[found] = static_cast<std::uint16_t>(first + std::countr_zero(hits));
        found += hits != 0 ? 1 : 0;
        hits &= hits - 1;
      }
    } while (hits != 0);
  }
  return found;
}

template <int kShift>
HWY_INLINE auto ToByte(V channel) {
  const V held = ExactMin(ExactMax(channel, hn::Zero(kD)), hn::Set(kD, 1.0F));
  // Adding 2^23 leaves the nearest whole number in the low byte, and nothing else below bit 24.
  const auto bits =
      hn::BitCast(kDi, hn::Add(hn::Mul(held, hn::Set(kD, 255.0F)), hn::Set(kD, 0x1p23F)));
  if constexpr (kShift == 0) return hn::And(bits, hn::Set(kDi, 0xff));
  return hn::ShiftLeft<kShift>(bits);
}

using Half = std::array<V, 4>;

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void StoreInstances(const Half& first, const Half& second, float* out) {
  for (std::size_t i = 0; i < 4; ++i) {
    hn::StoreU(first[i], kD, out + i);
    hn::StoreU(second[i], kD, out + 4 + i);
  }
}
#else
/// A 4×4 transpose within each 128-bit block.
HWY_INLINE Half Transpose(const Half& v) {
  const V even_low = hn::InterleaveLower(kD, v[0], v[2]);
  const V odd_low = hn::InterleaveLower(kD, v[1], v[3]);
  const V even_high = hn::InterleaveUpper(kD, v[0], v[2]);
  const V odd_high = hn::InterleaveUpper(kD, v[1], v[3]);
  return {hn::InterleaveLower(kD, even_low, odd_low), hn::InterleaveUpper(kD, even_low, odd_low),
          hn::InterleaveLower(kD, even_high, odd_high),
          hn::InterleaveUpper(kD, even_high, odd_high)};
}

/// Each block of `first` with that of `second` is one instance, four after the block before's.
template <class Tag, class Vector>
HWY_INLINE void StoreBlocks(Tag tag, Vector first, Vector second, float* out) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(first, tag, out);
    hn::StoreU(second, tag, out + 4);
  } else {
    hn::StoreU(hn::ConcatLowerLower(tag, second, first), tag, out);
    hn::StoreU(hn::ConcatUpperUpper(tag, second, first), tag, out + 32);
  }
}

HWY_INLINE void StoreInstances(const Half& first, const Half& second, float* out) {
  const Half a = Transpose(first);
  const Half b = Transpose(second);
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
  // Whole vectors, each of two instances: blocks k of a[i], b[i], a[i + 1] and b[i + 1].
  const __m512i low = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
  const __m512i high = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
#pragma GCC unroll 2
  for (std::size_t i = 0; i < 4; i += 2) {
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2; ++half) {
      const auto pair = [&](std::size_t k) HWY_ATTR {
        return V{_mm512_castpd_ps(_mm512_permutex2var_pd(
            _mm512_castps_pd(a[k].raw), half == 0 ? low : high, _mm512_castps_pd(b[k].raw)))};
      };
      hn::StoreU(hn::ConcatLowerLower(kD, pair(i + 1), pair(i)), kD, out + 64 * half + 8 * i);
      hn::StoreU(hn::ConcatUpperUpper(kD, pair(i + 1), pair(i)), kD, out + 64 * half + 8 * i + 32);
    }
  }
#else
  StoreBlocks(kD, a[0], b[0], out);
  StoreBlocks(kD, a[1], b[1], out + 8);
  StoreBlocks(kD, a[2], b[2], out + 16);
  StoreBlocks(kD, a[3], b[3], out + 24);
#endif
}
#endif

void Interleave(const fx::InstanceLanes& lanes, std::size_t count, ParticleInstance* out) {
  const fx::InstanceLanes in = lanes;  // A copy, which the stores cannot alias.
  ParticleInstance tail[kLanes];
  for (std::size_t i = 0; i < count; i += kLanes) {
// The next block's memory arrives while that block is worked out.
#pragma GCC unroll 8
    for (std::size_t line = 0; line < kLanes; line += 2)
      hwy::Prefetch(reinterpret_cast<const char*>(out + i) + (vm::kBlock + line) * sizeof(*out));
    const auto at = [i](const float* values) HWY_ATTR { return hn::LoadU(kD, values + i); };
    const auto color = hn::Or(hn::Or(ToByte<0>(at(in.color[0])), ToByte<8>(at(in.color[1]))),
                              hn::Or(ToByte<16>(at(in.color[2])), ToByte<24>(at(in.color[3]))));
    StoreInstances({at(in.position[0]), at(in.position[1]), at(in.position[2]), at(in.angle)},
                   {at(in.size[0]), at(in.size[1]), hn::BitCast(kD, color), at(in.light)},
                   reinterpret_cast<float*>(i + kLanes <= count ? out + i : tail));
  }
  std::memcpy(out + count / kLanes * kLanes, tail, count % kLanes * sizeof(ParticleInstance));
}

}  // namespace
}  // namespace emberbox::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberbox::fx {

std::size_t FindNonZero(Simd simd, const Lanes& values, std::size_t count, std::uint16_t* lanes) {
  if (values.values != nullptr)
    return EMBERBOX_DISPATCH(simd, NonZeroLanes)(values.values, count, lanes);
  if (values.constant == 0) return 0;
  std::iota(lanes, lanes + count, std::uint16_t{0});
  return count;
}

void WriteInstances(Simd simd, const InstanceLanes& lanes, std::size_t count,
                    ParticleInstance* out) {
  EMBERBOX_DISPATCH(simd, Interleave)(lanes, count, out);
}

}  // namespace emberbox::fx
#endif
