#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emberbox/converters/open.h"
#include "support/support.h"

namespace emberbox::fuzz {

struct Recipe;

/// One of our parsers, with a folder to work in.
class Target {
 public:
  [[nodiscard]] static std::vector<std::string> Names();

  /// Throws if `name` is not among those.
  explicit Target(std::string_view name);

  /// The files of inputs/NAME: what has once gone wrong, and seeds for formats that we cannot
  /// write.
  [[nodiscard]] std::vector<std::string> KeptInputs() const;
  /// Those, and samples that have been exported to the target's formats.
  [[nodiscard]] std::vector<std::string> Seeds() const;

  /// Reads `input`, and plays and exports what that gives. Returns whether it gave anything.
  bool Run(std::string_view input) const;

  /// Reads `input` as the first of the target's formats.
  [[nodiscard]] converters::OpenedAsset Open(std::string_view input) const;
  [[nodiscard]] const test::TempFolder& folder() const { return folder_; }

 private:
  [[nodiscard]] converters::OpenedAsset OpenAs(std::string_view format,
                                               std::string_view input) const;

  const Recipe& recipe_;
  test::TempFolder folder_;
  LoadOptions options_;
  std::vector<std::string> exported_;
};

}  // namespace emberbox::fuzz
