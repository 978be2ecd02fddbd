#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>

namespace emberbox::cli {

/// Waits for files and folders to change. It polls, which works on every system and on network and
/// container mounts, where notifications do not arrive. While one exists, Ctrl+C and SIGTERM end
/// the wait instead of the program.
class FileWatch {
 public:
  using Paths = std::set<std::filesystem::path>;

  /// `own` are the files that this program writes. Their coming and going is not a change.
  explicit FileWatch(std::span<const std::filesystem::path> own);
  ~FileWatch();
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;

  /// Returns those of `paths` that have changed since the last call returned, or since the watch
  /// was made, once they have stopped changing. A path need not exist. Empty if asked to stop.
  [[nodiscard]] Paths Wait(const Paths& paths);

 private:
  struct State {
    std::filesystem::file_time_type written = std::filesystem::file_time_type::min();
    bool exists = false;
    bool is_folder = false;
    std::uintmax_t content = 0;  ///< A file's size, or a hash of the names in a folder.
  };

  [[nodiscard]] State Look(const std::filesystem::path& path, const State& before) const;
  /// Adds what has changed since the last look, and says whether anything has.
  bool Poll(Paths& changed);

  Paths own_;
  std::map<std::filesystem::path, State> states_;
  std::filesystem::file_time_type since_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace emberbox::cli
