#include "viewport/viewport.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "document/strings.h"

namespace emberbox::editor {
namespace {

constexpr double kDegreesPerPixel = 0.4;
constexpr double kZoomPerNotch = 1.15;

GlLoader LoaderOf(const QOpenGLContext& context) {
  return [&context](const char* name) {
    return reinterpret_cast<void*>(context.getProcAddress(name));
  };
}

}  // namespace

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

Viewport::Viewport(const PreviewOptions& look) : look_(look) {
  setObjectName("viewport");
  setFormat(Format());
  setFocusPolicy(Qt::ClickFocus);
}

Viewport::~Viewport() {
  if (context() != nullptr) context()->disconnect(this);
  Release();
}

void Viewport::SetDocument(Document* document) {
  document_ = document;
  TellAspect();
  update();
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
  options.outlined_part = document_ != nullptr ? document_->selected_part() : kNoIndex;
  return options;
}

void Viewport::TellAspect() {
  if (document_ == nullptr) return;
  const PreviewOptions options = Options();
  document_->SetAspect(static_cast<double>(options.width) / options.height);
}

void Viewport::resizeGL(int /*width*/, int /*height*/) { TellAspect(); }

void Viewport::paintGL() {
  if (!preview_) return;
  const bool open = document_ != nullptr;
  preview_->Draw(open ? document_->playback().player() : nullptr,
                 open ? document_->camera() : OrbitCamera{}, Options());
  preview_->Present(defaultFramebufferObject());
  Report(preview_->error());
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
  options.outlined_part = kNoIndex;
  return Snap(document_->playback().player(), document_->camera(), options);
}

void Viewport::mousePressEvent(QMouseEvent* event) { last_mouse_ = event->position(); }

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const QPointF move = event->position() - std::exchange(last_mouse_, event->position());
  if (document_ == nullptr || event->buttons() == Qt::NoButton) return;
  OrbitCamera camera = document_->camera();
  if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
    camera.Orbit(-move.x() * kDegreesPerPixel, move.y() * kDegreesPerPixel);
  } else {
    camera.Pan(-move.x() / height(), move.y() / height());
  }
  document_->SetCamera(camera);
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
  if (document_ != nullptr) document_->FrameAll();
}

void Viewport::wheelEvent(QWheelEvent* event) {
  if (document_ == nullptr) return;
  OrbitCamera camera = document_->camera();
  camera.Zoom(std::pow(kZoomPerNotch, event->angleDelta().y() / 120.0));
  document_->SetCamera(camera);
}

}  // namespace emberbox::editor
