target_sources(emberbox_editor PRIVATE
  overlaps.cpp
  packer.cpp
  patch.cpp)
