#include "inspector/field_row.h"

#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QToolButton>
#include <QToolTip>
#include <QtEvents>
#include <algorithm>
#include <map>
#include <utility>

#include "document/strings.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

using format::Kind;

constexpr int kLine = 24;
constexpr int kButton = 18;
constexpr int kIndent = 8;

/// Which rows the user has folded or unfolded. One choice goes for the same field of every part.
struct FoldChoices {
  std::map<std::string, bool> unfolded;
};

std::string FoldKey(JsonPath path) {
  if (path.size() > 2 && !SubjectOf(path).empty()) path[1] = "";
  return path.ToString();
}

}  // namespace

bool Folds(const format::Type& type) {
  const Kind kind = format::Resolve(type).kind;
  return kind == Kind::kObject || kind == Kind::kList || kind == Kind::kMap;
}

FieldRow::FieldRow(Slot slot, QString title)
    : slot_(std::move(slot)),
      title_(std::move(title)),
      folds_(Folds(*slot_.type)),
      grid_(new QGridLayout(this)) {
  setObjectName(FromUtf8(slot_.path.ToString()) + ":row");
  // The label is painted, not a widget: a form is made anew at each selection.
  grid_->setContentsMargins({});
  grid_->setSpacing(0);
  grid_->setColumnMinimumWidth(0, kIndent);
  grid_->setColumnMinimumWidth(1, 64);
  grid_->setColumnStretch(2, 1);
  grid_->setColumnMinimumWidth(3, kButton);
  grid_->setRowMinimumHeight(0, kLine);
}

void FieldRow::SetRemover(std::function<void()> remove) {
  remove_ = std::move(remove);
  addAction(MakeIcon(Icon::kDelete), tr("Remove"), this, remove_);
}

void FieldRow::SetRenamer(std::function<void()> rename) {
  rename_ = std::move(rename);
  addAction(tr("Rename…"), this, rename_);
}

bool FieldRow::StartsUnfolded() const {
  const auto& choices = slot_.document->State<FoldChoices>().unfolded;
  if (const auto chosen = choices.find(FoldKey(slot_.path)); chosen != choices.end())
    return chosen->second;
  const Json& value = slot_.document->Get(slot_.path);
  const std::size_t count = value.items().size() + value.members().size();
  if (count == 0) return false;
  const bool is_element = slot_.field->name != slot_.path.back().key;
  if (remove_ && is_element) return slot_.document->Get(slot_.path.Parent()).items().size() == 1;
  return slot_.type->kind == Kind::kObject || count <= (slot_.path.size() == 1 ? 4 : 12);
}

void FieldRow::SetUnfolded(bool unfolded) {
  unfolded_ = slot_.document->State<FoldChoices>().unfolded[FoldKey(slot_.path)] = unfolded;
  Refresh();
  update();
}

void FieldRow::Unfold() {
  if (folds_ && unfolded_ != true) SetUnfolded(true);
}

void FieldRow::Refresh() {
  if (!unfolded_) unfolded_ = !folds_ || StartsUnfolded();
  const Provenance provenance = slot_.document->definition().ProvenanceOf(slot_.path);
  const QString summary = folds_ ? Summary() : QString();
  if (std::exchange(provenance_, provenance) != provenance) update();
  if (std::exchange(summary_, summary) != summary) update();
  if (*unfolded_) {
    if (control_ == nullptr) control_ = slot_.controls->Make(slot_);
    control_->Refresh();
    PlaceControl();
  }
  if (control_ != nullptr) control_->setVisible(*unfolded_);
  ShowButton();
  ShowProblem();
}

void FieldRow::PlaceControl() {
  const bool below = folds_ || control_->wide();
  if (std::exchange(below_, below) == below) return;
  grid_->removeWidget(control_);
  if (below) {
    grid_->addWidget(control_, 1, 1, 1, 3);
  } else {
    grid_->addWidget(control_, 0, 2);
  }
  update();
}

bool FieldRow::revertible() const {
  const bool required = slot_.field->required() && slot_.field->name == slot_.path.back().key;
  return provenance_ == Provenance::kOverride || (provenance_ == Provenance::kOwn && !required &&
                                                  !remove_ && slot_.path.back().key != "name");
}

void FieldRow::ShowButton() {
  const bool overrides = provenance_ == Provenance::kOverride;
  const bool wanted = remove_ || (revertible() && (overrides || !folds_));
  if (button_ == nullptr && !wanted) return;
  if (button_ == nullptr) {
    button_ = MakeToolButton({}, {}, [this] {
      if (remove_) return remove_();
      slot_.Set({});
    });
    button_->setProperty("role", "small");
    button_->setFixedWidth(kButton);
    grid_->addWidget(button_, 0, 3);
  }
  button_->setVisible(wanted);
  const bool removes = remove_ != nullptr;
  const QString tip = removes     ? tr("Remove")
                      : overrides ? tr("Revert to the inherited value")
                                  : tr("Reset to the default");
  if (button_->toolTip() == tip) return;
  button_->setToolTip(tip);
  button_->setObjectName(FromUtf8(slot_.path.ToString()) + (removes ? ":remove" : ":revert"));
  button_->setIcon(MakeIcon(removes ? Icon::kClose : overrides ? Icon::kRevert : Icon::kReset));
}

void FieldRow::ShowProblem() {
  const Diagnostic* problem = slot_.document->ProblemAt(slot_.path);
  if (problem != nullptr && control_ != nullptr && !control_->isHidden()) {
    for (const QWidget* child : control_->findChildren<QWidget*>()) {
      const auto* row = dynamic_cast<const FieldRow*>(child);
      if (row != nullptr && slot_.document->ProblemAt(row->slot_.path) == problem)
        problem = nullptr;
    }
  }
  if (problem == nullptr && problem_ == nullptr) return;
  if (problem_ == nullptr) {
    problem_ = new QLabel;
    problem_->setObjectName(FromUtf8(slot_.path.ToString()) + ":problem");
    problem_->setTextFormat(Qt::RichText);
    problem_->setWordWrap(true);
    problem_->setContentsMargins(0, 2, 0, 3);
    problem_->setMinimumWidth(1);
    grid_->addWidget(problem_, 2, 1, 1, 3);
  }
  problem_->setVisible(problem != nullptr);
  if (problem == nullptr) return;
  problem_->setText(
      QString("<font color=%1>%2</font>")
          .arg((problem->severity == Severity::kError ? theme::kError : theme::kWarning).name(),
               FromUtf8(problem->message).toHtmlEscaped()));
}

QString FieldRow::Summary() const {
  const Json& value = slot_.document->Get(slot_.path);
  if (slot_.type->kind == Kind::kObject)
    return slot_.path.back().is_index() ? FromUtf8(value["name"].string()) : QString();
  const std::size_t count = value.items().size() + value.members().size();
  return count > 0 ? QString::number(count) : QString();
}

QString FieldRow::Help() const {
  const format::Field& field = *slot_.field;
  const bool is_field = field.name == slot_.path.back().key;
  const std::string& about = is_field || slot_.type->help.empty() ? field.help : slot_.type->help;
  const QStringList pieces = FromUtf8(about).toHtmlEscaped().split('`');
  QString help = "<b>" + title_.toHtmlEscaped() + "</b><br>";
  for (int i = 0; i < pieces.size(); ++i)
    help += i % 2 == 0 ? pieces[i] : "<i>" + pieces[i] + "</i>";
  QStringList facts;
  if (!field.unit.empty()) facts << tr("In %1.").arg(FromUtf8(field.unit));
  if (is_field && !field.fallback.empty()) {
    facts << (field.required() ? tr("Required.")
                               : tr("Default: %1.").arg(FromUtf8(field.fallback)));
  }
  const QString base = FromPath(slot_.document->definition().BaseFileOf(slot_.path).filename());
  if (provenance_ == Provenance::kInherited && !base.isEmpty())
    facts << tr("Inherited from %1.").arg(base);
  if (provenance_ == Provenance::kOverride) facts << tr("Overrides what is inherited.");
  if (rename_) facts << tr("Double-click to rename.");
  if (facts.empty()) return help;
  return help + QString("<br><font color=%1>%2</font>")
                    .arg(theme::kDimText.name(), facts.join(' ').toHtmlEscaped());
}

QRect FieldRow::LabelRect() const {
  return {0, 0,
          below_.value_or(true) ? width() - kButton : kIndent + grid_->columnMinimumWidth(1) - 3,
          kLine};
}

bool FieldRow::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), Help(), this,
                     QRect(0, 0, width(), kLine));
  return true;
}

void FieldRow::resizeEvent(QResizeEvent* /*event*/) {
  // Nested rows are narrower by their indent, so their controls line up with those above.
  int indent = 0;
  for (const QWidget* above = parentWidget(); above != nullptr; above = above->parentWidget()) {
    indent += dynamic_cast<const FieldRow*>(above) != nullptr ? kIndent : 0;
  }
  grid_->setColumnMinimumWidth(
      1, std::max(56, std::clamp((width() + indent) * 30 / 100, 64, 130) - indent));
}

void FieldRow::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  QRect label = LabelRect().adjusted(kIndent, 0, 0, 0);
  if (folds_) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::kHeader);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.drawRoundedRect(QRect(0, 1, width(), kLine - 2), 3, 3);
    MakeIcon(unfolded_ == true ? Icon::kUnfolded : Icon::kFolded)
        .paint(&painter, QRect(2, 4, 16, 16));
    label.setLeft(20);
    painter.setPen(theme::kDimText);
    painter.drawText(label.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignVCenter,
                     fontMetrics().elidedText(summary_, Qt::ElideRight, label.width() / 2));
  }
  if (provenance_ == Provenance::kOverride) painter.fillRect(0, 4, 2, kLine - 8, theme::kAccent);
  QFont face = font();
  face.setItalic(provenance_ == Provenance::kInherited);
  painter.setFont(face);
  const bool set = provenance_ != Provenance::kDefault;
  painter.setPen(provenance_ == Provenance::kOverride ? theme::kAccent
                 : set                                ? theme::kText
                                                      : theme::kDimText);
  painter.drawText(label, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(title_, Qt::ElideRight, label.width()));
}

void FieldRow::mousePressEvent(QMouseEvent* event) {
  if (!folds_ || event->button() != Qt::LeftButton || event->pos().y() >= kLine) return;
  SetUnfolded(unfolded_ != true);
}

void FieldRow::mouseDoubleClickEvent(QMouseEvent* event) {
  mousePressEvent(event);
  if (rename_ && LabelRect().contains(event->pos())) rename_();
}

void FieldRow::contextMenuEvent(QContextMenuEvent* event) {
  QMenu* menu = MakePopup(this);
  menu->addActions(actions());
  menu->addAction(
          provenance_ == Provenance::kOverride ? tr("Revert to Inherited") : tr("Reset to Default"),
          this, [this] { slot_.Set({}); })
      ->setEnabled(revertible());
  menu->popup(event->globalPos());
}

}  // namespace emberbox::editor
