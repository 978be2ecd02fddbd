#pragma once

#include "panels/panel.h"

class QAction;
class QComboBox;
class QLabel;
class QSlider;

namespace emberbox::editor {

/// Play and pause, the clip, the time slider and the speed. Its actions() are for the menu too.
class TransportBar final : public Panel {
 public:
  TransportBar();

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void AddActions();
  void ShowTransport();
  void ShowTime();
  [[nodiscard]] Playback& playback() const { return document()->playback(); }

  QAction* play_ = nullptr;
  QAction* loop_ = nullptr;
  QComboBox* clips_;
  QSlider* slider_;
  QLabel* clock_;
  QComboBox* speed_;
};

}  // namespace emberbox::editor
