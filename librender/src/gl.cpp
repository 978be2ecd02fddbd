#include "gl.h"

#include <array>
#include <bit>
#include <utility>

namespace emberbox::render {

bool Gl::Load(const GlLoader& loader, std::string& error) {
  const char* missing = nullptr;
  const auto find = [&](const char* name) {
    void* address = loader ? loader(name) : nullptr;
    if (address == nullptr) missing = name;
    return address;
  };
#define EMBERBOX_GL_LOAD(name, type) name = reinterpret_cast<type>(find("gl" #name));
  EMBERBOX_GL_FUNCTIONS(EMBERBOX_GL_LOAD)
#undef EMBERBOX_GL_LOAD

  const GLubyte* text = GetString != nullptr ? GetString(GL_VERSION) : nullptr;
  if (text == nullptr) {
    error = "drawing needs OpenGL 3.3, and no context is current";
    return false;
  }
  const std::string version = reinterpret_cast<const char*>(text);
  if (GetIntegerv == nullptr || version.starts_with("OpenGL ES") ||
      std::pair(Integer(GL_MAJOR_VERSION), Integer(GL_MINOR_VERSION)) < std::pair(3, 3)) {
    error = "drawing needs OpenGL 3.3, and the driver offers " + version;
    return false;
  }
  if (missing != nullptr) error = std::string("the OpenGL driver lacks ") + missing;
  return missing == nullptr;
}

GLint Gl::Integer(GLenum name) const {
  GLint value = 0;
  GetIntegerv(name, &value);
  return value;
}

void Gl::Attribute(GLuint location, GLint count, GLenum type, std::size_t stride,
                   std::size_t offset, bool per_instance) const {
  EnableVertexAttribArray(location);
  if (type == GL_INT) {
    VertexAttribIPointer(location, count, type, static_cast<GLsizei>(stride), BufferOffset(offset));
  } else {
    VertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE,
                        static_cast<GLsizei>(stride), BufferOffset(offset));
  }
  VertexAttribDivisor(location, per_instance ? 1 : 0);
}

const void* BufferOffset(std::size_t bytes) { return std::bit_cast<const void*>(bytes); }

GlObject::GlObject(const Gl& gl, Kind kind) : gl_(gl), kind_(kind) {
  switch (kind) {
    case Kind::kBuffer:
      gl.GenBuffers(1, &id_);
      break;
    case Kind::kFramebuffer:
      gl.GenFramebuffers(1, &id_);
      break;
    case Kind::kProgram:
      id_ = gl.CreateProgram();
      break;
    case Kind::kRenderbuffer:
      gl.GenRenderbuffers(1, &id_);
      break;
    case Kind::kSampler:
      gl.GenSamplers(1, &id_);
      break;
    case Kind::kTexture:
      gl.GenTextures(1, &id_);
      break;
    case Kind::kVertexArray:
      gl.GenVertexArrays(1, &id_);
      break;
  }
}

GlObject::~GlObject() {
  switch (kind_) {
    case Kind::kBuffer:
      gl_.DeleteBuffers(1, &id_);
      break;
    case Kind::kFramebuffer:
      gl_.DeleteFramebuffers(1, &id_);
      break;
    case Kind::kProgram:
      gl_.DeleteProgram(id_);
      break;
    case Kind::kRenderbuffer:
      gl_.DeleteRenderbuffers(1, &id_);
      break;
    case Kind::kSampler:
      gl_.DeleteSamplers(1, &id_);
      break;
    case Kind::kTexture:
      gl_.DeleteTextures(1, &id_);
      break;
    case Kind::kVertexArray:
      gl_.DeleteVertexArrays(1, &id_);
      break;
  }
}

Program::Program(const Gl& gl, std::string defines, std::string_view vertex,
                 std::string_view fragment)
    : gl_(gl),
      object_(gl, GlObject::Kind::kProgram),
      defines_(std::move(defines)),
      vertex_(vertex),
      fragment_(fragment) {}

void Program::Build() {
  built_ = true;
  std::string log;
  std::array<GLchar, 1024> line{};
  const auto attach = [&](GLenum stage, std::string_view body) {
    const std::string source = "#version 330 core\n" + defines_ + std::string(body);
    const GLchar* text = source.c_str();
    const GLuint shader = gl_.CreateShader(stage);
    gl_.ShaderSource(shader, 1, &text, nullptr);
    gl_.CompileShader(shader);
    gl_.GetShaderInfoLog(shader, line.size(), nullptr, line.data());
    log += line.data();
    gl_.AttachShader(object_.id(), shader);
    gl_.DeleteShader(shader);  // It lives on while the program holds it.
  };
  attach(GL_VERTEX_SHADER, vertex_);
  attach(GL_FRAGMENT_SHADER, fragment_);
  gl_.LinkProgram(object_.id());
  GLint linked = GL_FALSE;
  gl_.GetProgramiv(object_.id(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  gl_.GetProgramInfoLog(object_.id(), line.size(), nullptr, line.data());
  failure_ = "the OpenGL driver refused a shader: " + log + line.data();
}

bool Program::Use(std::string& error) {
  if (!built_) Build();
  if (!failure_.empty()) {
    error = failure_;
    return false;
  }
  gl_.UseProgram(object_.id());
  return true;
}

GLint Program::Uniform(const char* name) const {
  return gl_.GetUniformLocation(object_.id(), name);
}

}  // namespace emberbox::render
