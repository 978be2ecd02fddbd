#pragma once

#include <memory>

#include "command.h"

namespace emberbox::cli {

[[nodiscard]] std::unique_ptr<Command> MakeRenderCommand();

}  // namespace emberbox::cli
