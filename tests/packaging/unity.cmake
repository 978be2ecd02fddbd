# Compiles Emberbox's sources a dozen at a time, which takes a third as long. It is included through
# CMAKE_PROJECT_Emberbox_INCLUDE. Sources that seem to declare one name are kept apart, and so are
# all those of the groups in APART, where common.sh lists any that did not compile together.

function(join_sources target)
  if(NOT TARGET ${target})
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    file(READ "${source}" text)
    if(text MATCHES "\n#define |<windows.h>|using namespace ")
      continue()  # These change the meaning of what follows them.
    endif()
    # What the lines that start in the first column declare.
    string(REGEX REPLACE "\\[\\[[a-z_]+\\]\\] " "" text "${text}")
    string(REGEX REPLACE "[][;]" "{" text "${text}")
    string(REGEX MATCHALL "\n(struct|class|enum class) [A-Za-z0-9_]+" types "${text}")
    string(REGEX MATCHALL "\n[A-Za-z][^(={\n]*[ &*][A-Za-z0-9_]+(\\(| =|{)" others "${text}")
    set(names ${types} ${others})
    list(FILTER names EXCLUDE REGEX "^\n(namespace|template) ")
    list(TRANSFORM names REPLACE "^.*[ &*]([A-Za-z0-9_]+)(\\(| =|{)?$" "\\1")

    foreach(group RANGE 99)
      set(others ${names_${group}})
      list(REMOVE_ITEM others ${names} "")
      list(LENGTH members_${group} size)
      if(size LESS 12 AND "${others}" STREQUAL "${names_${group}}")
        list(APPEND names_${group} ${names})
        list(APPEND members_${group} "${source}")
        if(NOT "${target}_${group}" IN_LIST APART)
          set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
                                      PROPERTIES UNITY_GROUP ${target}_${group})
        endif()
        break()
      endif()
    endforeach()
  endforeach()
endfunction()

function(join_all_sources)
  foreach(part core model fx runtime converters cli)
    join_sources(emberbox_${part})
  endforeach()
endfunction()
cmake_language(DEFER CALL join_all_sources)
