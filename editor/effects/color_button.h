#pragma once

#include <QAbstractButton>
#include <functional>

#include "emberbox/geometry.h"

namespace emberbox::editor {

[[nodiscard]] QColor ToQColor(const Vec4& color);

/// A swatch that opens a colour picker beneath it.
class ColorButton final : public QAbstractButton {
 public:
  /// `continues` is false for the first choice after the picker opens.
  explicit ColorButton(std::function<void(const Vec4& color, bool continues)> chosen);

  void SetColor(const Vec4& color);
  [[nodiscard]] QSize sizeHint() const override { return {40, 20}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void OpenPicker();

  std::function<void(const Vec4&, bool)> chosen_;
  Vec4 color_{1, 1, 1, 1};
  bool continues_ = false;
};

}  // namespace emberbox::editor
