#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace emberbox::converters {

/// Hands out names that differ even when letter case is ignored: "leg", "leg_2", "leg_3".
class UniqueNames {
 public:
  /// Says that `name` will be asked for, so that it is not made up for something else first.
  void Expect(std::string_view name);
  [[nodiscard]] std::string Claim(std::string_view name);

 private:
  struct Use {
    bool taken = false;
    int next_suffix = 2;
  };
  std::map<std::string, Use> uses_;  // By lower-case name.
};

/// `name` as one word that is safe in a file name, an OBJ or an MTL: ASCII other than letters,
/// digits and "+-._" becomes "_", it is neither empty nor hidden, and it is cut if it is very long.
[[nodiscard]] std::string SafeWord(std::string_view name);

/// An asset's name, which may come from a stranger's pack, as a path that cannot leave a folder.
[[nodiscard]] std::filesystem::path PathBelow(std::string_view name);

/// One name for a file or folder, however it was reached. It need not exist.
[[nodiscard]] std::filesystem::path FileIdentity(const std::filesystem::path& path);

}  // namespace emberbox::converters
