// The libFuzzer program: emberbox-fuzz --TARGET CORPUS [libFuzzer's flags]. It adds the target's
// seeds to the folder CORPUS. In place of that, name files to run only them.

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "mutator.h"
#include "targets.h"

namespace {

std::optional<emberbox::fuzz::Target> target;
std::optional<emberbox::fuzz::Mutator> mutator;

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

[[gnu::visibility("default")]] int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::vector<std::string> arguments(*argv, *argv + *argc);
  if (arguments.size() < 3 || !arguments[1].starts_with("--")) {
    fmt::print("{}\n", fmt::join(emberbox::fuzz::Target::Names(), "\n"));
    std::exit(0);
  }
  const std::vector<std::string> seeds = target.emplace(arguments[1].substr(2)).Seeds();
  mutator.emplace(seeds);
  for (std::size_t i = 0; i < seeds.size() && std::filesystem::is_directory(arguments[2]); ++i)
    std::ofstream(fmt::format("{}/seed-{}", arguments[2], i), std::ios::binary) << seeds[i];
  return 0;
}

[[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data,
                                                                   std::size_t size,
                                                                   std::size_t most,
                                                                   unsigned seed) {
  mutator->Reseed(seed);
  const std::optional<std::string> changed =
      mutator->Below(5) == 0 ? std::nullopt : mutator->ChangeValues(emberbox::AsText({data, size}));
  if (!changed || changed->size() > most) return LLVMFuzzerMutate(data, size, most);
  std::ranges::copy(*changed, data);
  return changed->size();
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target->Run(emberbox::AsText({data, size}));
  return 0;
}
}
