#include "model/selection_layer.h"

#include <QLineF>
#include <QPainter>
#include <algorithm>
#include <set>
#include <utility>

#include "document/strings.h"
#include "shell/theme.h"
#include "viewport/part_marks.h"

namespace emberbox::editor {
namespace {

constexpr double kLocatorReach = 6;  // Pixels.

/// For each part, whether it is out of the mouse's reach.
std::vector<bool> Untouchable(const Document& document, const Model& model) {
  PartSet marked = document.State<PartMarks>().locked;
  marked.merge(PartSet(document.State<PartMarks>().hidden));
  std::vector<bool> flags = FlagParts(marked, document.definition(), model);
  flags.resize(model.parts().size());
  return flags;
}

/// Whether what is behind shows through, as around the ragged edge of a wing.
bool IsClear(const ModelInstance& instance, const Hit& hit) {
  const std::uint32_t index = instance.model()->faces()[hit.face].material;
  const Material& material = instance.model()->materials()[index];
  const Texture* image = instance.texture(index).get();
  if (image == nullptr || material.blend == ModelBlend::kOpaque) return false;
  const auto texel = [](float share, std::size_t count) {
    return std::min(
        static_cast<std::size_t>(std::clamp(share, 0.0F, 1.0F) * static_cast<float>(count)),
        count - 1);
  };
  const std::size_t row = texel(hit.uv[1] / static_cast<float>(material.frames), image->height);
  return image->rgba[(row * image->width + texel(hit.uv[0], image->width)) * 4 + 3] == 0;
}

Point PlaceOf(const ToolContext& context, const Locator& locator) {
  return Transform(context.shown.PartToWorld(locator.part), ToPoint(locator.pos));
}

}  // namespace

std::vector<Target> TargetsInReach(const Document& document, const Selection& nodes) {
  const Player* player = document.playback().player();
  if (player == nullptr || player->pose() == nullptr || !document.editable()) return {};
  std::vector<Target> targets = FindTargets(document.definition(), *player->pose(), nodes,
                                            document.State<LastClicked>().part);
  const std::vector<bool> locked = Untouchable(document, *player->pose()->model);
  std::erase_if(targets, [&](const Target& target) { return locked[target.part]; });
  return targets;
}

std::vector<Target> SelectedTargets(const Document& document) {
  return TargetsInReach(document, Outermost(document.definition(), document.selection()));
}

std::optional<Target> CurrentTarget(const Document& document) {
  const JsonPath node = NodeOf(document.current());
  if (node.empty()) return std::nullopt;
  std::vector<Target> targets = TargetsInReach(document, {node});
  return targets.empty() ? std::nullopt : std::optional(std::move(targets[0]));
}

void SelectionLayer::Draw(const ToolContext& context, Overlay& overlay) {
  const ModelPose* pose = context.shown.pose();
  if (pose == nullptr) return;
  const Model& model = *pose->model;
  const NodeMap map(context.document.definition(), model);
  std::set<JsonPath> selected;
  bool shapes = false;
  for (const JsonPath& path : context.document.selection()) {
    selected.insert(NodeOf(path));
    shapes |= KindOf(path) != NodeKind::kPart;
  }
  selected.erase(JsonPath());
  enum Standing : std::uint8_t { kOutside, kCarried, kChosen };
  std::vector<Standing> parts(model.parts().size(), kOutside);
  for (std::uint32_t part = 0; part < parts.size() && !selected.empty(); ++part) {
    const std::uint32_t parent = model.parts()[part].parent;
    if (parent != kNoIndex && parts[parent] != kOutside) parts[part] = kCarried;
    if (selected.contains(map.OfPart(part))) parts[part] = kChosen;
  }
  std::vector<bool> done(model.shapes().size());
  for (const Face& face : model.faces()) {
    if (selected.empty() || done[face.shape] || !pose->IsDrawn(face)) continue;
    done[face.shape] = true;
    const Shape& shape = model.shapes()[face.shape];
    if (parts[shape.part] == kChosen || (shapes && selected.contains(map.OfShape(face.shape)))) {
      overlay.AddBox(context.shown.PartToWorld(shape.part) * ToMatrix(shape.frame),
                     {kSelectionColor, workspace_ == kPaintSpace ? 1.0F : 1.75F});
    } else if (parts[shape.part] == kCarried && workspace_ != kPaintSpace) {
      overlay.AddBox(context.shown.PartToWorld(shape.part) * ToMatrix(shape.frame),
                     {QColor(255, 214, 160, 120), 1, Behind::kHidden});
    }
  }
  if (workspace_ == kModelSpace) {
    const std::vector<bool> untouchable = Untouchable(context.document, model);
    for (std::uint32_t index = 0; index < model.locators().size(); ++index) {
      const Locator& locator = model.locators()[index];
      if (untouchable[locator.part]) continue;
      const bool chosen = shapes && selected.contains(map.OfLocator(index));
      overlay.AddDot(PlaceOf(context, locator), chosen ? kSelectionColor : theme::kGood, 3);
      if (chosen) overlay.AddLabel(PlaceOf(context, locator), FromUtf8(locator.name));
    }
  }
  if (!marquee_) return;
  overlay.AddPainting([area = marquee_->normalized()](QPainter& painter) {
    painter.setPen(kSelectionColor);
    painter.setBrush(QColor(255, 173, 61, 36));
    painter.drawRect(area);
  });
}

bool SelectionLayer::Press(const ToolContext& context, const Pointer& pointer) {
  if (context.shown.pose() == nullptr || pointer.modifiers != Qt::ControlModifier) return false;
  marquee_ = QRectF(pointer.at, pointer.at);
  return true;
}

void SelectionLayer::Drag(const ToolContext& /*context*/, const Pointer& pointer) {
  marquee_->setBottomRight(pointer.at);
}

void SelectionLayer::Release(const ToolContext& context, const Pointer& pointer) {
  const QRectF area = std::exchange(marquee_, {})->normalized();
  if (area.width() + area.height() < 5) {
    Click(context, pointer);
  } else if (context.shown.pose() != nullptr) {
    SelectWithin(context, area);
  }
}

void SelectionLayer::Cancel(const ToolContext& /*context*/) { marquee_.reset(); }

void SelectionLayer::SelectWithin(const ToolContext& context, const QRectF& area) const {
  const ModelPose& pose = *context.shown.pose();
  const Model& model = *pose.model;
  const NodeMap map(context.document.definition(), model);
  const std::vector<bool> untouchable = Untouchable(context.document, model);
  const bool boxes = workspace_ == kPaintSpace ||
                     (workspace_ == kModelSpace && IsBox(KindOf(context.document.current())));
  Selection selection = context.document.selection();
  std::set<JsonPath> have(selection.begin(), selection.end());
  for (const Face& face : model.faces()) {
    const std::uint32_t part = model.bones()[face.bone].part;
    if (!pose.IsDrawn(face) || untouchable[part]) continue;
    const auto middle =
        context.lens.Project((CornerOf(pose, face, 0) + CornerOf(pose, face, 2)) / 2.0);
    if (!middle || !area.contains(*middle)) continue;
    JsonPath node = boxes ? map.OfShape(face.shape) : map.OfPart(part);
    if (!node.empty() && have.insert(node).second) selection.push_back(std::move(node));
  }
  context.document.Select(std::move(selection));
}

JsonPath SelectionLayer::NodeAt(const ToolContext& context, const Pointer& pointer) const {
  const Document& document = context.document;
  const Model& model = *context.shown.pose()->model;
  const NodeMap map(document.definition(), model);
  const std::vector<bool> untouchable = Untouchable(document, model);
  std::string& last = document.State<LastClicked>().part;
  for (std::uint32_t i = 0; i < model.locators().size() && workspace_ == kModelSpace; ++i) {
    const Locator& locator = model.locators()[i];
    const std::optional<QPointF> pixel = context.lens.Project(PlaceOf(context, locator));
    if (untouchable[locator.part] || !pixel ||
        QLineF(*pixel, pointer.at).length() > kLocatorReach) {
      continue;
    }
    last = model.parts()[locator.part].name;
    return map.OfLocator(i);
  }
  const Ray ray = context.lens.RayAt(pointer.at);
  const ModelInstance& instance = *document.playback().player()->model();
  std::optional<Hit> hit = context.shown.Pick(
      ray, [&](const Hit& other) { return !untouchable[other.part] && !IsClear(instance, other); });
  if (!hit)
    hit = context.shown.Pick(ray, [&](const Hit& other) { return !untouchable[other.part]; });
  if (!hit) return {};
  const bool same_copy = std::exchange(last, model.parts()[hit->part].name) == last;
  JsonPath part = map.OfPart(hit->part);
  JsonPath shape = map.OfShape(hit->shape);
  if (workspace_ == kAnimateSpace) return part;
  if (workspace_ == kPaintSpace || shape.key(0) != "parts") return shape;
  const JsonPath current = NodeOf(document.current());
  const bool on_shapes = IsBox(KindOf(current)) || KindOf(current) == NodeKind::kMesh;
  if (pointer.modifiers.testFlag(Qt::AltModifier)) return shape;
  if (pointer.modifiers != Qt::NoModifier) return on_shapes ? shape : part;
  const bool copies = map.written(hit->part) != last;
  const bool deeper = current.StartsWith(part) && current != shape && (same_copy || !copies) &&
                      document.selection().size() == 1;
  return deeper ? shape : part;
}

bool SelectionLayer::Click(const ToolContext& context, const Pointer& pointer) {
  if (context.shown.pose() == nullptr) return false;
  const std::string copy = context.document.State<LastClicked>().part;
  const JsonPath node = NodeAt(context, pointer);
  const bool adding = pointer.modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
  Selection selection = adding ? context.document.selection() : Selection();
  if (!node.empty() && std::erase(selection, node) == 0) selection.push_back(node);
  // Another copy of a repeated part has the same path, but keys of its own.
  const bool another_copy = copy != context.document.State<LastClicked>().part;
  if (another_copy && selection == context.document.selection())
    Q_EMIT context.document.SelectionChanged();
  // A gizmo that moves is hard to catch.
  if (!node.empty() && workspace_ == kModelSpace) context.document.playback().SetPlaying(false);
  context.document.Select(std::move(selection));
  return !node.empty();
}

}  // namespace emberbox::editor
