#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "atlas.h"
#include "compression.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/effect_sprites.h"
#include "emberbox/internal/model_io.h"
#include "pack_layout.h"

namespace emberbox {
namespace {

namespace stored = pack::stored;

template <typename Map, typename Key>
std::pair<std::uint32_t, bool> NumberIn(Map& map, Key&& key) {
  const auto [known, is_new] =
      map.try_emplace(std::forward<Key>(key), static_cast<std::uint32_t>(map.size()));
  return {known->second, is_new};
}

/// Numbers runs of bytes in the order that they come. Equal runs get one number.
class Runs {
 public:
  std::uint32_t Add(ByteView bytes) {
    const auto [at, is_new_place] = by_place_.try_emplace({bytes.data(), bytes.size()});
    if (!is_new_place) return at->second;
    const auto [number, is_new] = NumberIn(numbers_, AsText(bytes));
    if (is_new) all_.push_back(bytes);
    return at->second = number;
  }
  [[nodiscard]] std::span<const ByteView> all() const { return all_; }

 private:
  struct Hash {
    std::size_t operator()(std::string_view bytes) const {
      return static_cast<std::size_t>(pack::Checksum(AsBytes(bytes)));
    }
  };

  std::unordered_map<std::string_view, std::uint32_t, Hash> numbers_;
  std::map<std::pair<const void*, std::size_t>, std::uint32_t> by_place_;  // Saves hashing again.
  std::vector<ByteView> all_;
};

/// Points into the assets that are added, until Finish.
class PackWriter {
 public:
  void Add(const Asset& asset) { directory_.assets.push_back(Describe(asset)); }

  Result<Bytes> Finish(bool compress) {
    StoreImages();
    if (OpenedBytes() > pack::kMostUnpackedBytes) return TooLarge(true);
    std::vector<ByteView> kept(sections_.all().begin(), sections_.all().end());
    std::deque<Bytes> frames;
    std::uint64_t body_size = 0;
    std::uint64_t unpacked = 0;
    for (ByteView& bytes : kept) {
      const std::size_t size = bytes.size();
      unpacked += size;
      if (size > pack::kMostSectionBytes || unpacked > pack::kMostUnpackedBytes) {
        return TooLarge(true);
      }
      if (compress) {
        Result<Bytes> frame = Compress(bytes);
        if (!frame) return Failure("cannot compress: " + frame.error());
        if (frame->size() < size) bytes = frames.emplace_back(std::move(*frame));
      }
      body_size += pack::Aligned(bytes.size());
      if (body_size > limits::kFileBytes) return TooLarge(compress);
      directory_.sections.emplace_back(PaddedChecksum(bytes),
                                       static_cast<std::uint32_t>(bytes.size()),
                                       static_cast<std::uint32_t>(size));
    }

    flatbuffers::FlatBufferBuilder builder;
    stored::FinishDirectoryBuffer(builder, stored::Directory::Pack(builder, &directory_));
    const ByteView directory(builder.GetBufferPointer(), builder.GetSize());
    const std::size_t directory_size = pack::Aligned(directory.size());
    const pack::Header header{.version = Pack::kVersion,
                              .directory_size = static_cast<std::uint32_t>(directory_size),
                              .file_size = sizeof(pack::Header) + directory_size + body_size,
                              .directory_checksum = PaddedChecksum(directory)};
    if (header.file_size > limits::kFileBytes) return TooLarge(compress);
    Bytes file(sizeof(header));
    std::memcpy(file.data(), &header, sizeof(header));
    file.reserve(header.file_size);
    AppendPadded(directory, file);
    for (const ByteView bytes : kept) AppendPadded(bytes, file);
    return file;
  }

 private:
  /// Pixels of one size, under whatever names.
  struct Image {
    const Texture* texture = nullptr;
    bool suits_atlas = true;  ///< To all that use it.
  };

  static tl::unexpected<std::string> TooLarge(bool compressed) {
    return Failure(fmt::format(
        "the pack would be larger than the limit of {} MiB, or {} MiB decompressed; {}split it",
        limits::kFileBytes >> 20, pack::kMostUnpackedBytes >> 20,
        compressed ? "" : "compress or "));
  }

  /// Counts a section once for each asset that has it, as the reader does.
  [[nodiscard]] std::uint64_t OpenedBytes() const {
    std::uint64_t bytes = 0;
    for (const auto* list : {&directory_.assets, &directory_.linked}) {
      for (const auto& asset : *list) bytes += sections_.all()[asset->section].size();
    }
    return bytes;
  }

  static void AppendPadded(ByteView bytes, Bytes& out) {
    out.insert(out.end(), bytes.begin(), bytes.end());
    out.resize(pack::Aligned(out.size()));
  }

  std::uint64_t PaddedChecksum(ByteView bytes) {
    if (bytes.size() % pack::kAlignment == 0) return pack::Checksum(bytes);
    padded_.clear();
    AppendPadded(bytes, padded_);
    return pack::Checksum(padded_);
  }

  std::unique_ptr<stored::AssetT> Describe(const Asset& asset) {
    auto entry = std::make_unique<stored::AssetT>();
    entry->name = asset.name;
    if (asset.model) {
      entry->kind = stored::Kind::Model;
      entry->section = sections_.Add(ModelBytes(*asset.model));
      for (const TexturePtr& texture : asset.model->textures())
        entry->textures.push_back(AddTexture(texture, false));
      for (const EffectPtr& effect : asset.model->effects())
        entry->links.push_back(AddLinked({.effect = effect}, effect.get()));
      return entry;
    }
    entry->kind = stored::Kind::Effect;
    entry->section = sections_.Add(EffectBytes(*asset.effect));
    const std::vector<bool> suits = SuitsAtlas(*asset.effect);
    for (const TexturePtr& texture : SourceImages(*asset.effect))
      entry->textures.push_back(AddTexture(texture, suits[entry->textures.size()]));
    for (const ModelPtr& model : asset.effect->models())
      entry->links.push_back(AddLinked({.model = model}, model.get()));
    return entry;
  }

  /// Creatures that wear equal effects get the same one back, and so share its particle pools.
  std::uint32_t AddLinked(const Asset& asset, const void* address) {
    if (const auto known = linked_at_.find(address); known != linked_at_.end())
      return known->second;
    std::unique_ptr<stored::AssetT> entry = Describe(asset);
    const auto [number, is_new] =
        NumberIn(linked_, std::tuple(entry->section, entry->textures, entry->links));
    if (is_new) directory_.linked.push_back(std::move(entry));
    return linked_at_[address] = number;
  }

  std::uint32_t AddTexture(const TexturePtr& texture, bool suits_atlas) {
    held_.push_back(texture);
    const auto [image, is_new_image] =
        NumberIn(image_numbers_, std::pair(pixels_.Add(texture->rgba), texture->width));
    if (is_new_image) images_.push_back({texture.get()});
    images_[image].suits_atlas &=
        suits_atlas && std::max(texture->width, texture->height) <= kMostSpriteSide;
    const auto [number, is_new] =
        NumberIn(texture_numbers_, std::pair(image, std::string_view(texture->name)));
    if (is_new) textures_.emplace_back(texture.get(), image);
    return number;
  }

  stored::TextureT& AddTextureEntry(const Texture& texture) {
    stored::TextureT& entry =
        *directory_.textures.emplace_back(std::make_unique<stored::TextureT>());
    entry.name = texture.name;
    entry.width = texture.width;
    entry.height = texture.height;
    return entry;
  }

  /// Lists the atlases' pages, and then the textures.
  void StoreImages() {
    std::vector<const Texture*> sprites;
    std::vector<std::size_t> places;
    for (const Image& image : images_) {
      places.push_back(sprites.size());
      if (image.suits_atlas) sprites.push_back(image.texture);
    }
    if (sprites.size() > 1) atlases_ = MakeAtlases(sprites);
    for (const Texture& page : atlases_.pages)
      AddTextureEntry(page).section = sections_.Add(page.rgba);
    for (const auto& [texture, image] : textures_) {
      stored::TextureT& entry = AddTextureEntry(*texture);
      if (!images_[image].suits_atlas || atlases_.pages.empty()) {
        entry.section = sections_.Add(texture->rgba);
        continue;
      }
      const Atlases::Place& place = atlases_.places[places[image]];
      entry.atlas = static_cast<std::int32_t>(place.page);
      entry.x = place.x;
      entry.y = place.y;
    }
    for (const auto* list : {&directory_.assets, &directory_.linked}) {
      for (const std::unique_ptr<stored::AssetT>& asset : *list) {
        for (std::uint32_t& texture : asset->textures)
          texture += static_cast<std::uint32_t>(atlases_.pages.size());
      }
    }
  }

  stored::DirectoryT directory_;
  Runs sections_;
  Bytes padded_;
  std::map<std::tuple<std::uint32_t, std::vector<std::uint32_t>, std::vector<std::uint32_t>>,
           std::uint32_t>
      linked_;
  std::map<const void*, std::uint32_t> linked_at_;

  std::vector<TexturePtr> held_;  // Those cut out of another pack's atlas have no other owner.
  Runs pixels_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> image_numbers_;
  std::vector<Image> images_;
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> texture_numbers_;
  std::vector<std::pair<const Texture*, std::uint32_t>> textures_;  // Each with its image.
  Atlases atlases_;
};

}  // namespace

Result<Bytes> WritePack(std::span<const Asset> assets, bool compress) {
  std::map<std::string_view, const Asset*> by_name;
  for (const Asset& asset : assets) {
    if (!by_name.emplace(asset.name, &asset).second) {
      return Failure(fmt::format("two assets are named \"{}\"", asset.name));
    }
  }
  PackWriter writer;
  for (const auto& [name, asset] : by_name) writer.Add(*asset);
  return writer.Finish(compress);
}

}  // namespace emberbox
