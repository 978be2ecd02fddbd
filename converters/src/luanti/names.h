#pragma once

#include <array>
#include <string_view>

/// How Luanti's tables spell the enumerators of luanti.h, in their order.
namespace emberbox::luanti {

inline constexpr std::array<std::string_view, 4> kStyleNames{"fwd", "rev", "pulse", "flicker"};
inline constexpr std::array<std::string_view, 5> kBlendNames{"alpha", "add", "sub", "screen",
                                                             "clip"};
inline constexpr std::array<std::string_view, 4> kAttractorNames{"none", "point", "line", "plane"};
inline constexpr std::array<std::string_view, 3> kAnimationNames{"none", "vertical_frames",
                                                                 "sheet_2d"};

}  // namespace emberbox::luanti
