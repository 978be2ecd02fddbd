find_package(GIF REQUIRED)

emberbox_add_test(render
  SOURCES command_test.cpp framing_test.cpp model_test.cpp order_test.cpp particle_test.cpp
          pictures_test.cpp render_support.cpp ../cli/program.cpp
  LIBRARIES emberbox_pictures GIF::GIF)
target_compile_definitions(render_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>")
if(EMBERBOX_ASSIMP)
  set_source_files_properties(command_test.cpp PROPERTIES COMPILE_DEFINITIONS EMBERBOX_WITH_ASSIMP)
endif()
add_dependencies(render_test emberbox_cli)
