#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "capi/files.h"
#include "capi/library.h"

namespace emberbox::frame {
class Resources;
}

namespace emberbox::capi {

class World;

/// What the handles of a world, its models and its effects point at. It outlives the world, so a
/// stale handle can be told, and then serves another: a handle's generation is the runtime's own
/// plus `base`, which moves past all that were handed out whenever a world ends.
struct WorldCell {
  explicit WorldCell(ebx_context* owner);
  ~WorldCell();

  ebx_context* context;
  std::atomic<std::uint32_t> base = 1;
  std::atomic<bool> busy = false;
  std::unique_ptr<World> world;
};

/// The game's allocator.
class HostMemory final : public std::pmr::memory_resource {
 public:
  explicit HostMemory(const ebx_context_def& def) : def_(def) {}

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override;

  ebx_context_def def_;
};

}  // namespace emberbox::capi

struct ebx_context {
  explicit ebx_context(const ebx_context_def& def);

  emberbox::capi::HostMemory memory;
  emberbox::capi::Files files;
  emberbox::capi::Library library;
  std::shared_ptr<emberbox::frame::Resources> resources;

  std::mutex cells_mutex;
  std::deque<emberbox::capi::WorldCell> cells;
  std::vector<emberbox::capi::WorldCell*> free_cells;
};
