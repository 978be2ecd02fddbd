#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <system_error>
#include <utility>

#include "commands.h"
#include "depfile.h"
#include "emberbox/converters/export.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"
#include "play_options.h"
#include "session.h"

namespace emberbox::cli {
namespace {

namespace fs = std::filesystem;
using converters::AssetSource;
using converters::FileFormat;

/// One asset on its way to one output.
struct Conversion {
  AssetSource source;
  fs::path output;
  converters::OpenedAsset opened;
  std::optional<std::vector<OutputFile>> files;
};

AssetKind KindOf(const AssetSource& source) {
  if (!source.pack) return *source.format->kind;
  return std::ranges::lower_bound(source.pack->entries(), source.name, {}, &PackEntry::name)->kind;
}

class ConvertCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "convert"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Convert a file, or a batch of them, to another format";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positionals(
        "IN", paths_, "Files, packs, folders or @LISTFILE; an image after a model is its texture");
    arguments.Text("-o,--output", "OUT", output_, "The file to write, or with --to a folder", true);
    const auto read_format = [this](const std::string& name) {
      to_ = converters::FindFormat(name);
      if (to_ == nullptr || !to_->writable())
        throw NotOneOf(name, converters::WritableFormatNames());
    };
    arguments.Option("--to", "FORMAT", read_format,
                     fmt::format("Write: {}", fmt::join(converters::WritableFormatNames(), ", ")));
    play_.Declare(arguments);
    arguments.Number("--scale", "FACTOR", scale_, 1e-4, 1e4,
                     "Meshes: units to the metre (default 1)");
    arguments.Choice("--forward", "AXIS", forward_, {"+z", "-z"},
                     "Meshes: the way that the model faces");
    arguments.Number("--duration", "SECONDS", duration_, 0.001, 600,
                     "glTF: how much to bake of a clip that has no length");
    arguments.Flag("--skinned", skinned_,
                   "glTF: one skinned mesh, in place of a mesh on each node");
    depfile_.Declare(arguments);
  }

  void Run(Session& session) override {
    const fs::path output = OutputPath(output_);
    std::error_code error;
    const bool is_folder = !output.has_filename() || fs::is_directory(output, error);
    const FileFormat* by_name = is_folder ? nullptr : converters::FormatOfPath(output);
    if (to_ == nullptr && (by_name == nullptr || !by_name->writable())) {
      throw UsageError(
          fmt::format("cannot tell what to write to {}; give it the extension of one "
                      "of {}, or name one with --to",
                      Quote(output_), fmt::join(converters::WritableFormatNames(), ", ")));
    }
    if (to_ == nullptr) to_ = by_name;
    session.load_options().require_textures = to_->is_pack();

    const converters::Inputs inputs = session.Find(paths_, {.skip = output, .companions = true});
    const bool several = play_.asset().empty() && (inputs.has_folder || inputs.assets.size() > 1);
    if (is_folder || (by_name == nullptr && (several || !output.has_extension()))) {
      return ConvertBatch(inputs, output, session);
    }
    if (inputs.failures > 0) return;
    if (play_.asset().empty() && inputs.assets.front().path != inputs.assets.back().path) {
      throw UsageError(
          fmt::format("{} cannot become one file; give a folder and --to, or use \"pack\"",
                      Count(inputs.assets.size(), "asset")));
    }
    ConvertOne(inputs, output, session);
  }

 private:
  void Prepare(Conversion& conversion, Diagnostics& diagnostics) const {
    if (!conversion.opened.asset) return;
    const converters::ExportOptions options{.format = to_,
                                            .player = play_.Resolve(*conversion.opened.asset),
                                            .time = play_.time().value_or(0),
                                            .duration = duration_,
                                            .scale = static_cast<float>(scale_),
                                            .face_minus_z = forward_ == "-z",
                                            .skinned = skinned_};
    conversion.files = PrepareExport(conversion.opened, conversion.output, options, diagnostics);
  }

  std::optional<AssetSource> Choose(const converters::Inputs& inputs, Session& session) const {
    return ChooseAsset(inputs, play_.asset(), PathFromUtf8(paths_.front()), session.diagnostics());
  }

  void ConvertOne(const converters::Inputs& inputs, const fs::path& output,
                  Session& session) const {
    const std::optional<AssetSource> source = Choose(inputs, session);
    if (!source) return;
    Conversion conversion{*source, output, session.Open(*source, session.diagnostics())};
    Prepare(conversion, session.diagnostics());
    if (!conversion.files) return;
    std::vector<fs::path> read = inputs.listings;
    std::ranges::copy(conversion.opened.dependencies, std::back_inserter(read));
    depfile_.WriteWith(std::move(*conversion.files), {&output, 1}, read, session);
  }

  /// Leaves out what the format cannot hold, and reports two assets that want one output.
  std::vector<Conversion> Plan(std::span<const AssetSource> sources, const fs::path& folder,
                               std::size_t& clashes, Session& session) const {
    std::vector<Conversion> plan;
    std::map<std::string, fs::path> owners;
    for (const AssetSource& source : sources) {
      if (!to_->Holds(KindOf(source))) continue;
      const fs::path output = (folder / converters::PathBelow(source.name)).concat(to_->extension);
      const auto [owner, is_new] = owners.try_emplace(PathToUtf8(output), source.path);
      if (is_new) {
        plan.push_back({source, output});
      } else {
        ++clashes;
        session.diagnostics().Add(
            FileError(source.path, fmt::format("its output, {}, is also that of {}", owner->first,
                                               PathToUtf8(owner->second))));
      }
    }
    return plan;
  }

  void ConvertBatch(const converters::Inputs& inputs, const fs::path& folder,
                    Session& session) const {
    std::vector<AssetSource> sources = inputs.assets;
    if (!play_.asset().empty()) {
      const std::optional<AssetSource> chosen = Choose(inputs, session);
      if (!chosen) return;
      sources = {*chosen};
    }
    std::size_t clashes = 0;
    std::vector<Conversion> plan = Plan(sources, folder, clashes, session);
    const std::size_t skipped = sources.size() - plan.size() - clashes;
    if (plan.empty() && skipped > 0) {
      session.diagnostics().Add(
          {.file = paths_.front(),
           .message = fmt::format("nothing here can be written as {}", to_->name)});
    }

    converters::ProtectedFiles protected_files;
    for (const AssetSource& source : inputs.assets) protected_files.Add(source.path);
    const fs::path depfile = converters::FileIdentity(depfile_.path());
    converters::ProtectedFiles written;
    std::vector<fs::path> outputs;
    std::vector<fs::path> read = inputs.listings;
    const auto work = [&](std::size_t i, Diagnostics& diagnostics) {
      plan[i].opened = session.Open(plan[i].source, diagnostics);
      Prepare(plan[i], diagnostics);
    };
    const auto finish = [&](std::size_t i, Diagnostics& diagnostics) {
      Conversion conversion = std::move(plan[i]);
      std::ranges::copy(conversion.opened.dependencies, std::back_inserter(read));
      const auto is_taken = [&](const OutputFile& file) { return written.Contains(file.path); };
      // Another thread's asset took one of the names meanwhile. This time it will be seen.
      if (conversion.files && std::ranges::any_of(*conversion.files, is_taken)) {
        Prepare(conversion, diagnostics);
      }
      if (!conversion.files) return;
      for (const OutputFile& file : *conversion.files) {
        protected_files.CheckOutput(file.path, diagnostics);
        if (is_taken(file))
          diagnostics.Add(FileError(file.path, "two assets would write this file"));
        if (!depfile_.path().empty() && converters::FileIdentity(file.path) == depfile)
          diagnostics.Add(FileError(file.path, "cannot write: --depfile has this name too"));
      }
      if (session.Fails(diagnostics) || !WriteUninterrupted(*conversion.files, diagnostics)) return;
      for (const OutputFile& file : *conversion.files) written.Add(file.path);
      outputs.push_back(conversion.output);
    };
    const std::size_t failed =
        session.ForEach(plan.size(), work, finish) + clashes + inputs.failures;
    depfile_.WriteWith({}, outputs, read, session);

    std::string summary =
        fmt::format("Converted {} to {} in {}", Count(outputs.size(), "asset"), to_->name, output_);
    if (failed > 0) summary += fmt::format("; {} failed", failed);
    if (skipped > 0) summary += fmt::format("; skipped {} that it cannot hold", skipped);
    session.Print(summary + "\n");
  }

  std::vector<std::string> paths_;
  std::string output_;
  const FileFormat* to_ = nullptr;
  PlayArguments play_;
  double scale_ = 1;
  std::string forward_ = "+z";
  double duration_ = 0;
  bool skinned_ = false;
  Depfile depfile_;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() { return std::make_unique<ConvertCommand>(); }

}  // namespace emberbox::cli
