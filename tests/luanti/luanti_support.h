#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emberbox/converters/open.h"
#include "emberbox/internal/result.h"
#include "fx/fx_support.h"

namespace emberbox::test {

struct Imported {
  converters::OpenedAsset opened;
  std::string problems;
  std::size_t warnings = 0;

  /// Null after an error.
  [[nodiscard]] EffectPtr effect() const { return opened.asset ? opened.asset->effect : nullptr; }
};

/// `format` is as --from spells it; if empty, the extension decides.
Imported Import(const std::filesystem::path& path, std::string_view format = "");

/// Red is 16 x and green 16 y, so that a texel says where it came from. Blue is 200.
std::string ChartPng(std::uint32_t width, std::uint32_t height);

/// A folder with "a.png", a chart of 8 by 16.
struct Mod : TempFolder {
  Mod();
  /// Imports "effect.lua" with this text.
  [[nodiscard]] Imported Run(std::string_view script) const;
  /// The effect of a table with these entries and that texture. Throws if it has errors.
  [[nodiscard]] EffectPtr Table(const std::string& entries) const;
};

/// Whether the two play alike, with one seed, at several instants.
::testing::AssertionResult PlayAlike(const EffectPtr& a, const EffectPtr& b, double tolerance = 0);

}  // namespace emberbox::test
