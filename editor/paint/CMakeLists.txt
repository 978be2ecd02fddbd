target_sources(emberbox_editor PRIVATE
  brush.cpp
  canvas_brush.cpp
  color_panel.cpp
  color_picker.cpp
  easel.h
  install.cpp
  model_brush.cpp
  paint_tools.cpp
  painting.cpp
  palette.cpp
  pixel_canvas.cpp
  sheet.cpp
  stroke.cpp
  swatches.cpp
  symmetry.cpp
  texture_panel.cpp
  trace.cpp)
