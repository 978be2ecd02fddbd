#pragma once

#include "bbmodel/project.h"

namespace emberbox::converters::bbmodel {

/// The model's `animations`. Values and Molang stay as they are written, and each clip's `axes`
/// says what their signs mean.
[[nodiscard]] Json ImportAnimations(const Project& project, const NodeNames& names);

}  // namespace emberbox::converters::bbmodel
