#pragma once

#include <string>

#include "emberbox/asset.h"

/// Each of these measures some rows and prints them.
namespace emberbox::bench {

/// Throws if the file has errors.
[[nodiscard]] Asset Load(const std::string& path);

void RunFountainRows(int particles);
void RunThreadsRow();
void RunEmittersRows();
void RunFeatureRows();
void RunExpressionRow();
void RunPoseRows();
void RunMemoryRows();
/// The slowest of the sample effects, or of those in the pack that EMBERBOX_BENCH_PACK names.
void RunEffectsRows();

}  // namespace emberbox::bench
