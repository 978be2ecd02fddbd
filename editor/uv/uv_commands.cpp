#include "uv/uv_commands.h"

#include <algorithm>
#include <set>

#include "model/nodes.h"
#include "paint/sheet.h"
#include "shell/icon_pen.h"
#include "shell/shell.h"
#include "uv/texture_dialogs.h"
#include "uv/unwrap.h"
#include "uv/uv_edits.h"

namespace emberbox::editor {
namespace {

bool IsFace(const JsonPath& path) {
  return path.size() > 3 && path.key(path.size() - 2) == "faces" && !path.back().is_index();
}

/// Those that are selected, or whose part or face is.
std::set<JsonPath> SelectedBoxes(const Document& document) {
  std::set<JsonPath> boxes;
  for (const JsonPath& path : document.selection()) {
    if (IsBox(KindOf(path))) {
      boxes.insert(NodeOf(path));
    } else if (KindOf(path) == NodeKind::kPart && path.size() == 2) {
      for (std::size_t i = 0; i < document.Get(path / "boxes").items().size(); ++i) {
        boxes.insert(path / "boxes" / i);
      }
    }
  }
  return boxes;
}

bool ArePerFace(const Document& document) {
  const std::set<JsonPath> boxes = SelectedBoxes(document);
  return !boxes.empty() && std::ranges::all_of(boxes, [&](const JsonPath& box) {
    return IsPerFace(document.definition(), box);
  });
}

void SwitchMapping(Document& document) {
  const bool to_box = ArePerFace(document);
  document.Change(to_box ? QObject::tr("Use box UV") : QObject::tr("Use per-face UV"),
                  [&](Edit& edit) {
                    for (const JsonPath& box : SelectedBoxes(document))
                      (to_box ? UseBoxUv : UsePerFace)(box, edit);
                  });
}

void AddFaceCommand(Shell& shell, const char* id, const QString& text,
                    void (*change)(const JsonPath&, Definition&)) {
  const auto run = [text, change](Document& document) {
    document.Change(text, [&](Edit& edit) {
      for (const JsonPath& path : document.selection()) {
        if (IsFace(path)) change(path, edit);
      }
    });
  };
  shell.AddCommand({.id = id,
                    .menu = "UV",
                    .text = text,
                    .workspaces = kPaintSpace,
                    .run = run,
                    .enabled = [](const Document& document) {
                      return std::ranges::any_of(document.selection(), IsFace);
                    }});
}

void AddSheetCommand(Shell& shell, const char* id, const QString& text, void (*draw)(IconPen&),
                     const QString& help, void (*ask)(QWidget*, Document&)) {
  shell.AddCommand(
      {.id = id,
       .menu = "UV",
       .text = text,
       .icon = MakeIcon(draw),
       .workspaces = kPaintSpace,
       .tool_group = "uv",
       .help = help,
       .run = [&shell, ask](Document& document) { ask(&shell, document); },
       .enabled = [](const Document& document) { return CurrentSheet(document).has_value(); }});
}

void DrawPack(IconPen& pen) {
  for (const QRectF& piece :
       {QRectF(1.5, 1.5, 7.5, 7.5), {10.5, 1.5, 4, 4}, {10.5, 7, 4, 7.5}, {1.5, 10.5, 7.5, 4}}) {
    pen.Fill(piece);
  }
}

void DrawTemplate(IconPen& pen) {
  pen.Outline(QRectF(1.5, 1.5, 13, 13));
  pen.Use({130, 184, 240});
  pen.Fill(QRectF(6.3, 7.5, 3.4, 5));
  pen.Use({240, 150, 140});
  pen.Fill(QRectF(3, 7.5, 3.3, 5));
  pen.Use({150, 214, 140});
  pen.Fill(QRectF(9.7, 7.5, 3.3, 5));
  pen.Use({214, 236, 244});
  pen.Fill(QRectF(6.3, 3.5, 3.4, 4));
}

void DrawResize(IconPen& pen) {
  pen.Fill(QRectF(1.5, 1.5, 6.5, 6.5));
  pen.Line({{9.5, 9.5}, {14, 14}});
  pen.Line({{14, 9.5}, {14, 14}, {9.5, 14}});
}

void DrawFaces(IconPen& pen) {
  pen.Outline(QRectF(1.5, 9, 5, 5));
  pen.Outline(QRectF(5.5, 1.5, 5, 5));
  pen.Fill(QRectF(9, 8.5, 6, 6));
}

}  // namespace

void AddUvCommands(Shell& shell) {
  AddSheetCommand(shell, "auto_pack", QObject::tr("Auto-Pack…"), DrawPack,
                  QObject::tr("Lays the faces out with no overlaps, and takes their paint along."),
                  AskAutoPack);
  AddSheetCommand(shell, "make_template", QObject::tr("Make Template…"), DrawTemplate,
                  QObject::tr("A new texture with a colour for each side."), AskTemplate);
  AddSheetCommand(shell, "resize_texture", QObject::tr("Resize Texture…"), DrawResize,
                  QObject::tr("More room for faces, or more pixels to a texel."), AskResizeTexture);
  shell.AddSeparator("UV");
  shell.AddCommand(
      {.id = "per_face_uv",
       .menu = "UV",
       .text = QObject::tr("Per-Face UV"),
       .icon = MakeIcon(DrawFaces),
       .workspaces = kPaintSpace,
       .tool_group = "uv",
       .help = QObject::tr("Gives each face of the selected boxes a rectangle of its own."),
       .run = SwitchMapping,
       .enabled = [](const Document& document) { return !SelectedBoxes(document).empty(); },
       .checked = ArePerFace});
  AddFaceCommand(shell, "flip_face_u", QObject::tr("Flip Face Across"),
                 [](const JsonPath& face, Definition& edit) { FlipFace(face, 0, edit); });
  AddFaceCommand(shell, "flip_face_v", QObject::tr("Flip Face Upside Down"),
                 [](const JsonPath& face, Definition& edit) { FlipFace(face, 1, edit); });
  AddFaceCommand(shell, "turn_face", QObject::tr("Turn Face"), TurnFace);
}

}  // namespace emberbox::editor
