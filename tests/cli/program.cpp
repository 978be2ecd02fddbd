#include "program.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "emberbox/internal/image.h"

namespace emberbox::test {

std::string ShellWord(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char c : path.string()) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string SmallPng(std::uint8_t shade) {
  return std::string(AsText(EncodePng(MakeTexture("", 4, 4, Bytes(64, shade)))));
}

Program::Program() {
  for (const std::string name : {"boar.model.json", "fountain.fx.json"}) {
    folder_.Write(name, ReadText(SourcePath("tests/data/" + name)));
  }
}

Outcome Program::Run(const std::string& line) const {
  const std::string script = fmt::format(
      "PATH={}:$PATH; cd {} && ({}) >{} 2>{}",
      ShellWord(std::filesystem::path(EMBERBOX_PROGRAM).parent_path()), ShellWord(folder_.path()),
      line, ShellWord(streams_ / "out"), ShellWord(streams_ / "err"));
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, ReadText(streams_ / "out"),
          ReadText(streams_ / "err")};
}

std::string Program::Succeed(const std::string& line) const {
  const Outcome outcome = Run(line);
  EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

Json Program::SucceedWithJson(const std::string& line) {
  return ParseText(context_, Succeed(line));
}

::testing::AssertionResult Program::Fails(const std::string& line, int status,
                                          std::string_view message) const {
  const Outcome outcome = Run(line);
  if (outcome.status == status) return Contains(outcome.err, message);
  return ::testing::AssertionFailure() << "the status is " << outcome.status << "\n" << outcome.err;
}

}  // namespace emberbox::test
