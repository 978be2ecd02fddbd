#pragma once

#include <QStringList>
#include <cstddef>
#include <string>
#include <vector>

#include "emberbox/player.h"

/// What an effect asks of a game.
namespace emberbox::editor {

struct EmitterCost {
  std::string name;
  std::string layer;
  std::size_t live = 0;
  std::size_t bytes = 0;  ///< Of its live particles.
  /// Its share of the time that a step of the whole world was measured to take, by the particles
  /// that it has and the instructions that it runs for each.
  double step_seconds = 0;
};

/// At the player's present instant, for each emitter of its effect. It steps a copy to time it.
[[nodiscard]] std::vector<EmitterCost> MeasureCosts(const Player& player);

/// Each count at its highest over the first `seconds`. It gives up early on a very heavy effect.
[[nodiscard]] WorldStats FindPeaks(Player player, double seconds);

/// A sentence for each way in which `counts` are over `budget`. Where that caps layers, particles
/// on another layer or on none are held to its least cap.
[[nodiscard]] QStringList Overruns(const WorldStats& counts, const WorldLimits& budget);

}  // namespace emberbox::editor
