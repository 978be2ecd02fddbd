#pragma once

#include <cstddef>

/// Input past these limits is refused. docs/files.md lists them for users.
namespace emberbox::limits {

inline constexpr std::size_t kFileBytes = std::size_t{128} << 20;
inline constexpr int kJsonDepth = 256;
inline constexpr std::size_t kParts = 20'000;
inline constexpr std::size_t kBoxes = 200'000;
inline constexpr std::size_t kExtendsDepth = 32;
inline constexpr int kTextureSide = 8192;
inline constexpr std::size_t kExpressionBytes = std::size_t{64} << 10;
inline constexpr int kExpressionDepth = 128;
inline constexpr int kLoopTurns = 1024;
inline constexpr int kTurnsPerEvaluation = 65'536;

}  // namespace emberbox::limits
