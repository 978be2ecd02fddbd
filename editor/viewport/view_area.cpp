#include "viewport/view_area.h"

#include <QGridLayout>
#include <QLabel>

#include "viewport/gizmo_tool.h"
#include "viewport/viewport.h"

namespace emberbox::editor {

ViewArea::ViewArea() : failure_(Viewport::WhyUnusable()), notice_(new QLabel) {
  setMinimumSize(240, 160);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  if (failure_.isEmpty()) {
    viewport_ = new Viewport(look_, style_);
    layout->addWidget(viewport_, 0, 0);
    connect(viewport_, &Viewport::ErrorChanged, this, &ViewArea::ShowNotice, Qt::QueuedConnection);
  } else {
    auto* label =
        new QLabel(tr("There is no preview: %1.\nThe other panels work as usual.").arg(failure_));
    label->setObjectName("no_preview");
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    layout->addWidget(label, 0, 0);
  }
  notice_->setObjectName("notice");
  notice_->setTextFormat(Qt::PlainText);
  notice_->setAttribute(Qt::WA_TransparentForMouseEvents);
  notice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  notice_->setAlignment(Qt::AlignCenter);
  layout->addWidget(notice_, 0, 0, Qt::AlignTop);
}

ViewArea::~ViewArea() { delete viewport_; }  // It refers to `look_`.

void ViewArea::SetLook(const PreviewOptions& look) {
  look_ = look;
  Redraw();
}

void ViewArea::SetViewStyle(const ViewStyle& style) {
  style_ = style;
  Redraw();
}

void ViewArea::AddLayer(unsigned workspaces, std::unique_ptr<ViewportTool> layer) {
  layer->OnRedraw([this] { Redraw(); });
  entries_.insert(entries_.begin(), {workspaces, true, std::move(layer)});
  UseTools();
}

void ViewArea::AddTool(unsigned workspaces, std::unique_ptr<ViewportTool> tool) {
  tool->OnRedraw([this] { Redraw(); });
  entries_.push_back({workspaces, false, std::move(tool)});
  UseTools();
}

void ViewArea::ChooseTool(ViewportTool* tool) {
  chosen_[workspace_] = tool;
  UseTools();
}

ViewportTool* ViewArea::tool() const {
  if (const auto found = chosen_.find(workspace_); found != chosen_.end()) return found->second;
  for (const Entry& entry : entries_) {
    if (!entry.layer && (entry.workspaces & workspace_) != 0) return entry.tool.get();
  }
  return nullptr;
}

void ViewArea::SetWorkspace(unsigned workspace) {
  workspace_ = workspace;
  UseTools();
}

std::vector<ViewportTool*> ViewArea::tools() const {
  std::vector<ViewportTool*> tools;
  if (tool() != nullptr) tools.push_back(tool());
  for (const Entry& entry : entries_) {
    if (entry.layer && (entry.workspaces & workspace_) != 0) tools.push_back(entry.tool.get());
  }
  return tools;
}

void ViewArea::UseTools() {
  if (viewport_ != nullptr) viewport_->SetTools(tools());
}

std::optional<QPointF> ViewArea::FindHandle(const QString& id) const {
  if (viewport_ == nullptr || document() == nullptr) return std::nullopt;
  const ToolContext context = viewport_->Context();
  for (ViewportTool* tool : tools()) {
    auto* gizmo = dynamic_cast<GizmoTool*>(tool);
    if (gizmo == nullptr) continue;
    for (const Handle& handle : gizmo->Handles(context)) {
      if (handle.id == id) return GripOf(handle, context.lens);
    }
  }
  return std::nullopt;
}

QImage ViewArea::Thumbnail(Player& player, int side) {
  return viewport_ != nullptr ? viewport_->Thumbnail(player, side) : QImage();
}

QImage ViewArea::Picture() { return viewport_ != nullptr ? viewport_->Picture() : QImage(); }

void ViewArea::Subscribe(Document& document) {
  Follow(document, &Document::CameraChanged, [this] { Redraw(); });
  Follow(document, &Document::SelectionChanged, [this] { Redraw(); });
  Follow(document, &Document::AssetChanged, [this] { Redraw(); });
  Follow(document, &Document::StateChanged, [this] { Redraw(); });
  Follow(document, &Document::ProblemsChanged, [this] { ShowNotice(); });
  Follow(document.playback(), &Playback::TimeChanged, [this](bool moved) {
    if (moved) Redraw();
  });
}

void ViewArea::Rebuild() {
  if (viewport_ != nullptr) viewport_->SetDocument(document());
  ShowNotice();
}

void ViewArea::Redraw() {
  if (viewport_ != nullptr) viewport_->update();
}

void ViewArea::ShowNotice() {
  QString text;
  if (document() == nullptr) {
    text = tr("Choose from the library, open a file, or drop one here");
  } else if (document()->has_errors()) {
    text = player() != nullptr ? tr("The file has errors. This is how it last worked.")
                               : tr("The file has errors. It will show once they are fixed.");
  } else if (viewport_ != nullptr && !viewport_->error().isEmpty()) {
    text = tr("The preview is incomplete: %1").arg(viewport_->error());
  }
  notice_->setText(text);
  notice_->setEnabled(document() != nullptr);  // The theme colours only an enabled one as an alarm.
  notice_->setVisible(!text.isEmpty());
}

}  // namespace emberbox::editor
