#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// What the rows that run programs on files share.
namespace emberbox::bench {

/// A fresh folder that is removed afterwards.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string operator/(std::string_view name) const;
  /// Makes its folders too, and returns its path.
  std::string Write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string ReadWhole(const std::filesystem::path& path);

using CommandLine = std::vector<std::string>;

struct ProcessCost {
  double wall = 1e30;  ///< Seconds.
  double cpu = 1e30;

  void KeepBest(const ProcessCost& other);
};

[[nodiscard]] bool IsInstalled(std::string_view program);
/// Throws if the program fails.
ProcessCost Run(const CommandLine& line);
/// The most memory that it has at once. It takes GNU time, as a child of ours would count ours too.
[[nodiscard]] double PeakMiB(CommandLine line);
/// The command with these arguments, on one thread.
[[nodiscard]] CommandLine Emberbox(CommandLine arguments);

/// Of this thread.
[[nodiscard]] double CpuSeconds();

/// A model of one box a part, in chains of five.
[[nodiscard]] std::string ModelOfParts(int parts);

}  // namespace emberbox::bench
