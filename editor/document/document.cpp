#include "document/document.h"

#include <utility>

#include "document/strings.h"

namespace emberbox::editor {

Document::Document(Location location, LoadOptions options)
    : location_(std::move(location)), options_(std::move(options)) {
  connect(&watcher_, &FileWatcher::Changed, this, &Document::Reload);
  Reload();
}

QString Document::title() const {
  const QString file = FromPath(location_.path.filename());
  return location_.entry.empty() ? file : QString("%1 (%2)").arg(FromUtf8(location_.entry), file);
}

void Document::Reload() {
  diagnostics_ = {};
  converters::OpenedAsset opened =
      converters::OpenFile(location_.path, location_.entry, options_, diagnostics_);
  std::vector<std::filesystem::path> files = opened.dependencies;
  files.push_back(location_.path);
  watcher_.Watch(std::move(files));
  if (opened.asset) {
    const bool first = playback_.player() == nullptr;
    opened_ = std::move(opened);
    playback_.SetAsset(*opened_.asset);
    if (first && playback_.player() != nullptr) camera_ = DefaultCamera(*playback_.player());
    if (follows_frame_ && framed_.empty()) FrameAll();
    Q_EMIT AssetChanged();
  }
  Q_EMIT ProblemsChanged();
}

void Document::PlayClip(std::string clip) {
  playback_.SetClip(std::move(clip));
  if (follows_frame_) FrameAll();
}

std::uint32_t Document::selected_part() const {
  if (asset() == nullptr || !asset()->model || selection_.empty()) return kNoIndex;
  return asset()->model->FindPart(selection_).value_or(kNoIndex);
}

void Document::Select(std::string name) {
  if (name == selection_) return;
  selection_ = std::move(name);
  Q_EMIT SelectionChanged();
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
