#include "effects/output_dialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

#include "document/strings.h"
#include "panels/widgets.h"
#include "shell/file_dialogs.h"

namespace emberbox::editor {

OutputDialog::OutputDialog(QWidget* parent, const Document& document, const QString& title,
                           const QString& verb, const QString& ending)
    : QDialog(parent),
      form_(new QFormLayout),
      file_(new QLineEdit),
      folder_(StartFolder(&document)),
      extension_(ending.mid(ending.indexOf('.'))) {
  setWindowTitle(title);
  setMinimumWidth(460);
  file_->setObjectName("output_file");
  const QString name = FromUtf8(converters::NameOfFile(document.location().path));
  file_->setText(QDir::toNativeSeparators(QDir(folder_).filePath(name + ending)));
  // A default button counts only if it is in the dialog already.
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
  QPushButton* go = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
  go->setObjectName("output_go");
  go->setDefault(true);
  connect(file_, &QLineEdit::textChanged, go,
          [go](const QString& text) { go->setEnabled(!text.trimmed().isEmpty()); });
  connect(buttons, &QDialogButtonBox::accepted, this, &OutputDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(form_);
  layout->addSpacing(6);
  layout->addWidget(buttons);
}

QString OutputDialog::File() const {
  const QString path =
      QDir(folder_).absoluteFilePath(QDir::fromNativeSeparators(file_->text().trimmed()));
  return path.endsWith(extension_, Qt::CaseInsensitive) ? path : path + extension_;
}

std::optional<std::filesystem::path> OutputDialog::Ask() {
  auto* browse = new QPushButton(tr("Browse…"));
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    const QString chosen = QFileDialog::getSaveFileName(
        this, windowTitle(), File(), '*' + extension_, nullptr, QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty()) file_->setText(QDir::toNativeSeparators(chosen));
  });
  auto* row = new QWidget;
  QBoxLayout* line = Across(row);
  line->addWidget(file_, 1);
  line->addWidget(browse);
  form_->addRow(tr("File"), row);
  file_->setFocus();
  return exec() == Accepted ? std::optional(ToPath(File())) : std::nullopt;
}

void OutputDialog::accept() {
  const QFileInfo file(File());
  if (file.exists() &&
      QMessageBox::question(this, windowTitle(),
                            tr("%1 already exists. Replace it?").arg(file.fileName())) !=
          QMessageBox::Yes) {
    return;
  }
  QDialog::accept();
}

}  // namespace emberbox::editor
