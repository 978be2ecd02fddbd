#pragma once

#include <cstddef>

#include "emberbox/internal/result.h"

/// zstd. In a build with EMBERBOX_ZSTD off, both of these fail and say so.
namespace emberbox {

/// One frame.
[[nodiscard]] Result<Bytes> Compress(ByteView bytes);

/// The first frame of `packed`, unless it holds more than `limit` bytes.
[[nodiscard]] Result<Bytes> Decompress(ByteView packed, std::size_t limit);

}  // namespace emberbox
