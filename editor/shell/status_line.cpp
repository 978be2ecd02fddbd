#include "shell/status_line.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

#include "document/counts.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/job_bar.h"
#include "shell/shell.h"

namespace emberbox::editor {

StatusLine::StatusLine(Shell& shell)
    : jobs_(new JobBar), counts_(new QLabel), problems_(MakeLink({}, {})) {
  counts_->setObjectName("counts");
  counts_->setTextFormat(Qt::PlainText);
  problems_->setObjectName("problem_count");
  problems_->setToolTip(tr("Show or hide the list of problems"));
  QBoxLayout* row = Across(this);
  row->addWidget(jobs_);
  row->addWidget(counts_);
  row->addWidget(problems_);
  connect(problems_, &QToolButton::clicked, this, [&shell] {
    auto* dock = shell.findChild<QDockWidget*>("problems_dock");
    dock->visibleRegion().isEmpty() ? shell.ShowPanel("problems") : dock->hide();
  });
  refresh_.setSingleShot(true);
  refresh_.setInterval(100);
  connect(&refresh_, &QTimer::timeout, this, &StatusLine::ShowCounts);
}

void StatusLine::Subscribe(Document& document) {
  Follow(document, &Document::ProblemsChanged, [this] { Rebuild(); });
  Follow(document.playback(), &Playback::TimeChanged, [this](bool moved) {
    if (moved && !refresh_.isActive()) refresh_.start();
  });
}

void StatusLine::Rebuild() {
  if (!refresh_.isActive()) ShowCounts();
  problems_->setVisible(document() != nullptr);
  if (document() == nullptr) return;
  const auto errors =
      std::ranges::count(document()->problems(), Severity::kError, &Diagnostic::severity);
  const auto warnings = std::ssize(document()->problems()) - errors;
  QStringList counts;
  if (errors > 0) counts << (errors == 1 ? tr("1 error") : tr("%1 errors").arg(errors));
  if (warnings > 0) counts << (warnings == 1 ? tr("1 warning") : tr("%1 warnings").arg(warnings));
  const QString text = counts.empty() ? tr("No problems") : counts.join(", ");
  if (problems_->text() == text) return;
  problems_->setText(text);
  problems_->setIcon(MakeIcon(errors > 0     ? Icon::kError
                              : warnings > 0 ? Icon::kWarning
                                             : Icon::kTick));
}

void StatusLine::ShowCounts() {
  counts_->setText(player() != nullptr ? DebugLine(*player()) : QString());
}

}  // namespace emberbox::editor
