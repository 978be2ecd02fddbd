#include "viewport/viewport.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPainter>
#include <QWheelEvent>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "viewport/guides.h"
#include "viewport/part_marks.h"

namespace emberbox::editor {
namespace {

constexpr LineStyle kEdges{QColor(40, 44, 54, 90), 1, Behind::kHidden};

Pointer PointerOf(const QSinglePointEvent& event) { return {event.position(), event.modifiers()}; }

/// `instance` in one light grey.
ModelInstance Untextured(ModelInstance instance) {
  static constexpr std::array<std::uint8_t, 4> kGrey{206, 208, 214, 255};
  static const auto kTexture = std::make_shared<const Texture>(Texture{"grey", 1, 1, kGrey});
  for (std::uint32_t i = 0; i < instance.model()->materials().size(); ++i) {
    instance.SetTexture(i, kTexture);
  }
  return instance;
}

GlLoader LoaderOf(const QOpenGLContext& context) {
  return [&context](const char* name) {
    return reinterpret_cast<void*>(context.getProcAddress(name));
  };
}

}  // namespace

/// Lies over the picture and has the overlay's flat shapes, which Qt paints smoother than it would
/// through OpenGL.
class Viewport::Glass final : public QWidget {
 public:
  explicit Glass(QWidget* parent) : QWidget(parent) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
  }

  std::optional<Overlay> overlay;

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (overlay) overlay->Paint(painter);
  }
};

QSurfaceFormat Viewport::Format() {
  QSurfaceFormat format;
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  return format;
}

QString Viewport::WhyUnusable() {
  const QString platform = QGuiApplication::platformName();
  if (platform == "offscreen" || platform == "minimal") {
    return tr("Qt's \"%1\" platform has no OpenGL").arg(platform);
  }
  QOpenGLContext context;
  context.setFormat(Format());
  QOffscreenSurface surface;
  if (context.create()) {
    surface.setFormat(context.format());
    surface.create();
  }
  if (!surface.isValid() || !context.makeCurrent(&surface)) {
    return tr("drawing needs OpenGL 3.3, and the graphics driver does not offer it");
  }
  std::string error;
  const bool usable = Renderer::Create(LoaderOf(context), error) != nullptr;
  context.doneCurrent();
  return usable ? QString() : FromUtf8(error);
}

Viewport::Viewport(const PreviewOptions& look, const ViewStyle& style)
    : look_(look), style_(style), glass_(new Glass(this)) {
  setObjectName("viewport");
  setFormat(Format());
  setFocusPolicy(Qt::ClickFocus);
  setMouseTracking(true);
  setAcceptDrops(true);
}

Viewport::~Viewport() {
  if (context() != nullptr) context()->disconnect(this);
  Release();
}

void Viewport::SetDocument(Document* document) {
  Interrupt();
  document_ = document;
  shown_ = {};
  TellAspect();
}

void Viewport::SetTools(std::vector<ViewportTool*> tools) {
  Interrupt();
  input_.SetTools(std::move(tools));
  setCursor(input_.cursor());
}

void Viewport::Interrupt() {
  if (document_ != nullptr) input_.Cancel(Context());
  Hover(nullptr);
  update();
}

ToolContext Viewport::Context() {
  const Player* player = document_->playback().player();
  std::vector<bool> hidden;
  if (player != nullptr && player->pose() != nullptr) {
    hidden = FlagParts(document_->State<PartMarks>().hidden, document_->definition(),
                       *player->pose()->model);
  }
  shown_.Update(player, hidden);
  return {*document_, Lens(document_->camera(), size()), shown_};
}

void Viewport::initializeGL() {
  connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &Viewport::Release);
  std::string error;
  preview_ = Preview::Create(LoaderOf(*context()), error);
  snapshots_ = Preview::Create(LoaderOf(*context()), error);
  Report(error);
}

void Viewport::Release() {
  makeCurrent();
  preview_.reset();
  snapshots_.reset();
  doneCurrent();
}

void Viewport::Report(const std::string& error) {
  if (std::exchange(error_, FromUtf8(error)) != error_) Q_EMIT ErrorChanged();
}

PreviewOptions Viewport::Options() const {
  const QSize pixels = (size() * devicePixelRatio()).expandedTo({1, 1});
  PreviewOptions options = look_;
  options.width = pixels.width();
  options.height = pixels.height();
  options.line_width = static_cast<float>(devicePixelRatio());
  return options;
}

void Viewport::TellAspect() {
  if (document_ == nullptr) return;
  const PreviewOptions options = Options();
  document_->SetAspect(static_cast<double>(options.width) / options.height);
}

void Viewport::resizeGL(int /*width*/, int /*height*/) {
  glass_->resize(size());
  TellAspect();
}

void Viewport::paintGL() {
  if (!preview_) return;
  glass_->overlay.reset();
  if (document_ != nullptr) {
    DrawDocument(Options());
  } else {
    preview_->Draw(nullptr, {}, Options());
  }
  preview_->Present(defaultFramebufferObject());
  Report(preview_->error());
}

void Viewport::DrawDocument(PreviewOptions options) {
  const ToolContext context = Context();
  const Player* player = document_->playback().player();
  const ModelPose* pose = shown_.pose();
  Overlay& overlay = glass_->overlay.emplace(context.lens);
  std::optional<ModelInstance> untextured;
  if (pose != nullptr && style_.mode == ViewMode::kSolid) {
    untextured = Untextured(*player->model());
    overlay.AddWire(*pose, kEdges);
  } else if (pose != nullptr && style_.mode == ViewMode::kWire) {
    overlay.AddWire(*pose, {QColor(222, 226, 234), 1, Behind::kShown});
  } else if (pose != nullptr && style_.overlays) {
    // Until they are painted, boxes that touch would look like one.
    overlay.AddWire(*pose, kEdges,
                    [&](const Face& face) { return !player->model()->texture(face.material); });
  }
  options.grid = options.grid && style_.overlays;
  const OrbitCamera& camera = document_->camera();
  if (options.grid && pose != nullptr && camera.orthographic && camera.pitch == 0)
    AddBackdrop(overlay);
  if (style_.overlays) {
    if (style_.ground && pose != nullptr && player->stage() == nullptr) AddGround(overlay);
    AddCompass(overlay, pose != nullptr);
  }
  for (std::size_t i = input_.tools().size(); i-- > 0;) {
    input_.tools()[i]->Adjust(context, options);
    if (style_.overlays) input_.tools()[i]->Draw(context, overlay);
  }
  preview_->Draw(player, camera, options,
                 {.instance = untextured ? &*untextured : nullptr,
                  .pose = pose,
                  .model = style_.mode != ViewMode::kWire,
                  .lines = overlay.lines(),
                  .lines_on_top = overlay.lines_on_top()});
}

QImage Viewport::Snap(const Player* player, const OrbitCamera& camera,
                      const PreviewOptions& options) {
  if (!snapshots_) return {};
  makeCurrent();
  QImage image;
  if (snapshots_->Draw(player, camera, options)) {
    const std::vector<std::uint8_t> rgba = snapshots_->Read();
    image = QImage(rgba.data(), options.width, options.height, QImage::Format_RGBA8888).copy();
  }
  doneCurrent();
  return image;
}

QImage Viewport::Thumbnail(Player& player, int side) {
  player.Seek(SurveyTiming(player).telling);
  Silhouette silhouette;
  silhouette.Add(player);
  return Snap(&player, silhouette.Fit(DefaultCamera(player), {.strays = 0.02}),
              {.width = side, .height = side, .antialias = 4});
}

QImage Viewport::Picture() {
  if (document_ == nullptr) return {};
  PreviewOptions options = Options();
  options.grid = false;
  return Snap(document_->playback().player(), document_->camera(), options);
}

bool Viewport::event(QEvent* event) {
  // No shortcut may act in the middle of a drag.
  if (event->type() == QEvent::ShortcutOverride && input_.held()) {
    event->accept();
    return true;
  }
  if (event->type() == QEvent::FocusOut && input_.held()) Interrupt();
  return QOpenGLWidget::event(event);
}

void Viewport::Hover(const Pointer* pointer) {
  if (document_ == nullptr) return;
  if (input_.Hover(Context(), pointer)) update();
  setCursor(input_.cursor());
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  if (document_ == nullptr) return;
  input_.Press(Context(), PointerOf(*event), event->button());
  update();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const Pointer pointer = PointerOf(*event);
  if (document_ == nullptr || event->buttons() == Qt::NoButton) return Hover(&pointer);
  input_.Drag(Context(), pointer);
  update();
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (document_ == nullptr) return;
  const Pointer pointer = PointerOf(*event);
  idle_click_ = input_.Release(Context(), pointer, event->button());
  Hover(&pointer);
  update();
  if (idle_click_ && event->button() == Qt::RightButton) Q_EMIT MenuWanted(pointer.at);
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
  mousePressEvent(event);
  if (document_ != nullptr && idle_click_ && !input_.held() && event->button() == Qt::LeftButton) {
    document_->FrameAll();
  }
}

void Viewport::wheelEvent(QWheelEvent* event) {
  if (document_ == nullptr || input_.held()) return;
  ViewInput::Wheel(Context(), event->position(), event->angleDelta().y() / 120.0);
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  if (document_ == nullptr) return event->ignore();
  if (event->key() == Qt::Key_Escape && input_.held()) return Interrupt();
  event->setAccepted(std::ranges::any_of(std::vector(input_.tools()), [&](ViewportTool* tool) {
    return tool->KeyPress(Context(), *event);
  }));
  if (event->isAccepted()) update();
}

void Viewport::leaveEvent(QEvent* /*event*/) {
  if (!input_.held()) Hover(nullptr);
}

ViewportTool* Viewport::Accepting(const QMimeData& mime) {
  for (ViewportTool* tool : input_.tools()) {
    if (document_ != nullptr && tool->Accepts(Context(), mime)) return tool;
  }
  return nullptr;
}

void Viewport::dragEnterEvent(QDragEnterEvent* event) { dragMoveEvent(event); }

void Viewport::dragMoveEvent(QDragMoveEvent* event) {
  if (Accepting(*event->mimeData()) == nullptr) return event->ignore();
  event->setDropAction(Qt::CopyAction);
  event->accept();
  const Pointer pointer{event->position(), event->modifiers()};
  Hover(&pointer);
}

void Viewport::dropEvent(QDropEvent* event) {
  ViewportTool* tool = Accepting(*event->mimeData());
  if (tool == nullptr) return event->ignore();
  event->setDropAction(Qt::CopyAction);  // A move would have the sender delete the file.
  event->accept();
  tool->Drop(Context(), {event->position(), event->modifiers()}, *event->mimeData());
  update();
}

}  // namespace emberbox::editor
