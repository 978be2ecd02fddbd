# C++ readers and builders for the compiled forms, included as "NAME_generated.h".

file(GLOB definitions CONFIGURE_DEPENDS *.fbs)
set(headers)
foreach(definition IN LISTS definitions)
  cmake_path(GET definition STEM name)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${name}_generated.h")
  add_custom_command(
    OUTPUT "${header}"
    COMMAND flatbuffers::flatc --cpp --scoped-enums --gen-object-api --cpp-std c++17
            -o "${CMAKE_CURRENT_BINARY_DIR}" "${definition}"
    DEPENDS ${definitions}
    VERBATIM)
  list(APPEND headers "${header}")
endforeach()

add_library(emberbox_schemas INTERFACE ${headers})
target_include_directories(emberbox_schemas SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(emberbox_schemas INTERFACE flatbuffers::flatbuffers)
