#pragma once

#include "bbmodel/project.h"

namespace emberbox::converters::bbmodel {

/// The model's `animations`. Values and Molang stay as they are written, and each clip's `axes`
/// says what their signs mean.
[[nodiscard]] Json ImportAnimations(const Project& project, const NodeNames& names);

/// The name of the file that each effect is previewed with, by the effect's name in lower case.
[[nodiscard]] std::map<std::string, std::string> ParticleFiles(const Project& project);

}  // namespace emberbox::converters::bbmodel
