find_package(assimp REQUIRED)

# The converters run this program, and look for it below the prefix of their own.
set(folder libexec/emberbox)
add_executable(emberbox-mesh-reader main.cpp scene_materials.cpp scene_parts.cpp)
set_target_properties(emberbox-mesh-reader PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
target_include_directories(emberbox-mesh-reader PRIVATE ../src)
target_link_libraries(emberbox-mesh-reader PRIVATE emberbox_converters assimp::assimp)
if(EMBERBOX_SANITIZE)
  target_compile_definitions(emberbox-mesh-reader PRIVATE EMBERBOX_SANITIZED)
endif()
set_source_files_properties(../src/mesh/mesh_reader.cpp TARGET_DIRECTORY emberbox_converters
  PROPERTIES COMPILE_DEFINITIONS EMBERBOX_MESH_READER="${folder}/emberbox-mesh-reader")
add_dependencies(emberbox_cli emberbox-mesh-reader)
if(EMBERBOX_INSTALL)
  install(TARGETS emberbox-mesh-reader DESTINATION ${folder} COMPONENT tools)
endif()
