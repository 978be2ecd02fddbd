#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "animate/keys.h"
#include "document/document.h"
#include "timeline/track_view.h"

namespace emberbox::editor::animate {

/// The current clip as rows for a TrackView: one that sums up all keys, its events, and a row for
/// each lane. A selected part gets an empty row to start on.
class ClipTracks {
 public:
  ClipTracks() = default;
  explicit ClipTracks(const Document& document);

  [[nodiscard]] const std::vector<TrackRow>& rows() const { return rows_; }
  /// Null for the row that sums up, and for no row.
  [[nodiscard]] const Lane* LaneAt(int row) const;

  /// The items all of whose keys are among `keys`.
  [[nodiscard]] std::set<std::string> ItemsOf(const KeySet& keys) const;
  /// The keys to select, once the user has changed the selected items from ItemsOf(before).
  [[nodiscard]] KeySet KeysAfter(const KeySet& before, const std::set<std::string>& items) const;

 private:
  void AddLane(const Document& document, const Lane& lane, bool highlighted);
  void SumUp();

  std::vector<TrackRow> rows_;
  std::vector<Lane> lanes_;             // Of each row but the first.
  std::map<std::string, KeySet> keys_;  // By item.
};

}  // namespace emberbox::editor::animate
