# What games link, Emberbox::runtime and Emberbox::render: the very objects that the tools link.

include(GNUInstallDirs)

# emberbox_add_public_library(TARGET SHARED|STATIC FILE_NAME PART...), where PART is as in libPART.
function(emberbox_add_public_library target type file_name)
  add_library(${target} ${type})
  foreach(part IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:emberbox_${part}>)
    target_include_directories(${target} INTERFACE
                               "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib${part}/include>")
    add_dependencies(${target} emberbox_${part})
  endforeach()
  target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} LINKER_LANGUAGE CXX)
  if(type STREQUAL "SHARED")
    set_target_properties(${target} PROPERTIES
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  endif()
  if(type STREQUAL "SHARED" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Hidden visibility alone would still export the standard library's templates.
    set(exports "${PROJECT_SOURCE_DIR}/libruntime/src/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}")
  endif()
  # A game in plain C may know of no C++ compiler, and could then not be asked for C++20.
  if(emberbox_parent_has_cxx OR PROJECT_IS_TOP_LEVEL)
    target_compile_features(${target} INTERFACE cxx_std_20)
  endif()
endfunction()

if(EMBERBOX_SHARED OR EMBERBOX_TESTS)
  emberbox_add_public_library(emberbox_shared SHARED emberbox core model fx runtime)
  target_link_libraries(emberbox_shared PRIVATE emberbox_runtime)
endif()

if(EMBERBOX_SHARED)
  set(type SHARED)
  set(EMBERBOX_RUNTIME_TARGET emberbox_shared)
else()
  set(type STATIC)
  set(EMBERBOX_RUNTIME_TARGET emberbox_static)
  emberbox_add_public_library(emberbox_static STATIC emberbox core model fx runtime)
  find_package(Threads REQUIRED)
  target_link_libraries(emberbox_static PRIVATE
                        ${EMBERBOX_ZSTD_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
  # What a C compiler would not link by itself.
  set(EMBERBOX_CXX_LIBRARIES ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM EMBERBOX_CXX_LIBRARIES ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  foreach(library IN LISTS EMBERBOX_CXX_LIBRARIES)
    target_link_libraries(emberbox_static INTERFACE "$<$<LINK_LANGUAGE:C>:${library}>")
  endforeach()
  if(NOT EMBERBOX_HEADERS_ONLY)
    target_link_libraries(emberbox_static PRIVATE fmt::fmt hwy::hwy PkgConfig::stb PkgConfig::xxhash)
  endif()
endif()
add_library(Emberbox::runtime ALIAS ${EMBERBOX_RUNTIME_TARGET})
set_target_properties(${EMBERBOX_RUNTIME_TARGET} PROPERTIES EXPORT_NAME runtime)

if(EMBERBOX_RENDER)
  emberbox_add_public_library(emberbox_render_library ${type} emberbox-render render)
  add_library(Emberbox::render ALIAS emberbox_render_library)
  target_link_libraries(emberbox_render_library PUBLIC Emberbox::runtime PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(emberbox_render_library PROPERTIES EXPORT_NAME render)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set_target_properties(emberbox_render_library PROPERTIES INSTALL_RPATH "$ORIGIN")
    if(EMBERBOX_SHARED AND NOT EMBERBOX_SANITIZE)
      # So that a use of the runtime's insides fails here, and not when a game starts.
      target_link_options(emberbox_render_library PRIVATE LINKER:--no-undefined)
    endif()
  endif()
endif()

if(EMBERBOX_TOOLS)
  add_executable(Emberbox::cli ALIAS emberbox_cli)
  # Beside share/ even where a game collects its programs elsewhere, or has a folder for each type.
  set_target_properties(emberbox_cli PROPERTIES
                        EXPORT_NAME cli RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endif()
