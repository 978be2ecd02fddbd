add_executable(emberbox-bench-seek seek.cpp)
target_compile_definitions(emberbox-bench-seek PRIVATE EMBERBOX_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(emberbox-bench-seek PRIVATE emberbox_runtime fmt::fmt)

find_package(OpenSceneGraph QUIET COMPONENTS osgParticle)
if(NOT OPENSCENEGRAPH_FOUND)
  message(STATUS "OpenSceneGraph was not found, so emberbox-bench will not be built")
  return()
endif()

add_executable(emberbox-bench emberbox_fountain.cpp main.cpp osg_fountain.cpp)
target_compile_definitions(emberbox-bench PRIVATE EMBERBOX_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_include_directories(emberbox-bench SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(emberbox-bench PRIVATE Emberbox::runtime fmt::fmt ${OPENSCENEGRAPH_LIBRARIES})

find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
target_sources(emberbox-bench PRIVATE tool_rows.cpp tool_runs.cpp)
target_compile_definitions(emberbox-bench PRIVATE EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>"
                                                  EMBERBOX_SAMPLES="${PROJECT_SOURCE_DIR}/samples")
target_link_libraries(emberbox-bench PRIVATE assimp::assimp nlohmann_json::nlohmann_json
                                             PkgConfig::stb)
add_dependencies(emberbox-bench emberbox_cli)
