#include <exception>
#include <memory>
#include <string>

#include "emberbox/emberbox_gl.h"
#include "emberbox/renderer.h"

struct ebx_gl {
  std::unique_ptr<emberbox::Renderer> renderer;
};

namespace {

struct LastError {
  const char* shown = "";
  std::string text;
};

LastError& ThreadError() {
  thread_local LastError error;
  return error;
}

/// `call` returns why it failed, or nothing.
template <typename Call>
bool Attempt(const Call& call) noexcept {
  LastError& error = ThreadError();
  try {
    std::string cause = call();
    if (cause.empty()) return true;
    error.text.swap(cause);
    error.shown = error.text.c_str();
  } catch (const std::exception&) {
    error.shown = "out of memory, or the frame is not one of Emberbox's";
  }
  return false;
}

}  // namespace

ebx_gl* ebx_gl_create(void* (*loader)(const char* name)) {
  std::unique_ptr<ebx_gl> gl;
  const bool made = Attempt([&]() -> std::string {
    if (loader == nullptr) return "the loader is NULL";
    std::string error;
    gl = std::make_unique<ebx_gl>(ebx_gl{emberbox::Renderer::Create(loader, error)});
    return error;
  });
  return made ? gl.release() : nullptr;
}

void ebx_gl_destroy(ebx_gl* gl) { delete gl; }

bool ebx_gl_draw(ebx_gl* gl, const ebx_frame* frame, int x, int y, int width, int height,
                 ebx_gl_pass pass) {
  static_assert(EBX_GL_BLENDED == static_cast<int>(emberbox::DrawPass::kBlended));
  return Attempt([&]() -> std::string {
    if (gl == nullptr || frame == nullptr) return "the renderer or the frame is NULL";
    gl->renderer->DrawFrame(*frame, {x, y, width, height}, static_cast<emberbox::DrawPass>(pass));
    return gl->renderer->error();
  });
}

const char* ebx_gl_last_error() { return ThreadError().shown; }
