// Outlines of the poses before and after the playhead.

#include <algorithm>
#include <memory>

#include "animate/install.h"
#include "animate/posing.h"
#include "emberbox/animator.h"
#include "shell/icon_pen.h"
#include "viewport/view_area.h"

namespace emberbox::editor::animate {
namespace {

constexpr QColor kBefore(96, 176, 255, 210);
constexpr QColor kAfter(120, 226, 140, 210);
constexpr double kReachWithoutKeys = 0.1;  // Seconds.

class OnionSkin final : public ViewportTool {
 public:
  void Draw(const ToolContext& context, Overlay& overlay) override {
    const Document& document = context.document;
    const std::string clip = CurrentClip(document);
    if (!SessionOf(document).onion_skin || clip.empty() || context.shown.pose() == nullptr) return;
    const double now = document.playback().time();
    std::vector<double> times = KeyTimes(document.definition(), clip, LanesInHand(document));
    if (times.empty()) times = {now - kReachWithoutKeys, now + kReachWithoutKeys};
    std::erase_if(times, [&](double time) { return time < 0 || SameTime(time, now); });
    ChooseParts(document, *context.shown.pose()->model);
    const auto next = std::ranges::upper_bound(times, now);
    if (next != times.begin()) AddGhost(context, overlay, clip, *(next - 1), kBefore);
    if (next != times.end()) AddGhost(context, overlay, clip, *next, kAfter);
  }

 private:
  /// The selected parts and what they carry, or with none, all.
  void ChooseParts(const Document& document, const Model& model) {
    const std::vector<Target> selected = PosedParts(document);
    wanted_.assign(model.parts().size(), selected.empty());
    for (const Target& target : selected) wanted_[target.part] = true;
    for (std::size_t part = 0; part < wanted_.size(); ++part) {
      const std::uint32_t parent = model.parts()[part].parent;
      if (parent != kNoIndex && wanted_[parent]) wanted_[part] = true;
    }
  }

  void AddGhost(const ToolContext& context, Overlay& overlay, const std::string& clip, double time,
                const QColor& color) {
    ModelInstance instance = *context.document.playback().player()->model();
    instance.Scrub(instance.model()->FindClip(clip).value_or(kNoIndex), static_cast<float>(time));
    animator_.Pose(instance, ghost_);
    const ModelPose& present = *context.shown.pose();
    overlay.AddWire(ghost_, {color, 1.5F, Behind::kFaint}, [&](const Face& face) {
      return wanted_[ghost_.model->bones()[face.bone].part] && present.IsDrawn(face) &&
             present.bones[face.bone] != ghost_.bones[face.bone];
    });
  }

  Animator animator_;
  ModelPose ghost_;
  std::vector<bool> wanted_;  // By part.
};

void DrawIcon(IconPen& pen) {
  pen.Fill(QRectF(6, 3, 4, 10));
  pen.Use(kBefore);
  pen.Line({{3.5, 4}, {1.5, 4}, {1.5, 12}, {3.5, 12}});
  pen.Use(kAfter);
  pen.Line({{12.5, 4}, {14.5, 4}, {14.5, 12}, {12.5, 12}});
}

}  // namespace

void InstallOnionSkin(Shell& shell) {
  shell.view().AddLayer(kAnimateSpace, std::make_unique<OnionSkin>());
  shell.AddCommand(
      {.id = "onion_skin",
       .menu = "Animate",
       .text = QObject::tr("&Onion Skin"),
       .icon = MakeIcon(DrawIcon),
       .keys = Qt::Key_O,
       .workspaces = kAnimateSpace,
       .tool_group = "keying",
       .help =
           QObject::tr("Outlines the pose of the key before in blue, and of the next in green."),
       .run =
           [](Document& document) {
             SessionOf(document).onion_skin = !SessionOf(document).onion_skin;
             Q_EMIT document.StateChanged();
           },
       .checked = [](const Document& document) { return SessionOf(document).onion_skin; }});
}

}  // namespace emberbox::editor::animate
