target_sources(emberbox_editor PRIVATE
  collection_control.cpp
  compound_controls.cpp
  control.cpp
  field_row.cpp
  form.cpp
  form_panel.cpp
  inspector_panel.cpp
  number_field.cpp
  scalar_controls.cpp
  suggestions.cpp
  text_controls.cpp)
