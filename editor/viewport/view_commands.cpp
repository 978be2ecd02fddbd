#include "viewport/view_commands.h"

#include <QObject>
#include <utility>

#include "shell/icon_pen.h"
#include "shell/icons.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

QString Tr(const char* text) { return QObject::tr(text); }

void AddCameraCommands(Shell& shell) {
  shell.AddCommand({.id = "frame",
                    .menu = "View",
                    .text = Tr("Frame &All"),
                    .icon = MakeIcon(Icon::kFrame),
                    .keys = Qt::Key_A,
                    .tool_group = "view",
                    .run = &Document::FrameAll});
  shell.AddCommand({.id = "frame_selection",
                    .menu = "View",
                    .text = Tr("Frame &Selection"),
                    .keys = Qt::Key_F,
                    .run = &Document::FrameSelection});
  shell.AddCommand({.id = "select_nothing",
                    .menu = "Edit",
                    .text = Tr("Select N&othing"),
                    .keys = Qt::Key_Escape,
                    .run = [](Document& document) { document.Select({}); }});
  shell.AddCommand({.id = "reset_camera",
                    .menu = "View",
                    .text = Tr("Reset &Camera"),
                    .keys = Qt::Key_0,
                    .run = [](Document& document) {
                      document.SetCamera(DefaultCamera(*document.playback().player()));
                      document.FrameAll();
                    }});
  const auto side = [&](const char* text, const QKeySequence& keys, double yaw, double pitch) {
    shell.AddCommand({.id = "look." + QString(text).remove('&').toLower(),
                      .menu = "View/Look From",
                      .text = Tr(text),
                      .keys = keys,
                      .run = [=](Document& document) { document.LookFrom(yaw, pitch, true); }});
  };
  side("&Front", Qt::Key_1, 0, 0);
  side("&Back", Qt::CTRL | Qt::Key_1, 180, 0);
  side("&Left", Qt::Key_3, 90, 0);
  side("&Right", Qt::CTRL | Qt::Key_3, -90, 0);
  side("&Top", Qt::Key_7, 0, 90);
  side("B&ottom", Qt::CTRL | Qt::Key_7, 0, -90);
  shell.AddCommand(
      {.id = "orthographic",
       .menu = "View",
       .text = Tr("&Orthographic"),
       .icon = MakeIcon(Icon::kOrthographic),
       .keys = Qt::Key_5,
       .tool_group = "view",
       .run =
           [](Document& document) {
             const OrbitCamera& camera = document.camera();
             document.LookFrom(camera.yaw, camera.pitch, !camera.orthographic);
           },
       .checked = [](const Document& document) { return document.camera().orthographic; }});
}

void DrawMode(ViewMode mode, IconPen& pen) {
  if (mode == ViewMode::kWire) {
    pen.Outline({{8, 2}, {13.5, 5}, {13.5, 11.2}, {8, 14.2}, {2.5, 11.2}, {2.5, 5}});
    pen.Line({{2.5, 5}, {8, 8}, {13.5, 5}});
    return pen.Line({{8, 8}, {8, 14.2}});
  }
  if (mode == ViewMode::kSolid) return pen.Cube({206, 208, 214});
  pen.Outline(QRectF(2.5, 2.5, 11, 11));
  pen.Fill(QRectF(2.5, 2.5, 5.5, 5.5));
  pen.Fill(QRectF(8, 8, 5.5, 5.5));
}

void SetMode(ViewArea& view, ViewMode mode) {
  ViewStyle style = view.view_style();
  style.mode = mode;
  view.SetViewStyle(style);
}

void AddModeCommands(Shell& shell) {
  ViewArea& view = shell.view();
  for (const auto& choice : {std::pair("&Textured", ViewMode::kTextured),
                             {"&Solid", ViewMode::kSolid},
                             {"&Wire", ViewMode::kWire}}) {
    const ViewMode mode = choice.second;
    shell.AddCommand({.id = "mode." + QString(choice.first + 1).toLower(),
                      .menu = "View/Draw As",
                      .text = Tr(choice.first),
                      .icon = MakeIcon([mode](IconPen& pen) { DrawMode(mode, pen); }),
                      .workspaces = kModelSpaces,
                      .tool_group = "view_mode",
                      .help = Tr("Z goes from one way of drawing to the next."),
                      .run = [&view, mode](Document&) { SetMode(view, mode); },
                      .checked = [&view, mode](auto&) { return view.view_style().mode == mode; }});
  }
  shell.AddCommand({.id = "mode.next",
                    .menu = "View/Draw As",
                    .text = Tr("&Next Way of Drawing"),
                    .keys = Qt::Key_Z,
                    .workspaces = kModelSpaces,
                    .run = [&view](Document&) {
                      const int mode = static_cast<int>(view.view_style().mode);
                      SetMode(view, static_cast<ViewMode>((mode + 1) % 3));
                    }});
}

void AddLookCommands(Shell& shell) {
  ViewArea& view = shell.view();
  const auto look = [&](Command command, auto field, auto on, auto off) {
    command.checked = [=, &view](auto&) { return view.look().*field == on; };
    command.run = [=, &view](Document&) {
      PreviewOptions options = view.look();
      options.*field = options.*field == on ? off : on;
      view.SetLook(options);
    };
    shell.AddCommand(std::move(command));
  };
  const auto style = [&](Command command, bool ViewStyle::* field) {
    command.checked = [=, &view](auto&) { return view.view_style().*field; };
    command.run = [=, &view](Document&) {
      ViewStyle changed = view.view_style();
      changed.*field = !(changed.*field);
      view.SetViewStyle(changed);
    };
    shell.AddCommand(std::move(command));
  };
  look({"grid", "View", Tr("&Grid"), MakeIcon(Icon::kGrid), Qt::Key_G, kAllSpaces, "view"},
       &PreviewOptions::grid, true, false);
  style({"ground", "View", Tr("Gro&und"), {}, {}, kModelSpaces}, &ViewStyle::ground);
  style({"overlays",
         "View",
         Tr("O&verlays"),
         {},
         Qt::SHIFT | Qt::Key_G,
         kAllSpaces,
         {},
         Tr("Turn them off to see just what the game will.")},
        &ViewStyle::overlays);
  look({"shading", "View", Tr("S&hade Faces")}, &PreviewOptions::shading, true, false);
  look({"antialias", "View", Tr("An&ti-aliasing")}, &PreviewOptions::antialias, 2, 1);
  for (const auto& [text, color] : {std::pair("&Slate", kPreviewBackground),
                                    {"&Night", {0.04F, 0.05F, 0.08F, 1}},
                                    {"Sk&y", {0.53F, 0.7F, 0.92F, 1}},
                                    {"&Paper", {0.86F, 0.86F, 0.84F, 1}}}) {
    look({"background." + QString(text).remove('&').toLower(), "View/Background", Tr(text)},
         &PreviewOptions::background, color, color);
  }
}

}  // namespace

void InstallView(Shell& shell) {
  QObject::connect(&shell, &Shell::WorkspaceChanged, &shell.view(), [&shell](Workspace workspace) {
    shell.view().SetWorkspace(workspace);
    shell.RefreshCommands();
  });
  AddCameraCommands(shell);
  shell.AddSeparator("View");
  AddModeCommands(shell);
  AddLookCommands(shell);
}

QAction* AddViewportTool(Shell& shell, Command command, std::unique_ptr<ViewportTool> tool) {
  ViewArea& view = shell.view();
  command.run = [&view, chosen = tool.get()](Document&) { view.ChooseTool(chosen); };
  command.checked = [&view, chosen = tool.get()](const Document&) { return view.tool() == chosen; };
  view.AddTool(command.workspaces, std::move(tool));
  return shell.AddCommand(std::move(command));
}

}  // namespace emberbox::editor
