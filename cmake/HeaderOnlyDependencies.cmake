# The runtime's dependencies from their headers alone, which serve any target. This is how it is
# cross-compiled on a machine that has those libraries only for itself.

# Copies, because the folder that they lie in also holds the C library of the wrong system.
set(headers "${PROJECT_BINARY_DIR}/dependencies")
function(emberbox_gather_headers name probe)
  find_path(EMBERBOX_${name}_INCLUDE_DIR "${probe}" PATHS /usr/local/include /usr/include
            CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
  list(TRANSFORM ARGN PREPEND "${EMBERBOX_${name}_INCLUDE_DIR}/")
  file(COPY ${ARGN} DESTINATION "${headers}")
endfunction()
emberbox_gather_headers(EXPECTED tl/expected.hpp tl)
emberbox_gather_headers(FLATBUFFERS flatbuffers/flatbuffers.h flatbuffers)
emberbox_gather_headers(FMT fmt/format.h fmt)
emberbox_gather_headers(HWY hwy/highway.h hwy)
emberbox_gather_headers(STB stb/stb_image.h stb/stb_image.h stb/stb_image_write.h stb/stb_rect_pack.h)
emberbox_gather_headers(XXHASH xxhash.h xxhash.h)

foreach(library flatbuffers::flatbuffers fmt::fmt hwy::hwy PkgConfig::stb PkgConfig::xxhash
                tl::expected)
  if(NOT TARGET ${library})
    add_library(${library} INTERFACE IMPORTED)
    target_include_directories(${library} INTERFACE "${headers}")
  endif()
endforeach()
# Highway's checks would call into its library.
add_compile_definitions(EMBERBOX_HEADERS_ONLY FMT_HEADER_ONLY HWY_IS_DEBUG_BUILD=0 XXH_INLINE_ALL)

if(NOT TARGET flatbuffers::flatc)
  find_program(EMBERBOX_FLATC flatc REQUIRED)
  add_executable(flatbuffers::flatc IMPORTED)
  set_target_properties(flatbuffers::flatc PROPERTIES IMPORTED_LOCATION "${EMBERBOX_FLATC}")
endif()
