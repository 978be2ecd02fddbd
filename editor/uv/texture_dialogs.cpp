#include "uv/texture_dialogs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <cmath>

#include "emberbox/internal/limits.h"
#include "uv/auto_pack.h"
#include "uv/texture_edits.h"
#include "uv/uv_map.h"

namespace emberbox::editor {
namespace {

class OptionsDialog final : public QDialog {
 public:
  OptionsDialog(QWidget* parent, const QString& title, const QString& intro)
      : QDialog(parent), form_(new QFormLayout(this)) {
    setWindowTitle(title);
    form_->setSizeConstraint(QLayout::SetFixedSize);
    form_->setSpacing(8);
    AddNote(intro);
  }

  QLabel* AddNote(const QString& text) {
    auto* note = new QLabel(text);
    note->setTextFormat(Qt::PlainText);
    note->setWordWrap(true);
    note->setFixedWidth(360);
    form_->addRow(note);
    return note;
  }

  QSpinBox* AddNumber(const char* name, const QString& label, int value, int least, int most) {
    auto* box = new QSpinBox;
    box->setRange(least, most);
    box->setValue(value);
    box->setSuffix(tr(" texels"));
    return Add(name, label, box);
  }

  QCheckBox* AddSwitch(const char* name, const QString& text, bool on) {
    auto* box = new QCheckBox(text);
    box->setChecked(on);
    return Add(name, {}, box);
  }

  /// Offers powers of two, and `now`.
  QComboBox* AddDensity(double now) {
    auto* box = new QComboBox;
    for (const double density : {1.0, 2.0, 4.0, 8.0, 16.0, now}) {
      if (box->findData(density) < 0) box->addItem(QString::number(density), density);
    }
    box->setCurrentIndex(box->findData(now));
    return Add("density", tr("Pixels to a texel"), box);
  }

  bool Ask(const QString& verb) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(verb);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    form_->addRow(buttons);
    return exec() == Accepted;
  }

 private:
  template <typename Widget>
  Widget* Add(const char* name, const QString& label, Widget* widget) {
    widget->setObjectName(name);
    label.isEmpty() ? form_->addRow(widget) : form_->addRow(label, widget);
    return widget;
  }

  QFormLayout* form_;
};

double DensityOf(const Sheet& sheet) { return sheet.frame_size().width() / sheet.units.width(); }

}  // namespace

// The files may change while a dialog is open, so each looks for the sheet again afterwards.

void AskAutoPack(QWidget* parent, Document& document) {
  OptionsDialog dialog(
      parent, QObject::tr("Auto-Pack"),
      QObject::tr("Lays the faces out with no overlaps. Their pixels go with them, "
                  "in every skin. The texture grows if they need more room."));
  const QSpinBox* gap = dialog.AddNumber("gap", QObject::tr("Gap"), 0, 0, 16);
  const QCheckBox* shared = dialog.AddSwitch(
      "keep_shared", QObject::tr("Boxes in the same place go on sharing it"), true);
  if (!dialog.Ask(QObject::tr("Pack"))) return;
  if (const auto sheet = CurrentSheet(document)) {
    AutoPack(document, *sheet, {gap->value(), shared->isChecked()});
  }
}

void AskResizeTexture(QWidget* parent, Document& document) {
  const Sheet now = *CurrentSheet(document);
  OptionsDialog dialog(
      parent, QObject::tr("Resize Texture"),
      QObject::tr("Room is added or cut at the right and the bottom, so faces keep "
                  "their paint. More pixels to a texel allow finer detail."));
  const QSize units = now.units.toSize();
  const QSpinBox* width =
      dialog.AddNumber("width", QObject::tr("Width"), units.width(), 1, limits::kTextureSide);
  const QSpinBox* height =
      dialog.AddNumber("height", QObject::tr("Height"), units.height(), 1, limits::kTextureSide);
  const QComboBox* density = dialog.AddDensity(DensityOf(now));
  QLabel* result = dialog.AddNote({});
  const auto show = [&] {
    const double scale = density->currentData().toDouble();
    const bool loses = width->value() < units.width() || height->value() < units.height() ||
                       scale < DensityOf(now);
    result->setText(QObject::tr("The image will be %1 × %2 px.")
                        .arg(qRound(width->value() * scale))
                        .arg(qRound(height->value() * scale) * now.frames) +
                    (loses ? QObject::tr(" Some pixels will be lost.") : QString()));
  };
  for (const QSpinBox* box : {width, height})
    QObject::connect(box, &QSpinBox::valueChanged, result, show);
  QObject::connect(density, &QComboBox::currentIndexChanged, result, show);
  show();
  if (!dialog.Ask(QObject::tr("Resize"))) return;
  if (const auto sheet = CurrentSheet(document)) {
    ResizeTexture(document, *sheet, {width->value(), height->value()},
                  density->currentData().toDouble());
  }
}

void AskTemplate(QWidget* parent, Document& document) {
  const Sheet now = *CurrentSheet(document);
  OptionsDialog dialog(
      parent, QObject::tr("Make Template"),
      QObject::tr("Makes a texture to paint over, with a colour for each side. From "
                  "4 pixels to a texel, faces are outlined and named."));
  const QComboBox* density = dialog.AddDensity(std::max(std::round(DensityOf(now)), 1.0));
  const UvMap map(document, now);
  const QCheckBox* pack = dialog.AddSwitch("pack_first", QObject::tr("Auto-pack first"),
                                           map.overlaps().clashing + map.outside() > 0);
  if (now.texture)
    dialog.AddNote(QObject::tr("It replaces the paint of %1.").arg(TitleOf(document, now)));
  if (!dialog.Ask(QObject::tr("Make"))) return;
  if (const auto sheet = CurrentSheet(document); sheet && pack->isChecked())
    AutoPack(document, *sheet);
  if (const auto sheet = CurrentSheet(document)) {
    MakeTemplate(document, *sheet, density->currentData().toInt());
  }
}

}  // namespace emberbox::editor
