#include "source/problems_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QListWidget>
#include <algorithm>

#include "document/strings.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/shell.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

class ProblemsPanel final : public Panel {
 public:
  explicit ProblemsPanel(Shell& shell) : shell_(shell), list_(new QListWidget) {
    list_->setObjectName("problems");
    list_->setWordWrap(true);
    list_->setMinimumHeight(28);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    Stack(this)->addWidget(list_);
    connect(list_, &QListWidget::itemClicked, this, [this](auto* item) { GoTo(*item, false); });
    connect(list_, &QListWidget::itemActivated, this, [this](auto* item) { GoTo(*item, true); });
    shell.AddVerb(Verb::kCopy, this, kAllSpaces, [this](Document&) {
      QStringList lines;
      for (const QListWidgetItem* item : list_->selectedItems()) lines << item->text();
      QGuiApplication::clipboard()->setText(lines.join('\n'));
    });
  }

  [[nodiscard]] QSize sizeHint() const override { return {400, 110}; }

 private:
  void Subscribe(Document& document) override {
    Follow(document, &Document::ProblemsChanged, [this] { Rebuild(); });
  }

  void Rebuild() override {
    list_->clear();
    shown_.clear();
    if (document() == nullptr) return;
    shown_.assign(document()->problems().begin(), document()->problems().end());
    std::ranges::stable_sort(shown_, std::greater(), &Diagnostic::severity);
    if (shown_.empty()) {
      auto* item = new QListWidgetItem(MakeIcon(Icon::kTick), tr("No problems"), list_);
      item->setFlags(Qt::ItemIsEnabled);
      item->setForeground(theme::kDimText);
    }
    const QDir folder(FromPath(document()->location().path.parent_path()));
    for (Diagnostic problem : shown_) {
      const QString full = FromUtf8(problem.ToString());
      problem.file = folder.relativeFilePath(FromUtf8(problem.file)).toStdString();
      const Icon icon = problem.severity == Severity::kError ? Icon::kError : Icon::kWarning;
      (new QListWidgetItem(MakeIcon(icon), FromUtf8(problem.ToString()), list_))
          ->setToolTip("<qt>" + full.toHtmlEscaped());
    }
  }

  void GoTo(const QListWidgetItem& item, bool in_source) {
    if (shown_.empty()) return;
    const Diagnostic problem = shown_[list_->row(&item)];
    Document* holder = document();
    if (in_source && problem.line > 0 && !holder->OffsetOf(problem)) {
      holder = &shell_.OpenAsset({ToPath(FromUtf8(problem.file))}, false);
    }
    const std::optional<std::uint32_t> offset = holder->OffsetOf(problem);
    if (!offset) return;
    if (in_source || !holder->editable()) shell_.ShowPanel("source");
    if (holder->editable()) holder->Reveal(holder->definition().PathAt(*offset));
    Q_EMIT holder->TextRevealed(*offset);
  }

  Shell& shell_;
  QListWidget* list_;
  std::vector<Diagnostic> shown_;  // By row.
};

}  // namespace

void InstallProblems(Shell& shell) {
  shell.AddPanel({"problems", Shell::tr("Problems"), Place::kBottom, 0, 90},
                 new ProblemsPanel(shell));
}

}  // namespace emberbox::editor
