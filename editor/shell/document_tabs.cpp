#include "shell/document_tabs.h"

#include <QMouseEvent>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "shell/icons.h"

namespace emberbox::editor {

DocumentTabs::DocumentTabs(LoadOptions options) : options_(std::move(options)) {
  setObjectName("tabs");
  setMovable(true);
  setExpanding(false);
  setDrawBase(false);
  setElideMode(Qt::ElideNone);
  setFocusPolicy(Qt::NoFocus);
  connect(this, &QTabBar::tabMoved, this, [this](int from, int to) {
    std::unique_ptr<Document> moved = std::move(documents_[from]);
    documents_.erase(documents_.begin() + from);
    documents_.insert(documents_.begin() + to, std::move(moved));
  });
  connect(this, &QTabBar::currentChanged, this, &DocumentTabs::SyncCurrent);
  connect(this, &QTabBar::tabBarDoubleClicked, this, [this](int index) {
    if (index == IndexOf(glance_)) glance_ = nullptr;
  });
}

Document& DocumentTabs::Open(Location location, bool glance) {
  std::error_code ignored;
  location.path = std::filesystem::absolute(location.path, ignored).lexically_normal();
  const auto found = std::ranges::find_if(documents_, [&](const auto& open) {
    return open->location() == location ||
           (open->location().entry == location.entry &&
            std::filesystem::equivalent(open->location().path, location.path, ignored));
  });
  if (found != documents_.end()) {
    if (!glance && found->get() == glance_) glance_ = nullptr;
    setCurrentIndex(IndexOf(found->get()));
    return **found;
  }

  Document* document =
      documents_.emplace_back(std::make_unique<Document>(std::move(location), options_)).get();
  const int index = addTab(document->title().replace('&', "&&"));
  setTabToolTip(index, FromPath(document->location().path));
  auto* close = new QToolButton;
  close->setIcon(MakeIcon(Icon::kClose));
  close->setToolTip(tr("Close"));
  close->setFocusPolicy(Qt::NoFocus);
  setTabButton(index, QTabBar::RightSide, close);
  connect(close, &QToolButton::clicked, this, [this, document] { Close(IndexOf(document)); });
  connect(document, &Document::ProblemsChanged, this, [this, document] { Decorate(*document); });
  Decorate(*document);
  setCurrentIndex(index);
  if (glance) Close(IndexOf(std::exchange(glance_, document)));
  return *document;
}

void DocumentTabs::Close(int index) {
  if (index < 0 || index >= count()) return;
  const std::unique_ptr<Document> closing = std::move(documents_[index]);
  documents_.erase(documents_.begin() + index);
  if (glance_ == closing.get()) glance_ = nullptr;
  removeTab(index);
  SyncCurrent();
}

void DocumentTabs::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::MiddleButton) return QTabBar::mouseReleaseEvent(event);
  Close(tabAt(event->pos()));
}

int DocumentTabs::IndexOf(const Document* document) const {
  const auto found = std::ranges::find(documents_, document, &std::unique_ptr<Document>::get);
  return found == documents_.end() ? -1 : static_cast<int>(found - documents_.begin());
}

void DocumentTabs::Decorate(const Document& document) {
  Icon icon = Icon::kError;
  if (!document.has_errors() && document.asset() != nullptr) {
    icon = document.asset()->model ? Icon::kBox : Icon::kSparks;
  }
  setTabIcon(IndexOf(&document), MakeIcon(icon));
}

void DocumentTabs::SyncCurrent() {
  const int index = currentIndex();
  Document* next = index >= 0 && index < std::ssize(documents_) ? documents_[index].get() : nullptr;
  if (next == current_) return;
  if (current_ != nullptr) current_->playback().SetVisible(false);
  current_ = next;
  if (current_ != nullptr) current_->playback().SetVisible(true);
  Q_EMIT CurrentDocumentChanged(current_);
}

}  // namespace emberbox::editor
