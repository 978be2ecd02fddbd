#include "paint/install.h"

#include <QToolButton>
#include <algorithm>

#include "paint/color_panel.h"
#include "paint/model_brush.h"
#include "paint/texture_panel.h"
#include "shell/icons.h"
#include "shell/shell.h"
#include "uv/uv_commands.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

constexpr int kNewSpriteSide = 16;

void AddButtons(Shell& shell, Easel& easel, const std::vector<EaselButton>& buttons,
                const QString& menu, const QString& group) {
  for (const EaselButton& button : buttons) {
    shell.AddCommand({.id = button.id,
                      .menu = menu,
                      .text = button.text,
                      .icon = button.icon,
                      .keys = button.keys,
                      .workspaces = kPaintSpace,
                      .tool_group = group,
                      .help = button.help,
                      .run = [&easel, press = button.press](Document&) { easel.Change(press); },
                      .checked = [&easel, checked = button.checked](
                                     const Document&) { return checked(easel.settings()); }});
  }
  shell.AddSeparator(menu);
}

void AddSizeCommand(Shell& shell, Easel& easel, const char* id, const QString& text,
                    const char* keys, int step) {
  const auto resize = [step](PaintSettings& settings) {
    settings.brush.size = std::clamp(settings.brush.size + step, 1, Brush::kLargest);
  };
  shell.AddCommand({.id = id,
                    .menu = "Paint",
                    .text = text,
                    .keys = QKeySequence(keys),
                    .workspaces = kPaintSpace,
                    .run = [&easel, resize](Document&) { easel.Change(resize); }});
}

/// Gives the selected emitter, or the only one, a new image with a dot to start from.
void NewSprite(Document& document) {
  const std::vector<std::string> names = document.definition().Names({"emitters"});
  JsonPath emitter = document.current().First(2);
  if (names.size() == 1) emitter = {"emitters", names[0]};
  const Sheet sheet{.references = {emitter / "look" / "texture"}};
  const bool made = document.Change(QObject::tr("New sprite"), [&](Edit& edit) {
    if (emitter.size() != 2 || emitter.key(0) != "emitters") {
      return edit.Refuse(QObject::tr("Select the emitter that is to have the sprite."));
    }
    QImage blank(kNewSpriteSide, kNewSpriteSide, QImage::Format_RGBA8888);
    blank.fill(0);
    Stroke dot(blank, {.color = qRgb(255, 255, 255), .size = kNewSpriteSide / 2}, {});
    const QPointF middle = QRectF(blank.rect()).center();
    dot.Line(middle, middle);
    // These pick a part of the old image.
    for (const char* field : {"rect", "texSize", "slot", "sheet", "frames"}) {
      if (edit.Has(emitter / "look" / field)) edit.Remove(emitter / "look" / field);
    }
    StoreNewImage(document, sheet.references, dot.image(), edit);
  });
  if (made) ChooseSheet(document, sheet);
}

void AddSpritePanel(Shell& shell, Easel& easel) {
  auto* panel = new TexturePanel(shell, easel, true);
  QToolButton* add = MakeToolButton(MakeIcon(Icon::kNew), QObject::tr("New Sprite"), [&shell] {
    if (shell.document() != nullptr) NewSprite(*shell.document());
  });
  add->setObjectName("new_sprite");
  panel->AddToHeader(add);
  shell.AddPanel({"sprite_color", QObject::tr("Colour"), Place::kLeftLower, kEffectSpace, 60},
                 new ColorPanel(easel));
  shell.AddPanel({"sprite_paint", QObject::tr("Paint"), Place::kRight, kEffectSpace, 60}, panel);
}

}  // namespace

void InstallPaint(Shell& shell) {
  Easel& easel = *new Easel(&shell);
  QObject::connect(&easel, &Easel::Changed, &shell, [&shell] {
    shell.RefreshCommands();
    shell.view().Redraw();
  });
  AddButtons(shell, easel, PaintTools(), "Paint", "paint");
  AddButtons(shell, easel, PaintSwitches(), "Paint", "paint_switches");
  AddSizeCommand(shell, easel, "larger_brush", QObject::tr("Larger Brush"), "]", 1);
  AddSizeCommand(shell, easel, "smaller_brush", QObject::tr("Smaller Brush"), "[", -1);
  AddButtons(shell, easel, CanvasSwitches(), "UV", {});
  AddUvCommands(shell);

  shell.view().AddLayer(kPaintSpace, std::make_unique<ModelBrush>(easel));
  shell.AddPanel({"texture", QObject::tr("Texture"), Place::kBeside, kPaintSpace},
                 new TexturePanel(shell, easel, false));
  shell.AddPanel({"color", QObject::tr("Colour"), Place::kRightLower, kPaintSpace, 0},
                 new ColorPanel(easel));
  AddSpritePanel(shell, easel);
}

}  // namespace emberbox::editor
