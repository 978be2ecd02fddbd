#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "animate/keys.h"
#include "document/document.h"

/// Where the artist is in animating a document. None of it is saved.
namespace emberbox::editor::animate {

/// Values for lanes at one instant, as they would be written.
using Posture = std::map<Lane, Json>;

/// A Document::State.
struct Session {
  KeySet keys;                  ///< Those selected, in the current clip.
  std::string channel = "rot";  ///< The one last worked on, which the graph shows.
  bool auto_key = true;
  bool onion_skin = false;
  int frame_rate = 20;  ///< Times snap to these frames; 0 for none.
  /// What was posed with auto-key off. It lasts until it is keyed or the time changes.
  Posture unkeyed;
  double unkeyed_time = 0;
};

[[nodiscard]] inline Session& SessionOf(const Document& document) {
  return document.State<Session>();
}

/// The clip that plays, and so is edited. Empty if there is none, or it is a carried model's.
[[nodiscard]] std::string CurrentClip(const Document& document);
/// `seconds` on the nearest frame.
[[nodiscard]] double OnFrame(const Document& document, double seconds);
/// Pauses, and returns the time as a key would have it.
double HoldTime(Document& document);

/// Selects them, and their part if they are all of one.
void SelectKeys(Document& document, KeySet keys);
/// Selects the part that a clip names so, with the gizmo on that copy of it.
void SelectPart(Document& document, const std::string& part);

/// Changes the current clip, and returns the keys to select afterwards.
using KeyChange = std::function<KeySet(Edit&, const std::string& clip)>;
/// As Document::Change. Does nothing if there is no clip.
bool ChangeKeys(Document& document, const QString& label, const KeyChange& change,
                DragId drag = kNoDrag);
void DeleteSelectedKeys(Document& document);

/// A drag of the selected keys, each step of which starts from how they were at first.
class KeyDrag {
 public:
  explicit KeyDrag(Document& document);

  [[nodiscard]] const KeySet& keys() const { return keys_; }
  void Step(const QString& label, const KeyChange& change);
  void Cancel();

 private:
  Document& document_;
  DragId drag_;
  KeySet keys_;
  std::map<JsonPath, Json> held_;
};

/// A second clip that plays along with the current one, as in a game's cross-fade.
struct Blend {
  std::string clip;  ///< Empty for none.
  double share = 0.5;
};
[[nodiscard]] Blend BlendOf(const Document& document);
void SetBlend(Document& document, const Blend& blend);

/// Has the current clip follow the playhead at its full weight, whatever its own `clock`, `weight`
/// and delays, and with any unkeyed pose. Call it when the clip, the blend or that pose changes.
void ShowClip(Document& document);

}  // namespace emberbox::editor::animate
