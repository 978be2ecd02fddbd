#include "emberbox/anim_overrides.h"

#include <array>
#include <string>

#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

constexpr std::array<std::string_view, kAnimOverrideCount> kNames = {
    "ArmsDown",          "ArmsOutFront",       "NoLegAnim",         "HasIdle",
    "ForceAnim",         "SingleLegs",         "SingleArms",        "StatueOfLiberty",
    "DontRenderArmour",  "NoBobbing",          "DisableRenderHead", "DisableRenderArm0",
    "DisableRenderArm1", "DisableRenderTorso", "DisableRenderLeg0", "DisableRenderLeg1",
    "DisableRenderHair"};

}  // namespace

std::string_view AnimOverrideName(AnimOverride bit) {
  const auto index = static_cast<std::size_t>(bit);
  return index < kNames.size() ? kNames[index] : std::string_view();
}

std::optional<AnimOverride> FindAnimOverride(std::string_view name) {
  std::string plain = ToLower(name);
  std::erase(plain, '_');
  if (plain.starts_with("eanim")) plain.erase(0, 5);
  if (plain == "dontrenderarmor") return AnimOverride::kDontRenderArmour;
  for (std::size_t bit = 0; bit < kNames.size(); ++bit) {
    if (plain == ToLower(kNames[bit])) return static_cast<AnimOverride>(bit);
  }
  return std::nullopt;
}

}  // namespace emberbox
