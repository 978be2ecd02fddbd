#include "crowd_poser.h"

#include <algorithm>

namespace emberbox {
namespace {

/// So that poses are still in the cache when they are handed out.
constexpr std::size_t kMostTogether = 112;

}  // namespace

void CrowdPoser::Add(const ModelInstance& instance, ModelPose& pose) {
  entries_.push_back({instance.model().get(), &instance, &pose});
}

void CrowdPoser::Flush(Animator& animator) {
  if (!std::ranges::is_sorted(entries_, {}, &Entry::model))
    std::ranges::sort(entries_, {}, &Entry::model);
  for (std::size_t first = 0, end = 0; first < entries_.size(); first = end) {
    while (end < entries_.size() && end - first < kMostTogether &&
           entries_[end].model == entries_[first].model)
      ++end;
    if (end - first == 1) {
      animator.Pose(*entries_[first].instance, *entries_[first].pose);
    } else {
      PoseTogether(std::span(entries_).subspan(first, end - first), animator);
    }
  }
  entries_.clear();
}

void CrowdPoser::PoseTogether(std::span<const Entry> entries, Animator& animator) {
  const Model& model = *entries[0].model;
  instances_.clear();
  for (const Entry& entry : entries) instances_.push_back(entry.instance);
  const auto room = [&](auto& values, std::size_t each) {
    if (values.size() < each * entries.size()) values.resize(each * entries.size());
    return std::span(values).first(each * entries.size());
  };
  const PoseOutput output{
      room(all_.parts, model.parts().size()), room(all_.matrices, model.parts().size()),
      room(all_.bones, model.bones().size()), room(all_.materials, model.materials().size()),
      room(all_.signals, model.signal_count())};
  animator.Pose(instances_, output);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    ModelPose& pose = *entries[i].pose;
    const auto hand_out = [&](auto all, auto& own) {
      const std::size_t each = all.size() / entries.size();
      const auto mine = all.subspan(i * each, each);
      own.assign(mine.begin(), mine.end());
    };
    if (pose.model.get() != &model) pose.model = entries[i].instance->model();
    hand_out(output.parts, pose.parts);
    hand_out(output.matrices, pose.matrices);
    hand_out(output.bones, pose.bones);
    hand_out(output.materials, pose.materials);
    hand_out(output.signals, pose.signals);
  }
}

}  // namespace emberbox
