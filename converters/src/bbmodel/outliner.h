#pragma once

#include "bbmodel/materials.h"
#include "bbmodel/project.h"

namespace emberbox::converters::bbmodel {

/// The model's `parts`: one for each group, with its elements, and one called "root" for any
/// elements that are in no group. Of groups with one name, the first keeps it and the rest are
/// numbered in the outliner's order.
[[nodiscard]] Json ImportOutliner(const Project& project, Materials& materials, NodeNames& names);

}  // namespace emberbox::converters::bbmodel
