#include "line_pass.h"

#include <cstddef>

namespace emberbox::render {
namespace {

constexpr std::string_view kVertexShader = R"(
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 from_color;
layout(location = 3) in vec4 to_color;
layout(location = 4) in float width;
uniform mat4 view_projection;
uniform vec2 viewport;
out vec4 color;

void main() {
  vec4 a = view_projection * vec4(from, 1.0), b = view_projection * vec4(to, 1.0);
  // The direction on screen, with no division by w, so that an end may lie behind the eye.
  vec2 along = (b.xy * a.w - a.xy * b.w) * viewport;
  vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-20);
  bool second = (gl_VertexID & 1) != 0;
  gl_Position = second ? b : a;
  gl_Position.xy += across * (gl_VertexID < 2 ? -width : width) / viewport * gl_Position.w;
  color = second ? to_color : from_color;
}
)";

constexpr std::string_view kFragmentShader = R"(
in vec4 color;
out vec4 result;

void main() { result = vec4(color.rgb * color.a, color.a); }
)";

}  // namespace

LinePass::LinePass(const Gl& gl)
    : gl_(gl),
      program_(gl, "", kVertexShader, kFragmentShader),
      array_(gl, GlObject::Kind::kVertexArray),
      buffer_(gl, GlObject::Kind::kBuffer) {}

void LinePass::Draw(std::span<const Line> lines, bool on_top, Frame& frame) {
  if (lines.empty() || !program_.Use(frame.error)) return;
  instances_.clear();
  for (const Line& line : lines) {
    instances_.push_back({frame.FromEye(line.from), frame.FromEye(line.to), line.from_color,
                          line.to_color, line.width});
  }
  gl_.UniformMatrix4fv(program_.Uniform("view_projection"), 1, GL_FALSE,
                       frame.view_projection.data());
  gl_.Uniform2f(program_.Uniform("viewport"), static_cast<float>(frame.viewport.width),
                static_cast<float>(frame.viewport.height));
  gl_.Set(GL_DEPTH_TEST, !on_top);
  gl_.DepthMask(GL_FALSE);
  gl_.Enable(GL_BLEND);
  gl_.BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
  gl_.BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

  gl_.BindVertexArray(array_.id());
  gl_.Upload<Instance>(GL_ARRAY_BUFFER, buffer_.id(), instances_);
  gl_.Attribute(0, 3, GL_FLOAT, sizeof(Instance), offsetof(Instance, from), true);
  gl_.Attribute(1, 3, GL_FLOAT, sizeof(Instance), offsetof(Instance, to), true);
  gl_.Attribute(2, 4, GL_FLOAT, sizeof(Instance), offsetof(Instance, from_color), true);
  gl_.Attribute(3, 4, GL_FLOAT, sizeof(Instance), offsetof(Instance, to_color), true);
  gl_.Attribute(4, 1, GL_FLOAT, sizeof(Instance), offsetof(Instance, width), true);
  gl_.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(lines.size()));
  ++frame.stats.draw_calls;
}

}  // namespace emberbox::render
