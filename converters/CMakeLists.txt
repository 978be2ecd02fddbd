find_package(CLI11 REQUIRED)
find_package(Lua 5.4 REQUIRED)
find_package(Threads REQUIRED)
find_package(TinyGLTF REQUIRED)

emberbox_add_library(emberbox_converters
  src/definition_writer.cpp
  src/export.cpp
  src/export_job.cpp
  src/formats.cpp
  src/inputs.cpp
  src/mesh_export.cpp
  src/names.cpp
  src/obj_writer.cpp
  src/open.cpp
  src/posed_faces.cpp
  src/weather_export.cpp
  src/bake/clip_baker.cpp
  src/bake/key_fitter.cpp
  src/bake/quaternion.cpp
  src/bake/recording.cpp
  src/bbmodel/animation_writer.cpp
  src/bbmodel/animations.cpp
  src/bbmodel/bbmodel.cpp
  src/bbmodel/cube.cpp
  src/bbmodel/lz.cpp
  src/bbmodel/materials.cpp
  src/bbmodel/mesh.cpp
  src/bbmodel/outliner.cpp
  src/bbmodel/writer.cpp
  src/bedrock/animation_writer.cpp
  src/bedrock/atlas.cpp
  src/bedrock/model_writer.cpp
  src/bedrock/resource_pack.cpp
  src/bedrock_particle/copy.cpp
  src/bedrock_particle/discs.cpp
  src/bedrock_particle/ledger.cpp
  src/bedrock_particle/molang_text.cpp
  src/bedrock_particle/particle_format.cpp
  src/bedrock_particle/read.cpp
  src/bedrock_particle/read_curves.cpp
  src/bedrock_particle/read_events.cpp
  src/bedrock_particle/read_look.cpp
  src/bedrock_particle/term.cpp
  src/bedrock_particle/values.cpp
  src/bedrock_particle/values_kinds.cpp
  src/bedrock_particle/variables.cpp
  src/bedrock_particle/worksheet.cpp
  src/bedrock_particle/write.cpp
  src/bedrock_particle/write_birth.cpp
  src/bedrock_particle/write_events.cpp
  src/bedrock_particle/write_look.cpp
  src/bedrock_particle/write_motion.cpp
  src/bedrock_particle/write_schedule.cpp
  src/bedrock/attachments.cpp
  src/bedrock/bones.cpp
  src/bedrock/client_entity.cpp
  src/bedrock/clips.cpp
  src/bedrock/geometry_file.cpp
  src/bedrock/model_reader.cpp
  src/luanti/export.cpp
  src/luanti/export_birth.cpp
  src/luanti/export_look.cpp
  src/luanti/export_values.cpp
  src/luanti/import.cpp
  src/luanti/lua_writer.cpp
  src/luanti/prelude.cpp
  src/luanti/probe.cpp
  src/luanti/script.cpp
  src/luanti/table_reader.cpp
  src/editable/animation.cpp
  src/editable/effects.cpp
  src/editable/figure.cpp
  src/editable/keys.cpp
  src/gltf/document.cpp
  src/gltf/gltf_writer.cpp
  src/gltf/skin.cpp
  src/java/asset_folders.cpp
  src/java/block_reader.cpp
  src/java/jem_reader.cpp
  src/java/standard_parents.cpp
  src/mesh/mesh_reader.cpp
  src/skin/skin.cpp
  src/skin/skin_readers.cpp
  src/import/keys.cpp
  src/import/molang_check.cpp
  src/import/neighbours.cpp
  src/import/part_tree.cpp
  src/import/shapes.cpp
  src/import/import_tools.cpp)
target_link_libraries(emberbox_converters PUBLIC emberbox_runtime PRIVATE TinyGLTF::TinyGLTF)
target_include_directories(emberbox_converters SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(emberbox_converters PRIVATE ${LUA_LIBRARIES})

# The target `emberbox` is the shared library.
add_executable(emberbox_cli
  cli/asset_facts.cpp
  cli/check_command.cpp
  cli/command.cpp
  cli/convert_command.cpp
  cli/depfile.cpp
  cli/dump_command.cpp
  cli/file_watch.cpp
  cli/id_header.cpp
  cli/info_command.cpp
  cli/main.cpp
  cli/new_command.cpp
  cli/ordered_work.cpp
  cli/pack_command.cpp
  cli/play_options.cpp
  cli/progress.cpp
  cli/session.cpp)
set_target_properties(emberbox_cli PROPERTIES OUTPUT_NAME emberbox)
target_link_libraries(emberbox_cli PRIVATE emberbox_converters CLI11::CLI11 Threads::Threads)
# CLI11 takes several times as long to optimise as to compile, and runs for a millisecond.
set_source_files_properties(cli/command.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

if(EMBERBOX_ASSIMP)
  add_subdirectory(mesh_reader)
endif()

if(TARGET emberbox_render)
  add_subdirectory(pictures)
  target_sources(emberbox_cli PRIVATE cli/render_command.cpp cli/render_options.cpp)
  target_compile_definitions(emberbox_cli PRIVATE EMBERBOX_WITH_RENDER)
  target_link_libraries(emberbox_cli PRIVATE emberbox_pictures)
endif()
