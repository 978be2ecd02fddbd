target_sources(emberbox_editor PRIVATE
  brush.cpp
  color_picker.cpp
  palette.cpp
  pixel_canvas.cpp
  stroke.cpp
  swatches.cpp
  symmetry.cpp
  trace.cpp)
