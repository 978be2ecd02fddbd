#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compile/values.h"

namespace emberbox::fx {

using Actions = std::vector<std::unique_ptr<stored::ActionT>>;

/// The pass in which events that happen `on` this are decided.
[[nodiscard]] Phase PhaseOfEvent(const std::string& on);

/// The emitter's events that belong to `pass`.
[[nodiscard]] std::vector<Fields> EventsOf(Pass& pass);

/// Adds what `event` does, in the lanes where it has `happened` and its conditions hold. Scripts
/// become part of the program; what reaches outside it is appended to `actions`.
void CompileEvent(const Fields& event, Node happened, Actions& actions);

}  // namespace emberbox::fx
