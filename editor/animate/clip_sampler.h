#pragma once

#include <optional>
#include <string>

#include "animate/keys.h"
#include "document/document.h"
#include "emberbox/animator.h"
#include "viewport/space.h"

namespace emberbox::editor::animate {

/// What the current clip's channels come to. It plays the clip alone with the runtime itself, so it
/// agrees with the game on every curve and expression. The document must not change meanwhile.
class ClipSampler {
 public:
  explicit ClipSampler(const Document& document);

  /// Of a motion, in the clip's own axes. Rising times cost least.
  [[nodiscard]] Point At(const Lane& lane, double time);

 private:
  [[nodiscard]] std::optional<std::uint32_t> FindPart(const std::string& name) const;

  const Definition& definition_;
  std::string name_;
  std::uint32_t clip_ = kNoIndex;
  std::optional<ModelInstance> instance_;
  Animator animator_;
  std::optional<double> time_;
  ModelPose rest_;
  ModelPose posed_;
};

}  // namespace emberbox::editor::animate
