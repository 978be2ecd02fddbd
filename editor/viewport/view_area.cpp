#include "viewport/view_area.h"

#include <QGridLayout>
#include <QLabel>

#include "viewport/viewport.h"

namespace emberbox::editor {

ViewArea::ViewArea() : failure_(Viewport::WhyUnusable()), notice_(new QLabel) {
  setMinimumSize(240, 160);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  if (failure_.isEmpty()) {
    viewport_ = new Viewport(look_);
    layout->addWidget(viewport_, 0, 0);
    connect(viewport_, &Viewport::ErrorChanged, this, &ViewArea::ShowNotice, Qt::QueuedConnection);
  } else {
    auto* label =
        new QLabel(tr("There is no preview: %1.\nThe other panels work as usual.").arg(failure_));
    label->setObjectName("no_preview");
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    layout->addWidget(label, 0, 0);
  }
  notice_->setObjectName("notice");
  notice_->setTextFormat(Qt::PlainText);
  notice_->setAttribute(Qt::WA_TransparentForMouseEvents);
  notice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  notice_->setAlignment(Qt::AlignCenter);
  layout->addWidget(notice_, 0, 0, Qt::AlignTop);
}

ViewArea::~ViewArea() { delete viewport_; }  // It refers to `look_`.

void ViewArea::SetLook(const PreviewOptions& look) {
  look_ = look;
  Redraw();
}

QImage ViewArea::Thumbnail(Player& player, int side) {
  return viewport_ != nullptr ? viewport_->Thumbnail(player, side) : QImage();
}

QImage ViewArea::Picture() { return viewport_ != nullptr ? viewport_->Picture() : QImage(); }

void ViewArea::Subscribe(Document& document) {
  Follow(document, &Document::CameraChanged, [this] { Redraw(); });
  Follow(document, &Document::SelectionChanged, [this] { Redraw(); });
  Follow(document, &Document::ProblemsChanged, [this] { ShowNotice(); });
  Follow(document.playback(), &Playback::TimeChanged, [this](bool moved) {
    if (moved) Redraw();
  });
}

void ViewArea::Rebuild() {
  if (viewport_ != nullptr) viewport_->SetDocument(document());
  ShowNotice();
}

void ViewArea::Redraw() {
  if (viewport_ != nullptr) viewport_->update();
}

void ViewArea::ShowNotice() {
  QString text;
  if (document() == nullptr) {
    text = tr("Choose from the library, open a file, or drop one here");
  } else if (document()->has_errors()) {
    text = player() != nullptr ? tr("The file has errors. This is how it last worked.")
                               : tr("The file has errors. It will show once they are fixed.");
  } else if (viewport_ != nullptr && !viewport_->error().isEmpty()) {
    text = tr("The preview is incomplete: %1").arg(viewport_->error());
  }
  notice_->setText(text);
  notice_->setEnabled(document() != nullptr);  // The theme colours only an enabled one as an alarm.
  notice_->setVisible(!text.isEmpty());
}

}  // namespace emberbox::editor
