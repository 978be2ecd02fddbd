#include "shell/features.h"

#include "animate/install.h"
#include "effects/install.h"
#include "model/model_commands.h"
#include "paint/install.h"
#include "panels/transport_bar.h"
#include "shell/shell.h"
#include "viewport/view_commands.h"

namespace emberbox::editor {

// Menus, and groups on the tool bar, come in this order.
void InstallFeatures(Shell& shell) {
  InstallView(shell);
  InstallModel(shell);
  InstallPaint(shell);
  InstallAnimate(shell);
  InstallEffects(shell);

  auto* transport = new TransportBar(shell);
  shell.AddViewBar(transport, kAllSpaces);
  shell.Track(transport);
}

}  // namespace emberbox::editor
