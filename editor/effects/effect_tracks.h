#pragma once

#include <map>
#include <string>
#include <vector>

#include "document/document.h"
#include "timeline/track_view.h"

namespace emberbox::editor {

/// The colour that stands for an emitter, by its place in the list.
[[nodiscard]] QColor EmitterColor(std::size_t index);

/// A document's emitters, or the effects that its model wears, as tracks; and what dragging those
/// does to the definition. It holds the values as they were when it was made.
class EffectTracks {
 public:
  EffectTracks() = default;
  explicit EffectTracks(const Document& document);

  [[nodiscard]] const std::vector<TrackRow>& tracks() const { return tracks_; }
  /// The emitter or attachment that a track belongs to.
  [[nodiscard]] const JsonPath& owner(std::size_t track) const { return owners_.at(track); }
  /// What an item stands for; empty for an unknown id.
  [[nodiscard]] JsonPath PathOf(const std::string& id) const;

  void Drag(const TrackDrag& drag, Edit& edit) const;
  /// An emitter's own span stays.
  void Remove(const std::set<std::string>& ids, Edit& edit) const;

 private:
  struct Mark {
    enum class Kind : std::uint8_t { kClock, kBurst, kEvent, kAttachment };
    Kind kind;
    JsonPath path;
    Json start;         // The value of the field that says when,
    Json extent;        // and of `duration` or `to`.
    double origin = 0;  // The time that those count from.
  };

  void AddEmitter(const Document& document, const JsonPath& emitter, std::size_t index);
  void AddAttachments(const Document& document);
  TrackRow& AddTrack(const Document& document, const JsonPath& owner, QString name, int depth);
  [[nodiscard]] std::string AddMark(Mark mark);
  void DragSpan(const Mark& mark, const TrackDrag& drag, Edit& edit) const;

  std::vector<TrackRow> tracks_;
  std::vector<JsonPath> owners_;
  std::map<std::string, Mark> marks_;
  std::string clip_;
  double clip_length_ = 0;
};

}  // namespace emberbox::editor
