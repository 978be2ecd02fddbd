#pragma once

#include "export_job.h"

/// The FileFormat::write functions.
namespace emberbox::converters {

void WriteBbmodel(ExportJob& job);
void WriteBedrockAnimations(ExportJob& job);
void WriteBedrockGeometry(ExportJob& job);
void WriteDefinition(ExportJob& job);
void WriteGlb(ExportJob& job);
void WriteGltf(ExportJob& job);
void WriteObj(ExportJob& job);

}  // namespace emberbox::converters
