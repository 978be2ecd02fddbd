#include "panels/problems_panel.h"

#include <QAction>
#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QListWidget>
#include <QVBoxLayout>

#include "document/strings.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {

ProblemsPanel::ProblemsPanel() : list_(new QListWidget) {
  list_->setObjectName("problems");
  list_->setWordWrap(true);
  list_->setMinimumHeight(28);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(list_);

  QAction* copy = list_->addAction(tr("&Copy"), QKeySequence::Copy, this, [this] {
    QStringList lines;
    for (const QListWidgetItem* item : list_->selectedItems()) lines << item->toolTip();
    QGuiApplication::clipboard()->setText(lines.join('\n'));
  });
  copy->setShortcutContext(Qt::WidgetShortcut);
}

void ProblemsPanel::Subscribe(Document& document) {
  Follow(document, &Document::ProblemsChanged, [this] { Rebuild(); });
}

void ProblemsPanel::Rebuild() {
  list_->clear();
  const std::size_t count = document() != nullptr ? document()->problems().size() : 0;
  setWindowTitle(count == 0 ? tr("Problems") : tr("Problems (%1)").arg(count));
  if (document() == nullptr) return;
  if (count == 0) {
    auto* item = new QListWidgetItem(MakeIcon(Icon::kTick), tr("No problems"), list_);
    item->setFlags(Qt::ItemIsEnabled);
    item->setForeground(theme::kDimText);
  }
  const QDir folder(FromPath(document()->location().path.parent_path()));
  for (const Severity severity : {Severity::kError, Severity::kWarning}) {
    const QIcon icon = MakeIcon(severity == Severity::kError ? Icon::kError : Icon::kWarning);
    for (const Diagnostic& problem : document()->problems()) {
      if (problem.severity != severity) continue;
      Diagnostic shown = problem;
      shown.file = folder.relativeFilePath(FromUtf8(problem.file)).toStdString();
      auto* item = new QListWidgetItem(icon, FromUtf8(shown.ToString()), list_);
      item->setToolTip(FromUtf8(problem.ToString()));
    }
  }
}

}  // namespace emberbox::editor
