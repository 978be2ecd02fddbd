#pragma once

#include "document/playback.h"
#include "panels/value_rows.h"

namespace emberbox::editor {

/// Ends a preview's form with its seed, and a button that resets all of its options.
void AddSeedRows(ValueRows& rows, const std::function<Playback&()>& playback,
                 const QString& reset_help);

}  // namespace emberbox::editor
