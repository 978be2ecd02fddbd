#include <csignal>
#include <utility>

#include "commands.h"

#ifdef EMBERBOX_WITH_RENDER
#include "render_command.h"
#endif

int main(int argc, char** argv) {
  namespace cli = emberbox::cli;
#ifndef _WIN32
  // A closed pipe or a file size limit then fails the write, which is reported and cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  std::vector<std::unique_ptr<cli::Command>> commands;
  commands.push_back(cli::MakeCheckCommand());
  commands.push_back(cli::MakeConvertCommand());
  commands.push_back(cli::MakePackCommand());
#ifdef EMBERBOX_WITH_RENDER
  commands.push_back(cli::MakeRenderCommand());
#endif
  commands.push_back(cli::MakeDumpCommand());
  commands.push_back(cli::MakeInfoCommand());
  commands.push_back(cli::MakeNewCommand());
  return cli::RunProgram(std::move(commands), {argv + (argc > 0 ? 1 : 0), argv + argc});
}
