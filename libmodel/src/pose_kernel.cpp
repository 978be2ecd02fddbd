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

/// Multiplies `m` from the right by a turn about the axis that is neither column `a` nor `b`.
HWY_INLINE void Turn(const Group& group, const model::Number& angle, V (&m)[3][4], int a, int b) {
  if (!angle.varies() && angle.value == 0) return;
  const V degrees = ChannelOf(group, angle);
  const V sine = SinDegrees(kD, degrees);
  const V cosine = CosDegrees(kD, degrees);
  for (V(&row)[4] : m) {
    const V old = row[a];
    row[a] = hn::Add(hn::Mul(old, cosine), hn::Mul(row[b], sine));
    row[b] = hn::Sub(hn::Mul(row[b], cosine), hn::Mul(old, sine));
  }
}

/// Applies T * Rz * Ry * Rx * S to the parent's matrix one factor at a time, so that a factor that
/// the part does not use costs nothing.
void ComputeFrame(const Group& group, std::size_t part) {
  const Joint& joint = group.job.joints[part];
  const auto& channels = joint.channels;
  V m[3][4];
  V branch = hn::Set(kD, 1.0F);
  const bool has_parent = joint.parent != kNoIndex;
  if (has_parent) branch = hn::LoadU(kD, group.Frame(joint.parent, kBranchVisible));
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 4; ++c) {
      m[r][c] = has_parent ? hn::LoadU(kD, group.Frame(joint.parent, r * 4 + c))
                           : hn::Set(kD, r == c ? 1.0F : 0.0F);
    }
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const V pos = ChannelOf(group, channels[Joint::kPos + axis]);
    for (V(&row)[4] : m) row[3] = hn::Add(row[3], hn::Mul(row[axis], pos));
  }
  Turn(group, channels[Joint::kRot + 2], m, 0, 1);
  Turn(group, channels[Joint::kRot + 1], m, 2, 0);
  Turn(group, channels[Joint::kRot], m, 1, 2);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const V scale = ChannelOf(group, channels[Joint::kScale + axis]);
    for (V(&row)[4] : m) row[axis] = hn::Mul(row[axis], scale);
  }
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 4; ++c) {
      hn::StoreU(FiniteOrZero(kD, m[r][c]), kD, group.Frame(part, r * 4 + c));
    }
  }
  branch = ZeroUnless(ChannelOf(group, channels[Joint::kVisible]), branch);
  hn::StoreU(branch, kD, group.Frame(part, kBranchVisible));
  hn::StoreU(ZeroWhere(ChannelOf(group, channels[Joint::kHideBoxes]), branch), kD,
             group.Frame(part, kBoxesVisible));
}

/// Writes the part's matrix, its rows scaled and moved as `space` says, to every `stride`th of
/// `out`.
HWY_INLINE void WriteMatrix(const Group& group, std::size_t part, const Affine& space, V shown,
                            Affine* out, std::size_t stride) {
  HWY_ALIGN float rows[3][4 * kWidth];
  for (std::size_t r = 0; r < 3; ++r) {
    const V factor = ZeroUnless(shown, hn::Set(kD, space.rows[r][r]));
    const V shift = ZeroUnless(shown, hn::Set(kD, space.rows[r][3]));
    V items[4];
    for (std::size_t c = 0; c < 4; ++c) {
      const V scaled = hn::Mul(hn::LoadU(kD, group.Frame(part, r * 4 + c)), factor);
      items[c] = hn::Add(scaled, c == 3 ? shift : hn::Zero(kD));
    }
    hn::StoreInterleaved4(items[0], items[1], items[2], items[3], kD, rows[r]);
  }
  for (std::size_t lane = 0; lane < group.count; ++lane) {
    Affine& matrix = out[(group.first + lane) * stride];
    for (std::size_t r = 0; r < 3; ++r) {
      std::memcpy(matrix.rows[r].data(), &rows[r][4 * lane], sizeof(Vec4));
    }
  }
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
      if (output.matrices.empty()) continue;
      WriteMatrix(group, part, {}, hn::Set(kD, 1.0F), &output.matrices[part], job.joints.size());
    }
    for (std::size_t i = 0; i < job.bones.size() && !output.bones.empty(); ++i) {
      const Bone& bone = job.bones[i];
      WriteMatrix(group, bone.part, kModelToWorld, IsShown(group, bone), &output.bones[i],
                  job.bones.size());
    }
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
