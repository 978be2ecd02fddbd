# Compiler settings, and the helpers that every Emberbox target is made with.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # The hot loops are explicit SIMD, so -O3 only lengthens the build.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  find_program(CCACHE_PROGRAM ccache)
  if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}")
    if(UNIX)  # Without this, ccache passes over files that use a precompiled header.
      list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
    endif()
  endif()
endif()
# A file whose flags do not suit its precompiled header parses the headers as usual.
set(CMAKE_CXX_COMPILE_OPTIONS_INVALID_PCH "")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(MSVC)
  add_compile_options(/W4 /fp:precise /utf-8 "$<$<BOOL:${EMBERBOX_WERROR}>:/WX>")
else()
  # A fused multiply-add rounds once, so contraction would make results depend on the CPU.
  add_compile_options(-ffp-contract=off -fno-math-errno
                      -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                      -Wno-sign-conversion -Wno-missing-field-initializers
                      "$<$<BOOL:${EMBERBOX_WERROR}>:-Werror>")
  # Unoptimised, fmt 9's pragmas leave GCC thinking otherwise, and intrinsics then fail to compile.
  add_compile_options("$<$<NOT:$<CONFIG:Release>>:-DFMT_GCC_PRAGMA(text)=>")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # False alarms inside std::string (GCC bug 105329), of which precompiled headers bring more.
    add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread
                        -Wno-array-bounds)
  endif()
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX $<$<BOOL:${EMBERBOX_SHARED}>:EMBERBOX_EXPORTS>)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC bug 54412: on Windows it spills AVX vectors to a stack that is not aligned for them.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()
if(EMBERBOX_SANITIZE)
  add_compile_options(-fsanitize=${EMBERBOX_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${EMBERBOX_SANITIZE})
endif()

# A static library with headers in include/ and private files in src/.
function(emberbox_add_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC include PRIVATE src)
endfunction()

# Programs and libemberbox find the shipped assets in ../share/emberbox.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/samples" "${PROJECT_BINARY_DIR}/share/emberbox"
     SYMBOLIC RESULT link_status)
if(NOT link_status STREQUAL "0")
  file(COPY "${PROJECT_SOURCE_DIR}/samples/" DESTINATION "${PROJECT_BINARY_DIR}/share/emberbox")
endif()
