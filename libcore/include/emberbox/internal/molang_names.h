#pragma once

#include <string>
#include <vector>

namespace emberbox::molang {

/// What may follow "math.".
[[nodiscard]] std::vector<std::string> FunctionNames();

}  // namespace emberbox::molang
