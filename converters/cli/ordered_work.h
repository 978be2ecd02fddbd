#pragma once

#include <cstddef>
#include <functional>

namespace emberbox::cli {

/// Calls `work` for each index below `count` on `threads` threads, and `finish` for each on this
/// thread, in order, once its work is done. Work stays only a little ahead, so that a large batch
/// never waits in memory. `work` must not throw.
void RunInOrder(std::size_t count, std::size_t threads,
                const std::function<void(std::size_t)>& work,
                const std::function<void(std::size_t)>& finish);

}  // namespace emberbox::cli
