#pragma once

#include "luanti/export_values.h"

namespace emberbox::luanti {

/// Sets `pos`, `radius`, `vel` and `attract` from the emitter's shape, speed, velocity and aim.
void ExportBirth(ValueExporter& values, Spawner& spawner);

}  // namespace emberbox::luanti
