#include "emberbox/headless_gl.h"

#include <array>
#include <utility>
#include <vector>

#if __has_include(<EGL/egl.h>) && __has_include(<dlfcn.h>)
#define EMBERBOX_HAS_EGL
#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#endif

namespace emberbox {

#ifdef EMBERBOX_HAS_EGL

// The library and the display are shared by the whole process, so neither is ever closed.
struct HeadlessGl::State {
  PFNEGLGETPROCADDRESSPROC get_proc_address = nullptr;
  EGLDisplay display = EGL_NO_DISPLAY;
  EGLContext context = EGL_NO_CONTEXT;

  /// Calls the EGL function `name`, or returns zero if there is none.
  template <typename Function, typename... Arguments>
  auto Call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<Function>(get_proc_address(name));
    return function != nullptr ? function(arguments...) : decltype(function(arguments...)){};
  }

  /// Mesa's way to draw with no display, and then each GPU, which is the other vendors' way.
  [[nodiscard]] std::vector<std::pair<EGLenum, void*>> Platforms() const {
    std::vector<std::pair<EGLenum, void*>> platforms{{EGL_PLATFORM_SURFACELESS_MESA, nullptr}};
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    Call<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT", static_cast<EGLint>(devices.size()),
                                    devices.data(), &count);
    for (EGLint i = 0; i < count; ++i) platforms.emplace_back(EGL_PLATFORM_DEVICE_EXT, devices[i]);
    return platforms;
  }

  bool Open(EGLenum platform, void* native) {
    constexpr std::array<EGLint, 7> kCore33{EGL_CONTEXT_MAJOR_VERSION,
                                            3,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
    display = Call<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT", platform, native,
                                                    nullptr);
    if (display == EGL_NO_DISPLAY ||
        Call<PFNEGLINITIALIZEPROC>("eglInitialize", display, nullptr, nullptr) == EGL_FALSE ||
        Call<PFNEGLBINDAPIPROC>("eglBindAPI", EGL_OPENGL_API) == EGL_FALSE) {
      return false;
    }
    context = Call<PFNEGLCREATECONTEXTPROC>("eglCreateContext", display, EGL_NO_CONFIG_KHR,
                                            EGL_NO_CONTEXT, kCore33.data());
    if (context != EGL_NO_CONTEXT && MakeCurrent(context)) return true;
    Close();
    return false;
  }

  bool MakeCurrent(EGLContext which) const {
    return Call<PFNEGLMAKECURRENTPROC>("eglMakeCurrent", display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                       which) == EGL_TRUE;
  }

  void Close() {
    if (context == EGL_NO_CONTEXT) return;
    if (Call<PFNEGLGETCURRENTCONTEXTPROC>("eglGetCurrentContext") == context) {
      MakeCurrent(EGL_NO_CONTEXT);
    }
    Call<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext", display, context);
    context = EGL_NO_CONTEXT;
  }
};

std::unique_ptr<HeadlessGl> HeadlessGl::Create(std::string& error) {
  const std::string advice = " (on Debian, install libegl1, libegl-mesa0 and libgl1-mesa-dri)";
  auto state = std::make_unique<State>();
  if (void* library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL)) {
    state->get_proc_address =
        reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
  }
  if (state->get_proc_address == nullptr) {
    error = "drawing needs OpenGL through EGL, and libEGL.so.1 cannot be loaded" + advice;
    return nullptr;
  }
  for (const auto& [platform, native] : state->Platforms()) {
    if (state->Open(platform, native)) {
      return std::unique_ptr<HeadlessGl>(new HeadlessGl(std::move(state)));
    }
  }
  error = "drawing needs OpenGL 3.3, and no EGL driver here offers it" + advice;
  return nullptr;
}

HeadlessGl::~HeadlessGl() { state_->Close(); }

GlLoader HeadlessGl::loader() const {
  return [find = state_->get_proc_address](const char* name) {
    return reinterpret_cast<void*>(find(name));
  };
}

#else

struct HeadlessGl::State {};

std::unique_ptr<HeadlessGl> HeadlessGl::Create(std::string& error) {
  error = "drawing with no window needs OpenGL through EGL, which this build does not have";
  return nullptr;
}

HeadlessGl::~HeadlessGl() = default;

GlLoader HeadlessGl::loader() const { return {}; }

#endif

HeadlessGl::HeadlessGl(std::unique_ptr<State> state) : state_(std::move(state)) {}

}  // namespace emberbox
