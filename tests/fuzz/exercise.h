#pragma once

#include <cstdint>
#include <filesystem>

#include "emberbox/converters/open.h"
#include "emberbox/effect_world.h"
#include "emberbox/player.h"

/// What a game or a build would do with an asset that has opened. It must only come back.
namespace emberbox::fuzz {

/// Small enough that any effect plays quickly.
[[nodiscard]] WorldLimits SmallWorld();

/// `choice` picks the clip, the instruction set and the kind of draw data.
void Play(const Asset& asset, std::uint32_t choice);
void Draw(const EffectWorld& world, std::uint32_t choice, const Player* wearer = nullptr);

/// Exports it in memory, as if into `folder`, to the format that `choice` picks.
void Export(const converters::OpenedAsset& opened, const std::filesystem::path& folder,
            std::uint32_t choice);

}  // namespace emberbox::fuzz
