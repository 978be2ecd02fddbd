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

enum class PackAccess : std::uint8_t {
  /// Maps the file, so that only what is used is read. While any of its assets live, the file may
  /// be replaced, as `emberbox pack` does, but not written over. Windows allows neither.
  kMap,
  kCopy,  ///< Reads it all, after which anything may happen to the file.
};

/// An open `.ebpack`. Its bytes may come from anyone: each part is checked before its first use.
/// Copies are cheap and share their assets, and any thread may load from one.
class EMBERBOX_API Pack {
 public:
  static constexpr std::uint32_t kVersion = 1;

  [[nodiscard]] static std::optional<Pack> Open(const std::filesystem::path& path,
                                                Diagnostics& diagnostics,
                                                PackAccess access = PackAccess::kMap);
  /// `name` is for diagnostics.
  [[nodiscard]] static std::optional<Pack> Open(std::vector<std::uint8_t> bytes,
                                                const std::filesystem::path& name,
                                                Diagnostics& diagnostics);
  /// Uses `bytes` in place, or a copy if they do not start at a multiple of 8. They must stay as
  /// they are until the pack and all its assets are gone, which is when `owner` is let go.
  [[nodiscard]] static std::optional<Pack> Open(std::span<const std::uint8_t> bytes,
                                                std::shared_ptr<const void> owner,
                                                const std::filesystem::path& name,
                                                Diagnostics& diagnostics);

  /// By name. An entry's index is its id in the header that `emberbox pack --header` writes.
  [[nodiscard]] std::span<const PackEntry> entries() const;
  [[nodiscard]] std::size_t file_size() const;

  /// The asset keeps what it needs of the pack alive.
  [[nodiscard]] std::optional<Asset> Load(std::string_view name, Diagnostics& diagnostics) const;
  /// Checks now all that would be checked on first use. If it passes, no entry can fail to load.
  [[nodiscard]] bool Verify(Diagnostics& diagnostics) const;

 private:
  struct Contents;
  explicit Pack(std::shared_ptr<Contents> contents);

  std::shared_ptr<Contents> contents_;
};

}  // namespace emberbox
