#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include "emberbox/simd.h"
#include "rows.h"
#include "tool_rows.h"

namespace emberbox::bench {
namespace {

int Main(std::span<char*> arguments) {
  std::vector<ToolRow> rows{{"1k", [] { RunFountainRows(1000); }},
                            {"10k", [] { RunFountainRows(10'000); }},
                            {"100k", [] { RunFountainRows(100'000); }},
                            {"1M", [] { RunFountainRows(1'000'000); }},
                            {"threads", RunThreadsRow},
                            {"1000x20", RunEmittersRows},
                            {"features", RunFeatureRows},
                            {"expression", RunExpressionRow},
                            {"pose", RunPoseRows},
                            {"memory", RunMemoryRows},
                            {"effects", RunEffectsRows}};
  rows.insert(rows.end(), kToolRows.begin(), kToolRows.end());
  for (const std::string_view argument : arguments) {
    if (std::ranges::count(rows, argument, &ToolRow::name) > 0) continue;
    std::string usage = "usage: emberbox-bench";
    for (const ToolRow& row : rows) usage += fmt::format(" [{}]", row.name);
    fmt::print(argument == "--help" ? stdout : stderr, "{}\n", usage);
    return argument == "--help" ? 0 : 2;
  }
  fmt::print(
      "Emberbox {} on {}. Particle rows are nanoseconds per live particle for a step plus draw "
      "data,\n"
      "on one thread: the best of interleaved rounds.\n\n",
      Version(), SimdName(DefaultSimd()));
  for (const ToolRow& row : rows) {
    if (arguments.empty() || std::ranges::count(arguments, row.name) > 0) row.run();
  }
  return 0;
}

}  // namespace
}  // namespace emberbox::bench

int main(int argc, char** argv) {
  try {
    return emberbox::bench::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
