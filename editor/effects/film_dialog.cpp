#include "effects/film_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QSpinBox>

#include "document/strings.h"
#include "effects/output_dialog.h"
#include "emberbox/converters/export.h"
#include "panels/widgets.h"
#include "pictures/film.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

using pictures::FilmOptions;

QSpinBox* MakeCount(const char* name, int value, int most, const QString& suffix = {}) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setRange(1, most);
  box->setValue(value);
  box->setSuffix(suffix);
  return box;
}

QDoubleSpinBox* MakeSeconds(const char* name, double value, double least) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(name);
  box->setRange(least, 600);
  box->setSingleStep(0.1);
  box->setValue(value);
  box->setSuffix(QObject::tr(" s"));
  return box;
}

QWidget* Pair(QWidget* first, const QString& between, QWidget* second) {
  auto* row = new QWidget;
  QBoxLayout* line = Across(row);
  line->setSpacing(8);
  line->addWidget(first, 1);
  line->addWidget(MakeNote(between));
  line->addWidget(second, 1);
  return row;
}

/// The rows that flipbooks and GIFs share.
class FilmRows {
 public:
  FilmRows(QFormLayout& form, const Document& document, int side, bool clear) {
    const Playback& playback = document.playback();
    const Timing& timing = playback.timing();
    // An endless effect is filmed once it is in full swing.
    const bool endless = !timing.ends && document.kind() == AssetKind::kEffect;
    const Playback::Range range =
        playback.range().value_or(endless ? Playback::Range{timing.duration, timing.duration + 2}
                                          : Playback::Range{0, timing.duration});
    width_ = MakeCount("film_width", side, 4096, QObject::tr(" px"));
    height_ = MakeCount("film_height", side, 4096, QObject::tr(" px"));
    start_ = MakeSeconds("film_start", range.from, 0);
    duration_ = MakeSeconds("film_duration", range.to - range.from, 0.02);
    view_->addItems(
        {QObject::tr("As in the viewport"), QObject::tr("The front"), QObject::tr("Above")});
    view_->setCurrentIndex(clear ? 1 : 0);
    clear_->setChecked(clear);
    scenery_->setChecked(!clear);
    form.addRow(QObject::tr("Frame size"), Pair(width_, "×", height_));
    form.addRow(QObject::tr("From"), Pair(start_, QObject::tr("for"), duration_));
    form.addRow(QObject::tr("Seen from"), view_);
    form.addRow(QString(), Pair(clear_, {}, scenery_));
  }

  [[nodiscard]] QDoubleSpinBox* duration() const { return duration_; }
  [[nodiscard]] QSize size() const { return {width_->value(), height_->value()}; }

  [[nodiscard]] FilmOptions Read(const Shell& shell, const OrbitCamera& camera) const {
    FilmOptions options{.time = start_->value(), .duration = duration_->value()};
    const std::array<pictures::Angle, 3> angles{
        {{{}, camera.yaw, camera.pitch, camera.orthographic}, {{}, 0, 0, true}, {{}, 0, 90, true}}};
    options.camera.angles = {angles.at(view_->currentIndex())};
    options.camera.fit.aspect = static_cast<double>(width_->value()) / height_->value();
    options.look = {.width = width_->value(),
                    .height = height_->value(),
                    .background = clear_->isChecked() ? Vec4{} : shell.view().look().background,
                    .scenery = scenery_->isChecked()};
    return options;
  }

 private:
  QSpinBox* width_;
  QSpinBox* height_;
  QDoubleSpinBox* start_;
  QDoubleSpinBox* duration_;
  QComboBox* view_ = new QComboBox;
  QCheckBox* clear_ = new QCheckBox(QObject::tr("Transparent"));
  QCheckBox* scenery_ = new QCheckBox(QObject::tr("With the stage"));
};

Result<pictures::Film> Shoot(pictures::Shot shot, const FilmOptions& options,
                             QOffscreenSurface& surface) {
  QOpenGLContext context;
  if (!context.create() || !context.makeCurrent(&surface))
    return Failure("there is no OpenGL to draw with");
  std::string error;
  const std::unique_ptr<Preview> preview = Preview::Create(
      [&](const char* name) { return reinterpret_cast<void*>(context.getProcAddress(name)); },
      error);
  if (!preview) return Failure(error);
  return pictures::MakeFilm({&shot, 1}, options, *preview);
}

void StartFilm(Shell& shell, const Document& document, const std::filesystem::path& file,
               const FilmOptions& options) {
  // A surface is made and deleted on the window's thread, whichever thread draws on it.
  const std::shared_ptr<QOffscreenSurface> surface(
      new QOffscreenSurface, [](QOffscreenSurface* done) { done->deleteLater(); });
  surface->create();
  const auto work = [=, opened = document.opened(),
                     play = document.playback().options()](Job& job) {
    std::optional<Player> player = converters::MakePlayer(opened, play, job.diagnostics());
    if (!player ||
        !converters::ProtectedFiles(opened.dependencies).CheckOutput(file, job.diagnostics()))
      return;
    FilmOptions watched = options;
    watched.progress = [&job](double share) {
      job.Report(share);
      return !job.cancelled();
    };
    Result<pictures::Film> film = Shoot({{}, *std::move(player), play, {}}, watched, *surface);
    if (!film) return job.diagnostics().Add(FileError(file, film.error()));
    const OutputFile output{file, std::move(film->file)};
    if (!job.cancelled()) WriteFiles({&output, 1}, job.diagnostics());
  };
  const QString name = FromPath(file.filename());
  shell.RunJob(QObject::tr("Drawing %1").arg(name), work,
               [&shell, name] { shell.Say(QObject::tr("Wrote %1").arg(name)); });
}

}  // namespace

void BakeFlipbook(Shell& shell, Document& document) {
  OutputDialog dialog(&shell, document, QObject::tr("Bake Flipbook"), QObject::tr("Bake"),
                      "_flipbook.png");
  QSpinBox* columns = MakeCount("film_columns", 4, 64, QObject::tr(" across"));
  QSpinBox* rows = MakeCount("film_rows", 4, 64, QObject::tr(" down"));
  dialog.form().addRow(QObject::tr("Frames"), Pair(columns, "×", rows));
  const FilmRows film(dialog.form(), document, 128, true);
  QLabel* summary = MakeNote({});
  dialog.form().addRow(QString(), summary);
  const auto summarize = [&] {
    summary->setText(
        QObject::tr("A sheet of %L1 × %L2 px, to play at %L3 frames a second")
            .arg(columns->value() * film.size().width())
            .arg(rows->value() * film.size().height())
            .arg(columns->value() * rows->value() / film.duration()->value(), 0, 'g', 4));
  };
  summarize();
  const QObject link;
  for (const QSpinBox* box : dialog.findChildren<QSpinBox*>()) {
    QObject::connect(box, &QSpinBox::valueChanged, &link, summarize);
  }
  QObject::connect(film.duration(), &QDoubleSpinBox::valueChanged, &link, summarize);

  const std::optional<std::filesystem::path> file = dialog.Ask();
  if (!file) return;
  FilmOptions options = film.Read(shell, document.camera());
  options.kind = FilmOptions::Kind::kFlipbook;
  options.columns = columns->value();
  options.rows = rows->value();
  options.camera.fit.fill = 0.94;  // A game shows the whole of each frame.
  options.camera.fit.strays = 0;
  StartFilm(shell, document, *file, options);
}

void RecordGif(Shell& shell, Document& document) {
  OutputDialog dialog(&shell, document, QObject::tr("Record GIF"), QObject::tr("Record"), ".gif");
  const FilmRows film(dialog.form(), document, 384, false);
  QSpinBox* rate = MakeCount("film_rate", 25, 50, QObject::tr(" a second"));
  auto* turntable = new QCheckBox(QObject::tr("Turn once round"));
  dialog.form().addRow(QObject::tr("Frames"), Pair(rate, {}, turntable));
  const std::optional<std::filesystem::path> file = dialog.Ask();
  if (!file) return;
  FilmOptions options = film.Read(shell, document.camera());
  options.kind = FilmOptions::Kind::kAnimation;
  options.rate = rate->value();
  options.camera.turntable = turntable->isChecked();
  StartFilm(shell, document, *file, options);
}

}  // namespace emberbox::editor
