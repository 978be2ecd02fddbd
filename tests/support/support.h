#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "emberbox/simd.h"

namespace emberbox::test {

/// A path below the top of the checkout.
std::filesystem::path SourcePath(std::string_view relative);

/// The folder of other people's files that EMBERBOX_CORPUS names, if it is there.
std::optional<std::filesystem::path> CorpusFolder();

/// The file's bytes; fails the test if it cannot be read.
std::string ReadText(const std::filesystem::path& path);

/// Parses `text` as the file `name`; fails the test on a syntax error.
Json ParseText(LoadContext& context, std::string_view text,
               const std::filesystem::path& name = "test.json");

/// The instruction sets that this machine runs.
std::vector<Simd> SupportedSimd();

/// For EXPECT_TRUE, with both texts in the message.
::testing::AssertionResult Contains(std::string_view text, std::string_view part);

/// Whether the committed file holds `expected`. With EMBERBOX_UPDATE=1 it is rewritten instead.
::testing::AssertionResult IsUpToDate(std::string_view relative, std::string_view expected);

/// A fresh folder that is removed afterwards.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view relative) const;
  /// Writes a file, making its folders, and returns its path.
  std::filesystem::path Write(std::string_view relative, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace emberbox::test

#define EMBERBOX_SKIP_WITHOUT_CORPUS()   \
  if (!::emberbox::test::CorpusFolder()) \
  GTEST_SKIP() << "EMBERBOX_CORPUS does not name the folder of other people's files"
