#include "animate/clip_sampler.h"

#include <cmath>
#include <utility>

#include "animate/session.h"

namespace emberbox::editor::animate {

ClipSampler::ClipSampler(const Document& document)
    : definition_(document.definition()), name_(CurrentClip(document)) {
  const Player* player = document.playback().player();
  if (player == nullptr || player->model() == nullptr) return;
  const ModelPtr model = player->model()->model();
  clip_ = model->FindClip(name_).value_or(kNoIndex);
  if (clip_ == kNoIndex) return;
  instance_ = *player->model();
  instance_->Set("q.young", 0);
  animator_.Seek(*instance_, 0);
  for (std::uint32_t clip = 0; clip < model->clips().size(); ++clip) instance_->SetWeight(clip, 0);
}

std::optional<std::uint32_t> ClipSampler::FindPart(const std::string& name) const {
  const Model& model = *instance_->model();
  if (const std::optional<std::uint32_t> part = model.FindPart(name)) return part;
  for (std::uint32_t part = 0; part < model.parts().size(); ++part) {
    if (definition_.WrittenName(model.parts()[part].name) == name) return part;
  }
  return std::nullopt;
}

Point ClipSampler::At(const Lane& lane, double time) {
  const bool scales = lane.channel == "scale";
  const std::optional<std::uint32_t> part = instance_ ? FindPart(lane.part) : std::nullopt;
  if (!part) return Point(scales ? 1 : 0);
  if (std::exchange(time_, time) != time) {
    animator_.Seek(*instance_, time);
    instance_->Scrub(clip_, static_cast<float>(time));
    instance_->SetWeight(clip_, 0);
    animator_.Pose(*instance_, rest_);
    instance_->SetWeight(clip_, 1);
    animator_.Pose(*instance_, posed_);
  }
  const PartPose& rest = rest_.parts[*part];
  const PartPose& posed = posed_.parts[*part];
  const bool top = instance_->model()->parts()[*part].parent == kNoIndex;
  const double size = top ? definition_.Get({"scale"}).number(1) : 1;
  Point value(0);
  for (int axis = 0; axis < 3; ++axis) {
    double number = posed.rot[axis] - rest.rot[axis];
    if (lane.channel == "pos") number = (posed.pos[axis] - rest.pos[axis]) / size;
    if (scales) number = posed.scale[axis] / rest.scale[axis];
    if (!std::isfinite(number)) number = scales ? 1 : 0;
    number *= SignOf(definition_.Get(ClipPath(name_)), lane.channel, axis);
    value[axis] = std::round(number * 1000) / 1000 + 0.0;  // Past this it is rounding error.
  }
  return value;
}

}  // namespace emberbox::editor::animate
