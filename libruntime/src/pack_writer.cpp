#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/model_io.h"
#include "pack_layout.h"

namespace emberbox {
namespace {

namespace stored = pack::stored;

constexpr int kCompressionLevel = 12;

class PackWriter {
 public:
  explicit PackWriter(bool compress) : compress_(compress) {}

  Result<> Add(const Asset& asset) {
    directory_.assets.push_back(Describe(asset));
    if (too_large_) {
      return Failure(fmt::format("\"{}\" compiles to more than {} MiB", asset.name,
                                 pack::kMostSectionBytes >> 20));
    }
    return CheckSize(body_.size());
  }

  Result<Bytes> Finish() {
    flatbuffers::FlatBufferBuilder builder;
    stored::FinishDirectoryBuffer(builder, stored::Directory::Pack(builder, &directory_));
    const std::size_t directory_size = pack::Aligned(builder.GetSize());
    Bytes file(sizeof(pack::Header) + directory_size);
    std::memcpy(file.data() + sizeof(pack::Header), builder.GetBufferPointer(), builder.GetSize());
    const pack::Header header{
        .version = Pack::kVersion,
        .directory_size = static_cast<std::uint32_t>(directory_size),
        .file_size = file.size() + body_.size(),
        .directory_checksum = pack::Checksum(ByteView(file).subspan(sizeof(pack::Header)))};
    std::memcpy(file.data(), &header, sizeof(header));
    file.insert(file.end(), body_.begin(), body_.end());
    return CheckSize(file.size()).map([&] { return std::move(file); });
  }

 private:
  [[nodiscard]] Result<> CheckSize(std::size_t size) const {
    if (size <= limits::kFileBytes) return {};
    return Failure(fmt::format("the pack would be larger than the limit of {} MiB; {}split it",
                               limits::kFileBytes >> 20, compress_ ? "" : "compress or "));
  }

  std::unique_ptr<stored::AssetT> Describe(const Asset& asset) {
    auto entry = std::make_unique<stored::AssetT>();
    entry->name = asset.name;
    entry->kind = asset.model ? stored::Kind::Model : stored::Kind::Effect;
    const ByteView bytes = asset.model ? ModelBytes(*asset.model) : EffectBytes(*asset.effect);
    too_large_ |= bytes.size() > pack::kMostSectionBytes;
    entry->section = AddSection(bytes);
    for (const TexturePtr& texture :
         asset.model ? asset.model->textures() : asset.effect->textures()) {
      entry->textures.push_back(AddTexture(*texture));
    }
    if (asset.model) {
      for (const EffectPtr& effect : asset.model->effects())
        entry->links.push_back(AddLinked({.effect = effect}));
    } else {
      for (const ModelPtr& model : asset.effect->models())
        entry->links.push_back(AddLinked({.model = model}));
    }
    return entry;
  }

  /// Creatures that wear equal effects get the same one back, and so share its particle pools.
  std::uint32_t AddLinked(const Asset& asset) {
    std::unique_ptr<stored::AssetT> entry = Describe(asset);
    const auto [known, is_new] =
        linked_.try_emplace({entry->section, entry->textures, entry->links},
                            static_cast<std::uint32_t>(linked_.size()));
    if (is_new) directory_.linked.push_back(std::move(entry));
    return known->second;
  }

  /// Equal bytes are stored once.
  std::uint32_t AddSection(ByteView bytes) {
    const auto [known, is_new] =
        sections_.try_emplace(AsText(bytes), static_cast<std::uint32_t>(sections_.size()));
    if (!is_new) return known->second;
    Bytes frame(compress_ ? ZSTD_compressBound(bytes.size()) : 0);
    ByteView kept = bytes;
    if (compress_) {
      const std::size_t size =
          ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kCompressionLevel);
      if (ZSTD_isError(size) == 0 && size < bytes.size()) kept = ByteView(frame).first(size);
    }
    const std::size_t start = body_.size();
    body_.insert(body_.end(), kept.begin(), kept.end());
    body_.resize(pack::Aligned(body_.size()));
    directory_.sections.emplace_back(pack::Checksum(ByteView(body_).subspan(start)),
                                     static_cast<std::uint32_t>(kept.size()),
                                     static_cast<std::uint32_t>(bytes.size()));
    return known->second;
  }

  std::uint32_t AddTexture(const Texture& texture) {
    const std::uint32_t section = AddSection(texture.rgba);
    const auto [known, is_new] = textures_.try_emplace(
        {section, texture.width, texture.name}, static_cast<std::uint32_t>(textures_.size()));
    if (is_new) {
      stored::TextureT& entry =
          *directory_.textures.emplace_back(std::make_unique<stored::TextureT>());
      entry.name = texture.name;
      entry.width = texture.width;
      entry.height = texture.height;
      entry.section = section;
    }
    return known->second;
  }

  bool compress_;
  bool too_large_ = false;
  stored::DirectoryT directory_;
  Bytes body_;
  std::map<std::string_view, std::uint32_t> sections_;
  std::map<std::tuple<std::uint32_t, std::vector<std::uint32_t>, std::vector<std::uint32_t>>,
           std::uint32_t>
      linked_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view>, std::uint32_t> textures_;
};

}  // namespace

Result<Bytes> WritePack(std::span<const Asset> assets, bool compress) {
  std::map<std::string_view, const Asset*> by_name;
  for (const Asset& asset : assets) {
    if (!by_name.emplace(asset.name, &asset).second) {
      return Failure(fmt::format("two assets are named \"{}\"", asset.name));
    }
  }
  PackWriter writer(compress);
  for (const auto& [name, asset] : by_name) {
    if (const Result<> added = writer.Add(*asset); !added) return Failure(added.error());
  }
  return writer.Finish();
}

}  // namespace emberbox
