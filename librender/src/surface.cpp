#include "surface.h"

#include <array>

namespace emberbox::render {
namespace {

// The alpha that is written is how much of the background the fragment hides, which keeps the
// framebuffer premultiplied. Added light hides none.
constexpr std::string_view kFragmentShader = R"(
uniform sampler2D image;
uniform float alpha_cutoff;
in vec2 uv;
in vec4 color;
flat in vec4 uv_limits;
out vec4 result;

float Largest(vec3 v) { return max(v.r, max(v.g, v.b)); }

void main() {
  vec4 s = min(textureLod(image, clamp(uv, uv_limits.xy, uv_limits.zw), 0.0) * color, 1.0);
#if defined(OPAQUE)
  result = vec4(s.rgb, 1.0);
#elif defined(CUTOUT)
  if (s.a < alpha_cutoff) discard;
  result = vec4(s.rgb, 1.0);
#elif defined(MULTIPLY)
  // D * factor, split so that the part which all channels share is in alpha.
  vec3 factor = s.rgb + 1.0 - s.a;
  float hidden = max(Largest(1.0 - factor), 0.0);
  result = vec4(factor - (1.0 - hidden), hidden);
#elif defined(ALPHA)
  result = vec4(s.rgb * s.a, s.a);
#elif defined(PREMULTIPLIED)
  result = s;
#elif defined(SUBTRACT)
  result = vec4(s.rgb, Largest(s.rgb)) * s.a;
#elif defined(SCREEN)
  result = vec4(s.rgb, Largest(s.rgb));
#elif defined(ADD)
  result = vec4(s.rgb * s.a, 0.0);
#endif
}
)";

struct Recipe {
  const char* name;
  GLenum equation;
  GLenum source;
  GLenum destination;
};

// In the order of ebx_blend.
constexpr std::array<Recipe, 8> kRecipes{{
    {"OPAQUE", GL_FUNC_ADD, GL_ONE, GL_ZERO},
    {"CUTOUT", GL_FUNC_ADD, GL_ONE, GL_ZERO},
    {"MULTIPLY", GL_FUNC_ADD, GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA},
    {"ALPHA", GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    {"PREMULTIPLIED", GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    {"SUBTRACT", GL_FUNC_REVERSE_SUBTRACT, GL_ONE, GL_ONE},
    {"SCREEN", GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_COLOR},
    {"ADD", GL_FUNC_ADD, GL_ONE, GL_ONE},
}};
static_assert(EBX_BLEND_ADD + 1 == kRecipes.size());

}  // namespace

Surfaces::Surfaces(const Gl& gl, std::string_view vertex_shader)
    : gl_(gl), vertex_shader_(vertex_shader) {}

const Program* Surfaces::Use(const ebx_batch& batch, std::string& error) {
  const ebx_blend blend = batch.blend;
  const Recipe& recipe = kRecipes.at(static_cast<std::size_t>(blend));
  auto found = programs_.find(blend);
  if (found == programs_.end()) {
    const std::string defines = std::string("#define ") + recipe.name + "\n";
    found = programs_.try_emplace(blend, gl_, defines, vertex_shader_, kFragmentShader).first;
  }
  Program& program = found->second;
  if (!program.Use(error)) return nullptr;
  gl_.Uniform1f(program.Uniform("alpha_cutoff"), batch.alpha_cutoff);
  gl_.DepthMask(batch.depth_write ? GL_TRUE : GL_FALSE);
  gl_.Set(GL_BLEND, !batch.depth_write);
  gl_.BlendEquationSeparate(recipe.equation, GL_FUNC_ADD);
  gl_.BlendFuncSeparate(recipe.source, recipe.destination, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  return &program;
}

}  // namespace emberbox::render
