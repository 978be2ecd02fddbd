# A game in plain C, as its programmer would set it up.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Emberbox GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main UPDATE_DISCONNECTED ON)
  FetchContent_MakeAvailable(Emberbox)
else()
  find_package(Emberbox 0.1 REQUIRED)
endif()

emberbox_add_pack(assets OUTPUT data/game.ebpack HEADER game_assets.h SOURCES assets COMPRESS STRICT)

add_executable(game main.c)
set_target_properties(game PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_include_directories(game PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(game PRIVATE Emberbox::runtime)
add_dependencies(game assets)
