// How a Document is looked at.

#include "document/document_camera.h"

#include <set>
#include <utility>
#include <vector>

#include "document/document.h"

namespace emberbox::editor {
namespace {

/// The selected boxes, and the selected parts with all that they carry.
Silhouette Selected(const Document& document) {
  Silhouette silhouette;
  const Player* player = document.playback().player();
  if (player == nullptr || player->pose() == nullptr) return silhouette;
  const ModelPose& pose = *player->pose();
  const Model& model = *pose.model;
  std::set<JsonPath> selection;
  for (const JsonPath& path : document.selection()) {
    selection.insert(path.First(path.key(2) == "boxes" ? 4 : 2));
  }
  std::vector<JsonPath> paths;
  std::vector<bool> whole;
  for (const Part& part : model.parts()) {
    paths.push_back({"parts", document.definition().WrittenName(part.name)});
    whole.push_back(selection.contains(paths.back()) ||
                    (part.parent != kNoIndex && whole[part.parent]));
  }
  for (const Shape& shape : model.shapes()) {
    const JsonPath box = shape.kind == ShapeKind::kSkinBox
                             ? JsonPath{"skinBoxes", shape.index}
                             : paths[shape.part] / "boxes" / shape.index;
    if (!whole[shape.part] && !selection.contains(box)) continue;
    const Affine frame = kModelToWorld * pose.matrices[shape.part] * shape.frame;
    WorldBounds bounds;
    for (int corner = 0; corner < 8; ++corner) {
      const auto bit = [corner](int which) { return static_cast<float>(corner >> which & 1); };
      const Vec3 point = frame.Point({bit(0), bit(1), bit(2)});
      bounds.Include({point[0], point[1], point[2]});
    }
    silhouette.Add(bounds);
  }
  return silhouette;
}

}  // namespace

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
  framed_ = Selected(*this);
  if (framed_.empty()) framed_ = playback_.Span();
  Refit();
}

void KeepSelectionInView(Document& document, double aspect) {
  Silhouette silhouette = Selected(document);
  if (silhouette.empty() || silhouette.IsSeenBy(document.camera(), {aspect, 1})) return;
  silhouette.Add(*document.playback().player());
  document.SetCamera(silhouette.Fit(document.camera(), {aspect, 0.7}));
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
