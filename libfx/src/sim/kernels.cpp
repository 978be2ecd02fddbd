// This file is compiled once for each instruction set.

#include "emberbox/internal/simd_dispatch.h"

#include <cstring>
#include <numeric>

#include "sim/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernels.cpp"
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

std::size_t NonZeroLanes(const float* values, std::size_t count, std::uint16_t* lanes) {
  std::size_t found = 0;
  for (std::size_t first = 0; first < count; first += 64) {
    // One word for 64 lanes, so that the branch below is taken once a hit rather than once a
    // vector.
    const std::size_t size = std::min<std::size_t>(count - first, 64);
    std::uint64_t hits = 0;
    for (std::size_t i = 0; i < size; i += kLanes) {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(kD, hn::Not(hn::Eq(hn::LoadU(kD, values + first + i), hn::Zero(kD))), bits);
      hits |= static_cast<std::uint64_t>(bits[0] | bits[1] << 8) << i;
    }
    for (hits &= ~std::uint64_t{0} >> (64 - size); hits != 0; hits &= hits - 1) {
      lanes[found++] = static_cast<std::uint16_t>(first + std::countr_zero(hits));
    }
  }
  return found;
}

class Source {
 public:
  explicit Source(const fx::Lanes& lanes)
      : values_(lanes.values != nullptr ? lanes.values : repeated_),
        mask_(lanes.values != nullptr ? ~std::size_t{0} : 0) {
    hn::StoreU(hn::Set(kD, lanes.constant), kD, repeated_);
  }
  HWY_INLINE V operator[](std::size_t i) const { return hn::LoadU(kD, values_ + (i & mask_)); }

 private:
  float repeated_[kLanes];
  const float* values_;
  std::size_t mask_;
};

template <int kShift>
HWY_INLINE auto ToByte(V channel) {
  const V held = ExactMin(ExactMax(channel, hn::Zero(kD)), hn::Set(kD, 1.0F));
  return hn::ShiftLeft<kShift>(
      hn::ConvertTo(kDi, hn::Add(hn::Mul(held, hn::Set(kD, 255.0F)), hn::Set(kD, 0.5F))));
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void StoreHalves(V a, V b, V c, V d, float* out) {
  const float values[] = {hn::GetLane(a), hn::GetLane(b), hn::GetLane(c), hn::GetLane(d)};
  std::memcpy(out, values, sizeof(values));
}
#else
/// Stores each 128-bit block of `v` four instances after the last.
template <class Tag, class Vector>
HWY_INLINE void StoreBlocks(Tag tag, Vector v, float* out) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(v, tag, out);
  } else {
    const hn::Half<Tag> half;
    StoreBlocks(half, hn::LowerHalf(half, v), out);
    StoreBlocks(half, hn::UpperHalf(half, v), out + hn::MaxLanes(hn::Half<Tag>()) * 8);
  }
}

/// Writes four of the eight words of each lane's instance: a 4×4 transpose within each block.
HWY_INLINE void StoreHalves(V a, V b, V c, V d, float* out) {
  const V ac_low = hn::InterleaveLower(kD, a, c);
  const V bd_low = hn::InterleaveLower(kD, b, d);
  const V ac_high = hn::InterleaveUpper(kD, a, c);
  const V bd_high = hn::InterleaveUpper(kD, b, d);
  StoreBlocks(kD, hn::InterleaveLower(kD, ac_low, bd_low), out);
  StoreBlocks(kD, hn::InterleaveUpper(kD, ac_low, bd_low), out + 8);
  StoreBlocks(kD, hn::InterleaveLower(kD, ac_high, bd_high), out + 16);
  StoreBlocks(kD, hn::InterleaveUpper(kD, ac_high, bd_high), out + 24);
}
#endif

void Interleave(const fx::InstanceLanes& in, std::size_t count, ParticleInstance* out) {
  const Source x(in.position[0]), y(in.position[1]), z(in.position[2]), angle(in.angle);
  const Source width(in.size[0]), height(in.size[1]), light(in.light);
  const Source r(in.color[0]), g(in.color[1]), b(in.color[2]), a(in.color[3]);
  ParticleInstance tail[kLanes];
  for (std::size_t i = 0; i < count; i += kLanes) {
    const bool whole = i + kLanes <= count;
    auto* words = reinterpret_cast<float*>(whole ? out + i : tail);
    const auto color = hn::Or(hn::Or(ToByte<0>(r[i]), ToByte<8>(g[i])),
                              hn::Or(ToByte<16>(b[i]), ToByte<24>(a[i])));
    StoreHalves(x[i], y[i], z[i], angle[i], words);
    StoreHalves(width[i], height[i], hn::BitCast(kD, color), light[i], words + 4);
    if (!whole) std::memcpy(out + i, tail, (count - i) * sizeof(ParticleInstance));
  }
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
