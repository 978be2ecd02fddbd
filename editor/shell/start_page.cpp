#include "shell/start_page.h"

#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QToolButton>

#include "inspector/control.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/main_window.h"
#include "shell/recent_files.h"
#include "shell/standard_commands.h"

namespace emberbox::editor {
namespace {

QLabel* MakeLabel(const QString& text, const char* role) {
  auto* label = new QLabel(text);
  label->setProperty("role", role);
  return label;
}

}  // namespace

StartPage::StartPage(MainWindow& window) : window_(window), column_(new QVBoxLayout) {
  setObjectName("start_page");
  setAttribute(Qt::WA_StyledBackground);
  auto* buttons = new QHBoxLayout;
  const auto add = [&](const QString& text, Icon icon, const std::function<void()>& press) {
    QToolButton* button = MakeToolButton(MakeIcon(icon), {}, press);
    button->setText(text);
    button->setProperty("role", "card");
    button->setFocusPolicy(Qt::TabFocus);
    button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    button->setIconSize({40, 40});
    button->setFixedSize(124, 96);
    buttons->addWidget(button);
  };
  add(tr("New model"), Icon::kBox, [&window] { NewDocument(window, AssetKind::kModel); });
  add(tr("New effect"), Icon::kSparks, [&window] { NewDocument(window, AssetKind::kEffect); });
  add(tr("Open"), Icon::kFolder, [&window] { window.findChild<QAction*>("open")->trigger(); });
  column_->addStretch(2);
  column_->addWidget(MakeLabel("Emberbox", "title"));
  column_->addWidget(MakeLabel(
      tr("Start something, try a sample from the library, or drop a file here."), "note"));
  column_->addSpacing(12);
  column_->addLayout(buttons);
  column_->addSpacing(12);
  column_->addStretch(3);
  auto* row = new QHBoxLayout(this);
  row->addStretch();
  row->addLayout(column_);
  row->addStretch();
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  Discard(std::exchange(recent_, new QWidget));
  QBoxLayout* list = Stack(recent_);
  const QStringList files = RecentFiles().mid(0, 6);
  if (!files.empty()) list->addWidget(MakeLabel(tr("RECENT"), "heading"));
  for (const QString& path : files) {
    const Icon icon = QFileInfo(path).isDir()     ? Icon::kFolder
                      : path.endsWith(".fx.json") ? Icon::kSparks
                                                  : Icon::kBox;
    QToolButton* link = MakeLink(QFileInfo(path).fileName().replace('&', "&&"), MakeIcon(icon));
    link->setToolTip("<qt>" + QDir::toNativeSeparators(path).toHtmlEscaped());
    connect(link, &QToolButton::clicked, this, [this, path] { window_.Open(path); });
    list->addWidget(link);
  }
  column_->insertWidget(column_->count() - 1, recent_);
}

}  // namespace emberbox::editor
