#pragma once

#include <memory>

#include "command.h"

namespace emberbox::cli {

[[nodiscard]] std::unique_ptr<Command> MakeCheckCommand();
[[nodiscard]] std::unique_ptr<Command> MakeConvertCommand();
[[nodiscard]] std::unique_ptr<Command> MakeDumpCommand();
[[nodiscard]] std::unique_ptr<Command> MakeInfoCommand();
[[nodiscard]] std::unique_ptr<Command> MakeNewCommand();
[[nodiscard]] std::unique_ptr<Command> MakePackCommand();

}  // namespace emberbox::cli
