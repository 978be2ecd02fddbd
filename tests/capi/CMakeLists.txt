# Every C example of the guide, as strict C99.
set(guide "${PROJECT_SOURCE_DIR}/docs/games.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${guide}")
file(READ "${guide}" rest)
set(code "")
while(rest MATCHES "```c\n([^`]*)```(.*)")
  string(APPEND code "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
endwhile()
file(CONFIGURE OUTPUT guide.c CONTENT "${code}" @ONLY)
add_library(emberbox_guide OBJECT "${CMAKE_CURRENT_BINARY_DIR}/guide.c")
set_target_properties(emberbox_guide PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_definitions(emberbox_guide PRIVATE main=guide_main)
target_include_directories(emberbox_guide PRIVATE "${PROJECT_SOURCE_DIR}/libruntime/include")

emberbox_add_test(capi
  SOURCES controls_test.cpp frame_test.cpp guide_test.cpp loading_test.cpp playing_test.cpp
  LIBRARIES emberbox_runtime emberbox_allocation_counter emberbox_guide)

if(EMBERBOX_RENDER)
  emberbox_add_test(any_renderer
    SOURCES any_renderer_test.cpp plain_renderer.cpp ../cli/program.cpp
    LIBRARIES emberbox_pictures)
  target_compile_definitions(any_renderer_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>")
  add_dependencies(any_renderer_test emberbox_cli)
endif()
