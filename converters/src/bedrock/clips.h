#pragma once

#include <span>

#include "emberbox/diagnostics.h"
#include "emberbox/internal/json.h"

namespace emberbox::converters::bedrock {

/// Adds entries of animation files' `animations` to a model of ours, as clips of the same names.
/// A later clip replaces an earlier one.
void AddClips(std::span<const JsonMember> animations, Json& model, Diagnostics& diagnostics);

/// Makes a param of each variable that the model's clips and `prepare` read but nothing sets, since
/// in Bedrock the game supplies those.
void DeclareGameVariables(Json& model, Diagnostics& diagnostics);

}  // namespace emberbox::converters::bedrock
