find_package(Qt6 REQUIRED COMPONENTS Test)
find_program(XVFB_RUN xvfb-run)

add_executable(editor_test editor_test.cpp)
set_target_properties(editor_test PROPERTIES
                      AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(editor_test PRIVATE emberbox_editor Qt6::Test)
target_compile_options(editor_test PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_compile_definitions(editor_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>"
                                               EMBERBOX_EDITOR="$<TARGET_FILE:emberbox-editor>")
add_dependencies(editor_test emberbox_cli emberbox-editor)

# A display of its own, where there can be one, keeps the user's mouse and windows out of the test.
# A server that resets after its last client signals xvfb-run, which can make that fail.
if(XVFB_RUN)
  add_test(NAME editor COMMAND "${XVFB_RUN}" -a -s "-screen 0 1600x1000x24 -noreset"
                               $<TARGET_FILE:editor_test>)
  set_tests_properties(editor PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=xcb;QT_SCALE_FACTOR=1")
else()
  add_test(NAME editor COMMAND editor_test)
endif()
set_tests_properties(editor PROPERTIES TIMEOUT 300)
