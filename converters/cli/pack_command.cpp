#include <fmt/core.h>

#include <map>
#include <utility>

#include "commands.h"
#include "depfile.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/text.h"
#include "session.h"

namespace emberbox::cli {
namespace {

namespace fs = std::filesystem;
using converters::AssetSource;

/// Reports each name that two files claim. One file that is given twice is packed once.
std::vector<AssetSource> WithoutClashes(std::vector<AssetSource> sources,
                                        Diagnostics& diagnostics) {
  std::map<std::string, fs::path> owners;
  std::vector<AssetSource> kept;
  for (AssetSource& source : sources) {
    const auto [owner, is_new] = owners.try_emplace(source.name, source.path);
    if (is_new) {
      kept.push_back(std::move(source));
    } else if (converters::FileIdentity(owner->second) != converters::FileIdentity(source.path)) {
      diagnostics.Add(
          FileError(source.path, fmt::format("its name in the pack, {}, is also that of {}",
                                             Quote(source.name), PathToUtf8(owner->second))));
    }
  }
  return kept;
}

class PackCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "pack"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Build a pack for a game from files or folders";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positionals("PATH", paths_, "Files, packs, folders or @LISTFILE");
    arguments.Text("-o,--output", "X.ebpack", output_, "The pack to write", true);
    arguments.Flag("--compress", compress_, "Compress it with zstd");
    depfile_.Declare(arguments);
  }

  void Run(Session& session) override {
    session.load_options().require_textures = true;
    converters::Inputs inputs = session.Find(paths_);
    const std::vector<AssetSource> sources =
        WithoutClashes(std::move(inputs.assets), session.diagnostics());
    std::vector<converters::OpenedAsset> opened(sources.size());
    session.ForEach(sources.size(), [&](std::size_t i, Diagnostics& diagnostics) {
      opened[i] = session.Open(sources[i], diagnostics);
    });
    if (session.failed()) return;

    std::vector<Asset> assets;
    std::vector<fs::path> read = std::move(inputs.listings);
    for (const converters::OpenedAsset& each : opened) {
      assets.push_back(*each.asset);
      read.insert(read.end(), each.dependencies.begin(), each.dependencies.end());
    }
    const fs::path output = PathFromUtf8(output_);
    Result<Bytes> bytes = WritePack(assets, compress_);
    if (!bytes) return session.diagnostics().Add(FileError(output, bytes.error()));
    const std::size_t size = bytes->size();
    std::vector<OutputFile> files;
    files.push_back({output, std::move(*bytes)});
    if (!depfile_.WriteWith(std::move(files), {&output, 1}, read, session)) return;
    session.Print(fmt::format("Packed {} into {} ({})\n", Count(assets.size(), "asset"), output_,
                              Count(size, "byte")));
  }

 private:
  std::vector<std::string> paths_;
  std::string output_;
  bool compress_ = false;
  Depfile depfile_;
};

}  // namespace

std::unique_ptr<Command> MakePackCommand() { return std::make_unique<PackCommand>(); }

}  // namespace emberbox::cli
