#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "support/support.h"

namespace emberbox::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the built program as a user does, in a fresh folder that holds the boar and the fountain.
class Program : public ::testing::Test {
 protected:
  Program();

  /// Runs a line of the POSIX shell, in which `emberbox` is the program.
  [[nodiscard]] Outcome Run(const std::string& line) const;
  /// The same for a line that must succeed. Returns its stdout.
  std::string Succeed(const std::string& line) const;
  /// The same for a line that prints JSON.
  Json SucceedWithJson(const std::string& line);
  /// Whether the line exits with `status` and has `message` on stderr.
  [[nodiscard]] ::testing::AssertionResult Fails(const std::string& line, int status,
                                                 std::string_view message) const;

  [[nodiscard]] std::string Read(std::string_view name) const { return ReadText(folder_ / name); }
  [[nodiscard]] bool Exists(std::string_view name) const { return exists(folder_ / name); }

  TempFolder folder_;

 private:
  TempFolder streams_;
  Diagnostics diagnostics_;
  LoadContext context_{{}, diagnostics_};
};

/// `path` as one word of the shell.
std::string ShellWord(const std::filesystem::path& path);

/// A PNG of 4 by 4 pixels.
std::string SmallPng(std::uint8_t shade = 200);

}  // namespace emberbox::test
