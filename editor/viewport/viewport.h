#pragma once

#include <QImage>
#include <QOpenGLWidget>
#include <memory>
#include <string>

#include "document/document.h"
#include "emberbox/preview.h"

namespace emberbox::editor {

/// Draws a document through Preview, and turns the mouse into moves of its camera.
class Viewport final : public QOpenGLWidget {
  Q_OBJECT

 public:
  /// Why this machine cannot show one; empty if it can. Ask first: on some platforms a window that
  /// merely contains a QOpenGLWidget crashes.
  [[nodiscard]] static QString WhyUnusable();
  /// To be made the default before the application is.
  [[nodiscard]] static QSurfaceFormat Format();

  /// `look` outlives it; its size and outlined part are ignored.
  explicit Viewport(const PreviewOptions& look);
  ~Viewport() override;

  void SetDocument(Document* document);
  /// What went wrong in the last frame.
  [[nodiscard]] const QString& error() const { return error_; }

  /// The asset at its telling instant; null until the widget has been shown.
  [[nodiscard]] QImage Thumbnail(Player& player, int side);
  /// The view with no grid or outline.
  [[nodiscard]] QImage Picture();

 Q_SIGNALS:
  void ErrorChanged();

 protected:
  void initializeGL() override;
  void paintGL() override;
  void resizeGL(int width, int height) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  [[nodiscard]] PreviewOptions Options() const;
  [[nodiscard]] QImage Snap(const Player* player, const OrbitCamera& camera,
                            const PreviewOptions& options);
  void TellAspect();
  void Release();
  void Report(const std::string& error);

  const PreviewOptions& look_;
  Document* document_ = nullptr;
  std::unique_ptr<Preview> preview_;
  std::unique_ptr<Preview> snapshots_;  // Apart, so that neither's canvas keeps changing size.
  QString error_;
  QPointF last_mouse_;
};

}  // namespace emberbox::editor
