#pragma once

#include <cstdint>
#include <vector>

#include "bake/key_fitter.h"
#include "emberbox/model_instance.h"
#include "emberbox/model_pose.h"
#include "export_job.h"

namespace emberbox::converters::bake {

struct BakedTrack {
  Channel channel = Channel::kPos;
  std::uint32_t target = 0;  ///< A part, or for Channel::kVisible a bone.
  Keys keys;
};

struct BakedClip {
  std::uint32_t clip = 0;
  std::vector<BakedTrack> tracks;  ///< Never empty.
};

/// One clip from its start to its end, or for one period, as the runtime plays it on `instance`.
[[nodiscard]] Recording RecordClip(const ModelInstance& instance, std::uint32_t clip,
                                   ExportJob& job);

/// Each clip as the runtime plays it on `instance`, which is at time 0. A clip gets the tracks that
/// it sets and any others that would differ from `rest`, the pose that the nodes are written in.
[[nodiscard]] std::vector<BakedClip> BakeClips(const ModelInstance& instance, const ModelPose& rest,
                                               ExportJob& job);

}  // namespace emberbox::converters::bake
