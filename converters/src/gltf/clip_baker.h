#pragma once

#include <cstdint>
#include <vector>

#include "emberbox/model_instance.h"
#include "emberbox/model_pose.h"
#include "export_job.h"
#include "gltf/key_fitter.h"

namespace emberbox::converters::gltf {

struct BakedTrack {
  Channel channel = Channel::kPos;
  std::uint32_t target = 0;  ///< A part, or for Channel::kVisible a bone.
  Keys keys;
};

struct BakedClip {
  std::uint32_t clip = 0;
  std::vector<BakedTrack> tracks;  ///< Never empty.
};

/// Each clip as the runtime plays it on `instance`, which is at time 0. A clip gets the tracks that
/// it sets and any others that would differ from `rest`, the pose that the nodes are written in.
[[nodiscard]] std::vector<BakedClip> BakeClips(const ModelInstance& instance, const ModelPose& rest,
                                               ExportJob& job);

}  // namespace emberbox::converters::gltf
