emberbox_add_test(cli
  SOURCES build_systems_test.cpp commands_test.cpp input_test.cpp manual_test.cpp
          pack_options_test.cpp program.cpp validators_test.cpp writing_test.cpp)
target_compile_definitions(cli_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>")
add_dependencies(cli_test emberbox_cli)
set_property(SOURCE input_test.cpp PROPERTY COMPILE_DEFINITIONS
             $<$<TARGET_EXISTS:emberbox-mesh-reader>:EMBERBOX_WITH_ASSIMP>)
if(EMBERBOX_SANITIZE)
  set_property(SOURCE input_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS EMBERBOX_SANITIZED)
endif()
