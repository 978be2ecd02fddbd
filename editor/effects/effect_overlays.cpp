#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QPainter>
#include <algorithm>
#include <map>

#include "effects/cost.h"
#include "effects/effect_tracks.h"
#include "effects/install.h"
#include "shell/icon_pen.h"
#include "shell/theme.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

/// Pixels that particles may cover in one frame, which keeps it well under a second.
constexpr double kSoftwarePixels = 30e6;
constexpr double kHardwarePixels = 2e9;
constexpr std::size_t kTracedParticles = 2000;
constexpr std::size_t kPathsOfAnEmitter = 24;

/// Needs a current context.
bool DrawsInSoftware() {
  QOpenGLContext* context = QOpenGLContext::currentContext();
  if (context == nullptr) return true;
  const QByteArray name(
      reinterpret_cast<const char*>(context->functions()->glGetString(GL_RENDERER)));
  return name.contains("llvmpipe") || name.contains("softpipe") || name.contains("Software");
}

/// The whole lives of some particles. Each document has one, as its State.
struct Traces {
  struct Path {
    std::string emitter;
    std::vector<Point> points;
  };

  void Update(const Playback& playback) {
    const PlayerOptions& now = playback.options();
    const EffectPtr& shown = playback.player()->asset().effect;
    if (shown == effect && now.seed == options.seed && now.settings == options.settings &&
        now.stage == options.stage && now.path == options.path) {
      return;
    }
    effect = shown;
    options = now;
    paths.clear();
    if (std::optional<Player> player = playback.MakePlayer(kTracedParticles)) {
      Trace(*player, std::clamp(playback.timing().duration, 1.0, 6.0));
    }
  }

  void Trace(Player& player, double seconds) {
    std::map<std::pair<std::string_view, std::uint32_t>, std::size_t> followed;
    std::map<std::string_view, std::size_t> counts;
    for (int frame = 0; frame <= seconds * 30; ++frame) {
      player.Seek(frame / 30.0);
      std::vector<bool> seen(paths.size());
      for (const ParticleState& particle : player.world().Particles()) {
        const std::pair key(particle.emitter, particle.index);
        auto found = followed.find(key);
        if (found == followed.end()) {
          if (counts[particle.emitter]++ >= kPathsOfAnEmitter) continue;
          found = followed.emplace(key, paths.size()).first;
          paths.push_back({std::string(particle.emitter)});
          seen.push_back(false);
        }
        // The instances of a child effect number their particles alike.
        if (!seen[found->second]) paths[found->second].points.push_back(ToPoint(particle.position));
        seen[found->second] = true;
      }
      for (auto& [key, path] : followed) {
        if (!seen[path]) path = kEnded;
      }
      std::erase_if(followed, [](const auto& entry) { return entry.second == kEnded; });
    }
  }

  static constexpr std::size_t kEnded = static_cast<std::size_t>(-1);
  EffectPtr effect;
  PlayerOptions options;
  std::vector<Path> paths;
};

template <typename T>
void DrawBounds(Overlay& overlay, const BasicBounds<T>& bounds, const Point& origin,
                const QColor& color, const QString& title, double label_height) {
  const Point low = ToPoint(bounds.min) + origin;
  const Point size = ToPoint(bounds.max) - ToPoint(bounds.min);
  if (bounds.empty() || !(glm::length(size) < 1e6)) return;
  overlay.AddBox(Compose(low, Point(0), size), {color, 1});
  overlay.AddLabel(low + size * Point(1, label_height, 1), QStringLiteral("%1 %L2 × %L3 × %L4 m")
                                                               .arg(title)
                                                               .arg(size.x, 0, 'f', 1)
                                                               .arg(size.y, 0, 'f', 1)
                                                               .arg(size.z, 0, 'f', 1));
}

/// Mute and solo, the overlays, and notices of what is over a budget or left out of the picture.
class EffectLayer final : public ViewportTool {
 public:
  explicit EffectLayer(std::shared_ptr<EffectView> view) : view_(std::move(view)) {}

  void Adjust(const ToolContext& context, PreviewOptions& options) override {
    const bool overdraw = view_->overdraw && context.document.kind() == AssetKind::kEffect;
    if (overdraw) {
      options.background = {0, 0, 0, 1};
      options.scenery = options.grid = false;
    }
    const int samples = options.antialias * options.antialias;
    options.filter_particles = [this, overdraw, samples, size = context.lens.size().toSize(),
                                audience = context.document.State<Audience>()](
                                   ParticleDrawList& list, const Camera& camera) {
      std::erase_if(list.batches,
                    [&](const ParticleBatch& batch) { return !audience.Shows(batch.emitter); });
      if (overdraw) ShowOverdraw(list);
      static const double kMost = DrawsInSoftware() ? kSoftwarePixels : kHardwarePixels;
      drawn_ = ThinOut(list, camera, size.width(), size.height(), kMost * 4 / (3 + samples));
    };
  }

  void Draw(const ToolContext& context, Overlay& overlay) override {
    const Playback& playback = context.document.playback();
    const Player* player = playback.player();
    if (player == nullptr) return;
    QStringList notices;
    if (const EffectPtr& effect = player->asset().effect) {
      if (view_->paths) DrawPaths(context.document, overlay);
      if (view_->bounds) {
        DrawBounds(overlay, player->world().LiveBounds(), Point(0), theme::kGood,
                   QObject::tr("Now"), 0.75);
        DrawBounds(overlay, effect->predicted_bounds().value_or(Bounds()),
                   ToPoint(player->emitter().position), theme::kDimText, QObject::tr("At most"), 0);
      }
      notices = Overruns(player->world().Stats(), view_->Budget()).mid(0, 3);
      if (view_->overdraw) {
        notices << QObject::tr("Overdraw: red is drawn 6 times, yellow 16, and white 64 or more");
      }
    }
    if (player->world().particle_count() >= playback.particle_limit()) {
      notices << QObject::tr("The preview stops at %L1 particles").arg(playback.particle_limit());
    }
    if (!playback.settled())
      notices << QObject::tr("Catching up: %L1 s").arg(player->time(), 0, 'f', 1);
    if (notices.empty() && player->world().particle_count() == 0) return;
    overlay.AddPainting([this, notices](QPainter& painter) {
      QStringList lines = notices;
      if (drawn_ < 1) {
        lines << QObject::tr("Too much to draw: %L1% is shown").arg(drawn_ * 100, 0, 'g', 2);
      }
      PaintNotices(painter, lines);
    });
  }

 private:
  static void PaintNotices(QPainter& painter, const QStringList& lines) {
    int top = 8;
    for (const QString& line : lines) {
      const QRect plate(QPoint(8, top), painter.fontMetrics().size(0, line) + QSize(14, 6));
      painter.fillRect(plate, QColor(24, 26, 32, 215));
      painter.setPen(theme::kWarning);
      painter.drawText(plate, Qt::AlignCenter, line);
      top += plate.height() + 2;
    }
  }

  static void DrawPaths(const Document& document, Overlay& overlay) {
    auto& traces = document.State<Traces>();
    traces.Update(document.playback());
    for (const Traces::Path& path : traces.paths) {
      if (path.points.size() < 2 || !document.State<Audience>().Shows(path.emitter)) continue;
      const auto emitters = traces.effect->emitters();
      const auto index =
          std::ranges::find(emitters, path.emitter, &EmitterInfo::name) - emitters.begin();
      overlay.AddPath(path.points, false, {EmitterColor(index), 1});
    }
  }

  std::shared_ptr<EffectView> view_;
  double drawn_ = 1;  // The share of the particles that the last frame showed.
};

}  // namespace

void InstallEffectOverlays(Shell& shell, const std::shared_ptr<EffectView>& view) {
  shell.view().AddLayer(kAllSpaces, std::make_unique<EffectLayer>(view));
  const auto add = [&](const QString& id, const QString& text, const QString& help,
                       bool EffectView::* on, std::function<void(IconPen&)> icon) {
    shell.AddCommand({.id = id,
                      .menu = QObject::tr("Effect/Overlays"),
                      .text = text,
                      .icon = MakeIcon(std::move(icon)),
                      .workspaces = kEffectSpace,
                      .tool_group = "overlays",
                      .help = help,
                      .run =
                          [view, on](Document& document) {
                            (*view).*on = !((*view).*on);
                            Q_EMIT document.StateChanged();
                          },
                      .checked = [view, on](const Document& /*document*/) { return (*view).*on; }});
  };
  add("show_bounds", QObject::tr("&Bounds"),
      QObject::tr("The box around the particles now, and the one that they can never leave."),
      &EffectView::bounds, [](IconPen& pen) {
        pen.Outline({{2, 2}, {14, 2}, {14, 14}, {2, 14}});
        pen.Disc(6, 10, 1.4);
        pen.Disc(10.5, 6, 1.4);
      });
  add("show_paths", QObject::tr("&Paths"),
      QObject::tr("The way that each emitter's first particles go."), &EffectView::paths,
      [](IconPen& pen) {
        pen.Line({{8, 14}, {7, 7}, {5, 3.5}, {3, 4}, {1.5, 8}});
        pen.Line({{8, 14}, {9, 6}, {11, 2}, {13, 2.5}, {14.5, 6}});
      });
  add("show_overdraw", QObject::tr("&Overdraw"), QObject::tr("How many times each pixel is drawn."),
      &EffectView::overdraw, [](IconPen& pen) {
        pen.Outline({{2, 2}, {10.5, 2}, {10.5, 10.5}, {2, 10.5}});
        pen.Outline({{5.5, 5.5}, {14, 5.5}, {14, 14}, {5.5, 14}});
        pen.Fill({{5.5, 5.5}, {10.5, 5.5}, {10.5, 10.5}, {5.5, 10.5}});
      });
}

}  // namespace emberbox::editor
