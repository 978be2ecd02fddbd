#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/targets.h"

/// Moving, turning and resizing. All of it is done by adding to fields, so expressions survive.
namespace emberbox::editor {

/// An amount to add to a field of three values.
struct Nudge {
  JsonPath field;
  Point by{0};
  Point unwritten{0};  ///< What the field comes to if no file gives it.

  friend bool operator==(const Nudge&, const Nudge&) = default;
};
using Nudges = std::vector<Nudge>;

/// Adds nudges to the values that their fields had when it first met them, so the steps of a drag
/// do not pile up, and going back to the start leaves the file as it was.
class Nudger {
 public:
  void Apply(Definition& definition, std::span<const Nudge> nudges);

 private:
  struct Start {
    Json value;
    bool own = false;
    bool changed = false;
  };

  std::map<JsonPath, Start> starts_;
};

/// `value`, a field of three values or one for all three, after `nudge`.
[[nodiscard]] Json Nudged(const Json& value, const Nudge& nudge);

/// Moves a node by pixels of the frame that it is written in.
void PlanMove(const Definition& definition, const JsonPath& node, const Point& by, Nudges& plan);

/// Moves what a part or a box turns about by pixels along its own axes, and leaves all that can be
/// seen where it is.
void PlanPivot(const Definition& definition, const Target& target, const Point& by, Nudges& plan);

/// Moves one face of a box outwards: that at the high end of `axis` if `side` is 1, the low end if
/// -1, and both if 0. The others stay, however the box is turned. Returns the new size, which
/// stops at 0.
double PlanResize(const Target& box, int axis, int side, double by, Nudges& plan);

/// From a part's pivot to the middle of its boxes, or from a box's to its own, along its axes.
[[nodiscard]] Point WayToCentre(const Model& model, const Target& target);

}  // namespace emberbox::editor
