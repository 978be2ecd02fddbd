#pragma once

#include <QIcon>
#include <cstdint>

namespace emberbox::editor::animate {

enum class KeyIcon : std::uint8_t {
  kAutoKey,
  kBezier,
  kEvent,
  kKey,
  kLinear,
  kNextKey,
  kNoKey,
  kPreviousKey,
  kSmooth,
  kStep,
  kUnkeyed,
};

[[nodiscard]] QIcon MakeKeyIcon(KeyIcon icon);

}  // namespace emberbox::editor::animate
