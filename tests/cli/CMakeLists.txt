emberbox_add_test(cli SOURCES commands_test.cpp program.cpp validators_test.cpp writing_test.cpp)
target_compile_definitions(cli_test PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>")
add_dependencies(cli_test emberbox_cli)
