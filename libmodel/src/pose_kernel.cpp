// From channels to matrices, one vector of instances at a time. This file is compiled once for each
// instruction set.

#include "emberbox/internal/simd_dispatch.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "pose_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "emberbox/internal/simd_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace emberbox::HWY_NAMESPACE {
namespace {

using model::Joint;
using model::PoseJob;
using D = hn::CappedTag<float, vm::kVector>;
using V = hn::Vec<D>;

constexpr D kD;
constexpr std::size_t kWidth = hn::MaxLanes(kD);
constexpr std::size_t kBranchVisible = 12;
constexpr std::size_t kBoxesVisible = 13;
/// No turn of three values below this can overflow.
constexpr float kLargest = 1e38F;

/// The lanes that are being worked on.
struct Group {
  const PoseJob& job;
  std::size_t first;
  std::size_t count;

  [[nodiscard]] const float* Row(std::uint32_t row) const {
    return job.rows + row * job.stride + first;
  }
  [[nodiscard]] float* Frame(std::size_t part, std::size_t item) const {
    return job.frames + (part * 14 + item) * kWidth;
  }
};

HWY_INLINE V ChannelOf(const Group& group, const model::Number& number) {
  return number.varies() ? hn::LoadU(kD, group.Row(number.row)) : hn::Set(kD, number.value);
}

HWY_INLINE V ZeroWhere(V flag, V value) {
  return hn::IfThenElseZero(hn::Eq(flag, hn::Zero(kD)), value);
}

HWY_INLINE V ZeroUnless(V flag, V value) {
  return hn::IfThenZeroElse(hn::Eq(flag, hn::Zero(kD)), value);
}

HWY_INLINE bool IsAlways(const model::Number& number, float value) {
  return !number.varies() && number.value == value;
}

struct Row {
  V x, y, z, w;
};

/// Turns `a` towards `b`.
HWY_INLINE void Turn(V sine, V cosine, V& a, V& b) {
  const V old = a;
  a = hn::Add(hn::Mul(old, cosine), hn::Mul(b, sine));
  b = hn::Sub(hn::Mul(b, cosine), hn::Mul(old, sine));
}

/// The frame that the top parts hang from.
constexpr auto kRoot = [] {
  std::array<float, 14 * kWidth> frame{};
  for (const std::size_t item : {std::size_t{0}, std::size_t{5}, std::size_t{10}, kBranchVisible})
    std::fill_n(&frame[item * kWidth], kWidth, 1.0F);
  return frame;
}();

/// Applies T * Rz * Ry * Rx * S to the parent's matrix one factor at a time, so that a factor that
/// the part does not use costs nothing. Leaving out a turn of 0 can change only the sign of a zero,
/// which adding 0 settles, so lanes do not bear on each other.
void ComputeFrame(const Group& group, std::size_t part) {
  const Joint& joint = group.job.joints[part];
  const auto& channels = joint.channels;
  const auto all_are = [&](std::size_t first, float value) HWY_ATTR {
    return IsAlways(channels[first], value) && IsAlways(channels[first + 1], value) &&
           IsAlways(channels[first + 2], value);
  };
  const auto read = [&](std::size_t first) HWY_ATTR {
    return Row{ChannelOf(group, channels[first]), ChannelOf(group, channels[first + 1]),
               ChannelOf(group, channels[first + 2])};
  };
  const bool scaled = !all_are(Joint::kScale, 1);
  const Row pos = read(Joint::kPos);
  const Row scale = read(Joint::kScale);
  bool turned[3];
  V sines[3];
  V cosines[3];
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const V degrees = ChannelOf(group, channels[Joint::kRot + axis]);
    turned[axis] = !hn::AllTrue(kD, hn::Eq(degrees, hn::Zero(kD)));
    sines[axis] = cosines[axis] = degrees;
    if (!turned[axis]) continue;
    sines[axis] = SinDegrees(kD, degrees);
    cosines[axis] = CosDegrees(kD, degrees);
  }
  const float* const parent =
      joint.parent != kNoIndex ? group.Frame(joint.parent, 0) : kRoot.data();
  float* const own = group.Frame(part, 0);
#pragma GCC unroll 3
  for (std::size_t r = 0; r < 3; ++r) {
    const auto above = [&](std::size_t c)
                           HWY_ATTR { return hn::LoadU(kD, parent + (r * 4 + c) * kWidth); };
    Row m{above(0), above(1), above(2), above(3)};
    m.w = hn::Add(hn::Add(hn::Add(m.w, hn::Mul(m.x, pos.x)), hn::Mul(m.y, pos.y)),
                  hn::Mul(m.z, pos.z));
    if (turned[2]) Turn(sines[2], cosines[2], m.x, m.y);
    if (turned[1]) Turn(sines[1], cosines[1], m.z, m.x);
    if (turned[0]) Turn(sines[0], cosines[0], m.y, m.z);
    if (scaled) m = {hn::Mul(m.x, scale.x), hn::Mul(m.y, scale.y), hn::Mul(m.z, scale.z), m.w};
    const auto put = [&](std::size_t c, V value) HWY_ATTR {
      hn::StoreU(ZeroUnlessBelow(kD, value, kLargest), kD, own + (r * 4 + c) * kWidth);
    };
    put(0, m.x);
    put(1, m.y);
    put(2, m.z);
    put(3, m.w);
  }
  const V branch = ZeroUnless(ChannelOf(group, channels[Joint::kVisible]),
                              hn::LoadU(kD, parent + kBranchVisible * kWidth));
  hn::StoreU(branch, kD, own + kBranchVisible * kWidth);
  hn::StoreU(ZeroWhere(ChannelOf(group, channels[Joint::kHideBoxes]), branch), kD,
             own + kBoxesVisible * kWidth);
}

/// Writes a matrix for each lane to every `stride`th of `out`. `row(r)` gives their rows.
template <typename RowOf>
HWY_INLINE void WriteMatrices(const Group& group, Affine* out, std::size_t stride,
                              const RowOf& row) {
  Affine* matrix = out + group.first * stride;
  HWY_ALIGN float rows[3][4 * kWidth];
#pragma GCC unroll 3
  for (std::size_t r = 0; r < 3; ++r) {
    const Row m = row(r);
#if HWY_TARGET == HWY_SCALAR
    hn::StoreInterleaved4(m.x, m.y, m.z, m.w, kD, rows[r]);
#else
    const std::array<V, 4> lanes = TransposeBlocks(kD, std::array{m.x, m.y, m.z, m.w});
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) {
#if HWY_TARGET == HWY_AVX2
      if (constexpr hn::Half<D> kHalf; group.count == kWidth) {
        hn::StoreU(hn::LowerHalf(kHalf, lanes[k]), kHalf, matrix[k * stride].rows[r].data());
        hn::StoreU(hn::UpperHalf(kHalf, lanes[k]), kHalf, matrix[(k + 4) * stride].rows[r].data());
        continue;
      }
#endif
      hn::Store(lanes[k], kD, rows[r] + k * kWidth);
    }
#endif
  }
  if (HWY_TARGET == HWY_AVX2 && group.count == kWidth) return;
  for (std::size_t lane = 0, count = group.count; lane < count; ++lane, matrix += stride) {
    const std::size_t at = lane % 4 * kWidth + lane / 4 * 4;
#pragma GCC unroll 3
    for (std::size_t r = 0; r < 3; ++r)
      std::memcpy(matrix->rows[r].data(), &rows[r][at], sizeof(Vec4));
  }
}

HWY_INLINE void WritePartMatrices(const Group group, std::size_t part) {
  const float* const frame = group.Frame(part, 0);
  WriteMatrices(group, &group.job.output.matrices[part], group.job.joints.size(),
                [&](std::size_t r) HWY_ATTR {
                  const auto item = [&](std::size_t c) HWY_ATTR {
                    return hn::Add(hn::LoadU(kD, frame + (r * 4 + c) * kWidth), hn::Zero(kD));
                  };
                  return Row{item(0), item(1), item(2), item(3)};
                });
}

/// In world space, and all zero where the bone is not `shown`.
HWY_INLINE void WriteBoneMatrices(const Group group, std::size_t bone, V shown) {
  const float* const frame = group.Frame(group.job.bones[bone].part, 0);
  WriteMatrices(
      group, &group.job.output.bones[bone], group.job.bones.size(), [&](std::size_t r) HWY_ATTR {
        const V factor = ZeroUnless(shown, hn::Set(kD, kModelToWorld.rows[r][r]));
        const auto item = [&](std::size_t c, V shift) HWY_ATTR {
          return hn::Add(hn::Mul(hn::LoadU(kD, frame + (r * 4 + c) * kWidth), factor), shift);
        };
        const V zero = hn::Zero(kD);
        return Row{item(0, zero), item(1, zero), item(2, zero),
                   item(3, ZeroUnless(shown, hn::Set(kD, kModelToWorld.rows[r][3])))};
      });
}

V IsShown(const Group& group, const Bone& bone) {
  const auto layers = group.job.layers;
  V shown = hn::LoadU(kD, group.Frame(bone.part, bone.skin_box ? kBranchVisible : kBoxesVisible));
  if (bone.layer != kNoIndex) {
    shown = ZeroUnless(hn::LoadU(kD, group.Row(layers[bone.layer].row)), shown);
  }
  for (std::uint32_t bits = bone.hidden_by; bits != 0; bits &= bits - 1) {
    shown = ZeroWhere(hn::LoadU(kD, group.Row(layers[std::countr_zero(bits)].row)), shown);
  }
  return shown;
}

void WritePart(const Group& group, std::size_t part) {
  const PoseJob& job = group.job;
  HWY_ALIGN float values[9][kWidth];
  for (std::size_t c = 0; c < 9; ++c) {
    hn::Store(FiniteOrZero(kD, ChannelOf(group, job.joints[part].channels[c])), kD, values[c]);
  }
  for (std::size_t i = 0; i < group.count; ++i) {
    job.output.parts[(group.first + i) * job.joints.size() + part] = {
        {values[0][i], values[1][i], values[2][i]},
        {values[3][i], values[4][i], values[5][i]},
        {values[6][i], values[7][i], values[8][i]},
        group.Frame(part, kBoxesVisible)[i] != 0,
        group.Frame(part, kBranchVisible)[i] != 0};
  }
}

void RunPoseJob(const PoseJob& job) {
  const PoseOutput& output = job.output;
  for (std::size_t first = 0; first < job.lanes; first += kWidth) {
    const Group group{job, first, std::min(kWidth, job.lanes - first)};
    for (std::size_t part = 0; part < job.joints.size(); ++part) {
      ComputeFrame(group, part);
      if (!output.parts.empty()) WritePart(group, part);
      if (!output.matrices.empty()) WritePartMatrices(group, part);
    }
    for (std::size_t i = 0; i < job.bones.size() && !output.bones.empty(); ++i)
      WriteBoneMatrices(group, i, IsShown(group, job.bones[i]));
  }
}

}  // namespace
}  // namespace emberbox::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emberbox::model {

void WritePoses(Simd simd, const PoseJob& job) { EMBERBOX_DISPATCH(simd, RunPoseJob)(job); }

}  // namespace emberbox::model
#endif
