#pragma once

#include <map>
#include <string>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"

namespace emberbox::converters::bedrock {

/// Gives an imported model an entry in `effects` for each particle file that its clips' events name
/// and that can be found around it. `aliases` say, by an event's lower-case name, which identifier
/// or file name it stands for.
void AttachParticles(const std::map<std::string, std::string>& aliases, Json& model,
                     LoadContext& context);

}  // namespace emberbox::converters::bedrock
