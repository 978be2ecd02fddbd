#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "emberbox/internal/asset_io.h"

namespace emberbox {

/// Compiles an asset with the others that it names: the effects that a model wears, and the models
/// that an effect's particles are. Each file is compiled once.
class Linker {
 public:
  static constexpr int kMaxDepth = 8;

  explicit Linker(LoadContext& context) : context_(context) {}

  [[nodiscard]] Asset Compile(Json definition, AssetKind kind);

 private:
  /// Empty after an error, which has been reported.
  Asset Link(const Json& reference, AssetKind kind);

  LoadContext& context_;
  /// Nothing while the file is still being compiled.
  std::map<std::pair<std::filesystem::path, AssetKind>, std::optional<Asset>> files_;
  int depth_ = 0;
};

/// As LoadAssetFromText, for a caller that wants to know which files were read.
[[nodiscard]] std::optional<Asset> CompileText(std::string_view text,
                                               const std::filesystem::path& path,
                                               LoadContext& context);

}  // namespace emberbox
