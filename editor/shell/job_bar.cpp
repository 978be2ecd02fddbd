#include "shell/job_bar.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>
#include <exception>
#include <utility>

#include "panels/widgets.h"
#include "shell/file_dialogs.h"
#include "shell/icons.h"

namespace emberbox::editor {

JobBar::JobBar() : title_(new QLabel), progress_(new QProgressBar) {
  progress_->setTextVisible(false);
  progress_->setFixedWidth(120);
  QToolButton* cancel = MakeToolButton(MakeIcon(Icon::kClose), tr("Cancel"), [this] {
    if (busy()) running_.front().job.Cancel();
    ShowProgress();
  });
  cancel->setObjectName("cancel_job");
  cancel->setProperty("role", "small");
  QBoxLayout* row = Across(this);
  row->addWidget(title_);
  row->addWidget(progress_);
  row->addWidget(cancel);
  refresh_.setInterval(80);
  connect(&refresh_, &QTimer::timeout, this, &JobBar::ShowProgress);
  hide();
}

JobBar::~JobBar() {
  for (Running& running : running_) running.job.Cancel();
  for (Running& running : running_) running.thread->wait();
}

void JobBar::Run(const QString& title, std::function<void(Job&)> work, std::function<void()> done) {
  const auto running = running_.emplace(running_.end());
  running->title = title;
  running->done = std::move(done);
  running->thread.reset(QThread::create([work = std::move(work), &job = running->job] {
    try {
      work(job);
    } catch (const std::exception& failure) {  // Above all, running out of memory.
      job.diagnostics().Add({.message = failure.what()});
    }
  }));
  running->thread->setStackSize(8 << 20);  // Loaders recurse, and some systems give threads little.
  connect(running->thread.get(), &QThread::finished, this, [this, running] { Finish(running); });
  running->thread->start();
  refresh_.start();
  ShowProgress();
}

void JobBar::ShowProgress() {
  setVisible(busy());
  if (!busy()) return refresh_.stop();
  const Running& oldest = running_.front();
  title_->setText(oldest.job.cancelled() ? tr("Cancelling…") : oldest.title);
  progress_->setRange(0, oldest.job.progress() < 0 ? 0 : 1000);
  progress_->setValue(static_cast<int>(oldest.job.progress() * 1000));
}

void JobBar::Finish(std::list<Running>::iterator running) {
  std::list<Running> finished;
  finished.splice(finished.end(), running_, running);
  running->thread->wait();
  ShowProgress();
  if (running->job.cancelled()) return;
  ShowProblems(window(), running->title, running->job.diagnostics());
  if (running->done && running->job.diagnostics().error_count() == 0) running->done();
}

}  // namespace emberbox::editor
