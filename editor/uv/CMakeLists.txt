target_sources(emberbox_editor PRIVATE
  auto_pack.cpp
  overlaps.cpp
  packer.cpp
  patch.cpp
  texture_dialogs.cpp
  texture_edits.cpp
  unwrap.cpp
  uv_commands.cpp
  uv_drag.cpp
  uv_edits.cpp
  uv_map.cpp
  uv_tool.cpp)
target_link_libraries(emberbox_editor PRIVATE emberbox_pictures)
