#include "source/source_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTextBlock>
#include <QToolButton>
#include <algorithm>

#include "document/storage.h"
#include "document/strings.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/shell.h"
#include "shell/theme.h"
#include "source/code_edit.h"
#include "source/json_highlighter.h"

namespace emberbox::editor {
namespace {

constexpr int kTypingPause = 1200;  // Milliseconds after which typing is a new step of undo.

// The widget counts UTF-16 units and has one for each line end; the document counts bytes.

QString ForWidget(std::string_view text) {
  return FromUtf8(text).replace("\r\n", "\n").replace('\r', '\n');
}

int PositionOf(std::string_view text, std::size_t offset) {
  return static_cast<int>(ForWidget(text.substr(0, offset)).size());
}

std::size_t OffsetOf(std::string_view text, qsizetype position) {
  std::size_t at = 0;
  while (position > 0 && at < text.size()) {
    const auto lead = static_cast<unsigned char>(text[at]);
    const std::size_t bytes = lead >= 0xF0                                   ? 4
                              : lead >= 0xE0                                 ? 3
                              : lead >= 0xC0 || text.substr(at, 2) == "\r\n" ? 2
                                                                             : 1;
    position -= bytes == 4 ? 2 : 1;
    at += bytes;
  }
  return std::min(at, text.size());
}

/// How much two texts have in common at their start and at their end, in whole characters.
std::pair<qsizetype, qsizetype> Common(const QString& a, const QString& b) {
  qsizetype head = std::ranges::mismatch(a, b).in1 - a.begin();
  if (head > 0 && a[head - 1].isHighSurrogate()) --head;
  qsizetype tail =
      std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
  if (tail > 0 && a[a.size() - tail].isLowSurrogate()) --tail;
  return {head, tail};
}

class SourcePanel final : public Panel {
 public:
  SourcePanel() : edit_(new CodeEdit), find_(new QLineEdit) {
    edit_->setObjectName("source");
    new JsonHighlighter(edit_->document());
    find_->setObjectName("find");
    find_->setPlaceholderText(tr("Find (Ctrl+F)"));
    find_->addAction(MakeIcon(Icon::kSearch), QLineEdit::LeadingPosition);
    QBoxLayout* column = Stack(this);
    column->addWidget(edit_);
    column->addWidget(find_);
    addAction({}, QKeySequence::Find, this, [this] {
      find_->setFocus();
      find_->selectAll();
    })->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(find_, &QLineEdit::returnPressed, this, [this] {
      if (edit_->find(find_->text())) return;
      edit_->moveCursor(QTextCursor::Start);
      edit_->find(find_->text());
    });
    connect(edit_, &QPlainTextEdit::textChanged, this, &SourcePanel::TakeTyping);
    connect(edit_, &QPlainTextEdit::cursorPositionChanged, this, &SourcePanel::TakeCursor);
  }

 private:
  void Subscribe(Document& document) override {
    Follow(document, &Document::DefinitionChanged, [this] { ShowText(); });
    Follow(document, &Document::ProblemsChanged, [this] { Mark(); });
    Follow(document, &Document::SelectionChanged, [this] {
      const Json* own = Selected();
      if (own != nullptr && !syncing_) GoTo(own->span().begin);
      Mark();
    });
    Follow(document, &Document::TextRevealed, [this](std::uint32_t offset) { GoTo(offset); });
  }

  void Rebuild() override {
    const QScopedValueRollback quiet(syncing_, true);
    shown_ = document() != nullptr ? ForWidget(document()->text()) : QString();
    edit_->setPlainText(shown_);
    edit_->setReadOnly(document() == nullptr || !document()->storage().has_text());
    drag_ = kNoDrag;
    if (const Json* own = Selected()) GoTo(own->span().begin);
    Mark();
  }

  [[nodiscard]] const Json* Selected() const {
    if (document() == nullptr || !document()->editable() || document()->selection().empty())
      return nullptr;
    return document()->definition().FindOwn(SubjectOf(document()->current()));
  }

  [[nodiscard]] QTextCursor Range(int from, int to) const {
    QTextCursor cursor(edit_->document());
    cursor.setPosition(std::min(from, static_cast<int>(shown_.size())));
    cursor.setPosition(std::min(to, static_cast<int>(shown_.size())), QTextCursor::KeepAnchor);
    return cursor;
  }

  void GoTo(std::uint32_t offset) {
    const QScopedValueRollback quiet(syncing_, true);
    const int position = PositionOf(document()->text(), offset);
    const bool in_sight =
        edit_->viewport()->rect().contains(edit_->cursorRect(Range(position, position)));
    edit_->setTextCursor(Range(position, position));
    if (!in_sight) edit_->centerCursor();
  }

  /// Replaces only what differs, so that the view and the cursor stay.
  void ShowText() {
    const QScopedValueRollback quiet(syncing_, true);
    const QString text = ForWidget(document()->text());
    edit_->setReadOnly(!document()->storage().has_text());
    if (text == shown_) return;
    const auto [head, tail] = Common(shown_, text);
    QTextCursor changed = Range(static_cast<int>(head), static_cast<int>(shown_.size() - tail));
    shown_ = text;
    changed.insertText(text.mid(head, text.size() - head - tail));
    if (edit_->hasFocus()) edit_->setTextCursor(changed);
  }

  void TakeTyping() {
    if (syncing_ || document() == nullptr) return;
    const QString typed = edit_->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    if (typed == shown_) return;
    const auto [head, tail] = Common(shown_, typed);
    std::string text(document()->text());
    QString inserted = typed.mid(head, typed.size() - head - tail);
    if (text.find("\r\n") != std::string::npos) inserted.replace('\n', "\r\n");
    const std::size_t begin = OffsetOf(text, head);
    text.replace(begin, OffsetOf(text, shown_.size() - tail) - begin, inserted.toStdString());
    if (drag_ == kNoDrag || last_key_.elapsed() > kTypingPause) drag_ = document()->NewDrag();
    {
      const QScopedValueRollback quiet(syncing_, true);
      shown_ = typed;
      document()->SetText(std::move(text), tr("Typing"), drag_);
    }
    last_key_.start();
    TakeCursor();
  }

  void TakeCursor() {
    const bool in_step = edit_->document()->characterCount() - 1 == shown_.size();
    if (syncing_ || document() == nullptr || !document()->editable() || !in_step) return;
    const QScopedValueRollback quiet(syncing_, true);
    const auto offset =
        static_cast<std::uint32_t>(OffsetOf(document()->text(), edit_->textCursor().position()));
    const JsonPath subject = SubjectOf(document()->definition().PathAt(offset));
    document()->Select(subject.empty() ? Selection() : Selection{subject});
  }

  /// Tints what is selected, and underlines the problems.
  void Mark() {
    constexpr std::size_t kMostUnderlined = 50;
    QList<QTextEdit::ExtraSelection> marks;
    if (const Json* own = Selected()) {
      marks.push_back({Range(PositionOf(document()->text(), own->span().begin),
                             PositionOf(document()->text(), own->span().end)),
                       {}});
      marks.back().format.setBackground(theme::kHeader);
    }
    for (const Diagnostic& problem :
         document() != nullptr ? document()->problems() : std::span<const Diagnostic>()) {
      if (std::cmp_greater(marks.size(), kMostUnderlined)) break;
      const std::optional<std::uint32_t> offset = document()->OffsetOf(problem);
      if (!offset) continue;
      const std::string_view text = document()->text();
      const std::size_t end = std::min(text.find_first_of(",:]}\r\n ", *offset + 1), text.size());
      marks.push_back({Range(PositionOf(text, *offset), PositionOf(text, end)), {}});
      marks.back().format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
      marks.back().format.setUnderlineColor(problem.severity == Severity::kError ? theme::kError
                                                                                 : theme::kWarning);
    }
    edit_->setExtraSelections(marks);
  }

  CodeEdit* edit_;
  QLineEdit* find_;
  QString shown_;
  bool syncing_ = false;
  DragId drag_ = kNoDrag;
  QElapsedTimer last_key_;
};

}  // namespace

void InstallSource(Shell& shell) {
  shell.AddPanel({"source", Shell::tr("Source"), Place::kBeside, 0, 90}, new SourcePanel);
  auto* toggle = shell.findChild<QAction*>("source_panel");
  toggle->setShortcut(Qt::CTRL | Qt::Key_U);
  toggle->setIcon(MakeIcon(Icon::kSource));
  toggle->setIconVisibleInMenu(false);
  shell.AddToolWidget(MakeToolButton(toggle), "end", kAllSpaces);
}

}  // namespace emberbox::editor
