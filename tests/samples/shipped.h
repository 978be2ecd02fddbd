#pragma once

#include <stdexcept>
#include <string>

#include "emberbox/asset.h"
#include "support/support.h"

namespace emberbox::test {

/// Loads a file below samples/ with all that it names. It must have no errors and no warnings.
inline Asset LoadSample(const std::string& relative) {
  Diagnostics diagnostics;
  std::optional<Asset> asset = LoadAsset(SourcePath("samples/" + relative), diagnostics);
  if (!asset) throw std::runtime_error(diagnostics.ToString());
  EXPECT_EQ(diagnostics.ToString(), "");
  return *std::move(asset);
}

}  // namespace emberbox::test
