cmake_minimum_required(VERSION 3.25)
project(Emberbox VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Box models and particle effects, from editor to game")

include(CMakeDependentOption)
option(EMBERBOX_TOOLS "Build the converters and the emberbox command" ${PROJECT_IS_TOP_LEVEL})
option(EMBERBOX_RENDER "Build the OpenGL renderer" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(EMBERBOX_EDITOR "Build the Qt editor" ON
                       "EMBERBOX_TOOLS;EMBERBOX_RENDER" OFF)
cmake_dependent_option(EMBERBOX_TESTS "Build the tests" ON "EMBERBOX_TOOLS" OFF)
cmake_dependent_option(EMBERBOX_BENCH "Build emberbox-bench" ON "EMBERBOX_TOOLS" OFF)
option(EMBERBOX_WERROR "Treat compiler warnings as errors" OFF)
set(EMBERBOX_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(Dependencies)

add_subdirectory(schemas)
add_subdirectory(libcore)
add_subdirectory(libmodel)
add_subdirectory(libfx)
add_subdirectory(libruntime)
if(EMBERBOX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
