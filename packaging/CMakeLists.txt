# cmake --install and CPack, in three components: runtime, tools and editor. No installed file holds
# the prefix, so an installation can be moved.

include(CMakePackageConfigHelpers)
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Emberbox")

# The runtime.
set(libraries ${EMBERBOX_RUNTIME_TARGET})
set(parts core model fx runtime)
if(EMBERBOX_RENDER)
  list(APPEND libraries emberbox_render_library)
  list(APPEND parts render)
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
install(TARGETS ${libraries} EXPORT EmberboxRuntimeTargets)
install(EXPORT EmberboxRuntimeTargets NAMESPACE Emberbox:: DESTINATION "${cmake_folder}")
foreach(part IN LISTS parts)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/lib${part}/include/emberbox" TYPE INCLUDE
          PATTERN internal EXCLUDE)
endforeach()
configure_package_config_file(EmberboxConfig.cmake.in EmberboxConfig.cmake
                              INSTALL_DESTINATION "${cmake_folder}" NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(EmberboxConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/EmberboxConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/EmberboxConfigVersion.cmake"
              "${PROJECT_SOURCE_DIR}/cmake/EmberboxPack.cmake"
        DESTINATION "${cmake_folder}")

function(emberbox_install_pkg_config pc_name pc_description pc_requires pc_libraries)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
             BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_to_prefix)
  foreach(folder BINDIR INCLUDEDIR LIBDIR)
    set(pc_${folder} "\${prefix}")
    cmake_path(APPEND pc_${folder} "${CMAKE_INSTALL_${folder}}")
  endforeach()
  configure_file(emberbox.pc.in ${pc_name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${pc_name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
set(requires "")
set(flags "")
if(NOT EMBERBOX_SHARED)
  if(NOT EMBERBOX_HEADERS_ONLY)
    set(requires "fmt libhwy libxxhash stb")
  endif()
  if(EMBERBOX_ZSTD)
    string(APPEND requires " libzstd")
  endif()
  foreach(library IN LISTS EMBERBOX_CXX_LIBRARIES CMAKE_DL_LIBS)
    string(APPEND flags " -l${library}")
  endforeach()
endif()
emberbox_install_pkg_config(emberbox "Box models and particle effects for games"
                            "${requires}" "${flags}")
if(EMBERBOX_RENDER)
  emberbox_install_pkg_config(emberbox-render "OpenGL drawing for Emberbox" emberbox "")
endif()

set(components runtime)
set(data "${CMAKE_INSTALL_DATADIR}/emberbox")
if(EMBERBOX_TOOLS)
  list(APPEND components tools)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tools)
  install(TARGETS emberbox_cli EXPORT EmberboxToolsTargets)
  install(EXPORT EmberboxToolsTargets NAMESPACE Emberbox:: DESTINATION "${cmake_folder}")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/samples/models" "${PROJECT_SOURCE_DIR}/samples/effects"
          DESTINATION "${data}")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/schemas" DESTINATION "${data}"
          PATTERN CMakeLists.txt EXCLUDE)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/emberbox")
endif()

if(EMBERBOX_EDITOR)
  list(APPEND components editor)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME editor)
  install(TARGETS emberbox-editor)
  install(FILES emberbox-editor.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
  install(FILES emberbox.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
  install(FILES emberbox.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
endif()

foreach(component IN LISTS components)
  install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" COMPONENT ${component}
          DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/emberbox-${component}")
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_PACKAGE_NAME emberbox)
set(CPACK_PACKAGE_VENDOR Emberbox)
set(CPACK_PACKAGE_CONTACT Emberbox)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_COMPONENTS_ALL ${components})
set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/node_modules/" "^${PROJECT_SOURCE_DIR}/(build[^/]*|out)/")
# The archives unpack into one folder.
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_ENABLE_COMPONENT_DEPENDS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_TOOLS_PACKAGE_RECOMMENDS libegl1)
set(CPACK_COMPONENT_RUNTIME_DESCRIPTION "The libraries and headers that games build with")
set(CPACK_COMPONENT_TOOLS_DESCRIPTION "The emberbox command, the catalogue and the schemas")
set(CPACK_COMPONENT_EDITOR_DESCRIPTION "The editor")
set(CPACK_COMPONENT_EDITOR_DEPENDS tools)
include(CPack)
