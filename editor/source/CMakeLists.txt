target_sources(emberbox_editor PRIVATE
  code_edit.cpp
  json_highlighter.cpp
  problems_panel.cpp
  source_panel.cpp)
