#pragma once

#include <cstddef>

namespace emberbox::test {

/// How often this thread has called operator new. Link emberbox_allocation_counter.
std::size_t AllocationCount();

}  // namespace emberbox::test
