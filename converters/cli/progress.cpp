#include "progress.h"

#include <fmt/core.h>

#include <cstdio>
#include <string>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace emberbox::cli {
namespace {

constexpr std::size_t kBarWidth = 20;

bool ErrorsGoToATerminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

Progress::Progress(std::size_t total)
    : total_(total), enabled_(total > 1 && ErrorsGoToATerminal()) {
  Show(0, 0);
}

void Progress::Show(std::size_t done, std::size_t failed) {
  if (!enabled_) return;
  std::string line = fmt::format("[{:.<{}}] {}/{}", std::string(kBarWidth * done / total_, '#'),
                                 kBarWidth, done, total_);
  if (failed > 0) line += fmt::format(", {} failed", failed);
  columns_ = line.size();
  std::fprintf(stderr, "\r%s", line.c_str());
}

void Progress::Hide() {
  // Spaces, since not every terminal knows the escape that clears a line.
  if (columns_ > 0) std::fprintf(stderr, "\r%s\r", std::string(columns_, ' ').c_str());
  columns_ = 0;
}

}  // namespace emberbox::cli
