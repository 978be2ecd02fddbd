#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>
#include <vector>

namespace emberbox {

/// A value, or the cause of its absence. The caller adds the file and place.
template <typename T = void>
using Result = tl::expected<T, std::string>;

inline tl::unexpected<std::string> Failure(std::string cause) {
  return tl::unexpected<std::string>(std::move(cause));
}

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view AsText(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Immutable bytes with whatever keeps them alive: a buffer, or the pack that they lie in.
struct Blob {
  ByteView bytes;
  std::shared_ptr<const void> owner;

  static Blob Own(Bytes buffer) {
    auto shared = std::make_shared<const Bytes>(std::move(buffer));
    return {*shared, shared};
  }
};

}  // namespace emberbox
