#include "ordered_work.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace emberbox::cli {

void RunInOrder(std::size_t count, std::size_t threads,
                const std::function<void(std::size_t)>& work,
                const std::function<void(std::size_t)>& finish) {
  threads = std::min(threads, count);
  if (threads <= 1) {
    for (std::size_t i = 0; i < count; ++i) {
      work(i);
      finish(i);
    }
    return;
  }

  const std::size_t lead = threads * 8;
  std::mutex mutex;
  std::condition_variable_any changed;
  std::vector<bool> done(count);
  std::size_t next = 0;
  std::size_t finished = 0;
  const auto run = [&](const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return next < finished + lead; }) && next < count) {
      const std::size_t index = next++;
      lock.unlock();
      work(index);
      lock.lock();
      done[index] = true;
      changed.notify_all();
    }
  };
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (std::size_t i = 0; i < threads; ++i) workers.emplace_back(run);

  for (std::size_t i = 0; i < count; ++i) {
    {
      std::unique_lock lock(mutex);
      finished = i;
      changed.notify_all();
      changed.wait(lock, [&] { return done[i]; });
    }
    finish(i);
  }
}

}  // namespace emberbox::cli
