#pragma once

#include <memory>

#include "emberbox/internal/program.h"
#include "emberbox/internal/result.h"
#include "program_generated.h"

namespace emberbox::vm {

/// For a field of type Program in the FlatBuffers object API.
[[nodiscard]] std::unique_ptr<fb::ProgramT> StoreProgram(const Program& program);

/// Reads and verifies a stored program. Null gives one that does nothing.
[[nodiscard]] Result<Program> OpenProgram(const fb::Program* stored);

}  // namespace emberbox::vm
