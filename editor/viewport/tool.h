#pragma once

#include <QCursor>
#include <QPointF>
#include <QString>
#include <functional>
#include <optional>
#include <utility>

#include "emberbox/preview.h"
#include "viewport/overlay.h"
#include "viewport/picking.h"
#include "viewport/shown_model.h"

class QKeyEvent;
class QMimeData;

namespace emberbox::editor {

class Document;

/// What a tool works on. It lasts for one call, and `shown` changes with the next edit.
struct ToolContext {
  Document& document;
  Lens lens;
  ShownModel& shown;

  /// What of the model is under a pixel of the view. Cheap enough to call for each of a stroke's.
  [[nodiscard]] std::optional<Hit> Pick(QPointF pixel) const {
    return shown.Pick(lens.RayAt(pixel));
  }
};

struct Pointer {
  QPointF at;  ///< In the view's pixels.
  Qt::KeyboardModifiers modifiers;
};

/// Something that draws in the viewport and answers its left mouse button: see AddViewportTool
/// and ViewArea::AddLayer. A drag that no tool takes orbits the camera, as do the other buttons.
///
/// The view is drawn again after any call but Hover, and whenever the document, its selection, time
/// or camera changes. For any other reason, call Redraw.
class ViewportTool {
 public:
  virtual ~ViewportTool() = default;

  virtual void Draw(const ToolContext& /*context*/, Overlay& /*overlay*/) {}
  /// Changes how this frame of the asset itself is drawn.
  virtual void Adjust(const ToolContext& /*context*/, PreviewOptions& /*options*/) {}

  /// True takes the button: Drag follows for each move, and then Release or Cancel.
  virtual bool Press(const ToolContext& /*context*/, const Pointer& /*pointer*/) { return false; }
  virtual void Drag(const ToolContext& /*context*/, const Pointer& /*pointer*/) {}
  virtual void Release(const ToolContext& /*context*/, const Pointer& /*pointer*/) {}
  /// After Escape or the right button, or as the tool or the document is changed.
  virtual void Cancel(const ToolContext& /*context*/) {}

  /// A press that nobody took, released where it was. True stops other tools from hearing of it.
  virtual bool Click(const ToolContext& /*context*/, const Pointer& /*pointer*/) { return false; }
  /// The mouse moved with no button down; null when it leaves. True draws the view again.
  virtual bool Hover(const ToolContext& /*context*/, const Pointer* /*pointer*/) { return false; }
  /// Asked after each Hover. With none, the next tool is asked.
  [[nodiscard]] virtual std::optional<QCursor> cursor() const { return std::nullopt; }
  virtual bool KeyPress(const ToolContext& /*context*/, const QKeyEvent& /*event*/) {
    return false;
  }

  /// For things dragged over the view; those that no tool accepts go to the window. Hover is
  /// called as they move.
  [[nodiscard]] virtual bool Accepts(const ToolContext& /*context*/, const QMimeData& /*data*/) {
    return false;
  }
  virtual void Drop(const ToolContext& /*context*/, const Pointer& /*pointer*/,
                    const QMimeData& /*data*/) {}

  /// For the viewport.
  void OnRedraw(std::function<void()> redraw) { redraw_ = std::move(redraw); }
  void Redraw() const {
    if (redraw_) redraw_();
  }

 private:
  std::function<void()> redraw_;
};

}  // namespace emberbox::editor
