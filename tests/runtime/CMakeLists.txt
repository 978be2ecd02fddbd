emberbox_add_test(runtime
  SOURCES atlas_test.cpp attachment_test.cpp format1_test.cpp pack_test.cpp player_test.cpp
  LIBRARIES emberbox_runtime emberbox_fx_support PkgConfig::xxhash)

# Links libemberbox and nothing else of ours, as a game does.
add_executable(shared_library_test shared_library_test.cpp)
target_link_libraries(shared_library_test PRIVATE Emberbox::runtime GTest::gtest_main)
target_compile_definitions(shared_library_test PRIVATE EMBERBOX_DATA="${PROJECT_SOURCE_DIR}/tests/data")
set_target_properties(shared_library_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
gtest_discover_tests(shared_library_test TEST_PREFIX "shared." DISCOVERY_MODE PRE_TEST)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_test(NAME shared.LinksAndExportsOnlyWhatItShould
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_library.sh" $<TARGET_FILE:emberbox_shared>)
endif()
