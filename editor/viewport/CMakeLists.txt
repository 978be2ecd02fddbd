target_sources(emberbox_editor PRIVATE
  gizmo_tool.cpp
  guides.cpp
  handle.cpp
  lens.cpp
  overlay.cpp
  part_marks.cpp
  picking.cpp
  shown_model.cpp
  space.cpp
  view_area.cpp
  view_commands.cpp
  view_input.cpp
  viewport.cpp)
target_link_libraries(emberbox_editor PUBLIC glm::glm)
