emberbox_add_library(emberbox_runtime
  src/actor.cpp
  src/asset.cpp
  src/atlas.cpp
  src/capi/boundary.cpp
  src/capi/callback_host.cpp
  src/capi/context_api.cpp
  src/capi/description.cpp
  src/capi/effect_api.cpp
  src/capi/files.cpp
  src/capi/library.cpp
  src/capi/model_api.cpp
  src/capi/world.cpp
  src/capi/world_api.cpp
  src/compression.cpp
  src/crowd_poser.cpp
  src/frame/frame_builder.cpp
  src/frame/lens.cpp
  src/frame/model_batches.cpp
  src/frame/output.cpp
  src/frame/ready_made.cpp
  src/frame/resources.cpp
  src/linker.cpp
  src/luanti/client.cpp
  src/luanti/modifiers.cpp
  src/luanti/packets.cpp
  src/luanti/sprites.cpp
  src/luanti/translation.cpp
  src/pack_reader.cpp
  src/pack_writer.cpp
  src/platform/mapped_file.cpp
  src/player.cpp
  src/player_settings.cpp
  src/scene.cpp
  src/stage.cpp
  src/stage_art.cpp)
target_compile_definitions(emberbox_runtime PRIVATE EMBERBOX_VERSION="${PROJECT_VERSION}")
target_link_libraries(emberbox_runtime
  PUBLIC emberbox_model emberbox_fx
  PRIVATE PkgConfig::stb PkgConfig::xxhash ${EMBERBOX_ZSTD_LIBRARY})
if(NOT EMBERBOX_ZSTD)
  set_source_files_properties(src/compression.cpp PROPERTIES COMPILE_DEFINITIONS EMBERBOX_NO_ZSTD)
endif()
