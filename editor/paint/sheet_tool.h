#pragma once

#include <memory>
#include <optional>

#include "paint/easel.h"
#include "paint/pixel_canvas.h"
#include "uv/uv_map.h"

namespace emberbox::editor {

/// What the texture panel shows. The panel keeps it up to date for its tools.
struct SheetView {
  Document* document = nullptr;
  std::optional<Sheet> sheet;
  std::unique_ptr<UvMap> map;  ///< There is one whenever there is a sheet.
};

/// A tool of the texture panel. The canvas has no image, and so calls none, without a sheet.
class SheetTool : public CanvasTool {
 public:
  SheetTool(const SheetView& view, Easel& easel) : view_(view), easel_(easel) {}

  [[nodiscard]] QString Describe(const QPointF& at) const override {
    const UvMap::Entry* entry = map().At(at - TopOfFrame(at));
    return entry != nullptr ? map().Describe(*entry) : QString();
  }

 protected:
  [[nodiscard]] Document& document() const { return *view_.document; }
  [[nodiscard]] const Sheet& sheet() const { return *view_.sheet; }
  [[nodiscard]] const UvMap& map() const { return *view_.map; }
  [[nodiscard]] Easel& easel() const { return easel_; }

  /// Where the frame that holds `at` starts, in a strip of them.
  [[nodiscard]] QPoint TopOfFrame(const QPointF& at) const {
    const int height = sheet().frame_size().height();
    return {0, std::clamp(Floor(at).y() / height, 0, sheet().frames - 1) * height};
  }

 private:
  const SheetView& view_;
  Easel& easel_;
};

}  // namespace emberbox::editor
