#include "capi/library.h"

#include <algorithm>
#include <utility>

#include "capi/boundary.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/effect_sprites.h"
#include "emberbox/internal/model_io.h"

namespace emberbox::capi {
namespace {

/// Finds out whether a reload has changed an asset, so that the others play on undisturbed.
struct Same {
  bool operator()(const TexturePtr& a, const TexturePtr& b) const {
    return a->width == b->width && std::ranges::equal(a->rgba, b->rgba);
  }
  bool operator()(const ModelPtr& a, const ModelPtr& b) const {
    if (!a || !b) return a == b;
    return std::ranges::equal(ModelBytes(*a), ModelBytes(*b)) &&
           std::ranges::equal(a->textures(), b->textures(), *this) &&
           std::ranges::equal(a->effects(), b->effects(), *this);
  }
  bool operator()(const EffectPtr& a, const EffectPtr& b) const {
    if (!a || !b) return a == b;
    return std::ranges::equal(EffectBytes(*a), EffectBytes(*b)) &&
           std::ranges::equal(SourceImages(*a), SourceImages(*b), *this) &&
           std::ranges::equal(a->models(), b->models(), *this);
  }
};

}  // namespace

Library::OpenPack* Library::PackOf(ebx_pack pack) {
  const auto found = packs_.find(pack.generation);
  return found != packs_.end() ? &found->second : nullptr;
}

Library::AssetSlot* Library::SlotOf(ebx_asset asset) {
  if (asset.owner != owner_ || asset.slot >= assets_.size()) return nullptr;
  AssetSlot& slot = assets_[asset.slot];
  return slot.generation == asset.generation && slot.content ? &slot : nullptr;
}

ebx_asset Library::Store(Content content, bool packed) {
  if (free_assets_.empty()) {
    assets_.emplace_back();
    free_assets_.push_back(static_cast<std::uint32_t>(assets_.size() - 1));
  }
  const std::uint32_t slot = free_assets_.back();
  free_assets_.pop_back();
  assets_[slot].content = std::move(content);
  assets_[slot].packed = packed;
  return {owner_, slot, assets_[slot].generation};
}

void Library::Free(std::uint32_t slot) {
  assets_[slot] = {assets_[slot].generation + 1};
  ++revision_;
  free_assets_.push_back(slot);
}

ebx_asset Library::Load(OpenPack& pack, const std::string& name) {
  auto found = pack.slots.find(name);
  if (found == pack.slots.end())
    found = pack.slots.emplace(name, Store({pack.archive.Load(name)}, true).slot).first;
  return {owner_, found->second, assets_[found->second].generation};
}

ebx_pack Library::Open(const std::filesystem::path& path, std::optional<ByteView> bytes,
                       bool watched) {
  OpenPack pack{path};
  pack.archive = files_.Open(path, bytes, watched ? PackAccess::kCopy : PackAccess::kMap,
                             watched ? &pack.stamps.emplace() : nullptr);
  pack.names = pack.archive.Names();
  const std::lock_guard lock(mutex_);
  packs_.emplace(++last_pack_, std::move(pack));
  return {owner_, 0, last_pack_};
}

bool Library::Close(ebx_pack pack) {
  const std::lock_guard lock(mutex_);
  const OpenPack* open = PackOf(pack);
  if (open == nullptr) return false;
  for (const auto& [name, slot] : open->slots) Free(slot);
  packs_.erase(pack.generation);
  return true;
}

bool Library::Reload(ebx_pack pack, std::optional<ByteView> bytes) {
  std::unique_lock lock(mutex_);
  if (PackOf(pack) == nullptr) return false;
  const std::filesystem::path path = PackOf(pack)->path;
  lock.unlock();

  // Even a load that fails tells which files to watch: one of them may be the one to mend.
  Stamps read;
  const auto watch = [&] {
    lock.lock();
    OpenPack* open = PackOf(pack);
    if (open != nullptr && open->stamps) open->stamps->Merge(read);
    return open;
  };
  Archive archive;
  std::map<std::string, Asset, std::less<>> fresh;
  try {
    archive = files_.Open(path, bytes, PackAccess::kCopy, &read);
    for (const std::string& name : archive.Names()) fresh[name] = archive.Load(name);
  } catch (const FileProblem&) {
    watch();
    throw;
  }
  OpenPack* open = watch();
  if (open == nullptr) return false;
  open->names = archive.Names();
  open->archive = std::move(archive);
  std::erase_if(open->slots, [&](const auto& entry) {
    AssetSlot& slot = assets_[entry.second];
    Asset& old = slot.content->asset;
    const auto found = fresh.find(entry.first);
    if (found == fresh.end() || !found->second.model != !old.model) {
      Free(entry.second);
      return true;
    }
    if (!Same()(old.model, found->second.model) || !Same()(old.effect, found->second.effect)) {
      old = found->second;
      slot.description.reset();
      ++revision_;
    }
    return false;
  });
  return true;
}

std::vector<ebx_pack> Library::Changed() {
  const std::lock_guard lock(mutex_);
  std::vector<ebx_pack> changed;
  for (auto& [generation, pack] : packs_) {
    if (pack.stamps && pack.stamps->Refresh()) changed.push_back({owner_, 0, generation});
  }
  return changed;
}

std::optional<std::uint32_t> Library::Count(ebx_pack pack) {
  const std::lock_guard lock(mutex_);
  const OpenPack* open = PackOf(pack);
  if (open == nullptr) return std::nullopt;
  return static_cast<std::uint32_t>(open->names.size());
}

ebx_asset Library::At(ebx_pack pack, std::uint32_t index) {
  const std::lock_guard lock(mutex_);
  OpenPack* open = PackOf(pack);
  if (open == nullptr) return {};
  Require(index < open->names.size(), "the pack has no asset with that index");
  return Load(*open, open->names[index]);
}

ebx_asset Library::Find(std::string_view name) {
  const std::lock_guard lock(mutex_);
  for (auto entry = packs_.end(); entry != packs_.begin();) {
    --entry;  // The newest first.
    const std::vector<std::string>& names = entry->second.names;
    const auto found = std::lower_bound(names.begin(), names.end(), name);
    if (found != names.end() && *found == name) return Load(entry->second, *found);
  }
  std::vector<std::string> known;
  for (const auto& [generation, pack] : packs_)
    known.insert(known.end(), pack.names.begin(), pack.names.end());
  RefuseName("asset", name, known);
}

ebx_asset Library::Add(Content content) {
  const std::lock_guard lock(mutex_);
  return Store(std::move(content), false);
}

bool Library::Destroy(ebx_asset asset) {
  const std::lock_guard lock(mutex_);
  const AssetSlot* slot = SlotOf(asset);
  if (slot == nullptr) return false;
  Require(!slot->packed, "the asset belongs to a pack: close that");
  Free(asset.slot);
  return true;
}

std::optional<Content> Library::Get(ebx_asset asset) {
  const std::lock_guard lock(mutex_);
  const AssetSlot* slot = SlotOf(asset);
  return slot != nullptr ? slot->content : std::nullopt;
}

const Description* Library::Describe(ebx_asset asset) {
  const std::lock_guard lock(mutex_);
  AssetSlot* slot = SlotOf(asset);
  if (slot == nullptr) return nullptr;
  if (!slot->description) slot->description = std::make_unique<Description>(*slot->content);
  return slot->description.get();
}

}  // namespace emberbox::capi
