#include <QKeyEvent>
#include <QPainter>
#include <algorithm>

#include "effects/emitter_edits.h"
#include "effects/install.h"
#include "effects/sketch.h"
#include "shell/icon_pen.h"
#include "shell/theme.h"
#include "viewport/gizmo_tool.h"
#include "viewport/view_commands.h"

namespace emberbox::editor {
namespace {

Matrix FrameOf(const Placement& placement) {
  Matrix frame(1);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) frame[column][row] = placement.rotation[row][column];
    frame[3][row] = placement.position[row];
  }
  return frame;
}

void AddHint(Overlay& overlay, const QString& text) {
  overlay.AddPainting([text, size = overlay.lens().size()](QPainter& painter) {
    painter.setPen(theme::kText);
    painter.drawText(QRectF({0, 0}, size).adjusted(12, 0, -12, -10),
                     Qt::AlignBottom | Qt::AlignHCenter | Qt::TextWordWrap, text);
  });
}

/// Edits the selected emitter through one of the sketches.
class SketchTool final : public GizmoTool {
 public:
  /// `hint` is for an emitter with nothing to take hold of.
  SketchTool(void (*draw)(Sketch&), QString hint) : draw_(draw), hint_(std::move(hint)) {}

  std::vector<Handle> Handles(const ToolContext& context) override {
    Overlay unused(context.lens);
    return Run(context, unused);
  }

  void Draw(const ToolContext& context, Overlay& overlay) override {
    if (Run(context, overlay).empty() && CurrentEmitter(context.document)) AddHint(overlay, hint_);
    if (context.document.editable() && context.document.definition().Names({"emitters"}).empty()) {
      AddHint(overlay, QObject::tr("Begin with Add Emitter, at the top left."));
    }
    GizmoTool::Draw(context, overlay);
  }

 private:
  std::vector<Handle> Run(const ToolContext& context, Overlay& overlay) {
    std::vector<Handle> handles;
    const Player* player = context.document.playback().player();
    const std::optional<JsonPath> emitter = CurrentEmitter(context.document);
    if (player == nullptr || !emitter) return handles;
    Sketch sketch(
        context.document, *emitter, FrameOf(player->emitter()), [this] { return drag_id(); },
        overlay, handles);
    draw_(sketch);
    return handles;
  }

  void (*draw_)(Sketch&);
  QString hint_;
};

/// Drags the whole effect about the stage, or lays a path for it. The file does not change.
class PathTool final : public GizmoTool {
 public:
  std::vector<Handle> Handles(const ToolContext& context) override {
    std::vector<Handle> handles;
    Playback& playback = context.document.playback();
    const EmitterPath path = PathOf(context);
    for (std::size_t i = 0; i < path.points.size(); ++i) {
      const auto move = [this, &playback, path, i](const Point& offset,
                                                   Qt::KeyboardModifiers keys) {
        EmitterPath moved = path;
        Position& point = moved.points[i];
        for (int axis = 0; axis < 3; ++axis)
          point[axis] = Snap(point[axis] + offset[axis], 0.05, keys);
        before_ = path;
        current_ = i;
        const QString note =
            QStringLiteral("%L1  %L2  %L3").arg(point[0]).arg(point[1]).arg(point[2]);
        playback.SetPath(std::move(moved));
        return note;
      };
      const Point at = ToPoint(path.points[i]) + Lift(context);
      if (i == std::min(current_, path.points.size() - 1)) {
        AddMoveHandles(handles, "path", Compose(at, Point(0)), move);
      } else {
        handles.push_back(
            {.id = QString("path.%1").arg(i), .origin = at, .drag = [move](const HandleDrag& drag) {
               return move(drag.offset, drag.modifiers);
             }});
      }
    }
    return handles;
  }

  void Draw(const ToolContext& context, Overlay& overlay) override {
    const EmitterPath path = PathOf(context);
    std::vector<Point> line;
    const std::size_t pieces = path.points.size() > 1 ? path.points.size() * 16 : 0;
    for (std::size_t i = 0; i < pieces; ++i) {
      const double time = path.seconds * static_cast<double>(i) / static_cast<double>(pieces);
      line.push_back(ToPoint(path.At(time).position) + Lift(context));
    }
    if (!line.empty()) overlay.AddPath(line, true, {kSelectionColor});
    AddHint(overlay,
            QObject::tr("Click to add a point to the path. Backspace takes the last away."));
    GizmoTool::Draw(context, overlay);
  }

  bool Press(const ToolContext& context, const Pointer& pointer) override {
    before_.reset();
    return GizmoTool::Press(context, pointer);
  }

  void Cancel(const ToolContext& context) override {
    if (before_) context.document.playback().SetPath(*std::exchange(before_, std::nullopt));
    GizmoTool::Cancel(context);
  }

  void Release(const ToolContext& context, const Pointer& pointer) override {
    before_.reset();
    GizmoTool::Release(context, pointer);
  }

  bool Click(const ToolContext& context, const Pointer& pointer) override {
    EmitterPath path = PathOf(context);
    // On the level of the last point, unless that is seen edge on.
    const Point normal =
        std::abs(context.lens.forward().y) > 0.15 ? Axis(1) : context.lens.forward();
    const std::optional<Point> at =
        context.lens.RayAt(pointer.at)
            .MeetPlane(ToPoint(path.points.back()) + Lift(context), normal);
    if (!at) return false;
    current_ = path.points.size();
    path.points.push_back(ToPosition(*at - Lift(context)));
    context.document.playback().SetPath(std::move(path));
    return true;
  }

  bool KeyPress(const ToolContext& context, const QKeyEvent& event) override {
    if (event.key() != Qt::Key_Backspace) return false;
    EmitterPath path = PathOf(context);
    path.points.pop_back();
    context.document.playback().SetPath(std::move(path));
    return true;
  }

 private:
  /// With at least one point.
  static EmitterPath PathOf(const ToolContext& context) {
    EmitterPath path = context.document.playback().options().path;
    if (path.points.empty()) path.points.emplace_back();
    return path;
  }

  static Point Lift(const ToolContext& context) {
    return {0, context.document.playback().options().stage.value_or(StageOptions()).height, 0};
  }

  std::size_t current_ = 0;
  std::optional<EmitterPath> before_;  // While a point is dragged.
};

}  // namespace

void InstallEffectGizmos(Shell& shell) {
  const auto add = [&](const QString& id, const QString& title, Qt::Key key, const QString& hint,
                       std::function<void(IconPen&)> icon, std::unique_ptr<ViewportTool> tool) {
    AddViewportTool(shell,
                    {.id = id,
                     .menu = QObject::tr("Effect/Tools"),
                     .text = title,
                     .icon = MakeIcon(std::move(icon)),
                     .keys = key,
                     .workspaces = kEffectSpace,
                     .tool_group = "effect_tools",
                     .help = hint},
                    std::move(tool));
  };
  add(
      "tool.shape", QObject::tr("Shape"), Qt::Key_S,
      QObject::tr("Move and size where the selected emitter's particles are born."),
      [](IconPen& pen) {
        pen.Ring(8, 8, 6);
        pen.painter().drawEllipse(QPointF(8, 8), 6, 2.2);
      },
      std::make_unique<SketchTool>(SketchShape, QString()));
  add(
      "tool.direction", QObject::tr("Direction"), Qt::Key_D,
      QObject::tr("Drag the tips of its direction, velocity and acceleration."),
      [](IconPen& pen) {
        pen.Line({{3, 13}, {12, 4}});
        pen.Fill({{14.5, 1.5}, {7.5, 3.5}, {12.5, 8.5}});
        pen.Disc(3, 13, 1.8);
      },
      std::make_unique<SketchTool>(SketchMotion, QString()));
  add(
      "tool.forces", QObject::tr("Forces"), Qt::Key_W,
      QObject::tr("Place its attractors, vortices, wind, aim and kill plane."),
      [](IconPen& pen) {
        pen.Line({{8, 8},
                  {10, 9.5},
                  {8, 11.5},
                  {5, 10},
                  {4.5, 6.5},
                  {8, 4},
                  {12, 5.5},
                  {13.5, 10},
                  {10.5, 14},
                  {5, 14},
                  {1.5, 10}});
      },
      std::make_unique<SketchTool>(
          SketchForces,
          QObject::tr("This emitter has no force, aim or kill plane. Add one in the inspector.")));
  add(
      "tool.path", QObject::tr("Place and Path"), Qt::Key_P,
      QObject::tr(
          "Move the effect about the stage, or run it along a path. Only the preview changes."),
      [](IconPen& pen) {
        pen.Line({{2.5, 13}, {3.5, 7}, {8, 9}, {12.5, 9}, {13.5, 3}});
        for (const QPointF& point : {QPointF(2.5, 13), QPointF(8, 9), QPointF(13.5, 3)}) {
          pen.Disc(point.x(), point.y(), 2);
        }
      },
      std::make_unique<PathTool>());
}

}  // namespace emberbox::editor
