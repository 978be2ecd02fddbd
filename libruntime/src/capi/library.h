#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "capi/description.h"
#include "capi/files.h"

namespace emberbox::capi {

/// A context's packs and assets. Any thread may call, and no callback runs under its lock. For a
/// stale handle, calls return nothing, null or false.
class Library {
 public:
  Library(ebx_context* owner, const Files& files) : owner_(owner), files_(files) {}

  ebx_pack Open(const std::filesystem::path& path, std::optional<ByteView> bytes, bool watched);
  bool Close(ebx_pack pack);
  bool Reload(ebx_pack pack, std::optional<ByteView> bytes);
  /// The watched packs whose files have changed since they were last asked about.
  std::vector<ebx_pack> Changed();
  std::optional<std::uint32_t> Count(ebx_pack pack);
  /// These two load the asset, and throw if it is damaged or not there.
  ebx_asset At(ebx_pack pack, std::uint32_t index);
  ebx_asset Find(std::string_view name);

  ebx_asset Add(Content content);
  bool Destroy(ebx_asset asset);
  std::optional<Content> Get(ebx_asset asset);
  const Description* Describe(ebx_asset asset);

  /// Rises whenever an asset changes or goes.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  struct AssetSlot {
    std::uint32_t generation = 1;
    std::optional<Content> content;
    bool packed = false;
    std::unique_ptr<const Description> description;
  };

  struct OpenPack {
    std::filesystem::path path;
    Archive archive;
    std::vector<std::string> names;
    std::map<std::string, std::uint32_t, std::less<>> slots;  ///< Of the assets looked up so far.
    std::optional<Stamps> stamps;                             ///< If it is watched.
  };

  OpenPack* PackOf(ebx_pack pack);
  AssetSlot* SlotOf(ebx_asset asset);
  ebx_asset Store(Content content, bool packed);
  ebx_asset Load(OpenPack& pack, const std::string& name);
  void Free(std::uint32_t slot);

  ebx_context* owner_;
  const Files& files_;
  std::mutex mutex_;
  std::atomic<std::uint64_t> revision_ = 1;
  std::vector<AssetSlot> assets_;
  std::vector<std::uint32_t> free_assets_;
  std::map<std::uint32_t, OpenPack> packs_;  // By generation, which is the order of opening.
  std::uint32_t last_pack_ = 0;
};

}  // namespace emberbox::capi
