#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>
#include <QTreeWidget>

#include "document/strings.h"
#include "effects/cost.h"
#include "effects/install.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

/// Counts, time and memory for each emitter, and how the effect's peaks compare with a budget.
class CostPanel final : public Panel {
 public:
  explicit CostPanel(std::shared_ptr<EffectView> view) : view_(std::move(view)) {
    table_->setObjectName("costs");
    table_->setRootIsDecorated(false);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setHeaderLabels(
        {tr("Emitter"), tr("Layer"), tr("Live"), tr("Peak"), tr("Step"), tr("Memory")});
    table_->header()->setStretchLastSection(false);
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    table_->headerItem()->setToolTip(3, tr("The most that are alive at once along the timeline"));
    table_->headerItem()->setToolTip(
        4, tr("The time of a step is measured for the whole effect, and shared out by each "
              "emitter's particles and instructions"));
    Align(*table_->headerItem());
    verdict_->setObjectName("budget_verdict");
    verdict_->setWordWrap(true);
    verdict_->setTextFormat(Qt::PlainText);
    verdict_->setAlignment(Qt::AlignTop);

    auto* side = new QWidget;
    side->setFixedWidth(230);
    QBoxLayout* choices = Stack(side);
    choices->setContentsMargins(4, 6, 8, 4);
    AddBudgets(*choices);
    choices->addWidget(verdict_, 1);
    QBoxLayout* layout = Across(this);
    layout->addWidget(table_, 1);
    layout->addWidget(side);

    for (QTimer* timer : {&refresh_, &survey_}) {
      timer->setSingleShot(true);
      timer->setInterval(300);
    }
    connect(&refresh_, &QTimer::timeout, this, &CostPanel::ShowCosts);
    connect(&survey_, &QTimer::timeout, this, &CostPanel::Rebuild);
  }

 private:
  static void Align(QTreeWidgetItem& item) {
    for (int column = 2; column < 6; ++column) {
      item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
  }

  void AddBudgets(QBoxLayout& layout) {
    auto* budgets = new QComboBox;
    budgets->setObjectName("budget");
    for (const auto& [title, name] : {std::pair(tr("No budget"), "unlimited"),
                                      {tr("Console: 200 a layer"), "console"},
                                      {tr("Low memory: 200 an emitter"), "lowMemory"},
                                      {tr("Standard: 1,000 an emitter"), "standard"},
                                      {tr("High: 5,000 an emitter"), "highPerformance"},
                                      {tr("Your own…"), "custom"}}) {
      budgets->addItem(title, name);
    }
    auto* most = new QSpinBox;
    most->setObjectName("custom_budget");
    most->setRange(1, 4'000'000);
    most->setSuffix(tr(" particles in all"));
    const QSettings saved;
    most->setValue(saved.value("effects/custom_budget", int(view_->custom_budget)).toInt());
    budgets->setCurrentIndex(
        std::max(budgets->findData(saved.value("effects/budget", FromUtf8(view_->budget))), 0));
    layout.addWidget(budgets);
    layout.addWidget(most);
    const auto take = [this, budgets, most] {
      view_->budget = budgets->currentData().toString().toStdString();
      view_->custom_budget = most->value();
      most->setVisible(view_->budget == "custom");
    };
    take();
    const auto change = [this, take, budgets, most] {
      take();
      QSettings settings;
      settings.setValue("effects/budget", budgets->currentData());
      settings.setValue("effects/custom_budget", most->value());
      ShowCosts();
      if (document() != nullptr) Q_EMIT document()->StateChanged();
    };
    connect(budgets, &QComboBox::currentIndexChanged, this, change);
    connect(most, &QSpinBox::valueChanged, this, change);
  }

  void Subscribe(Document& document) override {
    Follow(document, &Document::AssetChanged, [this] { survey_.start(); });
    Follow(document.playback(), &Playback::OptionsChanged, [this] { survey_.start(); });
    Follow(document.playback(), &Playback::TransportChanged, [this] { survey_.start(); });
    Follow(document.playback(), &Playback::TimeChanged, [this] {
      if (!refresh_.isActive()) refresh_.start();
    });
  }

  void Rebuild() override {
    peaks_ = {};
    if (player() != nullptr) {
      const Playback& playback = document()->playback();
      if (std::optional<Player> other = playback.MakePlayer(playback.particle_limit())) {
        peaks_ = FindPeaks(*std::move(other), playback.length());
      }
    }
    ShowCosts();
  }

  void ShowRow(int row, const EmitterCost& cost, std::size_t peak) {
    if (row == table_->topLevelItemCount()) Align(*new QTreeWidgetItem(table_));
    const QStringList cells{FromUtf8(cost.name),
                            FromUtf8(cost.layer),
                            QStringLiteral("%L1").arg(cost.live),
                            QStringLiteral("%L1").arg(peak),
                            tr("%L1 µs").arg(cost.step_seconds * 1e6, 0, 'f', 1),
                            locale().formattedDataSize(static_cast<qint64>(cost.bytes), 1)};
    for (int i = 0; i < cells.size(); ++i) table_->topLevelItem(row)->setText(i, cells[i]);
  }

  void ShowCosts() {
    int rows = 0;
    if (player() != nullptr) {
      EmitterCost all{.name = tr("All").toStdString()};
      const std::vector<EmitterCost> costs = MeasureCosts(*player());
      for (const EmitterCost& cost : costs) {
        all.live += cost.live;
        all.bytes += cost.bytes;
        all.step_seconds += cost.step_seconds;
      }
      ShowRow(rows++, all, peaks_.particles);
      table_->topLevelItem(0)->setForeground(0, theme::kDimText);
      for (const EmitterCost& cost : costs) ShowRow(rows++, cost, peaks_.by_emitter[cost.name]);
    }
    while (table_->topLevelItemCount() > rows) delete table_->takeTopLevelItem(rows);

    QStringList problems = Overruns(peaks_, view_->Budget()).mid(0, 4);
    if (peaks_.dropped_particles > 0) {
      problems << tr("%L1 births were dropped at a limit, such as Spawn ▸ Max.")
                      .arg(peaks_.dropped_particles);
    }
    verdict_->setText(problems.empty() ? tr("Within the budget") : problems.join('\n'));
    verdict_->setStyleSheet("color: " + (problems.empty() ? theme::kGood : theme::kWarning).name());
  }

  std::shared_ptr<EffectView> view_;
  QTreeWidget* table_ = new QTreeWidget;
  QLabel* verdict_ = new QLabel;
  WorldStats peaks_;
  QTimer refresh_;
  QTimer survey_;
};

}  // namespace

void InstallCostPanel(Shell& shell, const std::shared_ptr<EffectView>& view) {
  shell.AddPanel({"cost", QObject::tr("Cost"), Place::kBottom, kEffectSpace, 2},
                 new CostPanel(view));
}

}  // namespace emberbox::editor
