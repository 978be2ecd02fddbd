# It needs only the runtime, so that the `tsan` preset builds nothing else.
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)
add_executable(threads_test threads_test.cpp)
target_link_libraries(threads_test PRIVATE emberbox_runtime GTest::gtest_main Threads::Threads)
target_compile_options(threads_test PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_target_properties(threads_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_test(NAME threads COMMAND threads_test)
set_tests_properties(threads PROPERTIES TIMEOUT 300)
