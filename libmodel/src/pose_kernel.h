#pragma once

#include <cstddef>
#include <span>

#include "emberbox/internal/program.h"
#include "emberbox/model_pose.h"
#include "emberbox/simd.h"
#include "records.h"

namespace emberbox::model {

/// A frame is a part's matrix and its two kinds of visibility, for one vector of lanes.
inline constexpr std::size_t kFrameFloats = 14 * vm::kVector;

struct PoseJob {
  std::span<const Joint> joints;
  std::span<const Bone> bones;
  std::span<const LayerRecord> layers;
  const float* rows;
  std::size_t stride;  ///< From one row to the next; whole vectors.
  std::size_t lanes;
  float* frames;  ///< Scratch: kFrameFloats for each joint.
  PoseOutput output;
};

/// Turns the rows of the channels into the output's parts, matrices and bones.
void WritePoses(Simd simd, const PoseJob& job);

}  // namespace emberbox::model
