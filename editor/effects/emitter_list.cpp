#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QStyledItemDelegate>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>
#include <algorithm>

#include "document/strings.h"
#include "effects/effect_tracks.h"
#include "effects/emitter_edits.h"
#include "effects/install.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "shell/icon_pen.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

enum Column : std::uint8_t { kName, kLive, kMute, kSolo };
constexpr int kNameRole = Qt::UserRole;

QIcon Badge(char letter, bool on, QColor color) {
  return MakeIcon([=](IconPen& pen) {
    pen.Use(on ? color : theme::kRaised);
    pen.Fill({{1, 1}, {15, 1}, {15, 15}, {1, 15}});
    pen.Use(on ? theme::kDeep : theme::kDimText);
    if (letter == 'M')
      return pen.Line({{4.5, 11.5}, {4.5, 4.5}, {8, 9}, {11.5, 4.5}, {11.5, 11.5}});
    pen.Line({{10.5, 4.5},
              {6.5, 4.5},
              {5.3, 6},
              {6.5, 7.7},
              {9.5, 8.3},
              {10.7, 10},
              {9.5, 11.5},
              {5.5, 11.5}});
  });
}

void AddStarter(Document& document, const Starter& starter) {
  const bool first = document.definition().Names({"emitters"}).empty();
  const Json emitter = JsonOf(starter.json);
  AddEmitters(document, {&emitter, 1}, QObject::tr("Add emitter"));
  if (!first) return;
  document.playback().Survey();
  document.FrameAll();
}

void Duplicate(Document& document) {
  AddEmitters(document, SelectedEmitters(document), QObject::tr("Duplicate emitter"));
}

void Copy(Document& document) {
  const Json::Array emitters = SelectedEmitters(document);
  if (emitters.empty()) return;
  QApplication::clipboard()->setText(FromUtf8(WriteJson(Json::Object{{"emitters", emitters}})));
}

void Paste(Document& document) {
  const Json pasted = JsonOf(QApplication::clipboard()->text().toStdString());
  if (!std::ranges::all_of(pasted["emitters"].items(), &Json::is_object)) return;
  if (pasted.Has("emitters"))
    AddEmitters(document, pasted["emitters"].items(), QObject::tr("Paste"));
}

/// Hands a typed name on, instead of putting it in the tree.
class NameDelegate final : public QStyledItemDelegate {
 public:
  using Rename = std::function<void(const QString& from, const QString& to)>;

  NameDelegate(QObject* parent, Rename rename)
      : QStyledItemDelegate(parent), rename_(std::move(rename)) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const override {
    return index.column() == kName ? QStyledItemDelegate::createEditor(parent, option, index)
                                   : nullptr;
  }
  void setModelData(QWidget* editor, QAbstractItemModel* /*model*/,
                    const QModelIndex& index) const override {
    rename_(index.data(kNameRole).toString(), editor->property("text").toString().trimmed());
  }

 private:
  Rename rename_;
};

/// The effect and its emitters, with their live particles, mute and solo.
class EmitterList final : public Panel {
 public:
  EmitterList() {
    tree_->setObjectName("emitters");
    tree_->setColumnCount(4);
    tree_->setHeaderHidden(true);
    tree_->setRootIsDecorated(false);
    tree_->setUniformRowHeights(true);
    tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    tree_->setEditTriggers(QAbstractItemView::DoubleClicked);
    tree_->setContextMenuPolicy(Qt::CustomContextMenu);
    tree_->setItemDelegate(new NameDelegate(this, [this](const QString& from, const QString& to) {
      if (document() != nullptr) Rename(from.toStdString(), to.toStdString());
    }));
    QHeaderView& header = *tree_->header();
    header.setStretchLastSection(false);
    header.setMinimumSectionSize(22);
    header.setSectionResizeMode(kName, QHeaderView::Stretch);
    header.resizeSection(kLive, 56);
    header.resizeSection(kMute, 22);
    header.resizeSection(kSolo, 26);
    QBoxLayout* layout = Stack(this);
    layout->setSpacing(0);
    layout->addWidget(MakeButtons());
    layout->addWidget(tree_);

    connect(tree_, &QTreeWidget::itemSelectionChanged, this, &EmitterList::TellSelection);
    for (const auto signal : {&QTreeWidget::itemPressed, &QTreeWidget::itemDoubleClicked}) {
      connect(tree_, signal, this, &EmitterList::Toggle);
    }
    connect(tree_, &QWidget::customContextMenuRequested, this, &EmitterList::ShowMenu);
    refresh_.setSingleShot(true);
    refresh_.setInterval(100);
    connect(&refresh_, &QTimer::timeout, this, &EmitterList::ShowCounts);
  }

  void StartRenaming() {
    if (tree_->currentItem() != nullptr) tree_->editItem(tree_->currentItem(), kName);
  }

 private:
  static std::string NameOf(const QTreeWidgetItem& item) {
    return item.data(kName, kNameRole).toString().toStdString();
  }

  QWidget* MakeButtons() {
    QToolButton* add = MakeMenuButton([this](QMenu& menu) { AddStarters(menu); });
    add->setObjectName("add_emitter");
    add->setIcon(MakeIcon(Icon::kAdd));
    add->setText(tr("Add Emitter"));
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* bar = new QWidget;
    QBoxLayout* line = Across(bar);
    line->setContentsMargins(4, 2, 4, 2);
    line->addWidget(add);
    line->addStretch();
    line->addWidget(MakeToolButton(MakeIcon(Icon::kDuplicate), tr("Duplicate"),
                                   [this] { Duplicate(*document()); }));
    line->addWidget(MakeToolButton(MakeIcon(Icon::kDelete), tr("Delete"),
                                   [this] { RemoveSelectedEmitters(*document()); }));
    return bar;
  }

  void AddStarters(QMenu& menu) {
    for (const Starter& starter : EmitterStarters()) {
      menu.addAction(FromUtf8(starter.title), this,
                     [this, starter] { AddStarter(*document(), starter); });
    }
  }

  void ShowMenu(QPoint point) {
    QMenu* menu = MakePopup(this);
    AddStarters(*menu->addMenu(MakeIcon(Icon::kAdd), tr("Add Emitter")));
    if (const std::optional<JsonPath> emitter = CurrentEmitter(*document())) {
      const std::string name = emitter->back().key;
      menu->addAction(tr("Rename"), this, [this] { StartRenaming(); });
      menu->addAction(tr("Duplicate"), this, [this] { Duplicate(*document()); });
      menu->addAction(tr("Move Up"), this, [=, this] { MoveEmitter(*document(), name, -1); });
      menu->addAction(tr("Move Down"), this, [=, this] { MoveEmitter(*document(), name, 1); });
      menu->addAction(tr("Delete"), this, [this] { RemoveSelectedEmitters(*document()); });
    }
    menu->popup(tree_->viewport()->mapToGlobal(point));
  }

  void Rename(const std::string& from, const std::string& to) {
    auto& audience = document()->State<Audience>();
    for (auto* names : {&audience.muted, &audience.soloed}) {
      if (names->contains(from) && std::ranges::count(names_, to) == 0) names->insert(to);
    }
    RenameEmitter(*document(), from, to);
  }

  void Toggle(const QTreeWidgetItem* item, int column) {
    const std::string name = NameOf(*item);
    if (column < kMute || name.empty() || QApplication::mouseButtons() == Qt::RightButton) return;
    auto& audience = document()->State<Audience>();
    auto& names = column == kMute ? audience.muted : audience.soloed;
    if (names.erase(name) == 0) names.insert(name);
    Q_EMIT document()->StateChanged();
  }

  void Subscribe(Document& document) override {
    for (const auto signal : {&Document::DefinitionChanged, &Document::StateChanged,
                              &Document::ProblemsChanged, &Document::StatusChanged}) {
      Follow(document, signal, [this] { Rebuild(); });
    }
    Follow(document, &Document::SelectionChanged, [this] { ShowSelection(); });
    Follow(document.playback(), &Playback::TimeChanged, [this] {
      if (!refresh_.isActive()) refresh_.start();
    });
  }

  void Rebuild() override {
    const QSignalBlocker quiet(tree_);
    setEnabled(document() != nullptr);
    names_.clear();
    if (document() == nullptr) return tree_->clear();
    names_ = document()->definition().Names({"emitters"});
    const std::size_t own = names_.size();
    if (const Asset* asset = document()->asset(); asset != nullptr && asset->effect) {
      for (const EmitterInfo& emitter : asset->effect->emitters()) {
        if (emitter.in_child || document()->text().empty()) names_.push_back(emitter.name);
      }
    }
    auto& audience = document()->State<Audience>();
    std::erase_if(audience.soloed,
                  [&](const auto& name) { return std::ranges::count(names_, name) == 0; });

    // Rows are reused, since this may be called from within a click on one.
    const auto rows = static_cast<int>(names_.size()) + 1;
    while (tree_->topLevelItemCount() > rows) delete tree_->takeTopLevelItem(rows);
    while (tree_->topLevelItemCount() < rows) {
      auto* item = new QTreeWidgetItem(tree_);
      item->setTextAlignment(kLive, Qt::AlignRight | Qt::AlignVCenter);
      item->setForeground(kLive, theme::kDimText);
    }
    QTreeWidgetItem& root = *tree_->topLevelItem(0);
    root.setText(kName, tr("Whole effect"));
    root.setIcon(kName, MakeIcon(Icon::kSparks));
    root.setToolTip(kName, tr("Its params, named curves and colours, and how it steps"));
    for (std::size_t i = 0; i < names_.size(); ++i) ShowRow(i, i < own, audience);
    ShowCounts();
    ShowSelection();
  }

  void ShowRow(std::size_t index, bool own, const Audience& audience) {
    const std::string& name = names_[index];
    QTreeWidgetItem& item = *tree_->topLevelItem(static_cast<int>(index) + 1);
    const Diagnostic* problem = own ? document()->ProblemAt({"emitters", name}) : nullptr;
    item.setText(kName, FromUtf8(name));
    item.setData(kName, kNameRole, FromUtf8(name));
    item.setFlags(own ? Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsEditable
                      : Qt::ItemIsEnabled);
    item.setForeground(kName, !audience.Shows(name) ? theme::kFaintText
                              : own                 ? theme::kText
                                                    : theme::kDimText);
    item.setToolTip(kName, problem != nullptr ? "<qt>" + FromUtf8(problem->message).toHtmlEscaped()
                           : own              ? QString()
                                              : tr("Edit it in the file that it comes from."));
    item.setIcon(
        kName,
        problem != nullptr
            ? MakeIcon(problem->severity == Severity::kError ? Icon::kError : Icon::kWarning)
            : MakeIcon([color = own ? EmitterColor(index) : theme::kFaintText](IconPen& pen) {
                pen.Use(color);
                pen.Disc(9, 8, 3.5);
              }));
    item.setIcon(kMute, Badge('M', audience.muted.contains(name), theme::kError));
    item.setIcon(kSolo, Badge('S', audience.soloed.contains(name), theme::kWarning));
    item.setToolTip(kLive, tr("Live particles"));
    item.setToolTip(kMute, tr("Mute: hides it here. The file does not change."));
    item.setToolTip(kSolo, tr("Solo: shows it alone. The file does not change."));
  }

  void ShowCounts() {
    if (player() == nullptr) return;
    WorldStats stats = player()->world().Stats();
    for (int row = 0; row < tree_->topLevelItemCount(); ++row) {
      const std::size_t count = row == 0 ? stats.particles : stats.by_emitter[names_[row - 1]];
      tree_->topLevelItem(row)->setText(kLive, QStringLiteral("%L1").arg(count));
    }
  }

  void ShowSelection() {
    if (telling_) return;
    const QSignalBlocker quiet(tree_);
    for (int row = 0; row < tree_->topLevelItemCount(); ++row) {
      QTreeWidgetItem* item = tree_->topLevelItem(row);
      const auto within = [&](const JsonPath& path) {
        return path.StartsWith({"emitters", NameOf(*item)});
      };
      const bool is_current =
          row == 0 ? !CurrentEmitter(*document()) : within(document()->current());
      item->setSelected(is_current || std::ranges::any_of(document()->selection(), within));
      if (is_current) tree_->setCurrentItem(item, kName, QItemSelectionModel::NoUpdate);
    }
  }

  void TellSelection() {
    Selection selection;
    for (const QTreeWidgetItem* item : tree_->selectedItems()) {
      if (!NameOf(*item).empty()) selection.push_back({"emitters", NameOf(*item)});
    }
    telling_ = true;
    document()->Select(std::move(selection));
    telling_ = false;
  }

  QTreeWidget* tree_ = new QTreeWidget;
  std::vector<std::string> names_;  // Of the rows after the first.
  QTimer refresh_;
  bool telling_ = false;
};

}  // namespace

void InstallEmitterList(Shell& shell) {
  auto* list = new EmitterList;
  shell.AddPanel({"emitters", QObject::tr("Emitters"), Place::kLeft, kEffectSpace, 0}, list);
  for (const Starter& starter : EmitterStarters()) {
    shell.AddCommand({.id = "add_emitter." + FromUtf8(starter.title).toLower().replace(' ', '_'),
                      .menu = QObject::tr("Effect/Add Emitter"),
                      .text = FromUtf8(starter.title),
                      .workspaces = kEffectSpace,
                      .run = [starter](Document& document) { AddStarter(document, starter); }});
  }
  const auto add = [&](Verb verb, std::function<void(Document&)> run) {
    shell.AddVerb(verb, nullptr, kEffectSpace, std::move(run));
  };
  add(Verb::kCopy, Copy);
  add(Verb::kPaste, Paste);
  add(Verb::kDuplicate, Duplicate);
  add(Verb::kDelete, RemoveSelectedEmitters);
  add(Verb::kCut, [](Document& document) {
    Copy(document);
    RemoveSelectedEmitters(document);
  });
  add(Verb::kRename, [&shell, list](Document& /*document*/) {
    shell.ShowPanel("emitters");
    list->StartRenaming();
  });
  add(Verb::kSelectAll, [](Document& document) {
    Selection all;
    for (const std::string& name : document.definition().Names({"emitters"})) {
      all.push_back({"emitters", name});
    }
    document.Select(std::move(all));
  });
}

}  // namespace emberbox::editor
