# Parsing other people's headers is over half of a clean build. Every program and library shares one
# of a few precompiled sets, chosen by what it links. Include this after all targets are defined.

set(standard_headers
    <algorithm> <array> <bit> <charconv> <cmath> <cstdint> <cstring> <filesystem> <functional>
    <limits> <map> <memory> <numbers> <optional> <set> <span> <string> <string_view> <utility>
    <vector> <fmt/format.h> <tl/expected.hpp>)

function(emberbox_add_header_set name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;OPTIONS;DEFINITIONS")
  set(source "${PROJECT_BINARY_DIR}/headers_${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(emberbox_headers_${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_precompile_headers(emberbox_headers_${name} PRIVATE ${standard_headers} ${arg_HEADERS})
  target_link_libraries(emberbox_headers_${name} PRIVATE fmt::fmt tl::expected ${arg_LIBRARIES})
  target_compile_options(emberbox_headers_${name} PRIVATE -fpch-preprocess ${arg_OPTIONS})
  target_compile_definitions(emberbox_headers_${name} PRIVATE ${arg_DEFINITIONS})
endfunction()

function(emberbox_use_header_sets directory)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(sources ${target} SOURCES)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if(NOT type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$" OR
       sources MATCHES "\\.c(;|$)|^\\$<TARGET_OBJECTS")
      continue()
    elseif(libraries MATCHES "Qt6::Test")
      set(name qt_test)
    elseif(libraries MATCHES "Qt6::")
      set(name qt)
    elseif(EMBERBOX_TESTS AND libraries MATCHES "GTest::gtest_main")
      set(name test)
    elseif(NOT libraries MATCHES "emberbox_|fmt::" OR libraries MATCHES "emberbox_shared")
      continue()
    else()
      set(name plain)
    endif()
    target_precompile_headers(${target} REUSE_FROM emberbox_headers_${name})
    # Programs would get -fPIE, which a set built for libraries refuses. ccache needs the other.
    target_compile_options(${target} PRIVATE -fPIC -fpch-preprocess)
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    emberbox_use_header_sets("${child}")
  endforeach()
endfunction()

emberbox_add_header_set(plain)
if(EMBERBOX_TESTS)
  find_package(GTest REQUIRED)
  emberbox_add_header_set(test HEADERS <gtest/gtest.h> LIBRARIES GTest::gtest OPTIONS -O0)
endif()
if(EMBERBOX_EDITOR)
  find_package(Qt6 REQUIRED COMPONENTS Widgets)
  set(qt_headers <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QLineEdit>
                 <QMenu> <QPainter> <QTimer> <QToolButton> <QTreeWidget> <QUndoStack> <QtEvents>)
  emberbox_add_header_set(qt HEADERS ${qt_headers} LIBRARIES Qt6::Widgets
                          OPTIONS $<$<CONFIG:Release>:-O1> DEFINITIONS QT_NO_KEYWORDS)
  if(EMBERBOX_TESTS)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    emberbox_add_header_set(qt_test HEADERS ${qt_headers} <QTest> LIBRARIES Qt6::Widgets Qt6::Test
                            OPTIONS -O0 DEFINITIONS QT_NO_KEYWORDS)
  endif()
endif()
emberbox_use_header_sets("${PROJECT_SOURCE_DIR}")
