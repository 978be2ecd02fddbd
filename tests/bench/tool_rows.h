#pragma once

#include <array>
#include <string_view>

namespace emberbox::bench {

void RunOpenRow();
void RunConvertRow();
void RunPackRow();
void RunScalingRows();

/// A row about packs or the command, which prints its own table.
struct ToolRow {
  std::string_view name;
  void (*run)();
};

inline constexpr std::array<ToolRow, 4> kToolRows{{{"open", RunOpenRow},
                                                   {"convert", RunConvertRow},
                                                   {"pack", RunPackRow},
                                                   {"scaling", RunScalingRows}}};

}  // namespace emberbox::bench
