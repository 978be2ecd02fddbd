#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "emberbox/renderer.h"
#include "gl_functions.h"

namespace emberbox::render {

/// The functions of one context.
struct Gl {
#define EMBERBOX_GL_MEMBER(name, type) type name = nullptr;
  EMBERBOX_GL_FUNCTIONS(EMBERBOX_GL_MEMBER)
#undef EMBERBOX_GL_MEMBER

  /// False, with the reason in `error`, unless the current context is OpenGL 3.3 or later.
  bool Load(const GlLoader& loader, std::string& error);

  [[nodiscard]] GLint Integer(GLenum name) const;
  void Set(GLenum capability, bool on) const { (on ? Enable : Disable)(capability); }

  /// Replaces the contents of `buffer`, and leaves it bound.
  template <typename T>
  void Upload(GLenum target, GLuint buffer, std::span<const T> data,
              GLenum usage = GL_STREAM_DRAW) const {
    BindBuffer(target, buffer);
    BufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), usage);
  }

  /// Feeds an attribute from records of `stride` bytes in the bound array buffer. Bytes are read as
  /// 0 to 1, and GL_INT as integers.
  void Attribute(GLuint location, GLint count, GLenum type, std::size_t stride, std::size_t offset,
                 bool per_instance) const;
};

/// How OpenGL takes a place in a bound buffer.
[[nodiscard]] const void* BufferOffset(std::size_t bytes);

/// Owns the name of one OpenGL object. `gl` outlives it.
class GlObject {
 public:
  enum class Kind : std::uint8_t {
    kBuffer,
    kFramebuffer,
    kProgram,
    kRenderbuffer,
    kSampler,
    kTexture,
    kVertexArray
  };

  GlObject(const Gl& gl, Kind kind);
  ~GlObject();
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  const Gl& gl_;
  Kind kind_;
  GLuint id_ = 0;
};

/// A shader program. It is compiled on first use, since most pictures need few of them.
class Program {
 public:
  /// The sources lack their #version line, and outlive the program.
  Program(const Gl& gl, std::string defines, std::string_view vertex, std::string_view fragment);

  /// False, with the compiler's words in `error`, if it cannot be used.
  bool Use(std::string& error);
  [[nodiscard]] GLint Uniform(const char* name) const;

 private:
  void Build();

  const Gl& gl_;
  GlObject object_;
  std::string defines_;
  std::string_view vertex_;
  std::string_view fragment_;
  bool built_ = false;
  std::string failure_;
};

}  // namespace emberbox::render
