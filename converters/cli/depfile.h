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

  /// Writes `outputs` through the session, and the rule with them, so that it is all or none. The
  /// rule makes `targets` depend on those of `inputs` that exist.
  bool WriteWith(std::vector<OutputFile> outputs, std::span<const std::filesystem::path> targets,
                 std::span<const std::filesystem::path> inputs, Session& session) const;

 private:
  std::string path_;
};

}  // namespace emberbox::cli
