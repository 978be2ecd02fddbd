find_package(GTest REQUIRED)
include(GoogleTest)

add_library(emberbox_test_support STATIC support/support.cpp)
target_include_directories(emberbox_test_support PUBLIC .)
target_compile_definitions(emberbox_test_support PRIVATE EMBERBOX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(emberbox_test_support PUBLIC emberbox_core GTest::gtest)

# Replaces operator new, so only the programs that count allocations link it.
add_library(emberbox_allocation_counter OBJECT support/allocation_counter.cpp)
target_include_directories(emberbox_allocation_counter PUBLIC .)

# emberbox_add_test(NAME SOURCES file... LIBRARIES target...) makes the program NAME_test.
function(emberbox_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE emberbox_test_support GTest::gtest_main
                                             ${arg_LIBRARIES})
  # Optimising test bodies takes longer than running them.
  target_compile_options(${name}_test PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(${name}_test TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(core)
add_subdirectory(model)
add_subdirectory(fx)
add_subdirectory(runtime)
add_subdirectory(capi)
add_subdirectory(threads)
add_subdirectory(converters)
add_subdirectory(model_import)
add_subdirectory(cli)
add_subdirectory(luanti)
add_subdirectory(bedrock_particle)
add_subdirectory(model_export)
add_subdirectory(samples)
add_subdirectory(fuzz)
add_subdirectory(packaging)
if(EMBERBOX_RENDER)
  add_subdirectory(render)
endif()
if(TARGET emberbox-game)
  add_subdirectory(game)
endif()
if(EMBERBOX_EDITOR)
  add_subdirectory(editor)
endif()
