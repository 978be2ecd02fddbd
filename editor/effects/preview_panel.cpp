#include <QBoxLayout>
#include <QScrollArea>
#include <algorithm>
#include <cmath>

#include "document/strings.h"
#include "document/values.h"
#include "effects/install.h"
#include "panels/panel.h"
#include "panels/seed_rows.h"
#include "panels/value_rows.h"
#include "panels/widgets.h"
#include "shell/icon_pen.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

constexpr float kNightLight = 3;
constexpr double kUnbounded = 1e9;

struct Backdrop {
  const char* name;
  Vec4 color;
};
constexpr Vec4 kNightSky{0.04F, 0.05F, 0.11F, 1};
constexpr std::array<Backdrop, 5> kBackdrops{{{QT_TR_NOOP("Slate"), kPreviewBackground},
                                              {QT_TR_NOOP("Night sky"), kNightSky},
                                              {QT_TR_NOOP("Day sky"), {0.55F, 0.72F, 0.95F, 1}},
                                              {QT_TR_NOOP("Black"), {0, 0, 0, 1}},
                                              {QT_TR_NOOP("White"), {1, 1, 1, 1}}}};

StageOptions StageOf(const Document& document) {
  return document.playback().options().stage.value_or(StageOptions());
}

void SetBackground(ViewArea& view, const Vec4& color) {
  PreviewOptions look = view.look();
  look.background = color;
  view.SetLook(look);
}

void KeepStage(Document& document) {
  const StageOptions stage = StageOf(document);
  document.Change(QObject::tr("Keep the stage"), [&](Edit& edit) {
    Json::Array parts;
    if (stage.ground) parts.emplace_back("ground");
    if (stage.blocks) parts.emplace_back("blocks");
    if (stage.water) parts.emplace_back("water");
    constexpr std::array kMotions{"still", "circle", "shuttle"};
    if (!parts.empty() || edit.Has({"preview", "stage"})) edit.Set({"preview", "stage"}, parts);
    for (const auto& [field, value] :
         {std::pair<const char*, Json>("light", stage.light),
          {"height", stage.height},
          {"motion", kMotions.at(static_cast<std::size_t>(stage.motion))}}) {
      if (edit.Value({"preview", field}) != value) edit.Set({"preview", field}, value);
    }
  });
}

void AddParam(Document& document) {
  const JsonPath path{"params", document.definition().FreeName({"params"}, "amount")};
  document.Change(QObject::tr("Add param"), [&](Edit& edit) {
    edit.Set(path, Json::Object{{"default", 1}, {"min", 0}, {"max", 2}});
    edit.Select({});
  });
  document.Reveal(path);
}

/// What changes only how an effect is shown: its params, the seed and the stage.
class PreviewPanel final : public Panel {
 public:
  explicit PreviewPanel(Shell& shell) : shell_(shell) {
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    Stack(this)->addWidget(scroll_);
  }

 private:
  [[nodiscard]] Playback& playback() const { return document()->playback(); }

  /// Changes when the rows must.
  [[nodiscard]] QString Outline() const {
    if (player() == nullptr) return {};
    QString outline = playback().options().path.points.size() > 1 ? "path" : "place";
    for (const EffectParam& param : player()->asset().effect->params()) {
      outline += FromUtf8(param.name + param.help) +
                 QString(" %1 %2 %3").arg(param.min).arg(param.max).arg(param.initial);
    }
    return outline;
  }

  void Subscribe(Document& document) override {
    const auto refresh = [this] { Outline() == outline_ ? rows_->Refresh() : Rebuild(); };
    Follow(document, &Document::AssetChanged, refresh);
    Follow(document.playback(), &Playback::OptionsChanged, refresh);
  }

  void Rebuild() override {
    outline_ = Outline();
    if (rows_ != nullptr) {
      // A field that is being typed in commits as it goes, and its document may have gone already.
      for (QObject* control : rows_->children()) control->disconnect(rows_);
      scroll_->takeWidget()->deleteLater();
    }
    rows_ = new ValueRows;
    if (player() != nullptr) {
      AddParams();
      AddStage();
      AddSeedRows(
          *rows_, [this]() -> Playback& { return playback(); },
          tr("Goes back to the file's params and stage, and seed 0"));
    }
    rows_->Finish();
    scroll_->setWidget(rows_);
  }

  void AddParams() {
    rows_->AddHeading(tr("Params"));
    for (const EffectParam& param : player()->asset().effect->params()) {
      const auto get = [this, param]() -> double {
        for (const auto& [name, value] : playback().options().settings) {
          if (name == param.name) return FromUtf8(value).toDouble();
        }
        return param.initial;
      };
      const auto set = [this, name = param.name](double value) {
        playback().Set(name, ToFieldText(value));
      };
      // With no range in the file, the slider spans a guess.
      const double reach = param.initial == 0 ? 10 : std::abs(param.initial) * 2;
      NumberRange range{std::max<double>(param.min, -kUnbounded),
                        std::min<double>(param.max, kUnbounded)};
      range.slider_min = range.min > -kUnbounded
                             ? range.min
                             : std::min(param.initial > 0 ? 0 : -reach, range.max - reach);
      range.slider_max = range.max < kUnbounded ? range.max : std::max(reach, range.min + reach);
      rows_->AddNumber({FromUtf8(param.name), FromUtf8(param.help), get, set}, range);
    }
    rows_->AddButton(tr("Add Param"),
                     tr("A value that a game can set, and expressions read as v.NAME"),
                     [this] { AddParam(*document()); });
  }

  template <typename Shown, typename Field>
  Binding<Shown> OfStage(const QString& name, const QString& help, Field StageOptions::* field) {
    return {name, help, [this, field] { return static_cast<Shown>(StageOf(*document()).*field); },
            [this, field](Shown value) {
              StageOptions stage = StageOf(*document());
              stage.*field = static_cast<Field>(value);
              playback().SetStage(stage);
            }};
  }

  void AddStage() {
    rows_->AddHeading(tr("Stage"));
    rows_->AddSwitch(OfStage<bool>(tr("Ground"), tr("Solid below y = 0."), &StageOptions::ground));
    rows_->AddSwitch(
        OfStage<bool>(tr("Blocks"), tr("A few blocks to hit."), &StageOptions::blocks));
    rows_->AddSwitch(
        OfStage<bool>(tr("Water"), tr("A pool around the origin."), &StageOptions::water));
    rows_->AddNumber(
        OfStage<double>(tr("Light"), tr("The sky's level: 15 is noon."), &StageOptions::light),
        {.max = 15, .slider_max = 15, .whole = true});
    rows_->AddNumber(
        OfStage<double>(tr("Height"), tr("Of the emitter, in metres."), &StageOptions::height),
        {.min = -1000, .max = 1000, .slider_min = -2, .slider_max = 6});
    rows_->AddChoice(
        OfStage<int>(tr("Motion"), tr("How the emitter moves."), &StageOptions::motion),
        {tr("Still"), tr("Circle"), tr("Shuttle")});
    if (playback().options().path.points.size() > 1) {
      rows_->AddNumber({tr("Lap"), tr("Seconds to go round the path."),
                        [this] { return playback().options().path.seconds; },
                        [this](double seconds) {
                          playback().SetPath({playback().options().path.points, seconds});
                        }},
                       {.min = 0.1, .max = 600, .slider_min = 0.5, .slider_max = 12});
    }
    QStringList names;
    for (const Backdrop& backdrop : kBackdrops) names << tr(backdrop.name);
    const auto backdrop = [this] {
      const auto* found =
          std::ranges::find(kBackdrops, shell_.view().look().background, &Backdrop::color);
      return found == kBackdrops.end() ? -1 : static_cast<int>(found - kBackdrops.begin());
    };
    rows_->AddChoice({tr("Background"), tr("What is behind everything."), backdrop,
                      [this](int i) { SetBackground(shell_.view(), kBackdrops.at(i).color); }},
                     names);
    rows_->AddButton(tr("Keep in the File"),
                     tr("Opens the effect on this stage from now on. Games ignore it."),
                     [this] { KeepStage(*document()); });
  }

  Shell& shell_;
  QScrollArea* scroll_ = new QScrollArea;
  ValueRows* rows_ = nullptr;
  QString outline_;
};

void AddStageCommands(Shell& shell) {
  const auto is_night = [](const Document& document) { return StageOf(document).light < 8; };
  shell.AddCommand(
      {.id = "night",
       .menu = QObject::tr("Effect"),
       .text = QObject::tr("&Night"),
       .icon = MakeIcon([](IconPen& pen) {
         pen.Outline({{7, 2},
                      {3.5, 4},
                      {2, 8},
                      {3.5, 12},
                      {8, 14},
                      {12, 12.5},
                      {14, 9.5},
                      {10.5, 10},
                      {7.5, 8.5},
                      {6.2, 5.5}});
       }),
       .workspaces = kEffectSpace,
       .tool_group = "stage",
       .help = QObject::tr("Darkens the sky, the stage and the particles that take light."),
       .run =
           [&shell, is_night](Document& document) {
             const bool night = !is_night(document);
             StageOptions stage = StageOf(document);
             stage.light = night ? kNightLight : 15;
             SetBackground(shell.view(), night ? kNightSky : kPreviewBackground);
             document.playback().SetStage(stage);
           },
       .checked = is_night});
  const auto is_flat = [](const Document& document) {
    return document.Value({"dimensions"}).integer() == 2;
  };
  shell.AddCommand(
      {.id = "flat",
       .menu = QObject::tr("Effect"),
       .text = QObject::tr("&2D Effect"),
       .icon = MakeIcon([](IconPen& pen) {
         pen.Line({{1.5, 5}, {3, 3.5}, {5, 3.5}, {6.5, 5.5}, {1.5, 12.5}, {6.5, 12.5}});
         pen.Outline({{9.5, 3.5}, {12, 3.5}, {14.5, 6}, {14.5, 10}, {12, 12.5}, {9.5, 12.5}});
       }),
       .workspaces = kEffectSpace,
       .tool_group = "stage",
       .help =
           QObject::tr("Keeps shapes and directions in the XY plane, for interfaces and 2D games."),
       .run =
           [is_flat](Document& document) {
             document.Set({"dimensions"}, is_flat(document) ? 3 : 2);
             if (document.playback().player() == nullptr) return;
             const OrbitCamera camera = DefaultCamera(*document.playback().player());
             document.LookFrom(camera.yaw, camera.pitch, camera.orthographic);
           },
       .checked = is_flat});
}

}  // namespace

void InstallPreviewPanel(Shell& shell) {
  shell.AddPanel({"preview", QObject::tr("Preview"), Place::kLeftLower, kEffectSpace, 0},
                 new PreviewPanel(shell));
  AddStageCommands(shell);
}

}  // namespace emberbox::editor
