#include "effects/color_control.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpressionValidator>
#include <algorithm>

#include "document/strings.h"
#include "effects/color_button.h"
#include "effects/gradient_editor.h"
#include "effects/value_control.h"
#include "effects/value_kinds.h"
#include "panels/widgets.h"
#include "shell/icon_pen.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

QIcon IconOf(ColorKind kind) {
  return MakeIcon([kind](IconPen& pen) {
    switch (kind) {
      case ColorKind::kSolid:
        pen.Use(theme::kDimText);
        return pen.Disc(8, 8, 4);
      case ColorKind::kGradient:
        pen.Outline({{1.5, 4}, {14.5, 4}, {14.5, 12}, {1.5, 12}});
        pen.Fill({{1.5, 4}, {6, 4}, {6, 12}, {1.5, 12}});
        pen.Line({{8, 4}, {8, 12}});
        return pen.Line({{11, 4}, {11, 12}});
      case ColorKind::kRange:
        pen.Disc(4.5, 8, 3.4);
        return pen.Ring(11.5, 8, 2.8);
      case ColorKind::kFadeIn:
        return pen.Fill({{1.5, 12.5}, {14.5, 3.5}, {14.5, 12.5}});
      case ColorKind::kFadeOut:
        return pen.Fill({{1.5, 3.5}, {14.5, 12.5}, {1.5, 12.5}});
      case ColorKind::kChannels:
        for (const double y : {4, 8, 12}) pen.Line({{2, y}, {16 - y / 2, y}});
        return;
      case ColorKind::kNamed:
      case ColorKind::kEntry:
        pen.Outline({{1.5, 8}, {6, 3.5}, {14, 3.5}, {14, 12.5}, {6, 12.5}});
        return pen.Disc(6.5, 8, 1.2);
    }
  });
}

QString TitleOf(ColorKind kind) {
  const std::array titles{QObject::tr("One Colour"),
                          QObject::tr("Gradient"),
                          QObject::tr("Random Between Two"),
                          QObject::tr("Fade In"),
                          QObject::tr("Fade Out"),
                          QObject::tr("A Value for Each Channel"),
                          QObject::tr("From the Colour Table"),
                          QObject::tr("From a List in the Table")};
  return titles.at(static_cast<std::size_t>(kind));
}

}  // namespace

ColorControl::ColorControl(Slot slot, Access access, bool hex_only)
    : KindControl(std::move(slot), std::move(access)), hex_only_(hex_only) {}

KindControl* ColorControl::MakeNested(Slot slot, Access access) const {
  return new ColorControl(std::move(slot), std::move(access));
}

std::string ColorControl::LayoutOf(const Json& value) const {
  return std::to_string(static_cast<int>(KindOfColor(value))) +
         std::to_string(value.items().size());
}

void ColorControl::Build(const Json& value) {
  const ColorKind kind = hex_only_ ? ColorKind::kSolid : KindOfColor(value);
  SetKind(hex_only_ ? QIcon() : IconOf(kind), TitleOf(kind));
  switch (kind) {
    case ColorKind::kSolid:
      return BuildSolid();
    case ColorKind::kGradient:
      return BuildGradient();
    case ColorKind::kRange:
      AddNote(tr("Random, between"));
      AddColor(tr("Min"), "min");
      AddColor(tr("Max"), "max");
      return AddOptions("Color range", {"bias", "eachStep", "together"});
    case ColorKind::kFadeIn:
      AddNote(tr("Fades in over life"));
      return AddColor(tr("To"), "fadeIn");
    case ColorKind::kFadeOut:
      AddNote(tr("Fades out over life"));
      return AddColor(tr("From"), "fadeOut");
    case ColorKind::kChannels:
      AddNote(tr("Channels, from 0 to 1"));
      for (std::size_t c = 0; c < std::min<std::size_t>(value.items().size(), 4); ++c) {
        AddRow(QString(QChar("RGBA"[c])),
               new ValueControl(slot().Child(c, EffectType("Value")), access().Component(c, 4)));
      }
      return;
    case ColorKind::kNamed:
      return AddName(access());
    case ColorKind::kEntry:
      AddName(access().Member("entry"));
      return AddRow(tr("Index"), new ValueControl(slot().Child("index", EffectType("Value")),
                                                  access().Member("index")));
  }
}

void ColorControl::AddColor(const QString& label, const std::string& key) {
  AddRow(label, MakeNested(slot().Child(key, *slot().type), access().Member(key)));
}

void ColorControl::BuildSolid() {
  auto* swatch = new ColorButton([this](const Vec4& color, bool continues) {
    access().set(HexOf(color), Gesture(continues));
  });
  swatch->setObjectName(NameOf(":swatch"));
  auto* hex = new QLineEdit;
  hex->setObjectName(NameOf());
  hex->setToolTip(tr("#rrggbb, or #rrggbbaa"));
  hex->setValidator(new QRegularExpressionValidator(
      QRegularExpression("#?[0-9a-fA-F]{6}([0-9a-fA-F]{2})?"), hex));
  connect(hex, &QLineEdit::editingFinished, this, [this, hex] {
    if (!hex->isModified()) return;
    hex->setModified(false);
    access().set("#" + hex->text().remove('#').toLower().toStdString(), kNoDrag);
  });
  AddBeside(swatch, 0);
  AddBeside(hex);
  OnRefresh([this, swatch, hex] {
    const Json color = access().get();
    swatch->SetColor(TypicalColor(color, {}));
    if (!hex->hasFocus() || !hex->isModified()) hex->setText(FromUtf8(color.string()));
  });
}

void ColorControl::BuildGradient() {
  auto* editor = new GradientEditor;
  editor->stop_opened = [editor] {
    for (QAbstractButton* button : editor->parentWidget()->findChildren<QAbstractButton*>()) {
      if (button->isVisible() && dynamic_cast<ColorButton*>(button)) return button->click();
    }
  };
  AddNote(tr("Gradient"));
  AddKeys(editor);
  AddOptions("Gradient", {"input", "interpolation", "start", "repeat", "mode"});
}

void ColorControl::AddName(const Access& name) {
  auto* names = MakeComboBox();
  names->setObjectName(NameOf(":name"));
  names->setEditable(true);
  names->setInsertPolicy(QComboBox::NoInsert);
  names->setToolTip(
      tr("An entry of the effect's Colors, which a game can replace, or \"surface\" "
         "for the texel that the particle was born on"));
  const auto commit = [names, name] {
    const QString text = names->currentText().trimmed();
    if (!text.isEmpty()) name.set(text.toStdString(), kNoDrag);
  };
  connect(names, &QComboBox::activated, this, commit);
  connect(names->lineEdit(), &QLineEdit::returnPressed, this, commit);
  AddBeside(names);
  OnRefresh([this, names, name] {
    names->clear();
    for (const std::string& entry : slot().document->definition().Names({"colors"})) {
      names->addItem(FromUtf8(entry));
    }
    names->addItem("surface");
    names->setEditText(FromUtf8(name.get().string()));
  });
}

void ColorControl::FillMenu(QMenu& menu, const Json& value) {
  for (int i = 0; i <= static_cast<int>(ColorKind::kEntry); ++i) {
    const auto kind = static_cast<ColorKind>(i);
    AddKind(menu, IconOf(kind), TitleOf(kind), kind == KindOfColor(value),
            [this, kind](const Json& from) {
              return ConvertColor(from, kind, slot().document->Get({"colors"}));
            });
  }
  if (value.Has("gradient") || value.Has("min")) AddOptionsSwitch(menu);
}

}  // namespace emberbox::editor
