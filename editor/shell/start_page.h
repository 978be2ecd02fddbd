#pragma once

#include <QWidget>

class QBoxLayout;

namespace emberbox::editor {

class MainWindow;

/// What covers the view while nothing is open: ways to start, and the recent files.
class StartPage final : public QWidget {
 public:
  explicit StartPage(MainWindow& window);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  MainWindow& window_;
  QBoxLayout* column_;
  QWidget* recent_ = nullptr;
};

}  // namespace emberbox::editor
