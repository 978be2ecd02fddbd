#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "compression.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/effect_sprites.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/text.h"
#include "emberbox/pack.h"
#include "pack_layout.h"
#include "platform/mapped_file.h"

namespace emberbox {
namespace {

namespace stored = pack::stored;

constexpr int kMostLinkDepth = 64;

template <typename List>
std::uint32_t SizeOf(const List* list) {
  return list != nullptr ? list->size() : 0;
}

tl::unexpected<std::string> Damaged(std::string_view cause) {
  return Failure(fmt::format("the pack is damaged: {}", cause));
}

Result<ByteView> FindDirectory(ByteView file) {
  pack::Header header;
  if (!LooksLikePack(file)) return Failure("this is not an Emberbox pack");
  if (file.size() < sizeof(header)) return Damaged("it is cut short");
  std::memcpy(&header, file.data(), sizeof(header));
  if (header.version > Pack::kVersion) {
    return Failure(
        fmt::format("this pack is of format version {}, and this Emberbox reads up to "
                    "version {}; use a newer Emberbox",
                    header.version, Pack::kVersion));
  }
  if (header.file_size != file.size()) {
    return Damaged(fmt::format("it has {} bytes of {}", file.size(), header.file_size));
  }
  if (header.version == 0 || header.directory_size > file.size() - sizeof(header) ||
      header.directory_size == 0 || header.directory_size % pack::kAlignment != 0) {
    return Damaged("its header is wrong");
  }
  const ByteView directory = file.subspan(sizeof(header), header.directory_size);
  if (pack::Checksum(directory) != header.directory_checksum) {
    return Damaged("its directory fails its checksum");
  }
  flatbuffers::Verifier verifier(directory.data(), directory.size(), 8, header.directory_size / 8);
  if (!stored::VerifyDirectoryBuffer(verifier)) return Damaged("its directory is malformed");
  return directory;
}

}  // namespace

struct Pack::Contents {
  std::filesystem::path name;
  Blob file;
  const stored::Directory* directory = nullptr;
  std::vector<stored::Section> sections;
  std::vector<std::size_t> offsets;
  std::vector<PackEntry> entries;

  std::mutex mutex;  // Guards what has been opened so far:
  std::vector<Blob> blobs;
  std::vector<TexturePtr> textures;
  std::vector<std::optional<Asset>> assets;
  std::vector<std::optional<Asset>> linked;

  Result<> ReadDirectory() {
    const Result<ByteView> bytes = FindDirectory(file.bytes);
    if (!bytes) return Failure(bytes.error());
    directory = stored::GetDirectory(bytes->data());
    // A copy, because the verifier does not check the alignment of a list of structs.
    sections.resize(SizeOf(directory->sections()));
    if (!sections.empty()) {
      std::memcpy(sections.data(), directory->sections()->Data(),
                  sections.size() * sizeof(stored::Section));
    }
    std::uint64_t offset = sizeof(pack::Header) + bytes->size();
    std::uint64_t unpacked = 0;
    for (const stored::Section& section : sections) {
      offsets.push_back(offset);
      offset += pack::Aligned(section.stored_size());
      unpacked += section.size();
      if (section.size() > pack::kMostSectionBytes || unpacked > pack::kMostUnpackedBytes) {
        return Failure("the pack decompresses to more than the limit");
      }
    }
    if (offset != file.bytes.size()) return Damaged("its sections do not fill it");
    blobs.resize(sections.size());
    textures.resize(SizeOf(directory->textures()));
    assets.resize(SizeOf(directory->assets()));
    linked.resize(SizeOf(directory->linked()));
    return ReadEntries(bytes->size());
  }

  [[nodiscard]] const stored::Texture& TextureAt(std::uint32_t index) const {
    return *directory->textures()->Get(index);
  }

  [[nodiscard]] bool IsSound(const stored::Texture& texture, std::uint32_t index) const {
    if (texture.width() - 1 >= limits::kTextureSide || texture.height() - 1 >= limits::kTextureSide)
      return false;
    if (texture.atlas() < 0) {
      return texture.section() < sections.size() &&
             sections[texture.section()].size() == texture.width() * texture.height() * 4;
    }
    if (std::cmp_greater_equal(texture.atlas(), index)) return false;
    const stored::Texture& atlas = TextureAt(texture.atlas());
    return atlas.atlas() < 0 && std::uint64_t{texture.x()} + texture.width() <= atlas.width() &&
           std::uint64_t{texture.y()} + texture.height() <= atlas.height();
  }

  Result<> ReadEntries(std::size_t allowance) {
    // Entries could share one long name or list, and unpack to far more than the file.
    const auto spend = [&](std::size_t bytes) {
      return (allowance -= std::min(allowance, bytes)) > 0;
    };
    for (std::uint32_t i = 0; i < textures.size(); ++i) {
      const stored::Texture& texture = TextureAt(i);
      if (!IsSound(texture, i) || !spend(texture.name()->size())) {
        return Damaged("a texture's entry is wrong");
      }
    }
    const auto is_sound = [&](const stored::Asset& asset, std::size_t links) {
      const auto all_below = [](const auto* list, std::size_t count) {
        return list == nullptr ||
               std::all_of(list->begin(), list->end(), [&](std::uint32_t i) { return i < count; });
      };
      return asset.kind() <= stored::Kind::MAX && asset.section() < sections.size() &&
             spend(SizeOf(asset.name()) + SizeOf(asset.textures()) + SizeOf(asset.links())) &&
             all_below(asset.textures(), textures.size()) && all_below(asset.links(), links);
    };
    // Opening an asset takes memory in proportion to its section, however many others share that.
    std::uint64_t opened = 0;
    std::vector<int> depths(linked.size());
    for (std::uint32_t i = 0; i < linked.size(); ++i) {
      const stored::Asset& asset = *directory->linked()->Get(i);
      if (!is_sound(asset, i)) return Damaged("a linked asset's entry is wrong");
      for (std::uint32_t l = 0; l < SizeOf(asset.links()); ++l)
        depths[i] = std::max(depths[i], depths[asset.links()->Get(l)] + 1);
      if (depths[i] > kMostLinkDepth) return Damaged("its links nest too deeply");
      opened += sections[asset.section()].size();
    }
    for (std::uint32_t i = 0; i < assets.size(); ++i) {
      const stored::Asset& asset = *directory->assets()->Get(i);
      if (!is_sound(asset, linked.size()) ||
          (i > 0 && entries.back().name >= asset.name()->string_view())) {
        return Damaged("an asset's entry is wrong");
      }
      PackEntry& entry =
          entries.emplace_back(PackEntry{asset.name()->str(), static_cast<AssetKind>(asset.kind()),
                                         sections[asset.section()].size()});
      for (std::uint32_t t = 0; t < SizeOf(asset.textures()); ++t) {
        const stored::Texture& texture = TextureAt(asset.textures()->Get(t));
        entry.texture_bytes += std::size_t{4} * texture.width() * texture.height();
      }
      opened += entry.bytes;
    }
    if (opened > pack::kMostUnpackedBytes) return Failure("its assets open to more than the limit");
    return {};
  }

  Result<Blob> OpenSection(std::uint32_t index) {
    if (blobs[index].owner) return blobs[index];
    const stored::Section& section = sections[index];
    const ByteView padded =
        file.bytes.subspan(offsets[index], pack::Aligned(section.stored_size()));
    if (pack::Checksum(padded) != section.checksum()) {
      return Damaged(fmt::format("the section at byte {} fails its checksum", offsets[index]));
    }
    if (section.stored_size() == section.size())
      return blobs[index] = {padded.first(section.size()), file.owner};
    Result<Bytes> bytes = Decompress(padded.first(section.stored_size()), section.size());
    if (bytes && bytes->size() == section.size())
      return blobs[index] = Blob::Own(std::move(*bytes));
    return Failure(fmt::format("the section at byte {} does not decompress: {}", offsets[index],
                               bytes ? "it is too short" : bytes.error()));
  }

  /// For a sprite, its atlas.
  Result<TexturePtr> OpenTexture(std::uint32_t index) {
    if (textures[index]) return textures[index];
    const stored::Texture& texture = TextureAt(index);
    if (texture.atlas() >= 0) return OpenTexture(texture.atlas());
    return OpenSection(texture.section()).map([&](const Blob& pixels) {
      return textures[index] = std::make_shared<const Texture>(
                 Texture{texture.name()->str(), texture.width(), texture.height(), pixels.bytes,
                         false, pixels.owner});
    });
  }

  /// `opened` is where the asset is kept once it has been.
  Result<Asset> OpenAsset(const stored::Asset& entry, std::optional<Asset>& opened) {
    if (opened) return *opened;
    std::vector<TexturePtr> own;
    std::vector<std::optional<Sprite>> sprites;
    for (std::uint32_t t = 0; t < SizeOf(entry.textures()); ++t) {
      const Result<TexturePtr> texture = OpenTexture(entry.textures()->Get(t));
      if (!texture) return Failure(texture.error());
      own.push_back(*texture);
      const stored::Texture& image = TextureAt(entry.textures()->Get(t));
      if (image.atlas() < 0) continue;
      if (entry.kind() == stored::Kind::Model) return Damaged("a model's texture is a sprite");
      sprites.resize(t);
      sprites.emplace_back(std::in_place, image.name()->string_view(),
                           PixelRect{image.x(), image.y(), image.width(), image.height()},
                           **texture);
    }
    std::vector<EffectPtr> effects;  // One of the wrong kind is null, which opening refuses.
    std::vector<ModelPtr> models;
    for (std::uint32_t l = 0; l < SizeOf(entry.links()); ++l) {
      const std::uint32_t index = entry.links()->Get(l);
      Result<Asset> link = OpenAsset(*directory->linked()->Get(index), linked[index]);
      if (!link) return link;
      effects.push_back(link->effect);
      models.push_back(link->model);
    }
    const Result<Blob> bytes = OpenSection(entry.section());
    if (!bytes) return Failure(bytes.error());
    const auto keep = [&](ModelPtr model, EffectPtr effect) {
      return opened.emplace(Asset{entry.name()->str(), std::move(model), std::move(effect)});
    };
    if (entry.kind() == stored::Kind::Model) {
      return OpenModel(*bytes, std::move(own), std::move(effects)).map([&](const ModelPtr& m) {
        return keep(m, nullptr);
      });
    }
    return OpenEffect(*bytes, std::move(own), std::move(models), std::move(sprites))
        .map([&](const EffectPtr& e) { return keep(nullptr, e); });
  }
};

bool LooksLikePack(ByteView bytes) {
  return AsText(bytes).starts_with(std::string_view(pack::kMagic.data(), pack::kMagic.size()));
}

Pack::Pack(std::shared_ptr<Contents> contents) : contents_(std::move(contents)) {}

std::optional<Pack> Pack::Open(const std::filesystem::path& path, Diagnostics& diagnostics,
                               PackAccess access) {
  std::optional<Blob> file = access == PackAccess::kMap ? platform::MapFile(path) : std::nullopt;
  if (file) return Open(file->bytes, std::move(file->owner), path, diagnostics);
  Result<Bytes> bytes = ReadFile(path);
  if (bytes) return Open(std::move(*bytes), path, diagnostics);
  diagnostics.Add(FileError(path, "cannot read: " + bytes.error()));
  return std::nullopt;
}

std::optional<Pack> Pack::Open(std::vector<std::uint8_t> bytes, const std::filesystem::path& name,
                               Diagnostics& diagnostics) {
  Blob file = Blob::Own(std::move(bytes));
  return Open(file.bytes, std::move(file.owner), name, diagnostics);
}

std::optional<Pack> Pack::Open(std::span<const std::uint8_t> bytes,
                               std::shared_ptr<const void> owner, const std::filesystem::path& name,
                               Diagnostics& diagnostics) {
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % 8 != 0) {
    return Open(Bytes(bytes.begin(), bytes.end()), name, diagnostics);
  }
  auto contents = std::make_shared<Contents>();
  contents->name = name;
  // A texture with no owner would tell renderers that its pixels are there for ever.
  contents->file = {bytes, owner ? std::move(owner) : std::make_shared<const char>()};
  const Result<> read = contents->file.bytes.size() <= limits::kFileBytes
                            ? contents->ReadDirectory()
                            : Failure("it is larger than the limit of 128 MiB");
  if (read) return Pack(std::move(contents));
  diagnostics.Add(FileError(name, read.error()));
  return std::nullopt;
}

std::span<const PackEntry> Pack::entries() const { return contents_->entries; }
std::size_t Pack::file_size() const { return contents_->file.bytes.size(); }

std::optional<Asset> Pack::Load(std::string_view name, Diagnostics& diagnostics) const {
  const auto entry = std::ranges::lower_bound(contents_->entries, name, {}, &PackEntry::name);
  if (entry == contents_->entries.end() || entry->name != name) {
    std::vector<std::string> names;
    for (const PackEntry& other : entries()) names.push_back(other.name);
    diagnostics.Add(
        FileError(contents_->name, "there is no asset " + Quote(name) + DidYouMean(name, names)));
    return std::nullopt;
  }
  const auto index = static_cast<std::uint32_t>(entry - contents_->entries.begin());
  const std::scoped_lock lock(contents_->mutex);
  Result<Asset> asset =
      contents_->OpenAsset(*contents_->directory->assets()->Get(index), contents_->assets[index]);
  if (asset) return std::move(*asset);
  diagnostics.Add(
      FileError(contents_->name, fmt::format("cannot load {}: {}", Quote(name), asset.error())));
  return std::nullopt;
}

bool Pack::Verify(Diagnostics& diagnostics) const {
  bool sound = true;
  for (const PackEntry& entry : entries()) sound &= Load(entry.name, diagnostics).has_value();
  return sound;
}

}  // namespace emberbox
