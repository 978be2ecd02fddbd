#include "sim/crew.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "sim/workspace.h"

namespace emberbox::fx {
namespace {

/// Fewer particles take less time than waking a thread does.
constexpr std::size_t kSmallestPart = 8192;

}  // namespace

struct Crew::Helper {
  explicit Helper(Simd simd) : environment(simd) { environment.is_helper = true; }

  Environment environment;
  std::exception_ptr failure;  // Nothing may be thrown through the game's job system.
};

Crew::Crew() = default;
Crew::Crew(const Crew& other) : jobs_(other.jobs_) {}
Crew::~Crew() = default;

std::size_t Crew::Split(const Environment& environment, std::size_t count, bool asks_host) {
  if (jobs_.run == nullptr || (asks_host && environment.game != nullptr && !jobs_.concurrent_host))
    return 1;
  parts_ = std::min<std::size_t>(jobs_.workers, count / kSmallestPart);
  if (parts_ < 2) return 1;
  count_ = count;
  while (helpers_.size() < parts_)
    helpers_.push_back(std::make_unique<Helper>(environment.work.simd()));
  for (std::size_t i = 0; i < parts_; ++i) {
    Environment& own = helpers_[i]->environment;
    own.game = environment.game;
    own.light_curve = environment.light_curve;
    own.events_left = environment.events_left;
    own.dropped_events = 0;
    own.events.clear();
    own.work.doomed.Clear();
  }
  return parts_;
}

Crew::Part Crew::part(std::size_t index) const {
  const std::size_t blocks = (count_ + vm::kBlock - 1) / vm::kBlock;
  const auto edge = [&](std::size_t i) {
    return std::min(count_, blocks * i / parts_ * vm::kBlock);
  };
  return {helpers_[index]->environment, index, edge(index), edge(index + 1)};
}

void Crew::Run(Call call, const void* data) {
  struct Order {
    Crew& crew;
    Call call;
    const void* data;
  } order{*this, call, data};
  const auto task = [](void* shared, std::uint32_t index) {
    const Order& own = *static_cast<const Order*>(shared);
    const StandardFloatMode mode;
    try {
      own.call(own.data, own.crew.part(index));
    } catch (...) {
      own.crew.helpers_[index]->failure = std::current_exception();
    }
  };
  jobs_.run(jobs_.user, task, &order, static_cast<std::uint32_t>(parts_));
  std::exception_ptr failure;
  for (const auto& helper : helpers_) {
    if (helper->failure) failure = std::exchange(helper->failure, nullptr);
  }
  if (failure) std::rethrow_exception(failure);
}

void Crew::Merge(Environment& environment) const {
  for (std::size_t i = parts_; i-- > 0;) {  // As one thread steps them.
    const Environment& own = helpers_[i]->environment;
    const std::size_t kept = std::min(own.events.size(), environment.events_left);
    for (std::size_t e = 0; e < kept; ++e) {
      const std::size_t found = environment.events.size();
      environment.events.emplace_back(own.events[e]).order[3] = found;
    }
    environment.events_left -= kept;
    environment.dropped_events += own.dropped_events + own.events.size() - kept;
    const std::span<const std::uint32_t> dead = own.work.doomed.items();
    std::ranges::copy(dead, environment.work.doomed.Room(dead.size()));
    environment.work.doomed.Keep(dead.size());
  }
}

void Crew::ForgetSolids() {
  for (const auto& helper : helpers_) helper->environment.work.collider.Forget();
}

}  // namespace emberbox::fx
