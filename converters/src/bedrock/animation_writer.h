#pragma once

#include <string>

#include "editable/figure.h"

namespace emberbox::converters::bedrock {

/// The model's name as it stands in Bedrock's identifiers, after "geometry." or "animation.".
[[nodiscard]] std::string ShortIdentifier(const ExportJob& job);

/// The content of an .animation.json.
[[nodiscard]] Json WriteAnimations(const editable::Figure& figure, ExportJob& job);

}  // namespace emberbox::converters::bedrock
