#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emberbox/converters/inputs.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/load_context.h"
#include "points.h"

namespace emberbox::converters::skin {

/// A console skin's additions to the humanoid, in PCK Studio's terms.
struct Skin {
  struct Box {
    std::string type;  ///< Such as "HEAD".
    Point origin{};
    Point size{};
    Numbers<2> uv{};
    unsigned armor = 0;  ///< Hidden under: helmet 1, chestplate 2, leggings 4, boots 8.
    bool mirror = false;
    double grow = 0;
    Span place;
  };
  struct Offset {
    std::string type;
    double down = 0;
    Span place;
  };

  std::vector<Box> boxes;
  std::vector<Offset> offsets;
  std::uint32_t anim = 0;
  Span anim_place;
  Span place;  ///< Of the file as a whole.
};

/// The model that extends the humanoid with `skin`, wearing the image that goes with the source.
[[nodiscard]] Json MakeHumanoid(const Skin& skin, const AssetSource& source, LoadContext& context);

}  // namespace emberbox::converters::skin
