#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <system_error>
#include <utility>

#include "commands.h"
#include "depfile.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/image_cache.h"
#include "emberbox/internal/text.h"
#include "file_watch.h"
#include "id_header.h"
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

bool Holds(const fs::path& path, ByteView bytes) {
  const Result<Bytes> old = ReadFile(path);
  return old && std::ranges::equal(*old, bytes);
}

/// What "pack -o *.model.json" would write over.
bool IsOtherAsset(const fs::path& path) {
  const converters::FileFormat* format = converters::FormatOfPath(path);
  std::error_code error;
  Diagnostics ignored;
  return format != nullptr && !format->is_pack() && fs::is_regular_file(path, error) &&
         !Pack::Open(path, ignored);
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
    arguments.Text("--header", "X.h", header_,
                   "Also write a C header of the assets' ids and names");
    arguments.Text("--prefix", "WORD", prefix_,
                   "What those start with (default: the pack's file name)");
    arguments.Flag("--watch", watch_, "Keep running, and build again whenever an input changes");
    depfile_.Declare(arguments);
  }

  void Run(Session& session) override {
    CheckHeaderOptions();
    if (const fs::path output = OutputPath(output_); IsOtherAsset(output)) {
      return session.diagnostics().Add(
          FileError(output, "cannot write: it is not a pack; give -o a name that ends in .ebpack"));
    }
    session.load_options().require_textures = true;
    session.load_options().images = std::make_shared<ImageCache>();
    if (watch_) return Watch(session);
    Build(session);
  }

 private:
  void CheckHeaderOptions() {
    if (header_.empty() && !prefix_.empty()) throw UsageError("--prefix needs --header");
    if (header_.empty()) return;
    for (const fs::path& other : {PathFromUtf8(output_), depfile_.path()}) {
      if (converters::FileIdentity(other) == converters::FileIdentity(PathFromUtf8(header_))) {
        throw UsageError("--header names another of the outputs");
      }
    }
    prefix_ = MacroWord(prefix_.empty() ? PathToUtf8(PathFromUtf8(output_).stem()) : prefix_);
    if (prefix_.empty() || prefix_[0] < 'A') prefix_.insert(0, "PACK");
  }

  void Watch(Session& session) {
    FileWatch watch(std::array{PathFromUtf8(output_), PathFromUtf8(header_), depfile_.path()});
    for (FileWatch::Paths changed;;) {
      std::erase_if(compiled_, [&](const auto& entry) {
        return std::ranges::any_of(entry.second.dependencies,
                                   [&](const fs::path& path) { return changed.contains(path); });
      });
      // A file that is new or gone can change what other files' names lead to.
      std::error_code error;
      if (std::ranges::any_of(changed, [&](auto& path) { return fs::is_directory(path, error); })) {
        compiled_.clear();
      }
      Build(session);
      if (session.failed()) session.Print(fmt::format("{} is left as it was\n", output_));
      if (changed.empty()) session.Print("Watching for changes; Ctrl+C stops\n");
      session.Restart();
      changed = watch.Wait({read_.begin(), read_.end()});
      if (changed.empty()) return;
    }
  }

  /// Compiles those that the last build has not. Any that fail are left out.
  std::vector<Asset> Compile(std::span<const AssetSource> sources, Session& session) {
    std::vector<Asset> assets;
    std::vector<converters::OpenedAsset> opened(sources.size());
    std::map<std::string, converters::OpenedAsset> kept;
    const auto work = [&](std::size_t i, Diagnostics& diagnostics) {
      const auto known = compiled_.find(sources[i].name);
      const bool reuse = known != compiled_.end() && known->second.path == sources[i].path;
      opened[i] = reuse ? known->second : session.Open(sources[i], diagnostics);
    };
    const auto finish = [&](std::size_t i, Diagnostics& diagnostics) {
      converters::OpenedAsset each = std::move(opened[i]);
      read_.insert(read_.end(), each.dependencies.begin(), each.dependencies.end());
      if (session.Fails(diagnostics) || !each.asset) return;
      assets.push_back(*each.asset);
      if (watch_) kept.emplace(sources[i].name, std::move(each));
    };
    session.ForEach(sources.size(), work, finish);
    compiled_ = std::move(kept);
    return assets;
  }

  void Build(Session& session) {
    depfile_.Restart();
    converters::Inputs inputs = session.Find(paths_);
    read_ = std::move(inputs.listings);
    for (const AssetSource& source : inputs.assets) read_.push_back(source.path);
    const std::vector<AssetSource> sources =
        WithoutClashes(std::move(inputs.assets), session.diagnostics());
    const std::vector<Asset> assets = Compile(sources, session);
    const std::string header =
        header_.empty() ? "" : IdHeader(sources, prefix_, session.diagnostics());
    if (session.failed()) return;

    const fs::path output = PathFromUtf8(output_);
    Result<Bytes> bytes = WritePack(assets, compress_);
    if (!bytes) return session.diagnostics().Add(FileError(output, bytes.error()));
    const std::size_t size = bytes->size();
    std::vector<OutputFile> files;
    // Left alone, the header recompiles no code, and the pack makes no running game reload.
    if (!header.empty() && !Holds(PathFromUtf8(header_), AsBytes(header))) {
      files.push_back({PathFromUtf8(header_), Bytes(header.begin(), header.end())});
    }
    const bool is_same = watch_ && Holds(output, *bytes);
    if (!is_same) files.push_back({output, std::move(*bytes)});
    if (!depfile_.WriteWith(std::move(files), {&output, 1}, read_, session)) return;
    session.Print(is_same ? fmt::format("{} is up to date\n", output_)
                          : fmt::format("Packed {} into {} ({})\n", Count(assets.size(), "asset"),
                                        output_, Count(size, "byte")));
  }

  std::vector<std::string> paths_;
  std::string output_;
  std::string header_;
  std::string prefix_;
  bool compress_ = false;
  bool watch_ = false;
  Depfile depfile_;

  // Of the last build.
  std::vector<fs::path> read_;
  std::map<std::string, converters::OpenedAsset> compiled_;  // By name; only under --watch.
};

}  // namespace

std::unique_ptr<Command> MakePackCommand() { return std::make_unique<PackCommand>(); }

}  // namespace emberbox::cli
