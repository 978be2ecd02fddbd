# Each of these builds a game in a fresh folder outside the checkout.

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT EMBERBOX_INSTALL OR EMBERBOX_SANITIZE)
  return()
endif()
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
foreach(name installed fetched mingw arm64)
  add_test(NAME packaging.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
                                          "${PROJECT_BINARY_DIR}")
  set_tests_properties(packaging.${name} PROPERTIES LABELS slow SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()
set_tests_properties(packaging.fetched packaging.mingw packaging.arm64
                     PROPERTIES PROCESSORS ${cores})

add_executable(emberbox-hashes hashes.cpp)
target_link_libraries(emberbox-hashes PRIVATE Emberbox::runtime)

# Also built here, so that the compiler's warnings and the linter reach it.
emberbox_add_pack(packaged_assets OUTPUT game.ebpack HEADER game_assets.h
                  SOURCES "${PROJECT_SOURCE_DIR}/samples/effects/spawners/campfire.fx.json")
add_library(packaged_game OBJECT game/main.c)
target_include_directories(packaged_game SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(packaged_game PRIVATE Emberbox::runtime)
add_dependencies(packaged_game packaged_assets)
