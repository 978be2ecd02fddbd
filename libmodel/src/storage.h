#pragma once

#include <span>
#include <vector>

#include "emberbox/internal/program.h"
#include "emberbox/internal/result.h"
#include "records.h"

namespace emberbox::model {

[[nodiscard]] Blob WriteTables(const Tables<Owned>& tables, std::span<const vm::Program> programs);

/// Points `tables` into `bytes`, which must be aligned to 8. It verifies the buffer's structure and
/// the programs, but not what the tables say.
[[nodiscard]] Result<> ReadTables(ByteView bytes, Tables<Viewed>& tables,
                                  std::vector<vm::Program>& programs);

}  // namespace emberbox::model
