# Only the Khronos headers are needed: OpenGL comes through the caller's loader, and EGL by dlopen.
find_path(EMBERBOX_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)

emberbox_add_library(emberbox_render
  src/camera.cpp
  src/canvas.cpp
  src/framing.cpp
  src/gl.cpp
  src/gl_api.cpp
  src/line_pass.cpp
  src/mesh_cache.cpp
  src/model_pass.cpp
  src/overlays.cpp
  src/particle_pass.cpp
  src/preview.cpp
  src/renderer.cpp
  src/surface.cpp
  src/texture_cache.cpp
  src/timing.cpp
  src/platform/headless_gl.cpp)
target_include_directories(emberbox_render SYSTEM PRIVATE "${EMBERBOX_GL_INCLUDE_DIR}")
target_link_libraries(emberbox_render PUBLIC emberbox_runtime PRIVATE ${CMAKE_DL_LIBS})
