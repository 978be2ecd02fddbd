#pragma once

#include <QImage>
#include <QOpenGLWidget>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "document/document.h"
#include "emberbox/preview.h"
#include "viewport/view_input.h"
#include "viewport/view_style.h"

namespace emberbox::editor {

/// Draws a document through Preview, with what the tools add, and hands them the mouse.
class Viewport final : public QOpenGLWidget {
  Q_OBJECT

 public:
  /// Why this machine cannot show one; empty if it can. Ask first: on some platforms a window that
  /// merely contains a QOpenGLWidget crashes.
  [[nodiscard]] static QString WhyUnusable();
  /// To be made the default before the application is.
  [[nodiscard]] static QSurfaceFormat Format();

  /// `look` and `style` outlive it. The size in `look` is ignored.
  Viewport(const PreviewOptions& look, const ViewStyle& style);
  ~Viewport() override;

  void SetDocument(Document* document);
  /// As ViewInput::SetTools. Like a new document, it cancels any drag.
  void SetTools(std::vector<ViewportTool*> tools);
  /// What tools would be given now. There must be a document.
  [[nodiscard]] ToolContext Context();
  /// What went wrong in the last frame.
  [[nodiscard]] const QString& error() const { return error_; }

  /// The asset at its telling instant; null until the widget has been shown.
  [[nodiscard]] QImage Thumbnail(Player& player, int side);
  /// The view with nothing that the editor adds.
  [[nodiscard]] QImage Picture();

 Q_SIGNALS:
  void ErrorChanged();
  /// The right button was clicked.
  void MenuWanted(QPointF at);

 protected:
  bool event(QEvent* event) override;
  void initializeGL() override;
  void paintGL() override;
  void resizeGL(int width, int height) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragMoveEvent(QDragMoveEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  class Glass;

  void DrawDocument(PreviewOptions options);
  void Hover(const Pointer* pointer);
  void Interrupt();
  [[nodiscard]] ViewportTool* Accepting(const QMimeData& mime);
  [[nodiscard]] PreviewOptions Options() const;
  [[nodiscard]] QImage Snap(const Player* player, const OrbitCamera& camera,
                            const PreviewOptions& options);
  void TellAspect();
  void Release();
  void Report(const std::string& error);

  const PreviewOptions& look_;
  const ViewStyle& style_;
  Document* document_ = nullptr;
  std::unique_ptr<Preview> preview_;
  std::unique_ptr<Preview> snapshots_;  // Apart, so that neither's canvas keeps changing size.
  QString error_;
  ViewInput input_;
  ShownModel shown_;
  Glass* glass_;
  bool idle_click_ = false;  // No tool had a use for the last click.
};

}  // namespace emberbox::editor
