target_sources(emberbox_editor PRIVATE
  follow_playback.cpp
  track_view.cpp
  track_view_paint.cpp)
