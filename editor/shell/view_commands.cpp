#include "shell/icons.h"
#include "shell/shell.h"
#include "viewport/view_area.h"

namespace emberbox::editor {

void InstallView(Shell& shell) {
  const auto add = [&](const char* id, const QString& text, Qt::Key key,
                       const std::function<void(Document&)>& run) {
    shell.AddCommand({.id = id, .menu = "View", .text = text, .keys = key, .run = run});
  };
  add("frame", Shell::tr("Frame &All"), Qt::Key_A, &Document::FrameAll);
  add("frame_selection", Shell::tr("Frame &Selection"), Qt::Key_F, &Document::FrameSelection);
  add("select_nothing", Shell::tr("Select &Nothing"), Qt::Key_Escape,
      [](Document& document) { document.Select({}); });
  add("reset_camera", Shell::tr("Reset &Camera"), Qt::Key_0, [](Document& document) {
    document.SetCamera(DefaultCamera(*document.playback().player()));
    document.FrameAll();
  });
  shell.AddCommand({.id = "grid",
                    .menu = "View",
                    .text = Shell::tr("&Grid"),
                    .icon = MakeIcon(Icon::kGrid),
                    .keys = Qt::Key_G,
                    .tool_group = "view",
                    .run =
                        [&shell](Document&) {
                          PreviewOptions look = shell.view().look();
                          look.grid = !look.grid;
                          shell.view().SetLook(look);
                        },
                    .checked = [&shell](const Document&) { return shell.view().look().grid; }});
}

}  // namespace emberbox::editor
