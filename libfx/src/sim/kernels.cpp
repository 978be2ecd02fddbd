// This file is compiled once for each instruction set.

#include "emberbox/internal/simd_dispatch.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "sim/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "emberbox/internal/simd_math-inl.h"

#undef EMBERBOX_INTRINSIC
#if HWY_TARGET <= HWY_AVX3
#define EMBERBOX_INTRINSIC(name) _mm512_##name
#else
#define EMBERBOX_INTRINSIC(name) _mm256_##name
#endif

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
#if HWY_TARGET == HWY_AVX2
  // Narrowing four vectors into one is quicker than moving each one's mask to an integer.
  const auto narrow = [&](std::size_t i) HWY_ATTR {
    const auto zero = [&](std::size_t at) HWY_ATTR {
      return _mm256_castps_si256(hn::Eq(hn::LoadU(kD, values + at), hn::Zero(kD)).raw);
    };
    const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(zero(i), zero(i + 8)),
                                             _mm256_packs_epi32(zero(i + 16), zero(i + 24)));
    return std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))))};
  };
  if (count == 64) return narrow(0) | narrow(32) << 32;
#endif
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; i += kLanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kD, hn::Eq(hn::LoadU(kD, values + i), hn::Zero(kD)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    zeros |= bits << i;
  }
  return zeros;
}

HWY_INLINE int HighestBit(std::uint64_t bits) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2 && defined(__GNUC__)
  // Every processor with AVX2 has this. The compiler would use bsr, which takes AMD's 4 cycles.
  asm("lzcnt %0, %0" : "+r"(bits) : : "cc");
  return static_cast<int>(bits ^ 63);
#else
  return 63 - std::countl_zero(bits);
#endif
}

std::size_t NonZeroLanes(const float* values, std::size_t count, std::uint32_t base,
                         std::uint32_t* out) {
  std::size_t found = 0;
  for (std::size_t end = count; end > 0;) {
    const std::size_t first = (end - 1) / 64 * 64;
    const std::size_t size = std::exchange(end, first) - first;
    std::uint64_t hits = size == 64
                             ? ~Zeros(values + first, 64)
                             : ~Zeros(values + first, size) & ((std::uint64_t{1} << size) - 1);
    // Few die on a step, so writing three whether they are there or not saves wrong guesses.
    do {
#pragma GCC unroll 3
      for (int i = 0; i < 3; ++i) {
        const int highest = HighestBit(hits | 1);
        out[found] = base + static_cast<std::uint32_t>(first + highest);
        found += hits != 0 ? 1 : 0;
        hits &= ~(std::uint64_t{1} << highest);
      }
    } while (hits != 0);
  }
  return found;
}

template <bool kPastCache>
HWY_INLINE void Put(V value, float* at) {
  if constexpr (kPastCache && HWY_ARCH_X86) {
    hn::Stream(value, kD, at);
  } else {
    hn::StoreU(value, kD, at);
  }
}

HWY_INLINE V Hold(V value, float most) {
  return ExactMin(ExactMax(value, hn::Zero(kD)), hn::Set(kD, most));
}

/// Four channels from 0 to 1, each as the nearest byte. NaN is 0.
HWY_INLINE V PackColor(const std::array<V, 4>& channels) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // Narrowing holds what is negative at 0, and NaN has become the most negative integer.
  const auto whole = [&](std::size_t c) HWY_ATTR {
    const V most = hn::Set(kD, 255.0F);
    return EMBERBOX_INTRINSIC(cvtps_epi32)(hn::Min(most, hn::Mul(channels[c], most)).raw);
  };
  const hn::Vec<decltype(kDi)> bytes{
      EMBERBOX_INTRINSIC(packus_epi16)(EMBERBOX_INTRINSIC(packs_epi32)(whole(0), whole(1)),
                                       EMBERBOX_INTRINSIC(packs_epi32)(whole(2), whole(3)))};
  alignas(16) static constexpr std::int32_t kTransposed[]{0x0c080400, 0x0d090501, 0x0e0a0602,
                                                          0x0f0b0703};
  return hn::BitCast(kD, hn::TableLookupBytes(bytes, hn::LoadDup128(kDi, kTransposed)));
#else
  // Adding 2^23 leaves the nearest whole number in the low byte, and nothing else below bit 24.
  const auto whole = [&](std::size_t c) HWY_ATTR {
    return hn::BitCast(
        kDi, hn::Add(hn::Mul(Hold(channels[c], 1), hn::Set(kD, 255.0F)), hn::Set(kD, 0x1p23F)));
  };
  return hn::BitCast(
      kD, hn::Or(hn::Or(hn::And(whole(0), hn::Set(kDi, 0xff)), hn::ShiftLeft<8>(whole(1))),
                 hn::Or(hn::ShiftLeft<16>(whole(2)), hn::ShiftLeft<24>(whole(3)))));
#endif
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
/// Vectors whose halves are two fields of eight particles, as four vectors of two instances each.
template <bool kPastCache>
HWY_INLINE void StoreEight(__m512 x_width, __m512 y_height, __m512 z_color, __m512 angle_light,
                           float* out) {
  const auto store = [](__m512 first, __m512 second, float* at) HWY_ATTR {
    const __m512i low = _mm512_setr_epi64(0, 8, 4, 12, 1, 9, 5, 13);
    const __m512i high = _mm512_setr_epi64(2, 10, 6, 14, 3, 11, 7, 15);
    const auto pick = [&](__m512i indices) HWY_ATTR {
      return V{_mm512_castpd_ps(
          _mm512_permutex2var_pd(_mm512_castps_pd(first), indices, _mm512_castps_pd(second)))};
    };
    Put<kPastCache>(pick(low), at);
    Put<kPastCache>(pick(high), at + 32);
  };
  store(hn::InterleaveLower(kD, V{x_width}, V{y_height}).raw,
        hn::InterleaveLower(kD, V{z_color}, V{angle_light}).raw, out);
  store(hn::InterleaveUpper(kD, V{x_width}, V{y_height}).raw,
        hn::InterleaveUpper(kD, V{z_color}, V{angle_light}).raw, out + 16);
}

template <bool kPastCache>
HWY_INLINE void StoreInstances(const fx::InstanceLanes& in, std::size_t i, V color, float* out) {
  // Loading in halves does a third of the transpose without the shuffle unit.
  const auto pair = [](const float* low, const float* high) HWY_ATTR {
    return _mm512_mask_broadcast_f32x8(_mm512_castps256_ps512(_mm256_loadu_ps(low)), 0xff00,
                                       _mm256_loadu_ps(high));
  };
  const auto eight = [&](std::size_t at, __m512 z_color, float* to) HWY_ATTR {
    StoreEight<kPastCache>(pair(in.position[0] + at, in.size[0] + at),
                           pair(in.position[1] + at, in.size[1] + at), z_color,
                           pair(in.angle + at, in.light + at), to);
  };
  eight(i, hn::ConcatLowerLower(kD, color, hn::LoadU(kD, in.position[2] + i)).raw, out);
  eight(i + 8,
        _mm512_mask_broadcast_f32x8(color.raw, 0x00ff, _mm256_loadu_ps(in.position[2] + i + 8)),
        out + 64);
}
#else
using Half = std::array<V, 4>;

template <bool kPastCache>
HWY_INLINE void StoreInstances(const fx::InstanceLanes& in, std::size_t i, V color, float* out) {
  const auto at = [i](const float* values) HWY_ATTR { return hn::LoadU(kD, values + i); };
  const Half first{at(in.position[0]), at(in.position[1]), at(in.position[2]), at(in.angle)};
  const Half second{at(in.size[0]), at(in.size[1]), color, at(in.light)};
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t k = 0; k < 4; ++k) {
    hn::StoreU(first[k], kD, out + k);
    hn::StoreU(second[k], kD, out + 4 + k);
  }
#else
  // Each block of a[k] with that of b[k] is one instance, four after the block before's.
  const Half a = TransposeBlocks(kD, first);
  const Half b = TransposeBlocks(kD, second);
#pragma GCC unroll 4
  for (std::size_t k = 0; k < 4; ++k) {
#if HWY_TARGET == HWY_AVX2
    Put<kPastCache>(hn::ConcatLowerLower(kD, b[k], a[k]), out + 8 * k);
    Put<kPastCache>(hn::ConcatUpperUpper(kD, b[k], a[k]), out + 8 * k + 32);
#else
    Put<kPastCache>(a[k], out + 8 * k);
    Put<kPastCache>(b[k], out + 8 * k + 4);
#endif
  }
#endif
}
#endif

template <bool kPastCache>
HWY_INLINE void InterleaveTo(const fx::InstanceLanes& lanes, std::size_t count,
                             ParticleInstance* out) {
  const fx::InstanceLanes in = lanes;  // A copy, which the stores cannot alias.
  const auto color = [&](std::size_t i) HWY_ATTR {
    return PackColor({hn::LoadU(kD, in.color[0] + i), hn::LoadU(kD, in.color[1] + i),
                      hn::LoadU(kD, in.color[2] + i), hn::LoadU(kD, in.color[3] + i)});
  };
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    // The next block's memory arrives while that block is worked out.
#pragma GCC unroll 8
    for (std::size_t line = 0; line < (kPastCache ? 0 : kLanes); line += 2)
      hwy::Prefetch(reinterpret_cast<const char*>(out + i) + (vm::kBlock + line) * sizeof(*out));
    StoreInstances<kPastCache>(in, i, color(i), reinterpret_cast<float*>(out + i));
  }
  if (i == count) return;
  HWY_ALIGN ParticleInstance tail[kLanes];
  StoreInstances<false>(in, i, color(i), reinterpret_cast<float*>(tail));
  std::memcpy(out + i, tail, (count - i) * sizeof(ParticleInstance));
}

void Interleave(const fx::InstanceLanes& lanes, std::size_t count, ParticleInstance* out,
                bool past_cache) {
  if (past_cache && reinterpret_cast<std::uintptr_t>(out) % sizeof(V) == 0)
    return InterleaveTo<true>(lanes, count, out);
  InterleaveTo<false>(lanes, count, out);
}

/// Four or six values for each particle, side by side. Six go as two fours that overlap.
template <std::size_t kCount>
HWY_INLINE void InterleaveFloats(const std::array<const float*, kCount> lanes, std::size_t count,
                                 float* out) {
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  constexpr hn::Full128<float> kFour;
  for (; i + 4 <= count; i += 4) {
    const auto put = [&](std::size_t first) HWY_ATTR {
      const auto at = [&](std::size_t c)
                          HWY_ATTR { return hn::LoadU(kFour, lanes[first + c] + i); };
      const auto turned = TransposeBlocks(kFour, std::array{at(0), at(1), at(2), at(3)});
#pragma GCC unroll 4
      for (std::size_t k = 0; k < 4; ++k)
        hn::StoreU(turned[k], kFour, out + (i + k) * kCount + first);
    };
    put(0);
    if (kCount > 4) put(kCount - 4);
  }
#endif
  for (; i < count; ++i) {
    for (std::size_t c = 0; c < kCount; ++c) out[i * kCount + c] = lanes[c][i];
  }
}

void InterleaveUvs(const std::array<const float*, 4>& lanes, std::size_t count, Vec4* out) {
  InterleaveFloats(lanes, count, reinterpret_cast<float*>(out));
}

void InterleaveAxes(const std::array<const float*, 6>& lanes, std::size_t count,
                    ParticleAxes* out) {
  static_assert(sizeof(ParticleAxes) == 6 * sizeof(float));
  InterleaveFloats(lanes, count, reinterpret_cast<float*>(out));
}

void GatherRows(const float* column, std::uint32_t last, const float* rows, std::size_t count,
                float* out) {
  const hn::RebindToUnsigned<D> du;
  for (std::size_t i = 0; i < count; i += kLanes) {
    // The lanes past `count` may hold anything.
    const auto row = hn::Min(hn::BitCast(du, hn::LoadU(kD, rows + i)), hn::Set(du, last));
    hn::StoreU(hn::GatherIndex(kD, column, hn::BitCast(kDi, row)), kD, out + i);
  }
}

HWY_INLINE V LightAt(const fx::LightCurve& curve, hn::Vec<decltype(kDi)> level) {
#if HWY_TARGET == HWY_AVX2
  const auto from = [&](std::size_t first) HWY_ATTR {
    return V{_mm256_permutevar8x32_ps(_mm256_loadu_ps(&curve[first]), level.raw)};
  };
  return hn::IfThenElse(hn::RebindMask(kD, hn::Lt(level, hn::Set(kDi, 8))), from(0), from(8));
#else
  return hn::GatherIndex(kD, curve.data(), level);
#endif
}

/// fx::SampleLightCurve, step for step.
HWY_INLINE V SampleLight(const fx::LightCurve& curve, V level) {
  level = Hold(level, 15);
  const auto below = hn::ConvertTo(kDi, level);
  const V low = LightAt(curve, below);
  const V high = LightAt(curve, hn::Min(hn::Add(below, hn::Set(kDi, 1)), hn::Set(kDi, 15)));
  return hn::Add(low, hn::Mul(hn::Sub(high, low), hn::Sub(level, hn::ConvertTo(kD, below))));
}

void Deinterleave(const LightLevel* levels, std::size_t count, float* skies, float* lamps) {
  static_assert(sizeof(LightLevel) == 2 * sizeof(float));
  for (std::size_t i = 0; i < count; i += kLanes) {
    V sky;
    V lamp;
    hn::LoadInterleaved2(kD, reinterpret_cast<const float*>(levels + i), sky, lamp);
    hn::StoreU(Hold(sky, 15), kD, skies + i);
    hn::StoreU(Hold(lamp, 15), kD, lamps + i);
  }
}

void Illuminate(const fx::LightLanes& in, std::size_t count) {
  const auto byte = [](V share) HWY_ATTR {
    return hn::ConvertTo(
        kDi, Hold(hn::Add(hn::Mul(share, hn::Set(kD, 255.0F)), hn::Set(kD, 0.5F)), 255));
  };
  for (std::size_t i = 0; i < count; i += kLanes) {
    const V sky = hn::LoadU(kD, in.sky + i);
    const V lamp = hn::LoadU(kD, in.block + i);
    const V glow = hn::LoadU(kD, in.glow + i);
    const V emissive = hn::LoadU(kD, in.emissive + i);
    const V full = hn::Set(kD, 15.0F);
    const auto levels = hn::Or(byte(hn::Div(sky, full)),
                               hn::ShiftLeft<8>(byte(hn::Div(hn::Add(lamp, glow), full))));
    hn::StoreU(hn::BitCast(kD, hn::Or(levels, hn::ShiftLeft<16>(byte(emissive)))), kD, in.bits + i);
    if (in.curve == nullptr) continue;
    const V lit = SampleLight(*in.curve, hn::Add(ExactMax(sky, lamp), glow));
    const V factor = hn::Add(lit, hn::Mul(hn::Sub(hn::Set(kD, 1.0F), lit), emissive));
    for (float* channel : in.color)
      hn::StoreU(hn::Mul(hn::LoadU(kD, channel + i), factor), kD, channel + i);
  }
}

template <std::size_t kAxis>
HWY_INLINE void SlideAlong(const float* sides, fx::Slide& slide) {
  constexpr std::size_t kNext = (kAxis + 1) % 3;
  constexpr std::size_t kLast = (kAxis + 2) % 3;
  const float distance = slide.move[kAxis];
  if (distance == 0) return;
  const std::size_t stride = vm::Padded(slide.count);
  const float sign = std::copysign(1.0F, distance);
  const float* const faces =
      sides + (kAxis + 3 * static_cast<std::size_t>(std::signbit(distance))) * stride;
  const float start = slide.position[kAxis] * sign;
  const V reach = hn::Set(kD, slide.radius - fx::Slide::kSkin);
  const V none = hn::Set(kD, std::numeric_limits<float>::infinity());
  V nearest = none;
  for (std::size_t i = 0; i < slide.count; i += kLanes) {
    const auto gap = [&](std::size_t axis) HWY_ATTR {
      const V centre = hn::Set(kD, slide.position[axis]);
      return hn::Max(hn::Sub(hn::Load(kD, sides + axis * stride + i), centre),
                     hn::Add(hn::Load(kD, sides + (axis + 3) * stride + i), centre));
    };
    // A cube whose centre is inside a box is let through; one that only overlaps it is put out.
    const V face = hn::Load(kD, faces + i);
    const auto in_the_way = hn::And(hn::Lt(hn::Max(gap(kNext), gap(kLast)), reach),
                                    hn::Ge(face, hn::Set(kD, start - fx::Slide::kSkin)));
    nearest = hn::Min(nearest, hn::IfThenElse(in_the_way, face, none));
  }
  if (hn::AllFalse(kD, hn::Lt(nearest, hn::Set(kD, start + std::abs(distance) + slide.radius)))) {
    slide.position[kAxis] += distance;
    return;
  }
  slide.position[kAxis] = (hn::GetLane(hn::MinOfLanes(kD, nearest)) - slide.radius) * sign;
  slide.normal[kAxis] = -sign;
}

/// False only if no box comes near all that the cube could sweep, so that it cannot stop.
HWY_INLINE bool MayStop(const float* sides, const fx::Slide& slide) {
  const std::size_t stride = vm::Padded(slide.count);
  V lows[3];
  V highs[3];
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const V middle = hn::Set(kD, slide.position[axis] + slide.move[axis] / 2);
    const V reach = hn::Set(kD, std::abs(slide.move[axis]) / 2 + slide.radius + fx::Slide::kSkin);
    lows[axis] = hn::Sub(reach, middle);
    highs[axis] = hn::Add(reach, middle);
  }
  V nearest = hn::Set(kD, 1.0F);
  for (std::size_t i = 0; i < slide.count; i += kLanes) {
    const auto gap = [&](std::size_t axis) HWY_ATTR {
      return hn::Max(hn::Sub(hn::Load(kD, sides + axis * stride + i), highs[axis]),
                     hn::Sub(hn::Load(kD, sides + (axis + 3) * stride + i), lows[axis]));
    };
    nearest = hn::Min(nearest, hn::Max(hn::Max(gap(0), gap(1)), gap(2)));
  }
  return !hn::AllFalse(kD, hn::Lt(nearest, hn::Zero(kD)));
}

std::size_t KeepThoseThatMayStop(const float* sides, std::span<fx::Slide> slides) {
  std::size_t kept = 0;
  for (const fx::Slide& slide : slides) {
    const bool keeps = MayStop(sides + slide.first, slide);
    slides[kept] = slide;
    kept += keeps ? 1 : 0;
  }
  return kept;
}

void SlideEach(const float* sides, std::span<fx::Slide> slides) {
  for (fx::Slide& slide : slides) SlideAlong<1>(sides + slide.first, slide);
  for (fx::Slide& slide : slides) SlideAlong<0>(sides + slide.first, slide);
  for (fx::Slide& slide : slides) SlideAlong<2>(sides + slide.first, slide);
}

}  // namespace
}  // namespace emberbox::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberbox::fx {

std::size_t FindNonZero(Simd simd, const Lanes& values, std::size_t count, std::uint32_t base,
                        std::uint32_t* out) {
  if (values.values != nullptr)
    return EMBERBOX_DISPATCH(simd, NonZeroLanes)(values.values, count, base, out);
  if (values.constant == 0) return 0;
  std::iota(std::reverse_iterator(out + count), std::reverse_iterator(out), base);
  return count;
}

void WriteInstances(Simd simd, const InstanceLanes& lanes, std::size_t count, ParticleInstance* out,
                    bool past_cache) {
  EMBERBOX_DISPATCH(simd, Interleave)(lanes, count, out, past_cache);
}

void WriteUvs(Simd simd, const std::array<const float*, 4>& lanes, std::size_t count, Vec4* out) {
  EMBERBOX_DISPATCH(simd, InterleaveUvs)(lanes, count, out);
}

void WriteAxes(Simd simd, const std::array<const float*, 6>& lanes, std::size_t count,
               ParticleAxes* out) {
  EMBERBOX_DISPATCH(simd, InterleaveAxes)(lanes, count, out);
}

std::size_t DropClearSlides(Simd simd, const float* sides, std::span<Slide> slides) {
  return EMBERBOX_DISPATCH(simd, KeepThoseThatMayStop)(sides, slides);
}

void SlideAll(Simd simd, const float* sides, std::span<Slide> slides) {
  EMBERBOX_DISPATCH(simd, SlideEach)(sides, slides);
}

void FinishWrites() { hwy::FlushStream(); }

void Gather(Simd simd, const float* column, std::uint32_t last, const float* rows,
            std::size_t count, float* out) {
  EMBERBOX_DISPATCH(simd, GatherRows)(column, last, rows, count, out);
}

void SplitLevels(Simd simd, const LightLevel* levels, std::size_t count, float* skies,
                 float* lamps) {
  EMBERBOX_DISPATCH(simd, Deinterleave)(levels, count, skies, lamps);
}

void ApplyLight(Simd simd, const LightLanes& lanes, std::size_t count) {
  EMBERBOX_DISPATCH(simd, Illuminate)(lanes, count);
}

}  // namespace emberbox::fx
#endif
