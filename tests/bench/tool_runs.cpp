#include "tool_runs.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

extern char** environ;

namespace emberbox::bench {

namespace fs = std::filesystem;

Scratch::Scratch()
    : path_(fs::temp_directory_path() / fmt::format("emberbox-{:08x}", std::random_device()())) {
  if (!fs::create_directory(path_)) throw std::runtime_error(path_.string() + " exists already");
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::operator/(std::string_view name) const { return (path_ / name).string(); }

std::string Scratch::Write(std::string_view name, std::string_view bytes) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

std::string ReadWhole(const fs::path& path) {
  std::string bytes(fs::file_size(path), 0);
  std::ifstream(path, std::ios::binary)
      .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

void ProcessCost::KeepBest(const ProcessCost& other) {
  wall = std::min(wall, other.wall);
  cpu = std::min(cpu, other.cpu);
}

bool IsInstalled(std::string_view program) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::exists(fs::path(folder) / program)) return true;
  }
  return false;
}

ProcessCost Run(const CommandLine& line) {
  std::vector<char*> arguments;
  for (const std::string& word : line) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  for (const int stream : {1, 2})
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = -1;
  rusage usage{};
  const auto start = std::chrono::steady_clock::now();
  if (posix_spawnp(&child, arguments[0], &silence, nullptr, arguments.data(), environ) == 0) {
    wait4(child, &status, 0, &usage);
  }
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&silence);
  if (status != 0) throw std::runtime_error(fmt::format("failed: {}\n", fmt::join(line, " ")));
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {wall.count(), seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

double PeakMiB(CommandLine line) {
  if (!IsInstalled("time")) throw std::runtime_error("measuring memory takes GNU time\n");
  const Scratch scratch;
  line.insert(line.begin(), {"time", "--format=%M", "--output=" + scratch / "peak"});
  Run(line);
  return std::stod(ReadWhole(scratch / "peak")) / 1024;
}

CommandLine Emberbox(CommandLine arguments) {
  arguments.insert(arguments.begin(), EMBERBOX_PROGRAM);
  arguments.insert(arguments.end(), {"--threads", "1"});
  return arguments;
}

double CpuSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

std::string ModelOfParts(int parts) {
  std::string text = R"({"texture": "skin.png", "texSize": [64, 64], "parts": [)";
  for (int i = 0; i < parts; ++i) {
    text += fmt::format(R"({{"name": "p{}", "pos": [{}, -3, {}], "rot": [0, {}, 5], )"
                        R"("texOffs": [{}, {}], "boxes": [{{"size": [2, 3, 2]}}], "children": [)",
                        i, i % 5 == 0 ? i / 5 % 100 * 3 : 0, i % 5 == 0 ? i / 500 * 3 : 0, i % 40,
                        i % 8 * 8, i / 8 % 12 * 5);
    if (i % 5 == 4) text += "]}]}]}]}]},";
  }
  return text + "]}";
}

}  // namespace emberbox::bench
