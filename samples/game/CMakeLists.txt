# This folder also builds by itself, against an installed Emberbox.
cmake_minimum_required(VERSION 3.25)
project(EmberboxGame LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Emberbox REQUIRED)
endif()
find_package(SDL2 REQUIRED)

set(pack "${CMAKE_CURRENT_BINARY_DIR}/game.ebpack")
emberbox_add_pack(game_assets OUTPUT "${pack}"
  SOURCES assets ../effects/console/block_destroy.fx.json ../models/chicken.model.json
          ../models/cow.model.json ../models/creeper.model.json ../models/pig.model.json
          ../models/wolf.model.json ../models/zombie.model.json)

add_executable(emberbox-game entities.c level.c main.c screen.c)
set_target_properties(emberbox-game PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_definitions(emberbox-game PRIVATE GAME_PACK="${pack}")
target_link_libraries(emberbox-game PRIVATE Emberbox::render SDL2::SDL2main SDL2::SDL2)
add_dependencies(emberbox-game game_assets)
