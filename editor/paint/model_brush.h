#pragma once

#include <optional>
#include <vector>

#include "paint/easel.h"
#include "paint/painting.h"
#include "viewport/tool.h"

namespace emberbox::editor {

/// Paints on the model in the viewport. A stroke stays on the image where it began.
class ModelBrush final : public ViewportTool {
 public:
  explicit ModelBrush(Easel& easel) : easel_(easel) {}

  bool Press(const ToolContext& context, const Pointer& pointer) override;
  void Drag(const ToolContext& context, const Pointer& pointer) override;
  void Release(const ToolContext& context, const Pointer& pointer) override;
  void Cancel(const ToolContext& context) override;
  bool Hover(const ToolContext& context, const Pointer* pointer) override;
  [[nodiscard]] std::optional<QCursor> cursor() const override;
  void Draw(const ToolContext& context, Overlay& overlay) override;

 private:
  /// Notes the images and the selection that Aim goes by, so that a stroke does not change its own
  /// way.
  void Survey(const ToolContext& context);
  /// The face to paint at a pixel of the view.
  [[nodiscard]] std::optional<Hit> Aim(const ToolContext& context, const QPointF& pixel) const;
  [[nodiscard]] QRgb ColorAt(const ModelPose& pose, const Hit& hit) const;

  Easel& easel_;
  std::vector<TexturePtr> textures_;  // For each material.
  std::vector<bool> selected_;        // For each face; empty if nothing is.
  std::vector<bool> locked_;          // For each part; empty if none is.
  std::weak_ptr<const Model> surveyed_;
  Selection selection_;
  std::optional<Painting> painting_;
  std::optional<QPointF> hover_;
  std::optional<QPointF> last_;  // Where a Shift-click draws a line from.
  OrbitCamera camera_;           // As of then.
  bool on_model_ = false;
};

}  // namespace emberbox::editor
