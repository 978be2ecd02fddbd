#include "panels/transport_bar.h"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QSlider>
#include <QToolButton>
#include <algorithm>

#include "document/strings.h"
#include "panels/widgets.h"
#include "shell/icon_pen.h"
#include "shell/icons.h"
#include "shell/shell.h"

namespace emberbox::editor {
namespace {

constexpr double kSliderSteps = 1000;  // To the second.

int SliderValue(double seconds) { return qRound(std::min(seconds * kSliderSteps, 1e9)); }

using Switch = std::function<bool(const Document&)>;

QAction* AddButton(Shell& shell, QBoxLayout& layout, Command command,
                   std::function<void(Playback&)> run) {
  command.menu = QObject::tr("Playback");
  command.run = [run = std::move(run)](Document& document) { run(document.playback()); };
  QAction* action = shell.AddCommand(std::move(command));
  layout.addWidget(MakeToolButton(action));
  return action;
}

}  // namespace

TransportBar::TransportBar(Shell& shell)
    : shell_(shell),
      clips_(new QComboBox),
      slider_(new QSlider(Qt::Horizontal)),
      clock_(MakeMenuButton([this](QMenu& menu) { AddLengths(menu); })),
      speed_(new QComboBox) {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(6, 4, 8, 4);
  layout->setSpacing(2);
  AddCommands(*layout);
  for (QWidget* widget : std::initializer_list<QWidget*>{clips_, slider_, clock_, speed_}) {
    layout->addSpacing(6);
    layout->addWidget(widget, widget == slider_ ? 1 : 0);
  }
  AddSeedCommands(*layout);

  clips_->setObjectName("clip");
  clips_->setToolTip(tr("The clip to play, on top of those that play by themselves"));
  clips_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  clips_->setMinimumContentsLength(10);
  clips_->setMinimumWidth(60);
  clips_->setMaxVisibleItems(24);
  connect(clips_, &QComboBox::activated, this,
          [this] { document()->PlayClip(clips_->currentData().toString().toStdString()); });

  slider_->setObjectName("time");
  slider_->setAccessibleName(tr("Time"));
  slider_->setSingleStep(10);
  slider_->setPageStep(250);
  connect(slider_, &QSlider::valueChanged, this, [this](int value) {
    playback().SetPlaying(false);
    playback().Seek(value / kSliderSteps);
  });
  connect(slider_, &QSlider::sliderPressed, this, [this] { playback().SetPlaying(false); });
  clock_->setObjectName("clock");
  clock_->setToolTip(tr("The time, and the length of the timeline. Click to change that."));

  speed_->setObjectName("speed");
  speed_->setToolTip(tr("Speed"));
  for (const double speed : {0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0}) {
    speed_->addItem(QStringLiteral("%L1×").arg(speed), speed);
  }
  connect(speed_, &QComboBox::activated, this,
          [this] { playback().SetSpeed(speed_->currentData().toDouble()); });
}

void TransportBar::AddCommands(QBoxLayout& layout) {
  const auto add = [&](const char* id, Icon icon, const QString& text, const char* keys, auto run,
                       const Switch& on = {}) {
    return AddButton(shell_, layout,
                     {.id = id,
                      .text = text,
                      .icon = MakeIcon(icon),
                      .keys = QKeySequence(keys),
                      .checked = std::move(on)},
                     run);
  };
  add("restart", Icon::kRestart, tr("&Restart"), "Home",
      [](Playback& playback) { playback.Seek(playback.range().value_or(Playback::Range()).from); });
  add("step_back", Icon::kStepBack, tr("Step &Back"), ",",
      [](Playback& playback) { playback.Step(-1); });
  play_ = add("play", Icon::kPlay, tr("&Play"), "Space",
              [](Playback& playback) { playback.SetPlaying(!playback.playing()); });
  add("step", Icon::kStep, tr("Step &Forward"), ".", [](Playback& playback) { playback.Step(1); });
  add(
      "loop", Icon::kLoop, tr("&Loop"), "Shift+L",
      [](Playback& playback) { playback.SetLooping(!playback.looping()); },
      [](const Document& document) { return document.playback().looping(); });
}

void TransportBar::AddSeedCommands(QBoxLayout& layout) {
  const QIcon die = MakeIcon([](IconPen& pen) {
    pen.painter().drawRoundedRect(QRectF(2, 2, 12, 12), 2, 2);
    for (const double at : {5.2, 8.0, 10.8}) pen.Disc(at, at, 1.15);
  });
  AddButton(
      shell_, layout,
      {.id = "reroll", .text = tr("Another &Seed"), .icon = die, .keys = QKeySequence("Shift+R")},
      &Playback::Reroll);
  const QIcon pin = MakeIcon([](IconPen& pen) {
    pen.Fill(
        {{5, 1.5}, {11, 1.5}, {10, 3.5}, {10, 6.5}, {12.5, 9.5}, {3.5, 9.5}, {6, 6.5}, {6, 3.5}});
    pen.Line({{8, 9.5}, {8, 14.5}});
  });
  AddButton(shell_, layout,
            {.id = "pin_seed",
             .text = tr("P&in the Seed"),
             .icon = pin,
             .help = tr("Without this, each loop takes another seed."),
             .checked = [](const Document& document) { return document.playback().seed_pinned(); }},
            [](Playback& playback) { playback.PinSeed(!playback.seed_pinned()); });
}

void TransportBar::AddLengths(QMenu& menu) {
  for (const double seconds : {0, 1, 2, 5, 10, 20, 60, 300}) {
    menu.addAction(seconds == 0 ? tr("Automatic") : tr("%L1 s").arg(seconds), &playback(),
                   [&playback = playback(), seconds] { playback.SetLength(seconds); });
  }
}

void TransportBar::Subscribe(Document& document) {
  Follow(document, &Document::AssetChanged, [this] { Rebuild(); });
  Follow(document.playback(), &Playback::TransportChanged, [this] { ShowTransport(); });
  Follow(document.playback(), &Playback::TimeChanged, [this] { ShowTime(); });
  Follow(document.playback(), &Playback::OptionsChanged, [this] {
    const int clip = clips_->findData(FromUtf8(playback().options().clip));
    clips_->setCurrentIndex(std::max(clip, 0));
    shell_.RefreshCommands();
  });
}

void TransportBar::Rebuild() {
  setEnabled(player() != nullptr);
  clips_->clear();
  const bool moves = player() != nullptr && player()->asset().model &&
                     std::ranges::any_of(player()->asset().model->clips(), &Clip::automatic);
  clips_->addItem(moves ? tr("Automatic clips") : tr("No clip"), QString());
  if (player() != nullptr && player()->asset().model) {
    for (const Clip& clip : player()->asset().model->clips()) {
      if (!clip.automatic) clips_->addItem(FromUtf8(clip.name), FromUtf8(clip.name));
    }
    clips_->setCurrentIndex(std::max(clips_->findData(FromUtf8(playback().options().clip)), 0));
  }
  clips_->setVisible(clips_->count() > 1);
  ShowTransport();
}

void TransportBar::ShowTransport() {
  const bool loaded = player() != nullptr;
  const bool playing = loaded && playback().playing();
  play_->setIcon(MakeIcon(playing ? Icon::kPause : Icon::kPlay));
  play_->setText(playing ? tr("&Pause") : tr("&Play"));
  speed_->setCurrentIndex(speed_->findData(loaded ? playback().speed() : 1.0));
  ShowTime();
}

void TransportBar::ShowTime() {
  const double time = player() != nullptr ? playback().time() : 0;
  const double length = player() != nullptr ? playback().length() : 0;
  const QSignalBlocker quiet(slider_);
  slider_->setRange(0, SliderValue(length));
  if (!slider_->isSliderDown()) slider_->setValue(SliderValue(time));
  const auto text = [length](double now) {
    return QString("%L1 / %L2 s").arg(now, 0, 'f', 2).arg(length, 0, 'f', 2);
  };
  clock_->setFixedWidth(clock_->fontMetrics().horizontalAdvance(text(length)) + 22);
  clock_->setText(text(time));
}

}  // namespace emberbox::editor
