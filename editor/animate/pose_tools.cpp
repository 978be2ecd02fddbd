// The gizmos that pose parts in a clip.

#include <QAction>
#include <memory>

#include "animate/install.h"
#include "animate/posing.h"
#include "document/values.h"
#include "model/model_icons.h"
#include "model/transforms.h"
#include "viewport/gizmo_tool.h"
#include "viewport/view_commands.h"

namespace emberbox::editor::animate {
namespace {

class PoseTool final : public GizmoTool {
 public:
  explicit PoseTool(std::string channel) : channel_(std::move(channel)) {}

  std::vector<Handle> Handles(const ToolContext& context) override {
    std::vector<Handle> handles;
    const std::vector<Target> parts = PosedParts(context.document);
    if (parts.empty() || context.shown.pose() == nullptr) return handles;
    const Target& part = parts.back();
    const Point rot = ToPoint(context.shown.pose()->parts[part.part].rot);
    Document& document = context.document;
    if (channel_ == "pos") {
      AddMoveHandles(handles, "move", part.parent * Compose(part.pivot, Point(0)),
                     [this, &document](Point by, Qt::KeyboardModifiers modifiers) {
                       for (int axis = 0; axis < 3; ++axis)
                         by[axis] = Snap(by[axis], 0.5, modifiers);
                       return Apply(document, by);
                     });
    } else if (channel_ == "rot") {
      AddRotateHandles(handles, "rotate", part.WorldPivot(), part.parent, rot,
                       [this, &document](int axis, double degrees, auto modifiers) {
                         return Apply(document, Axis(axis) * SnapAngle(degrees, modifiers));
                       });
    } else {
      AddScaleHandles(handles, document, part.parent * Compose(part.pivot, rot));
    }
    if (!CurrentClip(document).empty()) return handles;
    for (Handle& handle : handles) {
      handle.drag = {};
      handle.tip = QObject::tr("Choose or add a clip first.");
    }
    return handles;
  }

  bool Press(const ToolContext& context, const Pointer& pointer) override {
    if (!GizmoTool::Press(context, pointer)) return false;
    Document& document = context.document;
    SessionOf(document).channel = channel_;
    const double time = HoldTime(document);
    lanes_.clear();
    for (const Target& part : PosedParts(document))
      lanes_.push_back(LaneOf(document, part.part, channel_));
    start_ = ReadPosture(document, lanes_, time);
    unkeyed_ = SessionOf(document).unkeyed;
    by_ = Point(0);
    return true;
  }

  void Cancel(const ToolContext& context) override {
    GizmoTool::Cancel(context);
    SetUnkeyed(context.document, unkeyed_);
  }

 private:
  void AddScaleHandles(std::vector<Handle>& handles, Document& document, const Matrix& frame) {
    constexpr double kPixelsToDouble = 16;
    for (int axis = 0; axis < 3; ++axis) {
      const auto scale = [this, &document, axis](const HandleDrag& drag) {
        const Point axes = drag.modifiers.testFlag(Qt::AltModifier) ? Point(1) : Axis(axis);
        return Apply(document, axes * Snap(drag.along, 0.05, drag.modifiers));
      };
      handles.push_back({.kind = Handle::Kind::kStalk,
                         .id = QString("scale.%1").arg(QChar('x' + axis)),
                         .origin = Point(frame[3]),
                         .axis = Turn(frame, Axis(axis) * kPixelsToDouble),
                         .color = kAxisColors[axis],
                         .drag = scale});
    }
  }

  /// Makes `by`, in the model's axes, all that the drag has done. Returns what to show of it.
  QString Apply(Document& document, Point by) {
    if (lanes_.empty()) return {};
    const Json& clip = document.Get(ClipPath(CurrentClip(document)));
    for (int axis = 0; axis < 3; ++axis) by[axis] *= SignOf(clip, channel_, axis);
    Posture posture = start_;
    for (auto& [lane, value] : posture) value = Nudged(value, {{}, by});
    if (std::exchange(by_, by) != by) Pose(document, QObject::tr("Pose"), posture, drag_id());
    QStringList terms;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string text = ToFieldText(AxisOf(posture[lanes_.back()], axis));
      if (by[axis] != 0) terms << QString("%1 %2").arg(QChar('X' + axis), QString(text.c_str()));
    }
    return terms.join("  ");
  }

  std::string channel_;
  std::vector<Lane> lanes_;
  Posture start_;
  Posture unkeyed_;  // As the drag began.
  Point by_{0};
};

}  // namespace

void InstallPoseTools(Shell& shell) {
  const auto add = [&](const char* channel, const QString& text, ModelIcon icon, Qt::Key key,
                       const QString& help) {
    QAction* action = AddViewportTool(shell,
                                      {QString("pose.") + channel, "Animate", text, MakeIcon(icon),
                                       key, kAnimateSpace, "pose", help},
                                      std::make_unique<PoseTool>(channel));
    QObject::connect(action, &QAction::triggered, &shell, [&shell, channel] {
      SessionOf(*shell.document()).channel = channel;
      Q_EMIT shell.document()->StateChanged();
    });
  };
  add("rot", QObject::tr("&Rotate"), ModelIcon::kRotate, Qt::Key_R,
      QObject::tr("Turns a part in the clip by 5 degrees: by 1 with Shift, freely with Ctrl."));
  add("pos", QObject::tr("Mo&ve"), ModelIcon::kMove, Qt::Key_V,
      QObject::tr(
          "Moves a part in the clip by half pixels: eighths with Shift, freely with Ctrl."));
  add("scale", QObject::tr("&Scale"), ModelIcon::kResize, Qt::Key_S,
      QObject::tr("Scales a part in the clip along one axis, or with Alt along all three."));
}

}  // namespace emberbox::editor::animate
