#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "emberbox/internal/result.h"

namespace emberbox::converters::mesh {

/// What the reader hands back besides the model.
struct Report {
  std::set<std::string> warnings;
  std::set<std::string> files;  ///< Those that were read or missed, from the input's folder.
  std::map<std::string, Bytes>
      images;  ///< Those that the input holds, by the names the model uses.
};

/// `name` from inside a file as a path at or below the file's folder. Of one that is absolute, a
/// URL or leads out of the folder, only the last step is kept.
[[nodiscard]] std::filesystem::path PathBeside(std::string name);

}  // namespace emberbox::converters::mesh
