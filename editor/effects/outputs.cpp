#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <map>

#include "document/strings.h"
#include "effects/film_dialog.h"
#include "effects/install.h"
#include "effects/output_dialog.h"
#include "emberbox/converters/export.h"
#include "emberbox/internal/asset_io.h"
#include "shell/icons.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;

void SayWhenDone(Shell& shell, const fs::path& file, std::function<void(Job&)> work) {
  const QString name = FromPath(file.filename());
  shell.RunJob(QObject::tr("Writing %1").arg(name), std::move(work),
               [&shell, name] { shell.Say(QObject::tr("Wrote %1").arg(name)); });
}

QListWidget* ListOf(const Diagnostics& losses) {
  auto* list = new QListWidget;
  list->setObjectName("losses");
  list->setWordWrap(true);
  list->setSpacing(2);
  list->setSelectionMode(QAbstractItemView::NoSelection);
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list->setMinimumSize(540, 220);
  for (const Diagnostic& loss : losses.all()) {
    const QString place = loss.line > 0 ? QObject::tr(" (line %1)").arg(loss.line) : QString();
    new QListWidgetItem(MakeIcon(loss.severity == Severity::kError ? Icon::kError : Icon::kWarning),
                        FromUtf8(loss.message) + place, list);
  }
  return list;
}

/// Says what the format cannot hold, before anything is written.
void ExportTo(Shell& shell, Document& document, const converters::FileFormat& format,
              const QString& game) {
  const converters::ExportOptions options{.format = &format};
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
  const converters::OpenedAsset opened = document.opened();
  Diagnostics losses;
  const fs::path trial =
      document.location().path.parent_path() / ("trial" + std::string(format.extension));
  std::ignore = converters::PrepareExport(opened, trial, options, losses);

  OutputDialog dialog(&shell, document, QObject::tr("Export to %1").arg(game),
                      QObject::tr("Export"), FromUtf8(format.extension));
  if (losses.all().empty()) {
    dialog.form().addRow(new QLabel(QObject::tr("%1 can play all of this effect.").arg(game)));
  } else {
    dialog.form().addRow(new QLabel(QObject::tr("What is lost or changed in %1:").arg(game)));
    dialog.form().addRow(ListOf(losses));
  }
  const std::optional<fs::path> file = dialog.Ask();
  if (!file) return;
  SayWhenDone(shell, *file, [=](Job& job) {
    Diagnostics problems;
    const auto files = converters::PrepareExport(opened, *file, options, problems);
    for (const Diagnostic& problem : problems.all()) {
      if (problem.severity == Severity::kError)
        job.diagnostics().Add(problem);  // The rest were shown.
    }
    if (files && !job.cancelled()) WriteFiles(*files, job.diagnostics());
  });
}

std::vector<converters::OpenedAsset> OpenFolder(const fs::path& folder, LoadOptions load,
                                                Job& job) {
  load.require_textures = true;
  const std::string argument = PathToUtf8(folder);
  const converters::Inputs inputs = converters::FindAssets({&argument, 1}, {}, job.diagnostics());
  std::vector<converters::OpenedAsset> opened;
  for (const converters::AssetSource& source : inputs.assets) {
    if (job.cancelled()) break;
    job.Report(static_cast<double>(opened.size()) / static_cast<double>(inputs.assets.size()));
    opened.push_back(converters::OpenAsset(source, load, job.diagnostics()));
  }
  return opened;
}

void WritePackOf(std::span<const converters::OpenedAsset> contents, const fs::path& file,
                 bool compress, Job& job) {
  Diagnostics& diagnostics = job.diagnostics();
  std::vector<Asset> assets;
  std::map<std::string, fs::path> owners;
  for (const converters::OpenedAsset& opened : contents) {
    if (!opened.asset) continue;
    const Asset& asset = assets.emplace_back(*opened.asset);
    if (const auto [owner, is_new] = owners.try_emplace(asset.name, opened.path); !is_new) {
      diagnostics.Add(FileError(
          opened.path, "its name in the pack is also that of " + PathToUtf8(owner->second)));
    }
    for (const TexturePtr& texture :
         asset.model ? asset.model->textures() : asset.effect->textures()) {
      if (texture->placeholder)
        diagnostics.Add(FileError(opened.path, "the texture \"" + texture->name + "\" is missing"));
    }
    converters::ProtectedFiles(opened.dependencies).CheckOutput(file, diagnostics);
  }
  if (diagnostics.error_count() > 0 || job.cancelled()) return;
  Result<Bytes> bytes = WritePack(assets, compress);
  if (!bytes) return diagnostics.Add(FileError(file, bytes.error()));
  const OutputFile output{file, *std::move(bytes)};
  if (!job.cancelled()) WriteFiles({&output, 1}, diagnostics);
}

void BuildPack(Shell& shell, Document& document) {
  const fs::path source = document.location().path;
  std::error_code ignored;
  OutputDialog dialog(&shell, document, QObject::tr("Build Pack"), QObject::tr("Build"), ".ebpack");
  auto* scope = new QComboBox;
  scope->setObjectName("pack_contents");
  scope->addItem(QObject::tr("%1 alone").arg(document.title()));
  if (fs::exists(source, ignored)) {
    scope->addItem(QObject::tr("Every model and effect in “%1”")
                       .arg(FromPath(source.parent_path().filename())));
  }
  scope->setToolTip(
      QObject::tr("Textures, child effects and what a model wears go with it. Open files are "
                  "packed as you see them, saved or not."));
  auto* compress = new QCheckBox(QObject::tr("Compress it"));
  dialog.form().addRow(QObject::tr("Contents"), scope);
  dialog.form().addRow(QString(), compress);
  const std::optional<fs::path> file = dialog.Ask();
  if (!file) return;

  SayWhenDone(shell, *file,
              [=, whole = scope->currentIndex() == 1, zstd = compress->isChecked(),
               load = document.load_options(), opened = document.opened()](Job& job) {
                std::vector<converters::OpenedAsset> contents{opened};
                if (whole) contents = OpenFolder(source.parent_path(), load, job);
                WritePackOf(contents, *file, zstd, job);
              });
}

}  // namespace

void InstallOutputs(Shell& shell) {
  const QString menu = QObject::tr("File/Publish");
  const auto can_draw = [&shell](const Document& document) {
    return shell.view().failure().isEmpty() && !document.has_errors();
  };
  shell.AddCommand({.id = "bake_flipbook",
                    .menu = menu,
                    .text = QObject::tr("Bake &Flipbook…"),
                    .help = QObject::tr("Draws the frames side by side in one PNG."),
                    .run = [&shell](Document& document) { BakeFlipbook(shell, document); },
                    .enabled = can_draw});
  shell.AddCommand({.id = "record_gif",
                    .menu = menu,
                    .text = QObject::tr("Record &GIF…"),
                    .run = [&shell](Document& document) { RecordGif(shell, document); },
                    .enabled = can_draw});
  for (const auto& [name, game] :
       {std::pair("bedrock-particle", "Bedrock"), {"luanti", "Luanti"}}) {
    const converters::FileFormat* format = converters::FindFormat(name);
    const QString title = game;
    shell.AddCommand({.id = "export_" + title.toLower(),
                      .menu = menu,
                      .text = QObject::tr("Export to &%1…").arg(title),
                      .workspaces = kEffectSpace,
                      .run = [&shell, format, title](
                                 Document& document) { ExportTo(shell, document, *format, title); },
                      .enabled =
                          [format](const Document& document) {
                            return format->writable() && !document.has_errors();
                          }});
  }
  shell.AddCommand({.id = "build_pack",
                    .menu = menu,
                    .text = QObject::tr("Build &Pack…"),
                    .keys = QKeySequence("Ctrl+B"),
                    .help = QObject::tr("Compiles assets into the one file that a game loads."),
                    .run = [&shell](Document& document) { BuildPack(shell, document); },
                    .enabled = [](const Document& document) { return !document.has_errors(); }});
}

}  // namespace emberbox::editor
