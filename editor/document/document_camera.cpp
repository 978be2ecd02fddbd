// How a Document is looked at.

#include <utility>

#include "document/document.h"

namespace emberbox::editor {

void Document::PlayClip(std::string clip) {
  playback_.SetClip(std::move(clip));
  if (follows_frame_) FrameAll();
}

void Document::SetCamera(const OrbitCamera& camera) {
  camera_ = camera;
  follows_frame_ = false;
  Q_EMIT CameraChanged();
}

void Document::FrameAll() {
  framed_ = playback_.Span();
  Refit();
}

void Document::FrameSelection() {
  framed_ = {};
  if (selected_part() != kNoIndex) framed_.Add(*playback_.player()->pose(), selected_part());
  if (framed_.empty()) framed_ = playback_.Span();
  Refit();
}

void Document::LookFrom(double yaw, double pitch, bool orthographic) {
  camera_.yaw = yaw;
  camera_.pitch = pitch;
  camera_.orthographic = orthographic;
  if (follows_frame_) return Refit();
  Q_EMIT CameraChanged();
}

void Document::SetAspect(double aspect) {
  if (std::exchange(aspect_, aspect) != aspect && follows_frame_) Refit();
}

void Document::Refit() {
  camera_ = framed_.Fit(camera_, {.aspect = aspect_});
  follows_frame_ = true;
  Q_EMIT CameraChanged();
}

}  // namespace emberbox::editor
