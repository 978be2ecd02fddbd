#include "compression.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <new>

#ifndef EMBERBOX_NO_ZSTD
#include <zstd.h>
#endif

namespace emberbox {

#ifdef EMBERBOX_NO_ZSTD

Result<Bytes> Compress(ByteView) { return Failure("this Emberbox was built without zstd"); }
Result<Bytes> Decompress(ByteView packed, std::size_t) { return Compress(packed); }

#else

Result<Bytes> Compress(ByteView bytes) {
  constexpr int kLevel = 9;
  Bytes frame(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kLevel);
  if (ZSTD_isError(size) != 0) return Failure(ZSTD_getErrorName(size));
  return Bytes(frame.data(), frame.data() + size);
}

Result<Bytes> Decompress(ByteView packed, std::size_t limit) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream(ZSTD_createDCtx(),
                                                                    ZSTD_freeDCtx);
  if (!stream) throw std::bad_alloc();
  // The frame's own word is taken only so far, so that a few bytes cannot claim much memory.
  constexpr unsigned long long kTrusted = 8 << 20;
  const unsigned long long claimed = ZSTD_getFrameContentSize(packed.data(), packed.size());
  Bytes bytes(claimed >= ZSTD_CONTENTSIZE_ERROR ? 4096 : std::min(claimed, kTrusted) + 1);
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  for (std::size_t size = 0; size <= limit;) {
    if (size == bytes.size()) bytes.resize(std::min(2 * size, limit + 1));
    ZSTD_outBuffer out{bytes.data(), bytes.size(), size};
    const std::size_t status = ZSTD_decompressStream(stream.get(), &out, &in);
    if (ZSTD_isError(status) != 0) return Failure(ZSTD_getErrorName(status));
    size = out.pos;
    if (status == 0 && size <= limit) {
      bytes.resize(size);
      return bytes;
    }
    if (status != 0 && in.pos == in.size && size < bytes.size()) {
      return Failure("its data ends early");
    }
  }
  return Failure(limit % (1 << 20) == 0 ? fmt::format("it is larger than {} MiB", limit >> 20)
                                        : fmt::format("it is larger than {} bytes", limit));
}

#endif

}  // namespace emberbox
