#include "file_watch.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"

namespace emberbox::cli {
namespace {

namespace fs = std::filesystem;
using Clock = fs::file_time_type::clock;
using namespace std::chrono_literals;

constexpr Clock::duration kPause = 100ms;
/// A save often takes several writes.
constexpr Clock::duration kQuiet = 30ms;
/// A file that never stops changing holds the others up for only so many looks.
constexpr int kMostQuietWaits = 30;
/// Files are stamped by a coarser clock than ours.
constexpr Clock::duration kStampLag = 20ms;

volatile std::sig_atomic_t stop_asked = 0;

void AskToStop(int signal) {
  stop_asked = 1;
  std::signal(signal, SIG_DFL);  // A second one does not wait for the build to end.
}

}  // namespace

FileWatch::FileWatch(std::span<const fs::path> own) {
  for (const fs::path& path : own) own_.insert(converters::FileIdentity(path));
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, AskToStop);
}

FileWatch::~FileWatch() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

FileWatch::State FileWatch::Look(const fs::path& path, const State& before) const {
  std::error_code error;
  State state{.written = fs::last_write_time(path, error)};
  if (error) return {};
  state.exists = true;
  state.is_folder = fs::is_directory(path, error);
  if (!state.is_folder) {
    state.content = fs::file_size(path, error);
    return state;
  }
  // Within one tick of the file system's clock, which may be 2 s, a second change has the same
  // time.
  if (state.written == before.written && Clock::now() - state.written > 3s) return before;
  const fs::path folder = converters::FileIdentity(path);
  for (fs::directory_iterator it(path, error); !error && it != fs::directory_iterator();
       it.increment(error)) {
    const std::string name = PathToUtf8(it->path().filename());
    if (name.starts_with('.') || own_.contains(folder / it->path().filename())) continue;
    state.content += std::hash<std::string>()(name);
  }
  return state;
}

bool FileWatch::Poll(Paths& changed) {
  bool any = false;
  for (auto& [path, state] : states_) {
    const State before = std::exchange(state, Look(path, state));
    if (state.exists == before.exists && state.content == before.content &&
        (state.is_folder || state.written == before.written)) {
      continue;
    }
    changed.insert(path);
    any = true;
  }
  return any;
}

FileWatch::Paths FileWatch::Wait(const Paths& paths) {
  Paths changed;
  std::erase_if(states_, [&](const auto& entry) { return !paths.contains(entry.first); });
  for (const fs::path& path : paths) {
    const auto [entry, is_new] = states_.try_emplace(path);
    if (!is_new) continue;
    entry->second = Look(path, {});
    // It was read before this first look, and may have been written in between.
    if (entry->second.written >= since_ - kStampLag) changed.insert(path);
  }
  while (stop_asked == 0) {
    const Clock::time_point start = Clock::now();
    if (Poll(changed) || !changed.empty()) break;
    // However many files there are, looking takes at most a tenth of a core.
    std::this_thread::sleep_for(
        std::clamp<Clock::duration>(9 * (Clock::now() - start), kPause, 2s));
  }
  for (int i = 0; i < kMostQuietWaits && stop_asked == 0; ++i) {
    std::this_thread::sleep_for(kQuiet);
    if (!Poll(changed)) break;
  }
  since_ = Clock::now();
  return stop_asked == 0 ? changed : Paths();
}

}  // namespace emberbox::cli
