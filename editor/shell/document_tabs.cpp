#include "shell/document_tabs.h"

#include <QMouseEvent>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "emberbox/converters/names.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

struct Staleness {
  bool stale = false;
};

}  // namespace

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

std::vector<Document*> DocumentTabs::documents() const {
  std::vector<Document*> all;
  all.reserve(documents_.size());
  for (const auto& document : documents_) all.push_back(document.get());
  return all;
}

Document* DocumentTabs::Find(const Location& location) const {
  const auto found = std::ranges::find_if(documents_, [&](const auto& open) {
    return open->location().entry == location.entry &&
           converters::FileIdentity(open->location().path) ==
               converters::FileIdentity(location.path);
  });
  return found != documents_.end() ? found->get() : nullptr;
}

Document& DocumentTabs::Open(Location location, bool glance, std::optional<Draft> draft) {
  std::error_code ignored;
  location.path = std::filesystem::absolute(location.path, ignored).lexically_normal();
  if (Document* open = Find(location)) {
    if (!glance && open == glance_) glance_ = nullptr;
    if (draft) open->Recover(*draft);
    setCurrentIndex(IndexOf(open));
    return *open;
  }
  Document& document =
      Add(std::make_unique<Document>(std::move(location), options_, std::move(draft)));
  if (glance) Close(IndexOf(std::exchange(glance_, &document)));
  return document;
}

std::pair<std::function<void()>, std::function<void()>> DocumentTabs::OpenLater(Location location) {
  std::error_code ignored;
  location.path = std::filesystem::absolute(location.path, ignored).lexically_normal();
  const auto loaded = std::make_shared<std::unique_ptr<Document>>();
  const auto load = [loaded, location, options = options_, home = thread()] {
    *loaded = std::make_unique<Document>(location, options, std::nullopt);
    (*loaded)->moveToThread(home);
  };
  const auto show = [this, loaded, location] {
    if (Find(location) == nullptr) Add(std::move(*loaded));
    Open(location);
  };
  return {load, show};
}

Document& DocumentTabs::Add(std::unique_ptr<Document> loaded) {
  Document& document = *documents_.emplace_back(std::move(loaded));
  Adopt(document);
  Q_EMIT Opened(document);
  const int index = addTab({});
  QToolButton* close = MakeToolButton(MakeIcon(Icon::kClose), tr("Close"),
                                      [this, &document] { Close(IndexOf(&document)); });
  setTabButton(index, QTabBar::RightSide, close);
  Decorate(document);
  setCurrentIndex(index);
  return document;
}

void DocumentTabs::Adopt(Document& document) {
  document.SetNeighbours([this, &document](FileOverlay& files) {
    for (const auto& other : documents_) {
      if (other.get() != &document) other->CollectUnsaved(files);
    }
  });
  // It was first loaded from the disk alone.
  document.State<Staleness>().stale = std::ranges::any_of(
      documents_, [&](const auto& other) { return other.get() != &document && other->modified(); });
  connect(&document, &Document::StatusChanged, this, [this, &document] {
    if (&document == glance_ && document.modified()) glance_ = nullptr;
    Decorate(document);
  });
  connect(&document, &Document::DefinitionChanged, this,
          [this, &document] { Outdate(document, document.location().path); });
  connect(&document, &Document::ImageChanged, this,
          [this, &document](const auto& file) { Outdate(document, file); });
}

void DocumentTabs::Outdate(const Document& document, const std::filesystem::path& file) {
  for (const auto& other : documents_) {
    if (other.get() != &document && other->DependsOn(file)) other->State<Staleness>().stale = true;
  }
}

void DocumentTabs::Close(int index) {
  if (index < 0 || index >= count()) return;
  Document& document = *documents_[index];
  if (QWidget* typing = window()->focusWidget(); typing != nullptr && &document == current_)
    typing->clearFocus();
  if (document.modified()) setCurrentIndex(index);
  if (may_close && !may_close(document)) return;
  Q_EMIT Closing(document);
  document.disconnect(this);
  document.SetNeighbours({});
  for (const auto& other : documents_) other->State<Staleness>().stale |= document.modified();
  Document* closing = documents_[index].release();
  documents_.erase(documents_.begin() + index);
  if (glance_ == &document) glance_ = nullptr;
  removeTab(index);
  SyncCurrent();
  closing->deleteLater();  // After the controls that have just been discarded.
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
  const int index = IndexOf(&document);
  const QString text = document.title().replace('&', "&&") + (document.modified() ? " •" : "");
  setTabToolTip(index, "<nobr>" + FromPath(document.location().path).toHtmlEscaped());
  if (tabText(index) != text) setTabText(index, text);
  if (tabData(index) == static_cast<int>(icon)) return;
  setTabData(index, static_cast<int>(icon));
  setTabIcon(index, MakeIcon(icon));
}

void DocumentTabs::SyncCurrent() {
  const int index = currentIndex();
  Document* next = index >= 0 && index < std::ssize(documents_) ? documents_[index].get() : nullptr;
  if (next != nullptr && std::exchange(next->State<Staleness>().stale, false)) next->Reload();
  if (next == current_) return;
  if (QWidget* typing = window()->focusWidget()) typing->clearFocus();  // Commits it.
  if (current_ != nullptr) current_->playback().SetVisible(false);
  current_ = next;
  if (current_ != nullptr) current_->playback().SetVisible(true);
  Q_EMIT CurrentDocumentChanged(current_);
}

}  // namespace emberbox::editor
