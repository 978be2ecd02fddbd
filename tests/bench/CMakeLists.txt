# The rivals are for this program alone.
find_package(OpenSceneGraph QUIET COMPONENTS osgParticle)
pkg_check_modules(muparser QUIET IMPORTED_TARGET muparser)
if(NOT OPENSCENEGRAPH_FOUND OR NOT muparser_FOUND)
  message(STATUS "OpenSceneGraph or muparser was not found, so emberbox-bench will not be built")
  return()
endif()
find_package(assimp REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(emberbox-bench
  emberbox_effects.cpp
  expression_row.cpp
  main.cpp
  osg_fountain.cpp
  particle_rows.cpp
  plain_fountains.cpp
  pose_rows.cpp
  race.cpp
  tool_rows.cpp
  tool_runs.cpp)
target_compile_definitions(emberbox-bench PRIVATE
  EMBERBOX_DATA="${PROJECT_SOURCE_DIR}/tests/data"
  EMBERBOX_PROGRAM="$<TARGET_FILE:emberbox_cli>"
  EMBERBOX_SAMPLES="${PROJECT_SOURCE_DIR}/samples"
  EMBERBOX_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")
target_include_directories(emberbox-bench SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(emberbox-bench PRIVATE
  Emberbox::runtime fmt::fmt ${OPENSCENEGRAPH_LIBRARIES} PkgConfig::muparser gomp glm::glm
  assimp::assimp nlohmann_json::nlohmann_json PkgConfig::stb)

add_executable(emberbox-bench-seek seek.cpp)
target_compile_definitions(emberbox-bench-seek PRIVATE EMBERBOX_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(emberbox-bench-seek PRIVATE emberbox_runtime fmt::fmt)
