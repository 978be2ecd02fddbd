#include "shell/features.h"

#include "panels/controls_panel.h"
#include "panels/outline_panel.h"
#include "panels/transport_bar.h"
#include "shell/shell.h"

namespace emberbox::editor {

void InstallView(Shell& shell);

// Menus, and groups on the tool bar, come in this order.
void InstallFeatures(Shell& shell) {
  InstallView(shell);

  shell.AddPanel({"outline", Shell::tr("Outline"), Place::kLeft}, new OutlinePanel);

  shell.AddPanel({"controls", Shell::tr("Preview"), Place::kRightLower}, new ControlsPanel);

  auto* transport = new TransportBar;
  shell.AddViewBar(transport, kAllSpaces);
  shell.Track(transport);
}

}  // namespace emberbox::editor
