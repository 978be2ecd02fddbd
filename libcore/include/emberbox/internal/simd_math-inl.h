// Elementary functions that give the same bits on every Highway target. They use only operations
// that IEEE 754 defines exactly: no fused multiply-add, no approximate reciprocal, and none of the
// instructions whose handling of NaN or zero differs between processors.

// Highway's include guard, which lets the file in once for each target.
#if defined(EMBERBOX_SIMD_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef EMBERBOX_SIMD_MATH_INL_H_
#undef EMBERBOX_SIMD_MATH_INL_H_
#else
#define EMBERBOX_SIMD_MATH_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <limits>

#include "emberbox/internal/random.h"

HWY_BEFORE_NAMESPACE();
namespace emberbox::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// c0 + x * (c1 + x * (...))
template <class D, class V, class... Rest>
HWY_INLINE V Polynomial(D d, V x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return hn::Set(d, c0);
  } else {
    return hn::Add(hn::Mul(Polynomial(d, x, rest...), x), hn::Set(d, c0));
  }
}

template <class V>
HWY_INLINE V ExactMin(V a, V b) {
#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128
  return hn::Min(a, b);  // The same, for NaN and zeros too.
#else
  return hn::IfThenElse(hn::Lt(a, b), a, b);
#endif
}

template <class V>
HWY_INLINE V ExactMax(V a, V b) {
#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128
  return hn::Max(a, b);
#else
  return hn::IfThenElse(hn::Gt(a, b), a, b);
#endif
}

/// `a` where its magnitude is below `limit`, else 0. NaN gives 0.
template <class D, class V>
HWY_INLINE V ZeroUnlessBelow(D d, V a, float limit) {
  return hn::IfThenElseZero(hn::Lt(hn::Abs(a), hn::Set(d, limit)), a);
}

template <class D, class V>
HWY_INLINE V FiniteOrZero(D d, V a) {
  return ZeroUnlessBelow(d, a, std::numeric_limits<float>::infinity());
}

/// Targets disagree on the sign of a zero that rounding gives; adding +0 settles it.
template <class D, class V>
HWY_INLINE V ExactFloor(D d, V a) {
  return hn::Add(hn::Floor(a), hn::Zero(d));
}

template <class D, class V>
HWY_INLINE V ExactTrunc(D d, V a) {
  return hn::Add(hn::Trunc(a), hn::Zero(d));
}

template <class D, class V>
HWY_INLINE V DivideOrZero(D d, V a, V b) {
  return hn::IfThenZeroElse(hn::Eq(b, hn::Zero(d)), hn::Div(a, b));
}

/// Adding this to a float of magnitude under 2^22 leaves its nearest integer in the low bits.
inline constexpr float kRoundingBias = 0x1.8p23F;

template <int kQuarterTurns, class D, class V>
HWY_INLINE V ShiftedSine(D d, V degrees) {
  const hn::RebindToUnsigned<D> du;
  // Past 2^24 a float no longer holds whole degrees, and the angle means nothing.
  const V x = ZeroUnlessBelow(d, degrees, 0x1p24F);
  const V biased = hn::Add(hn::Mul(x, hn::Set(d, 1.0F / 90)), hn::Set(d, kRoundingBias));
  const V quarters = hn::Sub(biased, hn::Set(d, kRoundingBias));
  // The reduction is exact, so multiples of 90 give exactly 0 and ±1.
  const V r = hn::Mul(hn::Sub(x, hn::Mul(quarters, hn::Set(d, 90.0F))), hn::Set(d, 0.0174532925F));
  const V r2 = hn::Mul(r, r);
  const V tail = Polynomial(d, r2, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880);
  const V sine = hn::Add(r, hn::Mul(hn::Mul(r, r2), tail));
  const V cosine = Polynomial(d, r2, 1.0F, -0.5F, 1.0F / 24, -1.0F / 720, 2.456e-5F);
  const auto quadrant = hn::Add(hn::BitCast(du, biased), hn::Set(du, kQuarterTurns));
  const auto odd = hn::RebindMask(d, hn::TestBit(quadrant, hn::Set(du, 1)));
  const V sign = hn::BitCast(d, hn::ShiftLeft<31>(hn::ShiftRight<1>(quadrant)));
  return hn::Add(hn::Xor(hn::IfThenElse(odd, cosine, sine), sign), hn::Zero(d));
}

template <class D, class V>
HWY_INLINE V SinDegrees(D d, V degrees) {
  return ShiftedSine<0>(d, degrees);
}

template <class D, class V>
HWY_INLINE V CosDegrees(D d, V degrees) {
  return ShiftedSine<1>(d, degrees);
}

template <class D, class V>
HWY_INLINE V Atan2Degrees(D d, V y, V x) {
  const V one = hn::Set(d, 1.0F);
  const V ax = hn::Abs(x);
  const V ay = hn::Abs(y);
  const V ratio = DivideOrZero(d, ExactMin(ax, ay), ExactMax(ax, ay));
  // Past tan(22.5°), measure from 45° instead, so that the series converges quickly.
  const auto upper = hn::Gt(ratio, hn::Set(d, 0.41421356F));
  const V t = hn::IfThenElse(upper, hn::Div(hn::Sub(ratio, one), hn::Add(ratio, one)), ratio);
  const V series = Polynomial(d, hn::Mul(t, t), 1.0F, -1.0F / 3, 1.0F / 5, -1.0F / 7, 1.0F / 9,
                              -1.0F / 11, 1.0F / 13, -1.0F / 15);
  V angle = hn::Add(hn::Mul(hn::Mul(t, series), hn::Set(d, 57.2957795F)),
                    hn::IfThenElseZero(upper, hn::Set(d, 45.0F)));
  angle = hn::IfThenElse(hn::Gt(ay, ax), hn::Sub(hn::Set(d, 90.0F), angle), angle);
  angle = hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Sub(hn::Set(d, 180.0F), angle), angle);
  return hn::IfThenElse(hn::Lt(y, hn::Zero(d)), hn::Neg(angle), angle);
}

/// ln 2 in two parts; the first has so few bits that its products with exponents are exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

template <class D, class V>
HWY_INLINE V Exp(D d, V a) {
  const hn::RebindToUnsigned<D> du;
  const V low = hn::Set(d, -87.0F);
  const V high = hn::Set(d, 88.0F);
  const V x = ExactMin(ExactMax(a, low), high);
  const V biased = hn::Add(hn::Mul(x, hn::Set(d, 1.44269504F)), hn::Set(d, kRoundingBias));
  const V n = hn::Sub(biased, hn::Set(d, kRoundingBias));
  const V r =
      hn::Sub(hn::Sub(x, hn::Mul(n, hn::Set(d, kLn2High))), hn::Mul(n, hn::Set(d, kLn2Low)));
  const V series =
      Polynomial(d, r, 1.0F, 1.0F, 0.5F, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720, 1.0F / 5040);
  const V power =
      hn::BitCast(d, hn::ShiftLeft<23>(hn::Add(hn::BitCast(du, biased), hn::Set(du, 127))));
  const V result = hn::IfThenElseZero(hn::Gt(a, low), hn::Mul(series, power));
  return hn::IfThenElse(hn::Gt(a, high), hn::Set(d, std::numeric_limits<float>::infinity()),
                        result);
}

/// 0 where `a` is not a positive finite number.
template <class D, class V>
HWY_INLINE V Ln(D d, V a) {
  const hn::RebindToSigned<D> di;
  const V one = hn::Set(d, 1.0F);
  const V x = hn::IfThenElse(hn::Gt(FiniteOrZero(d, a), hn::Zero(d)), a, one);
  // Splits x into m * 2^e, with m between sqrt(1/2) and sqrt(2).
  const auto half_root = hn::Set(di, 0x3f3504f3);
  const auto offset = hn::Sub(hn::BitCast(di, x), half_root);
  const V e = hn::ConvertTo(d, hn::ShiftRight<23>(offset));
  const V m = hn::BitCast(d, hn::Add(hn::And(offset, hn::Set(di, 0x7fffff)), half_root));
  const V s = hn::Div(hn::Sub(m, one), hn::Add(m, one));
  const V series = Polynomial(d, hn::Mul(s, s), 2.0F, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9);
  return hn::Add(hn::Add(hn::Mul(s, series), hn::Mul(e, hn::Set(d, kLn2Low))),
                 hn::Mul(e, hn::Set(d, kLn2High)));
}

/// Whole exponents below 64 go by squaring, so that pow(10, 3) is exactly 1000. Where there is no
/// real result, it is 0.
template <class D, class V>
HWY_INLINE V Pow(D d, V base, V exponent) {
  const hn::RebindToSigned<D> di;
  const V zero = hn::Zero(d);
  const V one = hn::Set(d, 1.0F);
  const auto whole = hn::Eq(hn::Trunc(exponent), exponent);
  const auto small = hn::And(whole, hn::Lt(hn::Abs(exponent), hn::Set(d, 64.0F)));
  const auto count = hn::ConvertTo(di, hn::Abs(ZeroUnlessBelow(d, exponent, 0x1p24F)));
  const auto has_bit = [&](int bit) HWY_ATTR {
    return hn::RebindMask(d, hn::TestBit(count, hn::Set(di, bit)));
  };
  V squared = one;
  if (!hn::AllFalse(d, small)) {
    V square = base;
    for (int bit = 1; bit < 64; bit *= 2) {
      squared = hn::IfThenElse(has_bit(bit), hn::Mul(squared, square), squared);
      square = hn::Mul(square, square);
    }
    squared = hn::IfThenElse(hn::Lt(exponent, zero), DivideOrZero(d, one, squared), squared);
    if (hn::AllTrue(d, small)) return squared;
  }
  const V magnitude = Exp(d, hn::Mul(exponent, Ln(d, hn::Abs(base))));
  const V of_negative =
      hn::IfThenElseZero(whole, hn::IfThenElse(has_bit(1), hn::Neg(magnitude), magnitude));
  const V general = hn::IfThenElse(hn::Gt(base, zero), magnitude,
                                   hn::IfThenElseZero(hn::Lt(base, zero), of_negative));
  return hn::IfThenElse(small, squared, general);
}

#if HWY_TARGET != HWY_SCALAR
/// A 4×4 transpose within each 128-bit block.
template <class D, class V>
HWY_INLINE std::array<V, 4> TransposeBlocks(D d, const std::array<V, 4>& v) {
  const V even_low = hn::InterleaveLower(d, v[0], v[2]);
  const V odd_low = hn::InterleaveLower(d, v[1], v[3]);
  const V even_high = hn::InterleaveUpper(d, v[0], v[2]);
  const V odd_high = hn::InterleaveUpper(d, v[1], v[3]);
  return {hn::InterleaveLower(d, even_low, odd_low), hn::InterleaveUpper(d, even_low, odd_low),
          hn::InterleaveLower(d, even_high, odd_high), hn::InterleaveUpper(d, even_high, odd_high)};
}
#endif

/// random::Mix on unsigned lanes.
template <class DU, class VU>
HWY_INLINE VU MixBits(DU du, VU x) {
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(du, random::kMultiplierA));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<15>(x)), hn::Set(du, random::kMultiplierB));
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

}  // namespace emberbox::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
