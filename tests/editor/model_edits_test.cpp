// Edits to models, with no widgets. Where things end up is read from the compiled, posed model.

#include <QTest>
#include <algorithm>
#include <cmath>

#include "document/document.h"
#include "document/strings.h"
#include "model/clipboard.h"
#include "model/forecast.h"
#include "model/mirror.h"
#include "model/override_bits.h"
#include "model/references.h"
#include "model/reparent.h"
#include "model/structure.h"
#include "model/transforms.h"
#include "viewport/handle.h"
#include "viewport/picking.h"

namespace emberbox::editor {
namespace {

constexpr const char* kCreature = R"({
  "texSize": [128, 128],
  "params": {"reach": 3},
  "mapTex": {"paw": [0, 40]},
  "layers": {"fur": {"parts": ["body", "arm_left"], "grow": 1, "visible": false}},
  "parts": [
    {"name": "body", "pos": [0, 12, 1], "rot": [15, 0, 0], "boxes": [{"origin": [-4, -4, -3], "size": [8, 8, 6]}],
     "children": [
       // The good arm.
       {"name": "arm_left", "pos": ["v.reach + 1", -2, 0], "rot": [10, 20, -30], "texOffs": [30, 0],
        "boxes": [{"origin": [0, -1, -1], "size": ["v.reach * 2", 2, 3]},
                  {"origin": [1, 1, 0], "size": [1, 2, 3], "rot": [5, 40, 25], "texOffs": "paw", "faceMask": 61},
                  {"origin": [3, 1, 0], "size": [2, 1, 1], "rot": [0, 0, 30], "pivot": [2, 0, 0], "mirror": true}],
        "meshes": [{"vertices": [[1, 0, 4], [3, 0, 5], [2, 2, 6]],
                    "faces": [{"vertices": [0, 1, 2], "uvs": [[60, 60], [64, 60], [60, 64]]}]}],
        "locators": [{"name": "grip_left", "pos": [6, 0, 0]}],
        "children": [{"name": "claw", "pos": [6, 0, 0], "rot": [0, 45, 0],
                      "boxes": [{"texOffs": [0, 60], "size": [2, 1, 1]}]}]}]},
    {"name": "tail", "pos": [1, 14, 6], "rot": [-20, 70, 5], "scale": 2,
     "boxes": [{"texOffs": [0, 80], "size": [1, 1, 4]}]}
  ],
  "skinBoxes": [{"part": "arm_left", "texOffs": [0, 100], "origin": [0, -3, 0], "size": [1, 1, 1]}],
  "animations": {"wave": {"parts": {"arm_left": {"rot": [0, 0, "q.life_time * v.reach"]}, "claw": {"pos": [0, 1, 0]}},
                          "events": [{"time": 1, "name": "snap", "locator": "grip_left"}]}}
})";

const JsonPath kArm{"parts", "arm_left"};

/// x, y and z in the world, and then u and v.
using Corner = std::array<double, 5>;
using Corners = std::vector<Corner>;

bool Same(const Corners& a, const Corners& b) {
  const auto within = [](const Corners& some, const Corners& all) {
    return std::ranges::all_of(some, [&](const Corner& corner) {
      return std::ranges::any_of(all, [&](const Corner& other) {
        return std::ranges::equal(corner, other,
                                  [](double x, double y) { return std::abs(x - y) < 1e-4; });
      });
    });
  };
  return !a.empty() && a.size() == b.size() && within(a, b) && within(b, a);
}

Corners Mirrored(Corners corners) {
  for (Corner& corner : corners) corner[0] = -corner[0];
  return corners;
}

}  // namespace

class ModelEditsTest final : public QObject {
  Q_OBJECT

  void Load(const std::string& text) {
    document_ =
        std::make_unique<Document>(Location{"creature.model.json"}, LoadOptions{}, Draft{text});
    connect(document_.get(), &Document::Refused, this,
            [this](const QString& why) { refusal_ = why; });
    refusal_.clear();
    QVERIFY(!document_->has_errors());
  }

  [[nodiscard]] const ModelPose& pose() const { return *document_->playback().player()->pose(); }
  [[nodiscard]] QString Text() const { return FromUtf8(document_->text()); }
  [[nodiscard]] QString At(const JsonPath& path) const {
    return FromUtf8(WriteJsonLine(document_->Get(path)));
  }
  [[nodiscard]] Target Find(const JsonPath& node) const {
    return FindTargets(document_->definition(), pose(), Selection{node}).at(0);
  }

  /// Of the faces that `keep` takes, or of all.
  [[nodiscard]] Corners Drawn(const std::function<bool(const Face&)>& keep = {}) const {
    Corners corners;
    for (const Face& face : pose().model->faces()) {
      for (std::uint32_t i = 0; i < face.corners && pose().IsDrawn(face) && (!keep || keep(face));
           ++i) {
        const ModelVertex& vertex = pose().model->vertices()[face.first_vertex + i];
        const Vec3 at = pose().bones[face.bone].Point(vertex.position);
        corners.push_back({at[0], at[1], at[2], vertex.uv[0], vertex.uv[1]});
      }
    }
    return corners;
  }
  [[nodiscard]] Corners DrawnOn(const std::string& part) const {
    return Drawn([&](const Face& face) { return face.bone == pose().model->FindPart(part); });
  }

  bool Change(const std::function<void(Edit&)>& change) {
    const bool changed = document_->Change("Test", change);
    if (document_->has_errors())
      qWarning("%s\n%s", document_->problems()[0].message.c_str(), qPrintable(Text()));
    return changed && !document_->has_errors();
  }
  bool Apply(const Nudges& plan) {
    return Change([&](Edit& edit) { Nudger().Apply(edit, plan); });
  }
  bool Rename(const JsonPath& path, const std::string& name) {
    return Change([&](Edit& edit) { RenameWithReferences(edit, path, name); });
  }
  bool Reparent(const JsonPath& node, const std::string& parent) {
    return Change([&](Edit& edit) { ReparentNodes(edit, pose(), {node}, parent); });
  }

  std::unique_ptr<Document> document_;
  QString refusal_;

 private Q_SLOTS:
  void init() { Load(kCreature); }

  void AMoveKeepsExpressionsAndGoingBackLeavesNoTrace() {
    Nudger nudger;
    const auto drag = [&](const Point& by) {
      Nudges plan;
      PlanMove(document_->definition(), kArm, by, plan);
      PlanMove(document_->definition(), {"parts", "tail", "boxes", 0}, by, plan);
      return Change([&](Edit& edit) { nudger.Apply(edit, plan); });
    };
    QVERIFY(drag({1, 0, 0}));
    QVERIFY(drag({3, 0.5, 0}));
    QCOMPARE(At(kArm / "pos"), R"(["v.reach + 4", -1.5, 0])");
    QCOMPARE(At({"parts", "tail", "boxes", 0, "origin"}), "[3, 0.5, 0]");
    QVERIFY(drag(Point(0)));
    QCOMPARE(Text(), kCreature);
  }

  void APivotMovesAndNothingElseDoes() {
    const Corners before = Drawn();
    for (const JsonPath& node : {kArm, kArm / "boxes" / 1, kArm / "boxes" / 2, PartPath("tail")}) {
      const Point pivot = Find(node).WorldPivot();
      Nudges plan;
      PlanPivot(document_->definition(), Find(node), {1, -2, 2}, plan);
      QVERIFY(Apply(plan));
      QVERIFY(Same(Drawn(), before));
      const double metres = (node == PartPath("tail") ? 6 : 3) / 16.0;
      QVERIFY(std::abs(glm::distance(Find(node).WorldPivot(), pivot) - metres) < 1e-4);
    }
  }

  void ResizingATurnedBoxLeavesTheOppositeFace() {
    for (const std::uint32_t index : {1U, 2U}) {
      const auto back = [&] {
        Corners corners = Drawn([&](const Face& face) {
          const Shape& shape = pose().model->shapes()[face.shape];
          return shape.kind == ShapeKind::kBox && shape.index == index && face.side == Side::kPlusZ;
        });
        for (Corner& corner : corners) corner[3] = corner[4] = 0;
        return corners;
      };
      const Corners before = back();
      Nudges plan;
      QCOMPARE(PlanResize(Find(kArm / "boxes" / index), 2, -1, 4, plan), index == 1 ? 7.0 : 5.0);
      QVERIFY(Apply(plan));
      QVERIFY(Same(back(), before));
    }
    Nudges plan;
    QCOMPARE(PlanResize(Find(kArm / "boxes" / 0), 0, 1, -50, plan), 0.0);
    QVERIFY(Apply(plan));
    QCOMPARE(At(kArm / "boxes" / 0 / "size"), R"(["v.reach * 2 - 6", 2, 3])");
  }

  void AForecastIsWhatTheCompilerMakes() {
    for (const JsonPath& node : {PartPath("claw"), kArm / "boxes" / 1, kArm / "boxes" / 2}) {
      const Target target = Find(node);
      const bool box = IsBox(target.kind);
      Nudges plan{{node / "rot", {0, 25, 0}}};
      if (box) PlanResize(target, 1, -1, 3, plan);
      if (!box) PlanMove(document_->definition(), node, {1, 2, 3}, plan);
      const Matrix foreseen = Forecast(pose(), {target}).Frames(plan).at(0);
      QVERIFY(Apply(plan));
      const Target made = Find(box ? node : node / "boxes" / 0);
      for (const Point& corner : {Point(0), Point(1), Point(0, 1, 0)}) {
        QVERIFY(glm::distance(Transform(foreseen, corner),
                              Transform(made.parent * made.box, corner)) < 1e-4);
      }
    }
  }

  void ReparentingMovesNothing() {
    const Corners before = Drawn();
    const std::pair<JsonPath, std::string> moves[] = {{kArm, "tail"},
                                                      {kArm / "boxes" / 2, "claw"},
                                                      {kArm / "boxes" / 1, "claw"},
                                                      {kArm / "meshes" / 0, "claw"},
                                                      {{"skinBoxes", 0}, "claw"},
                                                      {PartPath("claw"), ""},
                                                      {PartPath("tail"), "body"}};
    for (const auto& [node, parent] : moves) {
      QVERIFY2(Reparent(node, parent), node.ToString().c_str());
      QVERIFY2(Same(Drawn(), before), node.ToString().c_str());
    }
    QCOMPARE(pose().model->parts()[*pose().model->FindPart("arm_left")].parent,
             pose().model->FindPart("tail"));
    QCOMPARE(document_->Get({"parts", "claw", "boxes"}).items().size(), 3U);
    QVERIFY(At(kArm / "pos").contains("v.reach"));
    QVERIFY(Text().contains("// The good arm."));
    QVERIFY(!Reparent(PartPath("body"), "arm_left"));
    QVERIFY(refusal_.contains("cannot hang from itself"));
  }

  void AMirrorImageHasTheSameTexelsAtMinusX() {
    const Corners arm = DrawnOn("arm_left");
    const Corners claw = DrawnOn("claw");
    QVERIFY(Change([](Edit& edit) { MirrorNodes(edit, {kArm}); }));
    QVERIFY(Same(DrawnOn("arm_right"), Mirrored(arm)));
    QVERIFY(Same(DrawnOn("claw_mirrored"), Mirrored(claw)));
    QVERIFY(pose().model->FindLocator("grip_right"));
    QCOMPARE(document_->current(), PartPath("arm_right"));

    // A second time brings the twin up to date, and it follows the params too.
    QVERIFY(document_->Set({"parts", "claw", "pos", 1}, 3));
    QVERIFY(Change([](Edit& edit) { MirrorNodes(edit, {kArm}); }));
    QVERIFY(document_->Set({"params", "reach"}, 5));
    QCOMPARE(pose().parts.size(), 6U);
    QVERIFY(Same(DrawnOn("claw_mirrored"), Mirrored(DrawnOn("claw"))));
    QVERIFY(Same(DrawnOn("arm_right"), Mirrored(DrawnOn("arm_left"))));
  }

  void FlippingTwiceChangesNothing() {
    const Corners before = Drawn();
    const auto flip = [](Edit& edit) { FlipNodes(edit, {PartPath("body"), PartPath("tail")}); };
    QVERIFY(Change(flip));
    QVERIFY(Same(Drawn(), Mirrored(before)));
    QVERIFY(Change(flip));
    QVERIFY(Same(Drawn(), before));
    QCOMPARE(At(kArm / "pos"), R"(["v.reach + 1", -2, 0])");
  }

  void TwinsAreNamedByTheirSide() {
    const std::pair<std::string, std::string> twins[] = {{"leftLeg", "rightLeg"},
                                                         {"frontRight", "frontLeft"},
                                                         {"ear_l", "ear_r"},
                                                         {"Hand.R", "Hand.L"},
                                                         {"legL", "legR"},
                                                         {"bright", ""},
                                                         {"tail", ""},
                                                         {"cleft", ""}};
    for (const auto& [name, twin] : twins) QCOMPARE(TwinName(name), twin);
  }

  void ReferencesFollowANewName() {
    QVERIFY(Rename(kArm, "wing"));
    QVERIFY(Rename({"parts", "wing", "locators", "grip_left"}, "tip"));
    QVERIFY(Rename({"params", "reach"}, "span"));
    QVERIFY(Rename({"mapTex", "paw"}, "hand"));
    QCOMPARE(Text(), QString(kCreature)
                         .replace("arm_left", "wing")
                         .replace("grip_left", "tip")
                         .replace("reach", "span")
                         .replace("paw", "hand"));
    QVERIFY(!Rename(PartPath("wing"), "tail"));
    QVERIFY(refusal_.contains("taken"));
    QVERIFY(!Rename({"params", "span"}, "two words"));
  }

  void RepeatedPartsKeepTheirCopiesApart() {
    Load(R"({"parts": [{"name": "neck", "repeat": {"count": 3, "chain": true}, "pos": [0, -2, 0]},
                       {"name": "head", "parent": "neck2"}],
             "animations": {"nod": {"parts": {"neck1": {"rot": [9, 0, 0]}}}}})");
    QVERIFY(!Rename(PartPath("head"), "neck1"));
    QVERIFY(Rename(PartPath("neck"), "n{i}_bone"));
    QCOMPARE(At({"parts", "head", "parent"}), R"("n2_bone")");
    QVERIFY(document_->definition().Has({"animations", "nod", "parts", "n1_bone"}));
    QVERIFY(Change([](Edit& edit) { DuplicateNodes(edit, {PartPath("n{i}_bone")}); }));
    QCOMPARE(pose().parts.size(), 8U);
    QVERIFY(Change([](Edit& edit) { DeleteNodes(edit, {PartPath("n{i}_bone")}); }));
    QCOMPARE(pose().parts.size(), 4U);
  }

  void DeletingTakesWhatRefersToIt() {
    QVERIFY(Change([](Edit& edit) { DeleteNodes(edit, {kArm / "boxes" / 0, kArm}); }));
    QCOMPARE(pose().parts.size(), 2U);
    for (const char* name : {"arm_left", "claw", "grip_left"})
      QVERIFY2(!Text().contains(name), name);
    QCOMPARE(At({"layers", "fur", "parts"}), R"(["body"])");
  }

  void RemovingAnEntryKeepsItsValue() {
    const Corners before = Drawn();
    QVERIFY(Change([](Edit& edit) { RemoveAndInline(edit, {"params", "reach"}); }));
    QVERIFY(Change([](Edit& edit) { RemoveAndInline(edit, {"mapTex", "paw"}); }));
    QVERIFY(!Text().contains("reach") && !Text().contains("paw"));
    QVERIFY(Same(Drawn(), before));
  }

  void PastingIntoAnotherModelBringsWhatIsUsed() {
    const Corners arm = DrawnOn("arm_left");
    const std::string clip = CopyNodes(document_->definition(), {kArm});
    Load(
        R"({"texSize": [128, 128], "parts": [{"name": "claw", "pos": [0, 12, 1], "rot": [15, 0, 0]}]})");
    QVERIFY(Change([&](Edit& edit) { PasteNodes(edit, clip, "claw"); }));
    QVERIFY(Same(DrawnOn("arm_left"), arm));
    QCOMPARE(pose().model->parts()[2].name, "claw2");
    QVERIFY(!Change([](Edit& edit) { PasteNodes(edit, "a shopping list", ""); }));
    QVERIFY(refusal_.contains("clipboard"));
  }

  void InheritedPartsAreOverridden() {
    Load(R"({"extends": "emberbox:humanoid"})");
    const Corners before = Drawn();
    QVERIFY(Reparent(PartPath("head"), "body"));
    QVERIFY(Same(Drawn(), before));
    QVERIFY(!Rename(PartPath("head"), "skull"));
    QVERIFY(Change([](Edit& edit) { DuplicateNodes(edit, {PartPath("arm0")}); }));
    QVERIFY(Change([](Edit& edit) { DeleteNodes(edit, {PartPath("leg1")}); }));
    QVERIFY(!pose().model->FindPart("leg1"));
    QCOMPARE(At({"extends"}), R"("emberbox:humanoid")");
  }

  void NewBoxesGetTexelsOfTheirOwn() {
    Load("{}");
    QVERIFY(Change([&](Edit& edit) { AddPart(edit, *pose().model, "", true); }));
    QVERIFY(Change([&](Edit& edit) { AddPart(edit, *pose().model, "part", true); }));
    QVERIFY(Change([&](Edit& edit) { AddPart(edit, *pose().model, "", true); }));
    QVERIFY(Change([&](Edit& edit) { AddBox(edit, *pose().model, "part2"); }));
    QVERIFY(Change([&](Edit& edit) { AddSkinBox(edit, *pose().model, "part3"); }));
    QCOMPARE(pose().model->shapes().size(), 5U);
    QVERIFY2(document_->problems().empty(), qPrintable(Text()));
  }

  void OverrideBitsKeepTheirSpelling() {
    const auto with = [](const Json& value, bool on) {
      return FromUtf8(WriteJsonLine(WithOverrideBit(value, AnimOverride::kHasIdle, on)));
    };
    QCOMPARE(with(0, true), R"(["HasIdle"])");
    QCOMPARE(with(0x100001, true), "1048585");
    QCOMPARE(with("0x19", false), R"("0x11")");
    QCOMPARE(with("arms_down", true), R"(["arms_down", "HasIdle"])");
    QCOMPARE(with(Json::Array{"eAnim_HasIdle", "singlelegs"}, false), R"(["singlelegs"])");
    QVERIFY(!ReadOverrideBits("v.bits * 2"));
  }

  void ARayFindsTheTexelThatItPointsAt() {
    Load(
        R"({"parts": [{"name": "a", "pos": [0, 24, 0], "boxes": [{"origin": [-4, -8, -4], "size": [8, 8, 8]}]}]})");
    for (const bool orthographic : {false, true}) {
      const Lens lens({.target = {0, 0.25, 0}, .yaw = 25, .orthographic = orthographic},
                      {400, 300});
      // 2 px to its left and 1 px below the top of the front face, which starts at texel (8, 8).
      const Point point(2 / 16.0, 7 / 16.0, 4 / 16.0);
      const std::optional<Hit> hit = Picker(pose()).Pick(lens.RayAt(*lens.Project(point)));
      QVERIFY(hit && glm::distance(hit->point, point) < 1e-5);
      QVERIFY(std::abs(hit->uv[0] * 64 - 14) < 1e-3 && std::abs(hit->uv[1] * 32 - 9) < 1e-3);
      QVERIFY(!Picker(pose()).Pick(lens.RayAt({2, 2})));
    }
  }

  void HandlesFollowTheMouseInTheirOwnUnits() {
    const Lens lens({.yaw = 40, .pitch = 50}, {400, 300});
    const Point origin(0.1, 0.4, 0);
    const auto at = [&](const Point& offset) { return *lens.Project(origin + offset); };
    HandleTracker arrow({.kind = Handle::Kind::kArrow, .origin = origin, .axis = {0, 0, -0.0625}},
                        lens, at({0, 0, -0.2}));
    QVERIFY(std::abs(arrow.MoveTo(at({0, 0, -0.45}), {}).along - 4) < 1e-4);
    HandleTracker ring({.kind = Handle::Kind::kRing, .origin = origin, .axis = {0, 1, 0}}, lens,
                       at({0, 0, 0.3}));
    QVERIFY(std::abs(ring.MoveTo(at({0.3, 0, 0}), {}).along - 90) < 1e-3);
    ring.MoveTo(at({0, 0, -0.3}), {});
    QVERIFY(std::abs(ring.MoveTo(at({-0.3, 0, 0}), {}).along - 270) < 1e-3);
  }

  void AnglesComeBackFromAMatrix() {
    for (const Point& angles :
         {Point(10, -20, 200), Point(30, 90, 15), Point(-5, -90, 40), Point(0, 135, 0)}) {
      QVERIFY(
          glm::distance(AnglesOf(glm::dmat3(Compose(Point(0), angles)), angles + Point(3, 0, 0)),
                        angles) < 1e-4);
    }
  }
};

}  // namespace emberbox::editor

QTEST_GUILESS_MAIN(emberbox::editor::ModelEditsTest)

#include "model_edits_test.moc"
