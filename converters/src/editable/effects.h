#pragma once

#include <string_view>

#include "editable/figure.h"

/// Attached effects as Blockbench and Bedrock have them: keys that play a particle file at a
/// locator.
namespace emberbox::converters::editable {

/// Gives the figure its `effect_keys`, and the locators that they need. `format` is for warnings.
void AddEffectKeys(Figure& figure, std::string_view format, ExportJob& job);

/// Adds a Bedrock particle file beside the output for each effect that has a key.
void WriteEffectFiles(const Figure& figure, ExportJob& job);

}  // namespace emberbox::converters::editable
