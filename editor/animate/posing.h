#pragma once

#include <span>
#include <vector>

#include "animate/session.h"
#include "model/targets.h"

/// Reading and setting the current clip's pose at the playhead.
namespace emberbox::editor::animate {

/// The selected parts that are not hidden or locked. The last has the gizmo.
[[nodiscard]] std::vector<Target> PosedParts(const Document& document);

/// Where a compiled part's channel is written. A copy of a repeated part has a lane of its own,
/// unless the clip already moves all the copies together.
[[nodiscard]] Lane LaneOf(const Document& document, std::uint32_t part, const std::string& channel);
/// The lanes that the clip has for the selected parts, or with none selected, all of them.
[[nodiscard]] std::vector<Lane> LanesInHand(const Document& document);

/// A formula or a key as it is written, and between keys what the curve comes to.
[[nodiscard]] Posture ReadPosture(const Document& document, std::span<const Lane> lanes,
                                  double time);

/// A formula stays one, and an expression for an empty lane becomes one. All else gets a key.
KeySet WritePosture(Definition& definition, const std::string& clip, double time,
                    const Posture& posture);

/// Writes it at the playhead, or with auto-key off, only shows it.
void Pose(Document& document, const QString& label, const Posture& posture, DragId drag = kNoDrag);
void SetUnkeyed(Document& document, Posture posture);

/// Gives each lane a key of the value that it has at `time`. A formula becomes that key.
void AddKeys(Document& document, std::span<const Lane> lanes, double time);
/// Keys the unkeyed pose, and the lanes in hand that are not formulas.
void KeyPose(Document& document);
void AddEvent(Document& document, double time);

/// Gives the twins of the selected parts their mirrored pose. A part with no twin is flipped.
void MirrorPose(Document& document);
/// Turns the pose of the whole model into its mirror image.
void FlipPose(Document& document);

}  // namespace emberbox::editor::animate
