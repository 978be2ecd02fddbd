emberbox_add_library(emberbox_runtime
  src/actor.cpp
  src/asset.cpp
  src/linker.cpp
  src/luanti/client.cpp
  src/luanti/modifiers.cpp
  src/luanti/packets.cpp
  src/luanti/sprites.cpp
  src/luanti/translation.cpp
  src/pack_reader.cpp
  src/pack_writer.cpp
  src/player.cpp
  src/player_settings.cpp
  src/scene.cpp
  src/stage.cpp
  src/stage_art.cpp)
target_compile_definitions(emberbox_runtime PRIVATE EMBERBOX_VERSION="${PROJECT_VERSION}")
target_link_libraries(emberbox_runtime
  PUBLIC emberbox_model emberbox_fx
  PRIVATE PkgConfig::xxhash zstd::libzstd_shared)

# libemberbox, which games link: the very objects that the tools link statically.
add_library(emberbox_shared SHARED)
add_library(Emberbox::runtime ALIAS emberbox_shared)
foreach(part core model fx runtime)
  target_sources(emberbox_shared PRIVATE $<TARGET_OBJECTS:emberbox_${part}>)
  target_include_directories(emberbox_shared PUBLIC "${PROJECT_SOURCE_DIR}/lib${part}/include")
endforeach()
target_compile_features(emberbox_shared PUBLIC cxx_std_20)
target_link_libraries(emberbox_shared PRIVATE emberbox_runtime)
set_target_properties(emberbox_shared PROPERTIES
  OUTPUT_NAME emberbox
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Hidden visibility alone would still export the standard library's templates.
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map")
  target_link_options(emberbox_shared PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(emberbox_shared PROPERTIES LINK_DEPENDS "${exports}")
endif()
