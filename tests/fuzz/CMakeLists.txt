add_library(emberbox_fuzz_targets STATIC exercise.cpp mutator.cpp targets.cpp)
target_link_libraries(emberbox_fuzz_targets
                      PUBLIC emberbox_converters emberbox_test_support PRIVATE PkgConfig::xxhash)

emberbox_add_test(fuzz
  SOURCES locale_test.cpp property_test.cpp replay_test.cpp
  LIBRARIES emberbox_fuzz_targets)

# scripts/fuzz builds this. It links only with Clang.
add_executable(emberbox-fuzz EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(emberbox-fuzz PRIVATE emberbox_fuzz_targets)
target_link_options(emberbox-fuzz PRIVATE -fsanitize=fuzzer)
