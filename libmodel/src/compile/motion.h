#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "compile/build.h"

namespace emberbox::model {

/// The parts' channels as one program sees and changes them. A channel gets its row when it first
/// changes, so programs must be compiled in the order that they run.
class Channels {
 public:
  Channels(Build& build, vm::Graph& graph) : build_(build), graph_(graph) {}

  vm::Node Get(std::uint32_t part, std::size_t channel);
  vm::Node Rest(std::uint32_t part, std::size_t channel);
  void Set(std::uint32_t part, std::size_t channel, vm::Node value);

  /// Stores what was set.
  void Commit();

 private:
  Build& build_;
  vm::Graph& graph_;
  std::map<std::pair<std::uint32_t, std::size_t>, vm::Node> changed_;
};

/// Starts Build::rest, which clips may add to.
void CompileRestPose(Build& build);
void CompileUpdate(Build& build);

/// Adds what applies after the clips to the `finish` program.
void FinishPose(Build& build, Formulas& finish);

}  // namespace emberbox::model
