#include "paint/color_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPainter>
#include <QScrollArea>
#include <QSettings>
#include <QToolButton>

#include "document/strings.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "inspector/number_field.h"
#include "paint/color_picker.h"
#include "paint/pixel_canvas.h"
#include "paint/sheet.h"
#include "paint/swatches.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

constexpr const char* kPaletteKey = "paint/palette";
constexpr std::size_t kMostUsed = 45;
constexpr std::size_t kMostInPalette = 256;

Palette SavedPalette() {
  const Palette saved = ParsePalette(QSettings().value(kPaletteKey).toString());
  return saved.empty() ? DefaultPalette() : saved;
}

/// The colours of an image, or of a palette file.
Palette PaletteIn(const Bytes& file) {
  const Result<Texture> image = DecodeImage(file, {});
  if (!image) return ParsePalette(FromUtf8(AsText(file)));
  return ColorsOf(QImage(image->rgba.data(), static_cast<int>(image->width),
                         static_cast<int>(image->height), QImage::Format_RGBA8888),
                  kMostInPalette);
}

}  // namespace

ColorPanel::ColorPanel(Easel& easel)
    : easel_(easel),
      picker_(new ColorPicker([this](QRgb color) { easel_.SetColor(color); })),
      sample_(new QLabel),
      hex_(new QLineEdit),
      size_(new NumberField(
          {.min = 1, .max = Brush::kLargest, .step = 1, .whole = true, .unit = "px"})),
      strength_(new NumberField({.min = 1, .max = 100, .step = 1, .whole = true, .unit = "%"})),
      palette_(new Swatches([this](QRgb color, Qt::MouseButton button) {
        if (button != Qt::RightButton) return easel_.SetColor(color);
        Palette rest = palette_->colors();
        std::erase(rest, color);
        SetPalette(rest);
      })),
      used_(new Swatches([this](QRgb color, Qt::MouseButton) { easel_.SetColor(color); })) {
  picker_->setObjectName("color_picker");
  palette_->setObjectName("palette");
  palette_->setToolTip(tr("Click to use a colour; right-click to remove it."));
  used_->setObjectName("used_colors");

  auto* top = new QHBoxLayout;
  top->setSpacing(8);
  top->addWidget(picker_, 1);
  top->addWidget(MakeFields());
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(8, 6, 8, 6);
  column->setSpacing(3);
  column->addLayout(top);
  column->addWidget(MakePaletteBar());
  column->addWidget(palette_);
  column->addWidget(new QLabel(tr("In this image")));
  column->addWidget(used_);
  column->addStretch();
  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  auto* outer = new QVBoxLayout(this);
  outer->setContentsMargins({});
  outer->addWidget(scroll);

  connect(&easel, &Easel::Changed, this, &ColorPanel::ShowBrush);
  ShowBrush();
}

QWidget* ColorPanel::MakeFields() {
  hex_->setObjectName("brush_color");
  hex_->setToolTip(tr("#rrggbb, or #rrggbbaa"));
  connect(hex_, &QLineEdit::editingFinished, this, [this] {
    easel_.SetColor(ParseHex(hex_->text()).value_or(easel_.brush().color));
    hex_->clearFocus();  // So that the tools' keys work again.
  });
  const auto bind = [this](NumberField* field, const char* name, int Brush::* member, int most) {
    field->setObjectName(name);
    field->on_change = [this, member, most](const Json& value, bool /*dragging*/) {
      easel_.Change([&](PaintSettings& settings) {
        settings.brush.*member = std::clamp(value.integer(Brush().*member), 1, most);
      });
    };
  };
  bind(size_, "brush_size", &Brush::size, Brush::kLargest);
  bind(strength_, "brush_strength", &Brush::strength, 100);
  auto* fields = new QWidget;
  fields->setFixedWidth(fontMetrics().horizontalAdvance(tr("Strength") + "#00000000") + 22);
  auto* form = new QFormLayout(fields);
  form->setContentsMargins({});
  form->addRow(sample_, hex_);
  form->addRow(tr("Size"), size_);
  form->addRow(tr("Strength"), strength_);
  return fields;
}

QWidget* ColorPanel::MakePaletteBar() {
  QToolButton* add = MakeToolButton(MakeIcon(Icon::kAdd), tr("Add this colour"), [this] {
    Palette palette = palette_->colors();
    std::erase(palette, easel_.brush().color);
    palette.push_back(easel_.brush().color);
    SetPalette(palette);
  });
  add->setObjectName("palette_add");
  QToolButton* load =
      MakeToolButton(MakeIcon(Icon::kFolder), tr("Load a palette: .gpl, .hex or an image"),
                     [this] { LoadPalette(); });
  load->setObjectName("palette_load");
  auto* bar = new QWidget;
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(new QLabel(tr("Palette")), 1);
  row->addWidget(add);
  row->addWidget(load);
  row->addWidget(MakeToolButton(MakeIcon(Icon::kRestart), tr("Go back to the first palette"),
                                [this] { SetPalette(DefaultPalette()); }));
  return bar;
}

void ColorPanel::Subscribe(Document& document) {
  Follow(document, &Document::AssetChanged, [this] { Rebuild(); });
  Follow(document, &Document::StateChanged, [this] { Rebuild(); });
  Follow(document.playback(), &Playback::OptionsChanged, [this] { Rebuild(); });
}

void ColorPanel::Rebuild() {
  palette_->SetColors(SavedPalette());
  const auto sheet = document() != nullptr ? CurrentSheet(*document()) : std::nullopt;
  used_->SetColors(sheet && sheet->texture ? ColorsOf(PixelsOf(*document(), *sheet), kMostUsed)
                                           : Palette());
}

void ColorPanel::ShowBrush() {
  const Brush& brush = easel_.brush();
  picker_->SetColor(brush.color);
  hex_->setText(HexOf(brush.color));
  size_->SetValue(brush.size);
  strength_->SetValue(brush.strength);
  palette_->Mark(brush.color);
  used_->Mark(brush.color);
  QPixmap sample(44, 22);
  QPainter painter(&sample);
  painter.fillRect(sample.rect(), Chequerboard(6));
  painter.fillRect(sample.rect(), QColor::fromRgba(brush.color));
  painter.end();
  sample_->setPixmap(sample);
}

void ColorPanel::SetPalette(const Palette& palette) {
  QStringList lines;
  for (const QRgb color : palette) lines << HexOf(color);
  QSettings().setValue(kPaletteKey, lines.join('\n'));
  palette_->SetColors(palette);
}

void ColorPanel::LoadPalette() {
  const QString path = QFileDialog::getOpenFileName(
      this, tr("Load Palette"), {},
      tr("Palettes and images (*.gpl *.hex *.png *.gif);;All files (*)"));
  if (path.isEmpty()) return;
  const Result<Bytes> file = ReadFile(ToPath(path));
  Palette palette = file ? PaletteIn(*file) : Palette();
  palette.resize(std::min(palette.size(), kMostInPalette));
  if (!palette.empty()) return SetPalette(palette);
  QMessageBox::warning(this, tr("Load Palette"),
                       tr("Cannot load %1: %2.")
                           .arg(path, file ? tr("it holds no colours") : FromUtf8(file.error())));
}

}  // namespace emberbox::editor
