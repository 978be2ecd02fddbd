# emberbox_add_pack(<name> OUTPUT <file> SOURCES <path>...
#                   [SEARCH <folder>...] [HEADER <file>] [PREFIX <word>] [COMPRESS] [STRICT])
#
# Adds the target <name>, part of `all`, which keeps a pack up to date, and <name>_watch, which
# builds it again on every change until it is stopped. OUTPUT and HEADER start at the current build
# folder, and SOURCES and SEARCH at the current source folder.

cmake_policy(VERSION 3.21...3.25)

function(emberbox_add_pack name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "COMPRESS;STRICT" "OUTPUT;HEADER;PREFIX" "SOURCES;SEARCH")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "emberbox_add_pack(${name}) does not take ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_OUTPUT OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "emberbox_add_pack(${name}) needs OUTPUT and SOURCES")
  endif()

  if(NOT EMBERBOX_EXECUTABLE AND TARGET Emberbox::cli AND NOT CMAKE_CROSSCOMPILING)
    set(program "$<TARGET_FILE:Emberbox::cli>")
    set(depends Emberbox::cli "${program}")
  else()
    find_program(EMBERBOX_EXECUTABLE emberbox NO_CMAKE_FIND_ROOT_PATH
                 DOC "The emberbox program that builds packs")
    if(NOT EMBERBOX_EXECUTABLE)
      message(FATAL_ERROR "emberbox_add_pack(${name}) needs the emberbox program. Install the "
                          "tools, set EMBERBOX_EXECUTABLE, or build it with EMBERBOX_TOOLS=ON.")
    endif()
    set(program "${EMBERBOX_EXECUTABLE}")
    set(depends "${program}")
  endif()

  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(scratch "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir")
  set(command "${program}" pack -o "${arg_OUTPUT}" --depfile "${scratch}/pack.d")
  foreach(source IN LISTS arg_SOURCES)
    if(NOT source MATCHES "^emberbox:")
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      if(NOT IS_DIRECTORY "${source}")
        list(APPEND depends "${source}")  # Another rule may make it.
      endif()
    endif()
    list(APPEND command "${source}")
  endforeach()
  foreach(folder IN LISTS arg_SEARCH)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND command --search "${folder}")
  endforeach()
  if(DEFINED arg_HEADER)
    cmake_path(ABSOLUTE_PATH arg_HEADER BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    list(APPEND command --header "${arg_HEADER}")
  endif()
  if(DEFINED arg_PREFIX)
    list(APPEND command --prefix "${arg_PREFIX}")
  endif()
  if(arg_COMPRESS)
    list(APPEND command --compress)
  endif()
  if(arg_STRICT)
    list(APPEND command --strict)
  endif()

  # For Make, CMake adds each depfile to those before it. A deleted source would then stay in the
  # list, and make the pack out of date for ever.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f "${scratch}/compiler_depend.internal")
  endif()
  cmake_path(GET arg_OUTPUT FILENAME file_name)
  add_custom_command(OUTPUT "${arg_OUTPUT}" BYPRODUCTS ${arg_HEADER}
                     COMMAND ${command} ${forget}
                     DEPENDS ${depends} DEPFILE "${scratch}/pack.d"
                     COMMENT "Packing ${file_name}" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${arg_OUTPUT}")
  add_custom_target(${name}_watch COMMAND ${command} --watch USES_TERMINAL VERBATIM)
endfunction()
