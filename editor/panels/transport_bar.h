#pragma once

#include "panels/panel.h"

class QAction;
class QBoxLayout;
class QComboBox;
class QMenu;
class QSlider;
class QToolButton;

namespace emberbox::editor {

class Shell;

/// Play and pause, the clip, the time slider, the speed and the seed.
class TransportBar final : public Panel {
 public:
  /// Adds its commands to `shell`.
  explicit TransportBar(Shell& shell);

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void AddCommands(QBoxLayout& layout);
  void AddSeedCommands(QBoxLayout& layout);
  void AddLengths(QMenu& menu);
  void ShowTransport();
  void ShowTime();
  [[nodiscard]] Playback& playback() const { return document()->playback(); }

  Shell& shell_;
  QAction* play_ = nullptr;
  QComboBox* clips_;
  QSlider* slider_;
  QToolButton* clock_;
  QComboBox* speed_;
};

}  // namespace emberbox::editor
