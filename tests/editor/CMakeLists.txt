find_package(Qt6 REQUIRED COMPONENTS Test)
find_program(XVFB_RUN xvfb-run)

add_library(emberbox_editor_fixture STATIC support/editor_fixture.cpp)
set_target_properties(emberbox_editor_fixture PROPERTIES AUTOMOC ON)
target_include_directories(emberbox_editor_fixture PUBLIC .)
target_link_libraries(emberbox_editor_fixture PUBLIC emberbox_editor Qt6::Test)
target_compile_options(emberbox_editor_fixture PUBLIC $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# emberbox_add_editor_test(NAME file...) makes the Qt Test NAME_test, which can run the programs
# EMBERBOX_PROGRAM and EMBERBOX_EDITOR.
function(emberbox_add_editor_test name)
  add_executable(${name}_test ${ARGN})
  set_target_properties(${name}_test PROPERTIES
                        AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${name}_test PRIVATE emberbox_editor_fixture Qt6::Test)
  target_compile_definitions(${name}_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>"
                                                  EMBERBOX_EDITOR="$<TARGET_FILE:emberbox-editor>")
  # A display of its own, where there can be one, keeps the user's mouse and windows out of the
  # test. A server that resets after its last client signals xvfb-run, which can make that fail.
  if(XVFB_RUN)
    add_test(NAME ${name} COMMAND "${XVFB_RUN}" -a -s "-screen 0 1920x1080x24 -noreset"
                                  $<TARGET_FILE:${name}_test>)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=xcb;QT_SCALE_FACTOR=1")
  else()
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

emberbox_add_editor_test(editor editor_test.cpp)
add_dependencies(editor_test emberbox_cli emberbox-editor)

emberbox_add_editor_test(document document_test.cpp)
emberbox_add_editor_test(shell shell_test.cpp)

add_subdirectory(animate)
add_subdirectory(paint)

emberbox_add_editor_test(model_edits model_edits_test.cpp)
emberbox_add_editor_test(modeling modeling_test.cpp)
target_compile_definitions(modeling_test PRIVATE
                           EMBERBOX_NODE_TOOLS="${PROJECT_SOURCE_DIR}/tests/node")
add_dependencies(modeling_test emberbox_cli)

add_executable(emberbox-editor-bench editing_bench.cpp)
target_link_libraries(emberbox-editor-bench PRIVATE emberbox_editor Qt6::Test)
add_subdirectory(effects)
