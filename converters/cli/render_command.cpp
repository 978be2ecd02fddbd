#include "render_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "emberbox/headless_gl.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"
#include "pictures/film.h"
#include "pictures/uv_template.h"
#include "play_options.h"
#include "render_options.h"
#include "session.h"

namespace emberbox::cli {
namespace {

using converters::AssetSource;
using converters::OpenedAsset;
using pictures::Shot;

bool Takes(const Asset& asset, const std::string& name, const std::string& value) {
  PlayerOptions alone;
  alone.settings.emplace_back(name, value);
  Diagnostics ignored;
  return Player::Create(asset, alone, ignored).has_value();
}

void Warn(const std::filesystem::path& path, std::string message, Diagnostics& diagnostics) {
  Diagnostic warning = FileError(path, std::move(message));
  warning.severity = Severity::kWarning;
  diagnostics.Add(std::move(warning));
}

class RenderCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "render"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Draw a picture, an animation, a flipbook or a contact sheet, with no display";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positionals("FILE", files_,
                          "A model or an effect; a folder, a pack or several give a contact sheet");
    arguments.Text("-o,--output", "OUT", output_, "The .png or .gif to write", true);
    render_.Declare(arguments);
    play_.Declare(arguments);
    play_.DeclareStage(arguments);
    play_.PreferPreviewStage();
  }

  void Run(Session& session) override {
    const std::filesystem::path output = PathFromUtf8(output_);
    render_.Check(output);
    const std::vector<AssetSource> sources = FindSources(session);
    if (session.failed()) return;
    if (render_.uv_template()) return WriteTemplate(sources, output, session);
    pictures::FilmOptions options = render_.Resolve(output, contact_);
    options.time = play_.time();

    std::vector<OpenedAsset> opened(sources.size());
    session.ForEach(sources.size(), [&](std::size_t i, Diagnostics& diagnostics) {
      opened[i] = session.Open(sources[i], diagnostics);
    });
    if (session.failed()) return;
    std::vector<Shot> shots;
    std::vector<std::filesystem::path> inputs;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      AddShot(sources[i].name, opened[i], shots, session.diagnostics());
      inputs.insert(inputs.end(), opened[i].dependencies.begin(), opened[i].dependencies.end());
    }
    for (const auto& [option, taken] : taken_) {
      if (taken) continue;
      session.diagnostics().Add(FileError(PathFromUtf8(files_[0]), "no asset takes " + option));
    }
    if (session.failed()) return;

    Result<pictures::Film> film = Shoot(shots, options);
    if (!film) return session.diagnostics().Add(FileError(output, film.error()));
    for (std::size_t i = 0; i < shots.size(); ++i) {
      if (shots[i].is_blank()) WarnOfBlank(shots[i], opened[i].path, session.diagnostics());
    }
    std::vector<OutputFile> files;
    files.push_back({output, std::move(film->file)});
    if (options.kind == pictures::FilmOptions::Kind::kFlipbook) {
      const std::string data =
          DescribeFlipbook(PathToUtf8(output.filename()), *film, shots[0], options);
      files.push_back({std::filesystem::path(output).replace_extension(".flipbook.json"),
                       {data.begin(), data.end()}});
    }
    if (session.Write(files, inputs)) session.Print(Describe(*film, shots.size()));
  }

 private:
  std::vector<AssetSource> FindSources(Session& session) {
    converters::Inputs found = session.Find(files_);
    const std::filesystem::path first = PathFromUtf8(files_[0]);
    if (play_.asset().empty() || session.failed()) {
      contact_ = found.assets.size() > 1 || found.has_folder;
      return std::move(found.assets);
    }
    auto chosen = converters::ChooseAsset(found, play_.asset(), first, session.diagnostics());
    if (!chosen) return {};
    return {*std::move(chosen)};
  }

  void WriteTemplate(std::span<const AssetSource> sources, const std::filesystem::path& output,
                     Session& session) const {
    if (contact_) throw UsageError("--uv-template draws one model; give one file, or --asset");
    Diagnostics& diagnostics = session.diagnostics();
    const OpenedAsset opened = session.Open(sources.front(), diagnostics);
    if (!opened.asset) return;
    const std::optional<Player> player =
        MakePlayer(opened, play_.Resolve(*opened.asset), diagnostics);
    if (!player) return;
    Result<pictures::Picture> picture = DrawTemplate(*player);
    if (!picture) return diagnostics.Add(FileError(opened.path, picture.error()));
    const OutputFile file{output, EncodePng(MakeTexture({}, picture->width, picture->height,
                                                        std::move(picture->rgba)))};
    if (!session.Write({&file, 1}, opened.dependencies)) return;
    session.Print(Describe({.width = picture->width, .height = picture->height}, 1));
  }

  [[nodiscard]] Result<pictures::Picture> DrawTemplate(const Player& player) const {
    if (player.model() == nullptr) return Failure("this is an effect, which has no UV layout");
    const Model& model = *player.model()->model();
    if (const std::optional<std::uint32_t> material = model.FindMaterial(render_.material())) {
      const auto [width, height] = render_.template_size();
      return pictures::DrawUvTemplate(model, *material, width, height);
    }
    std::vector<std::string> names;
    for (const Material& material : model.materials()) names.emplace_back(material.name);
    return Failure("there is no material " + Quote(render_.material()) +
                   DidYouMean(render_.material(), names));
  }

  /// The assets of a contact sheet differ, so each takes only the options that it has.
  void DropForeignOptions(const Asset& asset, PlayerOptions& options,
                          std::vector<pictures::Sweep>& sweeps) {
    const bool has_clip = asset.model && asset.model->FindClip(options.clip);
    if (!options.clip.empty() && !Offer("--clip " + options.clip, has_clip)) options.clip.clear();
    std::erase_if(options.settings, [&](const auto& setting) {
      const auto& [key, value] = setting;
      return !Offer("--set " + key + "=" + value, Takes(asset, key, value));
    });
    std::erase_if(sweeps, [&](const pictures::Sweep& sweep) {
      return !Offer("--sweep " + sweep.name, Takes(asset, sweep.name, "0"));
    });
  }

  bool Offer(const std::string& option, bool taken) {
    taken_[option] |= taken;
    return taken;
  }

  void CheckFocus(const OpenedAsset& opened, Diagnostics& diagnostics) {
    const std::string& focus = render_.focus();
    if (focus.empty()) return;
    const ModelPtr& model = opened.asset->model;
    const bool found = model && model->FindPart(focus);
    if (contact_) {
      Offer("--focus " + focus, found);
    } else if (!found) {
      std::vector<std::string> names;
      for (const Part& part : model ? model->parts() : std::span<const Part>()) {
        names.emplace_back(part.name);
      }
      diagnostics.Add(
          FileError(opened.path, "there is no part " + Quote(focus) + DidYouMean(focus, names)));
    }
  }

  void AddShot(const std::string& label, const OpenedAsset& opened, std::vector<Shot>& shots,
               Diagnostics& diagnostics) {
    PlayerOptions options = play_.Resolve(*opened.asset);
    std::vector<pictures::Sweep> sweeps = render_.sweeps();
    if (contact_) DropForeignOptions(*opened.asset, options, sweeps);
    CheckFocus(opened, diagnostics);

    PlayerOptions first = options;
    for (const pictures::Sweep& sweep : sweeps) {
      first.settings.emplace_back(sweep.name, fmt::format("{}", sweep.from));
    }
    Diagnostics problems;
    std::optional<Player> player = Player::Create(*opened.asset, first, problems);
    for (Diagnostic problem : problems.all()) {
      problem.file = PathToUtf8(opened.path);
      diagnostics.Add(std::move(problem));
    }
    if (player)
      shots.emplace_back(label, *std::move(player), std::move(options), std::move(sweeps));
  }

  static Result<pictures::Film> Shoot(std::span<Shot> shots, const pictures::FilmOptions& options) {
    std::string error;
    const std::unique_ptr<HeadlessGl> context = HeadlessGl::Create(error);
    const std::unique_ptr<Preview> preview =
        context ? Preview::Create(context->loader(), error) : nullptr;
    if (!preview) return Failure(error);
    return pictures::MakeFilm(shots, options, *preview);
  }

  void WarnOfBlank(const Shot& shot, const std::filesystem::path& path,
                   Diagnostics& diagnostics) const {
    std::string message = "there is nothing to see of " + Quote(shot.label());
    if (shot.timing().telling > 0) {
      message += fmt::format(" at {:g} s; try --time {:.3g}", play_.time().value_or(0),
                             shot.timing().telling);
    }
    Warn(path, std::move(message), diagnostics);
  }

  [[nodiscard]] std::string Describe(const pictures::Film& film, std::size_t assets) const {
    std::string text = fmt::format("Wrote {}: {}x{} px", output_, film.width, film.height);
    if (contact_) text += ", " + Count(assets, "asset");
    if (film.duration > 0) {
      text += fmt::format(", {} in {:.4g} s", Count(film.frames, "frame"), film.duration);
    }
    return text + "\n";
  }

  std::vector<std::string> files_;
  std::string output_;
  RenderArguments render_;
  PlayArguments play_;
  bool contact_ = false;
  std::map<std::string, bool> taken_;  // For options as typed: whether any asset has them.
};

}  // namespace

std::unique_ptr<Command> MakeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace emberbox::cli
