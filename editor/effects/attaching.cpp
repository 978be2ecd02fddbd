#include <QFileDialog>
#include <QMimeData>
#include <QUrl>

#include "document/strings.h"
#include "effects/install.h"
#include "emberbox/converters/names.h"
#include "shell/icons.h"
#include "viewport/handle.h"
#include "viewport/view_area.h"

namespace emberbox::editor {
namespace {

constexpr double kLocatorReach = 14;  // Pixels.

/// The one file that is being dragged, if it is an effect.
std::optional<std::filesystem::path> EffectIn(const QMimeData& data) {
  if (data.urls().size() != 1 || !data.urls()[0].isLocalFile()) return std::nullopt;
  std::filesystem::path file = ToPath(data.urls()[0].toLocalFile());
  Diagnostics ignored;
  const converters::FileFormat* format = converters::DetectFormat(file, ignored);
  if (format == nullptr || format->kind != AssetKind::kEffect) return std::nullopt;
  return file;
}

/// `place` has the fields that say where it hangs.
void Attach(Shell& shell, Document& document, const std::filesystem::path& file,
            const Json& place) {
  const std::string wanted = converters::SafeWord(converters::NameOfFile(file));
  const JsonPath path{"effects", document.definition().FreeName({"effects"}, wanted)};
  Json worn = Json::Object{{"effect", document.ReferenceTo(file)}};
  for (const JsonMember& member : place.members()) worn.Set(member.key, member.value);
  const bool attached = document.Change(QObject::tr("Attach effect"), [&](Edit& edit) {
    edit.Set(path, worn);
    edit.Select({path});
  });
  if (attached) shell.ShowPanel("worn_effects");
}

/// Takes an effect that is dropped on a part or a locator.
class DropLayer final : public ViewportTool {
 public:
  explicit DropLayer(Shell& shell) : shell_(shell) {}

  bool Accepts(const ToolContext& context, const QMimeData& data) override {
    offered_ = context.shown.pose() != nullptr && EffectIn(data);
    return offered_;
  }

  bool Hover(const ToolContext& /*context*/, const Pointer* pointer) override {
    const bool was_offered = offered_;
    offered_ = offered_ && pointer != nullptr;
    if (offered_) mouse_ = pointer->at;
    return was_offered;
  }

  void Draw(const ToolContext& context, Overlay& overlay) override {
    if (!offered_ || context.shown.pose() == nullptr) return;
    const ModelPose& pose = *context.shown.pose();
    for (const Locator& locator : pose.model->locators()) {
      overlay.AddDot(PlaceOf(locator, pose), Qt::white, 3);
    }
    const std::optional<Spot> spot = SpotAt(context, mouse_);
    if (!spot) return;
    overlay.AddDot(spot->point, kSelectionColor, 5);
    overlay.AddLabel(
        spot->point,
        QObject::tr("Attach to %1").arg(FromUtf8(spot->place.members()[0].value.string())));
  }

  void Drop(const ToolContext& context, const Pointer& pointer, const QMimeData& data) override {
    offered_ = false;
    const std::optional<std::filesystem::path> file = EffectIn(data);
    if (!file) return;
    if (const std::optional<Spot> spot = SpotAt(context, pointer.at)) {
      return Attach(shell_, context.document, *file, spot->place);
    }
    // Later, since opening changes the document under the view that is calling.
    QMetaObject::invokeMethod(
        &shell_, [&shell = shell_, path = FromPath(*file)] { shell.Open(path); },
        Qt::QueuedConnection);
  }

 private:
  struct Spot {
    Point point;
    Json place;
  };

  static Point PlaceOf(const Locator& locator, const ModelPose& pose) {
    return ToPoint(LocatorMatrix(locator, pose.matrices).Point({}));
  }

  static std::optional<Spot> SpotAt(const ToolContext& context, QPointF pixel) {
    const ModelPose& pose = *context.shown.pose();
    std::optional<Spot> spot;
    double least = kLocatorReach;
    for (const Locator& locator : pose.model->locators()) {
      const std::optional<QPointF> seen = context.lens.Project(PlaceOf(locator, pose));
      if (!seen || QLineF(*seen, pixel).length() >= least) continue;
      least = QLineF(*seen, pixel).length();
      spot = {PlaceOf(locator, pose), Json::Object{{"locator", locator.name}}};
    }
    const std::optional<Hit> hit = context.Pick(pixel);
    if (spot || !hit) return spot;
    const Point local = Transform(glm::inverse(context.shown.PartToWorld(hit->part)), hit->point);
    return Spot{hit->point,
                Json::Object{{"part", pose.model->parts()[hit->part].name},
                             {"pos", Json::Array{Snap(local.x, 0.5, {}), Snap(local.y, 0.5, {}),
                                                 Snap(local.z, 0.5, {})}}}};
  }

  Shell& shell_;
  bool offered_ = false;
  QPointF mouse_;
};

void AskAndAttach(Shell& shell, Document& document) {
  const QString file = QFileDialog::getOpenFileName(
      &shell, QObject::tr("Attach Effect"), FromPath(document.location().path.parent_path()),
      QObject::tr("Effects (*.fx.json *.particle.json);;All files (*)"));
  if (file.isEmpty()) return;
  const JsonPath current = document.current();
  Json place;
  if (current.key(2) == "locators" && !current.key(3).empty()) {
    place.Set("locator", current.key(3));
  } else if (document.selected_part() != kNoIndex) {
    place.Set("part",
              document.playback().player()->pose()->model->parts()[document.selected_part()].name);
  }
  Attach(shell, document, ToPath(file), place);
}

}  // namespace

void InstallAttaching(Shell& shell) {
  shell.view().AddLayer(kModelSpaces, std::make_unique<DropLayer>(shell));
  shell.AddCommand({.id = "attach_effect",
                    .menu = QObject::tr("Model"),
                    .text = QObject::tr("Attach &Effect…"),
                    .icon = MakeIcon(Icon::kSparks),
                    .workspaces = kModelSpaces,
                    .help = QObject::tr("Hangs an effect from the selected part or locator."),
                    .run = [&shell](Document& document) { AskAndAttach(shell, document); }});
}

}  // namespace emberbox::editor
