#include "panels/value_rows.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

namespace emberbox::editor {
namespace {

/// Qt would guess whether the words of a file are markup.
QString TipOf(const QString& text) { return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped(); }

constexpr int kWidestLabel = 124;

/// Lets the wheel scroll the panel, unless the control has been clicked on.
template <typename Control>
class Calm : public Control {
 public:
  Calm() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override {
    if (this->hasFocus()) return Control::wheelEvent(event);
    event->ignore();
  }
};

class AmountBox final : public Calm<QDoubleSpinBox> {
 protected:
  /// With no trailing zeros.
  [[nodiscard]] QString textFromValue(double value) const override {
    return locale()
        .toString(value, 'f', QLocale::FloatingPointShortest)
        .remove(locale().groupSeparator());
  }
};

/// A round number that divides the slider into one to ten hundred.
double SliderStep(const NumberRange& range) {
  const double span = std::max(range.slider_max - range.slider_min, 0.01);
  return std::max(std::pow(10, std::floor(std::log10(span)) - 2), range.whole ? 1.0 : 0.0);
}

}  // namespace

ValueRows::ValueRows() : grid_(new QGridLayout(this)) {
  grid_->setContentsMargins(10, 8, 10, 10);
  grid_->setHorizontalSpacing(8);
  grid_->setVerticalSpacing(5);
  grid_->setColumnStretch(1, 1);
}

void ValueRows::AddHeading(const QString& text) {
  auto* label = new QLabel(text.toUpper());
  label->setProperty("role", "heading");
  label->setContentsMargins(0, rows_ == 0 ? 0 : 10, 0, 0);
  grid_->addWidget(label, rows_++, 0, 1, 3);
}

void ValueRows::AddNote(const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", "note");
  label->setWordWrap(true);
  grid_->addWidget(label, rows_++, 0, 1, 3);
}

int ValueRows::AddLabel(const QString& name, const QString& help) {
  auto* label = new QLabel(fontMetrics().elidedText(name, Qt::ElideMiddle, kWidestLabel));
  label->setTextFormat(Qt::PlainText);
  label->setToolTip("<b>" + name.toHtmlEscaped() + "</b> " + help.toHtmlEscaped());
  grid_->addWidget(label, rows_, 0);
  return rows_++;
}

void ValueRows::AddNumber(const Binding<double>& value, const NumberRange& range) {
  auto* field = new AmountBox;
  field->setObjectName(value.name);
  field->setDecimals(range.whole ? 0 : 4);
  field->setRange(range.min, range.max);
  field->setButtonSymbols(QAbstractSpinBox::NoButtons);
  field->setAlignment(Qt::AlignRight);
  field->setKeyboardTracking(false);
  field->setFixedWidth(60);
  auto* slider = new Calm<QSlider>;
  slider->setObjectName(value.name);
  slider->setOrientation(Qt::Horizontal);
  slider->setMinimumWidth(40);
  slider->setToolTip(TipOf(value.help));
  const int row = AddLabel(value.name, value.help);
  grid_->addWidget(slider, row, 1);
  grid_->addWidget(field, row, 2);

  const auto shown = std::make_shared<NumberRange>(range);
  connect(field, &QDoubleSpinBox::valueChanged, this, value.set);
  connect(slider, &QSlider::valueChanged, this,
          [field, shown](int steps) { field->setValue(steps * SliderStep(*shown)); });
  refreshers_.emplace_back([field, slider, shown, get = value.get] {
    const QSignalBlocker quiet_field(field);
    const QSignalBlocker quiet_slider(slider);
    field->setValue(get());
    shown->slider_min = std::min(shown->slider_min, field->value());
    shown->slider_max = std::max(shown->slider_max, field->value());
    const double step = SliderStep(*shown);
    const auto steps = [step](double number) {
      return qRound(std::clamp(number / step, -1e9, 1e9));
    };
    field->setSingleStep(step);
    slider->setRange(steps(shown->slider_min), steps(shown->slider_max));
    slider->setValue(steps(field->value()));
  });
}

void ValueRows::AddSwitch(const Binding<bool>& value) {
  auto* box = new QCheckBox;
  box->setObjectName(value.name);
  box->setAccessibleName(value.name);
  box->setToolTip(TipOf(value.help));
  grid_->addWidget(box, AddLabel(value.name, value.help), 1, 1, 2);
  connect(box, &QCheckBox::clicked, this, value.set);
  refreshers_.emplace_back([box, get = value.get] { box->setChecked(get()); });
}

void ValueRows::AddChoice(const Binding<int>& value, const QStringList& choices) {
  auto* box = new Calm<QComboBox>;
  box->setObjectName(value.name);
  box->setToolTip(TipOf(value.help));
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->addItems(choices);
  grid_->addWidget(box, AddLabel(value.name, value.help), 1, 1, 2);
  connect(box, &QComboBox::activated, this, value.set);
  refreshers_.emplace_back([box, get = value.get] { box->setCurrentIndex(get()); });
}

void ValueRows::AddButton(const QString& text, const QString& help,
                          const std::function<void()>& press) {
  auto* button = new QPushButton(text);
  button->setObjectName(text);
  button->setToolTip(TipOf(help));
  grid_->setRowMinimumHeight(rows_++, 4);
  grid_->addWidget(button, rows_++, 0, 1, 3, Qt::AlignRight);
  connect(button, &QPushButton::clicked, this, press);
}

void ValueRows::Finish() {
  grid_->setRowStretch(rows_, 1);
  Refresh();
}

void ValueRows::Refresh() {
  for (const auto& refresh : refreshers_) refresh();
}

}  // namespace emberbox::editor
