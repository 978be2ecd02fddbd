#include "paint/paint_tools.h"

#include <QCoreApplication>
#include <utility>

#include "paint/painting.h"
#include "shell/icon_pen.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

QString Tr(const char* text) { return QCoreApplication::translate("Paint", text); }

void DrawUnwrap(IconPen& pen) {
  pen.Outline({{1.5, 7.5},
               {5.5, 7.5},
               {5.5, 3},
               {10.5, 3},
               {10.5, 7.5},
               {14.5, 7.5},
               {14.5, 13},
               {1.5, 13}});
  pen.Line({{5.5, 13}, {5.5, 7.5}, {10.5, 7.5}, {10.5, 13}});
}

void DrawPencil(IconPen& pen) {
  pen.Outline({{2, 14}, {3, 10}, {11, 2}, {14, 5}, {6, 13}});
  pen.Fill({{2, 14}, {3, 10}, {6, 13}});
}

void DrawEraser(IconPen& pen) {
  pen.Outline({{1.5, 10}, {9, 2.5}, {14, 7.5}, {8, 13.5}, {5, 13.5}});
  pen.Fill({{5, 6.5}, {9, 2.5}, {14, 7.5}, {10, 11.5}});
  pen.Line({{8, 13.5}, {14, 13.5}});
}

void DrawLine(IconPen& pen) {
  pen.Line({{3, 13}, {13, 3}});
  pen.Disc(3, 13, 1.9);
  pen.Disc(13, 3, 1.9);
}

void DrawFace(IconPen& pen) {
  pen.Outline({{2, 5.5}, {5.5, 2}, {14, 2}, {14, 10.5}, {10.5, 14}, {2, 14}});
  pen.Line({{10.5, 5.5}, {14, 2}});
  pen.Fill(QRectF(2, 5.5, 8.5, 8.5));
}

void DrawBucket(IconPen& pen) {
  pen.Line({{4.5, 1.5}, {11.5, 8.5}, {6.5, 13.5}, {1.5, 8.5}, {6.5, 3.5}});
  pen.Fill({{1.5, 8.5}, {11.5, 8.5}, {6.5, 13.5}});
  pen.Fill({{13.5, 9.5}, {15, 12.6}, {12, 12.6}});
  pen.Disc(13.5, 13, 1.6);
}

void DrawMoon(IconPen& pen) {
  QPainterPath moon;
  moon.addEllipse({8, 8}, 6, 6);
  QPainterPath bite;
  bite.addEllipse({11.5, 5.5}, 5, 5);
  pen.Fill(moon.subtracted(bite).toFillPolygon(QTransform::fromScale(8, 8)) *
           QTransform::fromScale(0.125, 0.125));
}

void DrawSun(IconPen& pen) {
  pen.Disc(8, 8, 3);
  for (int ray = 0; ray < 8; ++ray) {
    pen.Line(QTransform().translate(8, 8).rotate(ray * 45).map(QPolygonF{{5, 0}, {6.7, 0}}));
  }
}

void DrawDropper(IconPen& pen) {
  pen.Line({{8.5, 5}, {2.5, 11}, {2, 14}, {5, 13.5}, {11, 7.5}});
  pen.Line({{7.3, 3.7}, {12.3, 8.7}});
  pen.Fill({{8.3, 4.7}, {10.8, 2.2}, {13.8, 5.2}, {11.3, 7.7}});
  pen.Disc(12.3, 3.7, 2.1);
}

void DrawMirror(IconPen& pen) {
  pen.Fill({{6, 3}, {6, 13}, {0.8, 13}});
  pen.Outline({{10.5, 4.5}, {10.5, 12.5}, {14.6, 12.5}});
  pen.Line({{8, 1.5}, {8, 14.5}});
}

void DrawAlpha(IconPen& pen) {
  pen.Outline(QRectF(2, 2, 12, 12));
  for (int cell = 0; cell < 9; cell += 2)
    pen.Fill(QRectF(QRect(2 + cell % 3 * 4, 2 + cell / 3 * 4, 4, 4)));
}

void DrawSelection(IconPen& pen) {
  for (int corner = 0; corner < 4; ++corner) {
    pen.Line(
        QTransform().translate(8, 8).rotate(corner * 90).map(QPolygonF{{3, 6}, {6, 6}, {6, 3}}));
  }
  pen.Disc(8, 8, 2.5);
}

void DrawOverlap(IconPen& pen) {
  pen.Outline(QRectF(2, 2, 8, 8));
  pen.Outline(QRectF(6, 6, 8, 8));
  pen.Fill(QRectF(6, 6, 4, 4));
}

void DrawCarry(IconPen& pen) {
  pen.Fill(QRectF(1, 4.5, 7, 7));
  pen.Line({{9.5, 8}, {14.5, 8}});
  pen.Line({{12, 5.5}, {14.5, 8}, {12, 10.5}});
}

EaselButton Tool(const char* id, BrushKind kind, void (*draw)(IconPen&), const char* keys,
                 const char* help) {
  return {id,
          NameOf(kind),
          MakeIcon(draw),
          QKeySequence(keys),
          Tr(help),
          [kind](PaintSettings& settings) {
            settings.moves_uv = false;
            settings.brush.kind = kind;
          },
          [kind](const PaintSettings& settings) {
            return !settings.moves_uv && settings.brush.kind == kind;
          },
          kind == BrushKind::kFillFace};
}

/// `flag` gives the switch's member of the settings, const or not.
template <typename Flag>
EaselButton Switch(const char* id, const char* text, const QIcon& icon, const char* keys,
                   const char* help, Flag flag, bool models_only = true) {
  return {id,
          Tr(text),
          icon,
          QKeySequence(keys),
          Tr(help),
          [flag](PaintSettings& settings) { *flag(settings) = !*flag(settings); },
          [flag](const PaintSettings& settings) { return *flag(settings); },
          models_only};
}

}  // namespace

std::vector<EaselButton> PaintTools() {
  return {
      {"uv_tool", Tr("Move UV"), MakeIcon(DrawUnwrap), QKeySequence("U"),
       Tr("Drag boxes over the texture. Double-click a face to move or resize it alone."),
       [](PaintSettings& settings) { settings.moves_uv = true; },
       [](const PaintSettings& settings) { return settings.moves_uv; }, true},
      Tool("pencil", BrushKind::kPencil, DrawPencil, "B",
           "Shift-click draws a line from the last point. Alt picks a colour, and Ctrl selects."),
      Tool("eraser", BrushKind::kEraser, DrawEraser, "E", "Makes texels clear."),
      Tool("line", BrushKind::kLine, DrawLine, "N", "Drag from one end to the other."),
      Tool("fill_face", BrushKind::kFillFace, DrawFace, "K", "With Shift, fills the whole box."),
      Tool("fill_color", BrushKind::kFillColor, DrawBucket, "Shift+K",
           "Fills an area of one colour. With Shift, replaces that colour everywhere."),
      Tool("shade", BrushKind::kShade, DrawMoon, "D", "Darkens by one step with each stroke."),
      Tool("lighten", BrushKind::kLighten, DrawSun, "Shift+D",
           "Lightens by one step with each stroke."),
      Tool("picker", BrushKind::kPicker, DrawDropper, "I", "Alt does this with any brush."),
  };
}

std::vector<EaselButton> PaintSwitches() {
  return {
      Switch(
          "mirror_paint", "Mirror Painting", MakeIcon(DrawMirror), "X",
          "Also paints the same place on the other side.",
          [](auto& settings) { return &settings.brush.mirror; }, false),
      Switch(
          "keep_alpha", "Keep Transparency", MakeIcon(DrawAlpha), "",
          "Changes colours only, so clear texels stay clear.",
          [](auto& settings) { return &settings.brush.keep_alpha; }, false),
      Switch("selection_only", "Paint Selection Only", MakeIcon(DrawSelection), "",
             "Paints only what is selected, even behind other parts.",
             [](auto& settings) { return &settings.brush.selection_only; }),
  };
}

std::vector<EaselButton> CanvasSwitches() {
  return {
      Switch(
          "pixel_grid", "Pixel Grid", MakeIcon(Icon::kGrid), "", "Shows when you zoom in.",
          [](auto& settings) { return &settings.shows_grid; }, false),
      Switch("show_unwrap", "Unwrap While Painting", MakeIcon(DrawUnwrap), "",
             "Outlines the faces on the texture.",
             [](auto& settings) { return &settings.shows_unwrap; }),
      Switch("show_overlaps", "Show Overlaps", MakeIcon(DrawOverlap), "",
             "Red hatching: faces share some texels. A green corner: they share all.",
             [](auto& settings) { return &settings.shows_overlaps; }),
      Switch("carry_pixels", "Move Pixels with Faces", MakeIcon(DrawCarry), "",
             "Dragging a face takes its paint along.",
             [](auto& settings) { return &settings.carries_pixels; }),
  };
}

}  // namespace emberbox::editor
