#pragma once

#include <string_view>

/// The vertex shaders of each kind of particle batch. They follow the formulas of draw_data.h.
namespace emberbox::render {

/// Goes before each of the others.
inline constexpr std::string_view kParticlePrelude = R"(
uniform mat4 view_projection;
uniform vec2 uv_inset;  // Keeps samples off the neighbouring sprites.
uniform vec3 forward;
uniform vec2 slab;  // The nearest and farthest depth to draw.
out vec2 uv;
out vec4 color;
flat out vec4 uv_limits;

void LimitTo(vec4 sprite) {
  vec2 middle = (sprite.xy + sprite.zw) * 0.5;
  vec2 reach = max(abs(sprite.zw - middle) - uv_inset, 0.0);
  uv_limits = vec4(middle - reach, middle + reach);
}

void Quad(vec3 centre, vec2 size, float angle, vec3 right, vec3 up, vec4 sprite) {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 p = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * ((corner - 0.5) * size);
  gl_Position = view_projection * vec4(centre + p.x * right + p.y * up, 1.0);
  gl_ClipDistance[0] = dot(centre, forward) >= slab.x ? 1.0 : -1.0;
  gl_ClipDistance[1] = dot(centre, forward) < slab.y ? 1.0 : -1.0;
  uv = mix(sprite.xw, sprite.zy, corner);
  LimitTo(sprite);
}
)";

inline constexpr std::string_view kQuadShader = R"(
layout(location = 0) in vec4 position_and_angle;
layout(location = 1) in vec2 size;
layout(location = 2) in vec4 own_color;
layout(location = 3) in vec4 sprite;
layout(location = 4) in vec3 right;
layout(location = 5) in vec3 up;

void main() {
  Quad(position_and_angle.xyz, size, radians(mod(position_and_angle.w, 360.0)), right, up, sprite);
  color = own_color;
}
)";

inline constexpr std::string_view kStripShader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 own_color;
layout(location = 2) in vec2 own_uv;

void main() {
  gl_Position = view_projection * vec4(position, 1.0);
  gl_ClipDistance[0] = dot(position, forward) - slab.x;
  gl_ClipDistance[1] = slab.y - dot(position, forward);
  uv = own_uv;
  uv_limits = vec4(-1e9, -1e9, 1e9, 1e9);
  color = own_color;
}
)";

inline constexpr std::string_view kTriangleShader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 own_color;
layout(location = 2) in vec2 own_uv;
layout(location = 3) in vec4 own_limits;
invariant gl_Position;

void main() {
  gl_Position = view_projection * vec4(position, 1.0);
  uv = own_uv;
  uv_limits = own_limits;
  color = own_color;
}
)";

inline constexpr std::string_view kWeatherShader = R"(
layout(location = 1) in vec4 size_sway_phase;
layout(location = 2) in vec4 own_color;
layout(location = 3) in vec4 sprite;
layout(location = 4) in vec3 right;
layout(location = 5) in vec3 up;
uniform vec3 area;
uniform vec3 offsets[4];
uniform vec3 streak;  // The way that drops are drawn out, or zero.
uniform bool orthographic;

float Random(uint which) {
  uint x = uint(gl_InstanceID) * 4u + which + 0x9e3779b9u;
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return float((x ^ (x >> 16)) >> 8) / 16777216.0;
}

void main() {
  vec3 place = fract(vec3(Random(0u), Random(1u), Random(2u)) + offsets[gl_InstanceID & 3]) - 0.5;
  float phase = (size_sway_phase.w + Random(3u)) * 6.2831853;
  vec3 centre = place * area + vec3(sin(phase), 0.0, cos(phase)) * size_sway_phase.z;
  vec3 side = cross(streak, orthographic ? forward : centre);
  bool along = dot(side, side) > 1e-12;
  Quad(centre, size_sway_phase.xy, 0.0, along ? streak : right, along ? normalize(side) : up, sprite);
  // Drops fade where they leave one side of the box for the other, and before they fill the view.
  vec3 inside = clamp((0.5 - abs(place)) * 10.0, 0.0, 1.0);
  float clear = orthographic ? 1.0 : smoothstep(0.5, 1.5, length(centre));
  color = vec4(own_color.rgb, own_color.a * inside.x * inside.y * inside.z * clear);
}
)";

}  // namespace emberbox::render
