// A model's clips, to choose, add, rename, remove and blend.

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSlider>
#include <QToolButton>
#include <QTreeWidget>

#include "animate/clip_form.h"
#include "animate/install.h"
#include "document/rewrite.h"
#include "document/strings.h"
#include "model/references.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor::animate {
namespace {

QString Summary(const Json& clip) {
  QStringList words;
  if (clip["auto"].boolean()) words << Panel::tr("auto");
  if (clip["loop"].boolean() || clip["loop"].string() == "loop") words << Panel::tr("loop");
  if (clip["length"].number() > 0) words << Panel::tr("%L1 s").arg(clip["length"].number());
  return words.join(", ");
}

/// Effects that play only during the clip go with it.
void RemoveClip(Edit& edit, const std::string& clip) {
  for (const std::string& effect : edit.Names({"effects"})) {
    if (edit.Get({"effects", effect, "clip"}).string() == clip) edit.Remove({"effects", effect});
  }
  edit.Remove(ClipPath(clip));
}

class ClipList final : public Panel {
 public:
  explicit ClipList(const Controls& controls)
      : form_(new ClipForm(controls, {.only = {"length", "loop"}}, ClipForm::OfClip)) {
    tree_->setObjectName("clip_list");
    tree_->setColumnCount(2);
    tree_->setHeaderHidden(true);
    tree_->setIndentation(9);  // In line with the labels below.
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setMinimumHeight(48);
    tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    tree_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(tree_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
      if (!filling_ && item != nullptr) document()->PlayClip(NameOf(*item));
    });
    connect(tree_, &QTreeWidget::itemDoubleClicked, this, &ClipList::StartRenaming);
    // Queued, as renaming fills the list again.
    connect(tree_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
      if (filling_) return;
      QMetaObject::invokeMethod(
          this, [this, from = NameOf(*item), to = item->text(0)] { Rename(from, to); },
          Qt::QueuedConnection);
    });
    form_->setFixedHeight(2 * fontMetrics().height() + 42);
    QBoxLayout* column = Stack(this);
    column->addWidget(MakeBar());
    column->addWidget(tree_, 1);
    column->addWidget(form_);
    column->addWidget(MakeBlendRow());
  }

  void Add() {
    Json clip;
    clip.Set("length", 1);
    clip.Set("loop", true);
    Insert(tr("Add clip"), "clip", clip);
  }

  void Duplicate() {
    if (document() == nullptr || CurrentClip(*document()).empty()) return;
    Json clip = WithoutSpans(document()->Get(ClipPath(CurrentClip(*document()))));
    clip.Erase("merge");
    clip.Erase("auto");  // Or it would double the motion at once.
    Insert(tr("Duplicate clip"), CurrentClip(*document()), clip);
  }

  void Remove() {
    const std::string clip = document() != nullptr ? CurrentClip(*document()) : std::string();
    if (!clip.empty())
      document()->Change(tr("Delete clip"), [&](Edit& edit) { RemoveClip(edit, clip); });
  }

  void StartRenaming() {
    QTreeWidgetItem* item = tree_->currentItem();
    if (item != nullptr && item->flags().testFlag(Qt::ItemIsEditable)) tree_->editItem(item, 0);
  }

  [[nodiscard]] QWidget* list() const { return tree_; }

 private:
  static std::string NameOf(const QTreeWidgetItem& item) {
    return item.data(0, Qt::UserRole).toString().toStdString();
  }

  QWidget* MakeBar() {
    auto* bar = new QWidget;
    QBoxLayout* row = Across(bar);
    row->setContentsMargins(4, 2, 4, 2);
    const auto add = [&](const char* id, Icon icon, const QString& tip, void (ClipList::*press)()) {
      QToolButton* button =
          MakeToolButton(MakeIcon(icon), tip, [this, press] { (this->*press)(); });
      button->setObjectName(id);
      row->addWidget(button);
      return button;
    };
    QToolButton* first = add("add_clip", Icon::kAdd, tr("Add a clip"), &ClipList::Add);
    first->setText(tr("New clip"));
    first->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    row->addStretch();
    need_clip_ = {add("duplicate_clip", Icon::kDuplicate, tr("Duplicate"), &ClipList::Duplicate),
                  add("delete_clip", Icon::kDelete, tr("Delete"), &ClipList::Remove)};
    return bar;
  }

  QWidget* MakeBlendRow() {
    auto* holder = new QWidget;
    QBoxLayout* row = Across(holder);
    row->setContentsMargins(12, 0, 8, 6);
    row->setSpacing(6);
    other_->setObjectName("blend_clip");
    other_->setToolTip(tr("Plays another clip along with this one, as in a game's cross-fade"));
    other_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    share_->setObjectName("blend_share");
    share_->setRange(0, 100);
    share_->setValue(50);
    row->addWidget(MakeNote(tr("Blend")));
    row->addWidget(other_, 1);
    row->addWidget(share_, 1);
    const auto blend = [this] {
      if (filling_ || document() == nullptr) return;
      SetBlend(*document(),
               {other_->currentData().toString().toStdString(), share_->value() / 100.0});
    };
    connect(other_, &QComboBox::activated, this, blend);
    connect(share_, &QSlider::valueChanged, this, blend);
    need_clip_.push_back(holder);
    return holder;
  }

  void Subscribe(Document& document) override {
    Follow(document, &Document::DefinitionChanged, [this] { Fill(); });
    Follow(document.playback(), &Playback::OptionsChanged, [this] { ShowChoice(); });
  }

  void Rebuild() override {
    form_->SetDocument(document());
    Fill();
  }

  void Fill() {
    std::vector<std::pair<QString, QString>> clips;
    if (document() != nullptr) {
      clips.emplace_back(QString(), QString());
      for (const JsonMember& clip : document()->Get({"animations"}).members())
        clips.emplace_back(FromUtf8(clip.key), Summary(clip.value));
    }
    if (std::exchange(clips_, clips) != clips) {
      const QScopedValueRollback quiet(filling_, true);
      tree_->clear();
      other_->clear();
      for (const auto& [name, summary] : clips) {
        auto* item = new QTreeWidgetItem(tree_, {name.isEmpty() ? tr("No clip") : name, summary});
        item->setData(0, Qt::UserRole, name);
        item->setSizeHint(0, {0, fontMetrics().height() + 7});
        item->setForeground(name.isEmpty() ? 0 : 1, theme::kDimText);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        if (name.isEmpty()) item->setToolTip(0, tr("Only the automatic clips play."));
        item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, !name.isEmpty()));
        other_->addItem(name.isEmpty() ? tr("None") : name, name);
      }
    }
    ShowChoice();
  }

  void ShowChoice() {
    const QScopedValueRollback quiet(filling_, true);
    const std::string clip = document() != nullptr ? CurrentClip(*document()) : std::string();
    for (int i = 0; i < tree_->topLevelItemCount(); ++i) {
      QTreeWidgetItem* item = tree_->topLevelItem(i);
      if (NameOf(*item) == clip && item != tree_->currentItem()) tree_->setCurrentItem(item);
    }
    for (QWidget* widget : need_clip_) widget->setEnabled(!clip.empty());
    form_->setVisible(!clip.empty());
    const Blend blend = document() != nullptr ? BlendOf(*document()) : Blend();
    other_->setCurrentIndex(std::max(other_->findData(FromUtf8(blend.clip)), 0));
    share_->setEnabled(!blend.clip.empty());
    share_->setValue(qRound(blend.share * 100));
    share_->setToolTip(tr("%1% of the other clip").arg(share_->value()));
  }

  void Insert(const QString& label, const std::string& wanted, const Json& clip) {
    if (document() == nullptr) return;
    const std::string name = document()->definition().FreeName({"animations"}, wanted);
    if (!document()->Change(label, [&](Edit& edit) { edit.Set(ClipPath(name), clip); })) return;
    document()->playback().SetPlaying(false);
    document()->PlayClip(name);
    tree_->setFocus();
    StartRenaming();
  }

  void Rename(const std::string& from, const QString& to) {
    if (document() == nullptr) return;
    const std::string name = to.trimmed().toStdString();
    const bool current = CurrentClip(*document()) == from;
    const double time = document()->playback().time();
    const auto rename = [&](Edit& edit) { RenameWithReferences(edit, ClipPath(from), name); };
    if (!name.empty() && name != from && document()->Change(tr("Rename clip"), rename) && current) {
      document()->playback().SetClip(name);
      document()->playback().Seek(time);
    }
    clips_.clear();  // A name that was refused is still in its row.
    Fill();
  }

  QTreeWidget* tree_ = new QTreeWidget;
  ClipForm* form_;
  QComboBox* other_ = new QComboBox;
  QSlider* share_ = new QSlider(Qt::Horizontal);
  std::vector<QWidget*> need_clip_;
  std::vector<std::pair<QString, QString>> clips_;  // As they are listed.
  bool filling_ = false;
};

}  // namespace

void InstallClipList(Shell& shell) {
  auto* list = new ClipList(shell.controls());
  shell.AddPanel({"clips", QObject::tr("Clips"), Place::kLeftLower, kAnimateSpace, 0}, list);
  shell.AddVerb(Verb::kRename, list, kModelSpaces, [list](Document&) { list->StartRenaming(); });
  shell.AddVerb(Verb::kDuplicate, list->list(), kModelSpaces, [list](auto&) { list->Duplicate(); });
  shell.AddVerb(Verb::kDelete, list->list(), kModelSpaces, [list](Document&) { list->Remove(); });
  shell.AddSeparator("Animate");
  shell.AddCommand({.id = "new_clip",
                    .menu = "Animate",
                    .text = QObject::tr("New &Clip"),
                    .keys = Qt::Key_N,
                    .workspaces = kAnimateSpace,
                    .run = [&shell, list](Document&) {
                      shell.ShowPanel("clips");
                      list->Add();
                    }});
}

}  // namespace emberbox::editor::animate
