#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "command.h"
#include "session.h"

namespace emberbox::cli {

/// The option --depfile, and the rule that it writes for Make and Ninja.
class Depfile {
 public:
  void Declare(Arguments& arguments);

  /// Empty without the option.
  [[nodiscard]] std::filesystem::path path() const { return PathFromUtf8(path_); }

  /// For a command that builds many times: its inputs are about to be read again.
  void Restart() { started_ = std::filesystem::file_time_type::clock::now(); }

  /// Writes `outputs` through the session, and the rule with them, so that it is all or none. The
  /// rule makes `targets` depend on `inputs`, or on the folder where a missing one would appear.
  bool WriteWith(std::vector<OutputFile> outputs, std::span<const std::filesystem::path> targets,
                 std::span<const std::filesystem::path> inputs, Session& session) const;

 private:
  std::string path_;
  std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace emberbox::cli
