#include "inspector/inspector_panel.h"

#include <QBoxLayout>
#include <QLabel>

#include "document/strings.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

QString NameOf(const Document& document, const JsonPath& path) {
  if (path.empty())
    return document.kind() == AssetKind::kModel ? Panel::tr("Model") : Panel::tr("Effect");
  if (!path.back().is_index()) return FromUtf8(path.back().key);
  const std::string& label = document.Get(path / "name").string();
  const format::Type* type = document.definition().Describe(path).type;
  if (!label.empty() || type == nullptr) return FromUtf8(label);
  return QString("%1 %2").arg(FromUtf8(type->name)).arg(path.back().index + 1);
}

}  // namespace

InspectorPanel::InspectorPanel(const Controls& controls)
    : FormPanel(
          controls, {}, [](const Document& document) { return SubjectOf(document.current()); },
          tr("The fields of what you select appear here.")),
      trail_(new QLabel) {
  trail_->setObjectName("trail");
  trail_->setTextFormat(Qt::RichText);
  trail_->setContentsMargins(12, 7, 8, 2);
  trail_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  static_cast<QBoxLayout*>(layout())->insertWidget(0, trail_);
  connect(trail_, &QLabel::linkActivated, this, [this](const QString& depth) {
    document()->Reveal(document()->current().First(depth.toUInt()));
  });
}

void InspectorPanel::Refresh() {
  FormPanel::Refresh();
  trail_->setVisible(document() != nullptr);
  if (document() == nullptr) return;
  const JsonPath subject = SubjectOf(document()->current());
  QString trail;
  for (std::size_t depth = 0; depth < subject.size(); depth += 2) {
    trail += QString("<a href=%1 style='color: %2; text-decoration: none'>%3 ›</a> ")
                 .arg(QString::number(depth), theme::kDimText.name(),
                      NameOf(*document(), subject.First(depth)).toHtmlEscaped());
  }
  trail += "<b>" + NameOf(*document(), subject).toHtmlEscaped() + "</b>";
  QStringList notes;
  if (document()->selection().size() > 1)
    notes << tr("and %1 more").arg(document()->selection().size() - 1);
  const Provenance provenance = document()->definition().ProvenanceOf(subject);
  if (provenance == Provenance::kInherited) notes << tr("inherited");
  if (provenance == Provenance::kOverride) notes << tr("overridden");
  trail_->setText(
      trail +
      QString(" &nbsp;<font color=%1>%2</font>").arg(theme::kDimText.name(), notes.join(", ")));
}

}  // namespace emberbox::editor
