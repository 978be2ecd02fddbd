#pragma once

#include <memory>
#include <string>

#include "emberbox/api.h"
#include "emberbox/renderer.h"

namespace emberbox {

/// An OpenGL 3.3 core context that needs no display. It is current on the thread that made it, and
/// has no default framebuffer. EGL is loaded here, so programs that never draw do not need it.
class EMBERBOX_API HeadlessGl {
 public:
  /// Null, with the reason in `error`, if this machine has none to give.
  [[nodiscard]] static std::unique_ptr<HeadlessGl> Create(std::string& error);
  ~HeadlessGl();
  HeadlessGl(const HeadlessGl&) = delete;
  HeadlessGl& operator=(const HeadlessGl&) = delete;

  [[nodiscard]] GlLoader loader() const;

 private:
  struct State;
  explicit HeadlessGl(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace emberbox
