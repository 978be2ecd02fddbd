find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets)

# Everything but main, so that tests can drive it.
add_library(emberbox_editor STATIC
  panels/library_panel.cpp
  panels/transport_bar.cpp
  panels/seed_rows.cpp
  panels/value_rows.cpp
  panels/widgets.cpp)
add_subdirectory(animate)
add_subdirectory(document)
add_subdirectory(inspector)
add_subdirectory(shell)
add_subdirectory(source)
add_subdirectory(model)
add_subdirectory(viewport)
set_target_properties(emberbox_editor PROPERTIES AUTOMOC ON)
target_include_directories(emberbox_editor PUBLIC .)
target_compile_definitions(emberbox_editor PUBLIC QT_NO_KEYWORDS)
# Widgets spend their time inside Qt, so optimising them further only lengthens the build.
target_compile_options(emberbox_editor PRIVATE
                       $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
target_link_libraries(emberbox_editor
  PUBLIC emberbox_converters emberbox_render Qt6::Widgets Qt6::OpenGLWidgets)

add_subdirectory(effects)
add_subdirectory(paint)
add_subdirectory(timeline)
add_subdirectory(uv)

add_executable(emberbox-editor WIN32 main.cpp)
target_link_libraries(emberbox-editor PRIVATE emberbox_editor)
if(TARGET emberbox-mesh-reader)
  add_dependencies(emberbox-editor emberbox-mesh-reader)
endif()
