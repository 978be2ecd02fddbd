#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/asset.h"
#include "emberbox/diagnostics.h"

namespace emberbox {

enum class AssetKind : std::uint8_t { kModel, kEffect };

struct PackEntry {
  std::string name;
  AssetKind kind = AssetKind::kModel;
  std::size_t bytes = 0;          ///< Of the compiled asset, uncompressed.
  std::size_t texture_bytes = 0;  ///< Of its pixels, which other assets may share.
};

/// An open `.ebpack`. Its bytes may come from anyone: each part is checked before its first use.
/// Copies are cheap and share their assets, and any thread may load from one.
class EMBERBOX_API Pack {
 public:
  static constexpr std::uint32_t kVersion = 1;

  [[nodiscard]] static std::optional<Pack> Open(const std::filesystem::path& path,
                                                Diagnostics& diagnostics);
  /// `name` is for diagnostics.
  [[nodiscard]] static std::optional<Pack> Open(std::vector<std::uint8_t> bytes,
                                                const std::filesystem::path& name,
                                                Diagnostics& diagnostics);

  /// By name.
  [[nodiscard]] std::span<const PackEntry> entries() const;
  [[nodiscard]] std::size_t file_size() const;

  /// The asset keeps what it needs of the pack alive.
  [[nodiscard]] std::optional<Asset> Load(std::string_view name, Diagnostics& diagnostics) const;

 private:
  struct Contents;
  explicit Pack(std::shared_ptr<Contents> contents);

  std::shared_ptr<Contents> contents_;
};

}  // namespace emberbox
