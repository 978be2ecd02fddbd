#pragma once

#include "panels/panel.h"

class QScrollArea;

namespace emberbox::editor {

class ValueRows;

/// What a game would set: params, inputs, the skin and layers, and for an effect the stage.
class ControlsPanel final : public Panel {
 public:
  ControlsPanel();

 private:
  void Subscribe(Document& document) override;
  void Rebuild() override;
  void AddSkins(const Model& model);
  void AddLayers(const Model& model);
  void AddSettings(const Model& model, SettingKind kind);
  void AddParams(const Effect& effect);
  void AddStage();
  [[nodiscard]] Playback& playback() const { return document()->playback(); }

  QScrollArea* scroll_;
  ValueRows* rows_ = nullptr;
};

}  // namespace emberbox::editor
