#include "paint/model_brush.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "uv/unwrap.h"
#include "viewport/part_marks.h"

namespace emberbox::editor {
namespace {

/// In metres: how far under a clear texel of an outer layer, such as hair, the brush reaches.
constexpr double kShellDepth = 1.5 / 16;

const Face& FaceOf(const ModelPose& pose, const Hit& hit) { return pose.model->faces()[hit.face]; }

/// How far the frame that a material shows now, and its scrolling, move its texels.
QPoint ShiftOf(const MaterialPose& material, const QSize& image) {
  return {qRound(material.uv_offset[0] * static_cast<float>(image.width())),
          qRound(material.uv_offset[1] * static_cast<float>(image.height()))};
}

/// The corners of `texels` on a face, in world space. Empty if its UVs have no area.
std::vector<Point> Outline(const ModelPose& pose, const Face& face, const Patch& patch,
                           const QRectF& texels) {
  const QPolygonF& flat = patch.corners();
  const QPointF a = flat[1] - flat[0];
  const QPointF b = flat.back() - flat[0];
  const QTransform to_flat(a.x(), a.y(), b.x(), b.y(), flat[0].x(), flat[0].y());
  std::vector<Point> corners;
  if (!to_flat.isInvertible()) return corners;
  const Point first = CornerOf(pose, face, 0);
  for (const QPointF& at : to_flat.inverted().map(QPolygonF(texels))) {
    corners.push_back(first + (CornerOf(pose, face, 1) - first) * at.x() +
                      (CornerOf(pose, face, face.corners - 1) - first) * at.y());
  }
  return corners;
}

}  // namespace

void ModelBrush::Survey(const ToolContext& context) {
  const Document& document = context.document;
  const ModelPtr& model = context.shown.pose()->model;
  textures_.clear();
  for (std::uint32_t material = 0; material < model->materials().size(); ++material) {
    textures_.push_back(document.playback().player()->model()->texture(material));
  }
  locked_ = FlagParts(document.State<PartMarks>().locked, document.definition(), *model);
  if (model == surveyed_.lock() && document.selection() == selection_) return;
  surveyed_ = model;
  selection_ = document.selection();
  selected_.clear();
  if (document.selection().empty()) return;
  selected_ = Unwrap(document.definition(), model).Selected(document.selection());
}

QRgb ModelBrush::ColorAt(const ModelPose& pose, const Hit& hit) const {
  const std::uint32_t material = FaceOf(pose, hit).material;
  if (material >= textures_.size() || !textures_[material]) return qRgb(255, 255, 255);
  const Texture& texture = *textures_[material];
  const QImage image(texture.rgba.data(), static_cast<int>(texture.width),
                     static_cast<int>(texture.height), QImage::Format_RGBA8888);
  const MaterialPose& shown = pose.materials[material];
  const auto along = [&](std::size_t axis, int size) {
    const double share = hit.uv[axis] * shown.uv_scale[axis] + shown.uv_offset[axis];
    return std::min(static_cast<int>((share - std::floor(share)) * size), size - 1);
  };
  return image.pixel(along(0, image.width()), along(1, image.height()));
}

std::optional<Hit> ModelBrush::Aim(const ToolContext& context, const QPointF& pixel) const {
  const ModelPose* pose = context.shown.pose();
  if (pose == nullptr) return std::nullopt;
  const auto selected = [&](const Hit& hit) {
    return hit.face < selected_.size() && selected_[hit.face];
  };
  const auto allowed = [&](const Hit& hit) {
    return !easel_.brush().selection_only || selected_.empty() || selected(hit);
  };
  const Ray ray = context.lens.RayAt(pixel);
  const std::optional<Hit> first = context.shown.Pick(ray, allowed);
  if (!first || selected(*first) || qAlpha(ColorAt(*pose, *first)) != 0) return first;
  const std::optional<Hit> under = context.shown.Pick(ray, [&](const Hit& hit) {
    return hit.shape != first->shape && allowed(hit) && qAlpha(ColorAt(*pose, hit)) != 0 &&
           std::abs(glm::dot(hit.point - first->point, first->normal)) <= kShellDepth;
  });
  return under ? under : first;
}

bool ModelBrush::Press(const ToolContext& context, const Pointer& pointer) {
  if (easel_.settings().moves_uv || pointer.modifiers.testFlag(Qt::ControlModifier) ||
      context.shown.pose() == nullptr) {
    return false;
  }
  Survey(context);
  const std::optional<Hit> hit = Aim(context, pointer.at);
  if (!hit) return false;
  if (!easel_.Picks(pointer.modifiers)) {
    const std::uint32_t material = FaceOf(*context.shown.pose(), *hit).material;
    const MaterialPose shown = context.shown.pose()->materials[material];
    const std::vector<Sheet> sheets = SheetsOf(context.document);
    const auto sheet = std::ranges::find_if(sheets, [&](const Sheet& other) {
      const bool same = !other.texture || other.texture == textures_[material];
      return other.shown && other.IsOn(material) && same;
    });
    if (sheet == sheets.end()) {
      Q_EMIT context.document.Refused(QObject::tr(
          "That face has no texture, or is of a carried model, which has its own file."));
      return true;
    }
    context.document.playback().SetPlaying(false);
    ChooseSheet(context.document, *sheet);
    const bool shift = pointer.modifiers.testFlag(Qt::ShiftModifier);
    if (std::exchange(camera_, context.document.camera()) != context.document.camera())
      last_.reset();
    const QPointF start =
        shift && easel_.brush().has_size() ? last_.value_or(pointer.at) : pointer.at;
    const QSize frame = sheet->frame_size();
    painting_.emplace(context.document, *sheet, easel_.brush(),
                      ShiftOf(shown, {frame.width(), frame.height() * sheet->frames}), start,
                      shift);
  }
  Drag(context, pointer);
  return true;
}

void ModelBrush::Drag(const ToolContext& context, const Pointer& pointer) {
  hover_ = pointer.at;
  if (!painting_) {
    const std::optional<Hit> hit = Aim(context, pointer.at);
    if (hit && easel_.Picks(pointer.modifiers)) easel_.Pick(ColorAt(*context.shown.pose(), *hit));
    return;
  }
  last_ = pointer.at;
  const auto probe = [&](const QPointF& pixel) -> std::optional<Touch> {
    const std::optional<Hit> hit = Aim(context, pixel);
    if (!hit || !painting_->sheet().IsOn(FaceOf(*context.shown.pose(), *hit).material) ||
        (hit->part < locked_.size() && locked_[hit->part])) {
      return std::nullopt;
    }
    return Touch{hit->face, {hit->uv[0], hit->uv[1]}};
  };
  painting_->Extend(pointer.at,
                    [&](const QPointF& from, const QPointF& to) { return Trace(from, to, probe); });
}

void ModelBrush::Release(const ToolContext& context, const Pointer& pointer) {
  Drag(context, pointer);
  painting_.reset();
}

void ModelBrush::Cancel(const ToolContext& /*context*/) {
  if (painting_) painting_->Cancel();
  painting_.reset();
}

bool ModelBrush::Hover(const ToolContext& context, const Pointer* pointer) {
  const bool was_on_model = on_model_;
  hover_.reset();
  if (pointer != nullptr && !easel_.settings().moves_uv) hover_ = pointer->at;
  on_model_ = hover_ && context.Pick(*hover_);
  return on_model_ || was_on_model;
}

std::optional<QCursor> ModelBrush::cursor() const {
  return on_model_ ? std::optional<QCursor>(Qt::CrossCursor) : std::nullopt;
}

void ModelBrush::Draw(const ToolContext& context, Overlay& overlay) {
  const ModelPose* pose = context.shown.pose();
  if (!hover_ || pose == nullptr || easel_.settings().moves_uv) return;
  if (!painting_) Survey(context);
  const std::optional<Hit> hit = Aim(context, *hover_);
  if (!hit) return;
  const Face& face = FaceOf(*pose, *hit);
  const Material& material = pose->model->materials()[face.material];
  QSizeF size(material.tex_size[0], material.tex_size[1]);
  if (face.material < textures_.size()) {
    const TexturePtr& texture = textures_[face.material];
    if (texture && !texture->placeholder)
      size = QSize(texture->width, texture->height / material.frames);
  }
  const Patch patch(*pose->model, face, size);
  const Brush& brush = easel_.brush();
  const int across = brush.has_size() ? brush.size : 1;
  QRect texels(DabCorner({hit->uv[0] * size.width(), hit->uv[1] * size.height()}, across),
               QSize(across, across));
  if (brush.kind == BrushKind::kFillFace) texels = patch.bounds();
  const std::vector<Point> corners = Outline(*pose, face, patch, texels & patch.bounds());
  overlay.AddPath(corners, false, {QColor(0, 0, 0, 160), 3, Behind::kShown});
  overlay.AddPath(corners, false, {Qt::white, 1.2F, Behind::kShown});
}

}  // namespace emberbox::editor
