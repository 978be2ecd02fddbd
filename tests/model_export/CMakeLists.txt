emberbox_add_test(model_export
  SOURCES blender_test.cpp editable_test.cpp effects_test.cpp round_trip_test.cpp
          ../cli/program.cpp ../converters/converter_support.cpp
  LIBRARIES emberbox_converters)
target_compile_definitions(model_export_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>")
add_dependencies(model_export_test emberbox_cli)
