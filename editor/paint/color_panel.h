#pragma once

#include "paint/easel.h"
#include "paint/palette.h"
#include "panels/panel.h"

class QLabel;
class QLineEdit;

namespace emberbox::editor {

class ColorPicker;
class NumberField;
class Swatches;

/// The brush's colour, size and strength, the user's palette, and the colours of the image.
class ColorPanel final : public Panel {
 public:
  explicit ColorPanel(Easel& easel);

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  [[nodiscard]] QWidget* MakeFields();
  [[nodiscard]] QWidget* MakePaletteBar();
  void ShowBrush();
  /// It is kept from one run to the next.
  void SetPalette(const Palette& palette);
  void LoadPalette();

  Easel& easel_;
  ColorPicker* picker_;
  QLabel* sample_;
  QLineEdit* hex_;
  NumberField* size_;
  NumberField* strength_;
  Swatches* palette_;
  Swatches* used_;
};

}  // namespace emberbox::editor
