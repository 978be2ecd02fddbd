emberbox_add_library(emberbox_core
  src/aligned_vector.cpp
  src/color.cpp
  src/diagnostics.cpp
  src/exact_math.cpp
  src/files.cpp
  src/format.cpp
  src/format_conform.cpp
  src/format_reference.cpp
  src/format_schema.cpp
  src/image.cpp
  src/image_cache.cpp
  src/json.cpp
  src/json_parser.cpp
  src/json_writer.cpp
  src/load_context.cpp
  src/simd.cpp
  src/source.cpp
  src/text.cpp
  src/molang/compiler.cpp
  src/molang/functions.cpp
  src/molang/lexer.cpp
  src/molang/parser.cpp
  src/molang/text.cpp
  src/platform/float_mode.cpp
  src/platform/pages.cpp
  src/platform/system.cpp
  src/vm/assembler.cpp
  src/vm/curve.cpp
  src/vm/easing.cpp
  src/vm/graph.cpp
  src/vm/interpreter.cpp
  src/vm/intervals.cpp
  src/vm/native/arrange.cpp
  src/vm/native/emit.cpp
  src/vm/native/lower.cpp
  src/vm/native/native.cpp
  src/vm/native/pipeline.cpp
  src/vm/native/plan.cpp
  src/vm/native/records.cpp
  src/vm/program.cpp
  src/vm/program_io.cpp)
target_link_libraries(emberbox_core
  PUBLIC emberbox_schemas fmt::fmt hwy::hwy tl::expected
  PRIVATE PkgConfig::stb ${CMAKE_DL_LIBS})

if(EMBERBOX_HEADERS_ONLY)
  set(stb_source "${CMAKE_CURRENT_BINARY_DIR}/stb.cpp")
  file(CONFIGURE OUTPUT "${stb_source}" CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_rect_pack.h>
]])
  target_sources(emberbox_core PRIVATE "${stb_source}")
endif()
