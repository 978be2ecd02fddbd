#include "panels/transport_bar.h"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>
#include <algorithm>

#include "document/strings.h"
#include "shell/icons.h"

namespace emberbox::editor {
namespace {

constexpr double kSliderSteps = 1000;  // To the second.

int SliderValue(double seconds) { return qRound(std::min(seconds * kSliderSteps, 1e9)); }

}  // namespace

TransportBar::TransportBar()
    : clips_(new QComboBox),
      slider_(new QSlider(Qt::Horizontal)),
      clock_(new QLabel),
      speed_(new QComboBox) {
  AddActions();
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(6, 4, 8, 4);
  layout->setSpacing(2);
  for (QAction* action : actions()) layout->addWidget(MakeToolButton(action));
  for (QWidget* widget : std::initializer_list<QWidget*>{clips_, slider_, clock_, speed_}) {
    layout->addSpacing(6);
    layout->addWidget(widget, widget == slider_ ? 1 : 0);
  }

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
  clock_->setProperty("role", "note");
  clock_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  speed_->setObjectName("speed");
  speed_->setToolTip(tr("Speed"));
  for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0}) {
    speed_->addItem(QStringLiteral("%L1×").arg(speed), speed);
  }
  connect(speed_, &QComboBox::activated, this,
          [this] { playback().SetSpeed(speed_->currentData().toDouble()); });
}

void TransportBar::AddActions() {
  const auto add = [this](const char* name, Icon icon, const QString& text, Qt::Key key, auto run) {
    QAction* action = addAction(MakeIcon(icon), text, key, this, run);
    action->setObjectName(name);
    return action;
  };
  add("restart", Icon::kRestart, tr("&Restart"), Qt::Key_R, [this] { playback().Seek(0); });
  add("step_back", Icon::kStepBack, tr("Step &Back"), Qt::Key_Comma,
      [this] { playback().Step(-1); });
  play_ = add("play", Icon::kPlay, tr("&Play"), Qt::Key_Space,
              [this] { playback().SetPlaying(!playback().playing()); });
  add("step", Icon::kStep, tr("Step &Forward"), Qt::Key_Period, [this] { playback().Step(1); });
  loop_ = add("loop", Icon::kLoop, tr("&Loop"), Qt::Key_L,
              [this] { playback().SetLooping(!playback().looping()); });
  loop_->setCheckable(true);
}

void TransportBar::Subscribe(Document& document) {
  Follow(document, &Document::AssetChanged, [this] { Rebuild(); });
  Follow(document.playback(), &Playback::TransportChanged, [this] { ShowTransport(); });
  Follow(document.playback(), &Playback::TimeChanged, [this] { ShowTime(); });
}

void TransportBar::Rebuild() {
  setEnabled(player() != nullptr);
  for (QAction* action : actions()) action->setEnabled(player() != nullptr);
  clips_->clear();
  clips_->addItem(tr("No clip"), QString());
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
  loop_->setChecked(loaded && playback().looping());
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
  clock_->setFixedWidth(clock_->fontMetrics().horizontalAdvance(text(length)) + 4);
  clock_->setText(text(time));
}

}  // namespace emberbox::editor
