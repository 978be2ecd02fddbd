#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "commands.h"
#include "emberbox/converters/export.h"
#include "emberbox/internal/text.h"
#include "session.h"

namespace emberbox::cli {
namespace {

namespace fs = std::filesystem;
using converters::AssetSource;

std::string_view LastStep(std::string_view name) { return name.substr(name.rfind('/') + 1); }

class NewCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "new"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Start a file from a shipped model or effect";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positional("TEMPLATE", template_, "One of the names that --list prints", false);
    arguments.Text("-o,--output", "FILE", output_,
                   "The file to make (default: named after the template)");
    arguments.Flag("--list", list_, "List the templates");
    arguments.Flag("--force", force_, "Replace the file if it exists");
  }

  void Run(Session& session) override {
    const std::vector<AssetSource> templates = converters::ShippedAssets();
    if (list_) return List(templates, session);
    if (template_.empty()) throw UsageError("TEMPLATE is required; --list shows them");
    const AssetSource* source = Choose(templates, session.diagnostics());
    if (source == nullptr) return;

    const fs::path output = OutputFor(*source);
    std::error_code error;
    if (!force_ && fs::exists(output, error)) {
      return session.diagnostics().Add(FileError(output, "it exists already; --force replaces it"));
    }
    const converters::OpenedAsset opened = session.Open(*source, session.diagnostics());
    if (!opened.asset) return;
    const converters::FileFormat* named = converters::FormatOfPath(output);
    const auto files = PrepareExport(
        opened, output, {.format = named != nullptr ? named : source->format, .copy_shipped = true},
        session.diagnostics());
    if (!files || !session.Write(*files, opened.dependencies)) return;
    for (const OutputFile& file : *files) {
      session.Print(fmt::format("Wrote {}\n", PathToUtf8(file.path)));
    }
  }

 private:
  static void List(std::span<const AssetSource> templates, Session& session) {
    std::vector<std::string> lines(templates.size());
    const auto describe = [&](std::size_t i, Diagnostics& /*diagnostics*/) {
      Diagnostics ignored;
      const AssetSource& source = templates[i];
      const std::optional<Asset> asset = session.Open(source, ignored).asset;
      const std::string_view description = !asset         ? ""
                                           : asset->model ? asset->model->description()
                                                          : asset->effect->description();
      lines[i] = Trim(fmt::format("{:<28} {:<7}{}", source.name,
                                  source.format->kind == AssetKind::kModel ? "model" : "effect",
                                  description.substr(0, description.find('\n'))));
    };
    session.ForEach(templates.size(), describe, [&](std::size_t i, Diagnostics& /*diagnostics*/) {
      session.Print(lines[i] + "\n");
    });
  }

  /// "fire" finds "presets/fire". The output's extension settles whether "slime" is the model.
  const AssetSource* Choose(std::span<const AssetSource> templates,
                            Diagnostics& diagnostics) const {
    std::string_view wanted = template_;
    for (const std::string_view prefix : {"emberbox:", "models/", "effects/"}) {
      if (wanted.starts_with(prefix)) wanted.remove_prefix(prefix.size());
    }
    const converters::FileFormat* format = converters::FormatOfPath(PathFromUtf8(output_));
    const auto rank = [&](const AssetSource& each) {
      if (each.name != wanted && LastStep(each.name) != wanted) return 0;
      const int fits = format == each.format ? 4 : 0;
      return fits + (each.name == wanted ? 3 : each.name.starts_with("presets/") ? 2 : 1);
    };
    const auto best = std::ranges::max_element(templates, {}, rank);
    if (best != templates.end() && rank(*best) > 0) return &*best;
    std::vector<std::string> names;
    for (const AssetSource& each : templates) {
      names.emplace_back(wanted.find('/') == std::string_view::npos ? LastStep(each.name)
                                                                    : each.name);
    }
    const std::string hint = DidYouMean(wanted, names);
    diagnostics.Add({.file = "emberbox",
                     .message = fmt::format("there is no template {}{}", Quote(template_),
                                            hint.empty() ? "; --list shows them" : hint)});
    return nullptr;
  }

  [[nodiscard]] fs::path OutputFor(const AssetSource& source) const {
    fs::path output = PathFromUtf8(output_);
    std::error_code error;
    if (!output.has_filename() || fs::is_directory(output, error)) {
      return output / source.path.filename();
    }
    return output.has_extension() ? output : output.concat(source.format->extension);
  }

  std::string template_;
  std::string output_;
  bool list_ = false;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeNewCommand() { return std::make_unique<NewCommand>(); }

}  // namespace emberbox::cli
