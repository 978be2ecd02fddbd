#include "frame/ready_made.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace emberbox::frame {
namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr Vec4 kAnywhere{-EBX_FAR, -EBX_FAR, EBX_FAR, EBX_FAR};
constexpr std::array<std::uint8_t, 4> kFullLight{255, 255, 255, 0};

std::uint8_t ToByte(float share) {
  return share > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(share, 1.0F) * 255)) : 0;
}

/// The rectangle between two corners, drawn in so that no sample reaches a neighbouring sprite.
Vec4 Limits(const Vec4& corners, const ebx_batch& batch) {
  const float texels = batch.smooth && !batch.wrap ? 0.5F : 0.02F;
  const Vec2 size{static_cast<float>(batch.texture->width),
                  static_cast<float>(batch.texture->height)};
  Vec4 limits{};
  for (std::size_t c = 0; c < 2; ++c) {
    const float middle = (corners[c] + corners[c + 2]) / 2;
    const float reach = std::max(std::abs(corners[c + 2] - middle) - texels / size[c], 0.0F);
    limits[c] = middle - reach;
    limits[c + 2] = middle + reach;
  }
  return limits;
}

void AddVertex(const Vec3& p, const Vec2& uv, const std::uint8_t* color, const std::uint8_t* light,
               const Vec4& limits, Output& out) {
  out.vertices.push_back({{p[0], p[1], p[2]},
                          {uv[0], uv[1]},
                          {color[0], color[1], color[2], color[3]},
                          {light[0], light[1], light[2], light[3]},
                          {limits[0], limits[1], limits[2], limits[3]}});
}

/// Joins the last `corners` vertices.
void AddFan(std::uint32_t corners, Output& out) {
  const auto first = static_cast<std::uint32_t>(out.vertices.size()) - corners;
  for (std::uint32_t last = 2; last < corners; ++last) {
    for (const std::uint32_t corner : {0U, last - 1, last}) out.indices.push_back(first + corner);
  }
}

void AddQuad(const ebx_batch& batch, const ebx_quad& quad, const ebx_uv_rect& uv,
             const ebx_axes& axes, Output& out) {
  const Slab slab{batch.depth_range[0], batch.depth_range[1]};
  if (!slab.Has(Dot(ToVec3(quad.position), out.lens.forward)) || !out.lens.Sees(quad, axes)) return;
  const float radians = quad.angle != 0 ? std::fmod(quad.angle, 360.0F) * (kTurn / 360) : 0;
  const float sin = radians != 0 ? std::sin(radians) : 0;
  const float cos = radians != 0 ? std::cos(radians) : 1;
  const Vec4 limits = Limits({uv.u0, uv.v0, uv.u1, uv.v1}, batch);
  constexpr std::array<Vec2, 4> kCorners{
      {{0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.5F}}};
  for (const auto& [side, height] : kCorners) {
    const float x = side * quad.size[0] * cos - height * quad.size[1] * sin;
    const float y = side * quad.size[0] * sin + height * quad.size[1] * cos;
    Vec3 point{};
    for (std::size_t c = 0; c < 3; ++c)
      point[c] = quad.position[c] + x * axes.right[c] + y * axes.up[c];
    AddVertex(point, {side < 0 ? uv.u0 : uv.u1, height > 0 ? uv.v0 : uv.v1}, quad.color, quad.light,
              limits, out);
  }
  AddFan(4, out);
}

void ExpandStrip(const ebx_batch& batch, std::span<const ebx_strip_vertex> strip, Output& out) {
  const Slab slab{batch.depth_range[0], batch.depth_range[1]};
  std::size_t written = 0;  // The end of the strip's vertices that the output ends with.
  for (std::size_t end = 3; end <= strip.size(); ++end) {
    const std::array points{ToVec3(strip[end - 3].position), ToVec3(strip[end - 2].position),
                            ToVec3(strip[end - 1].position)};
    float depth = 0;
    for (const Vec3& point : points) depth += Dot(point, out.lens.forward) / 3;
    if (points[0] == points[1] || points[1] == points[2] || !slab.Has(depth)) continue;
    for (written = std::max(written, end - 3); written < end; ++written) {
      const ebx_strip_vertex& v = strip[written];
      AddVertex(ToVec3(v.position), {v.uv[0], v.uv[1]}, v.color, kFullLight.data(), kAnywhere, out);
    }
    AddFan(3, out);
  }
}

float DropRandom(std::uint32_t drop, std::uint32_t which) {
  std::uint32_t x = drop * 4 + which + 0x9e37'79b9U;
  x = (x ^ (x >> 16)) * 0x7feb'352dU;
  x = (x ^ (x >> 15)) * 0x846c'a68bU;
  return static_cast<float>((x ^ (x >> 16)) >> 8) / 16'777'216.0F;
}

void ExpandWeather(const ebx_batch& batch, Output& out) {
  const ebx_weather& weather = *batch.weather;
  const bool flat = out.lens.view.orthographic;
  const Vec3 streak = weather.streak ? Unit(ToVec3(weather.velocity)) : Vec3{};
  for (std::uint32_t drop = 0; drop < batch.count; ++drop) {
    const float phase = (weather.sway_phase + DropRandom(drop, 3)) * kTurn;
    const Vec3 swing = weather.sway != 0 ? Vec3{std::sin(phase), 0, std::cos(phase)} : Vec3{};
    ebx_quad quad{.size = {weather.size[0], weather.size[1]}, .light = {255, 255, 255, 0}};
    // Drops fade where they leave one side of the box for the other, and before they fill the view.
    float fade = 1;
    for (std::uint32_t c = 0; c < 3; ++c) {
      const float moved = DropRandom(drop, c) + weather.offsets[drop % 4][c];
      const float place = moved - std::floor(moved) - 0.5F;
      quad.position[c] = place * weather.area[c] + swing[c] * weather.sway;
      quad.color[c] = ToByte(weather.color[c]);
      fade *= std::clamp((0.5F - std::abs(place)) * 10, 0.0F, 1.0F);
    }
    const Vec3 centre = ToVec3(quad.position);
    const float away = flat ? 1 : std::clamp(std::sqrt(Dot(centre, centre)) - 0.5F, 0.0F, 1.0F);
    quad.color[3] = ToByte(weather.color[3] * fade * away * away * (3 - 2 * away));
    ebx_axes axes = batch.axes;
    if (const Vec3 side = Cross(streak, flat ? out.lens.forward : centre);
        Dot(side, side) > 1e-12F) {
      std::ranges::copy(streak, axes.right);
      std::ranges::copy(Unit(side), axes.up);
    }
    AddQuad(batch, quad, batch.uv, axes, out);
  }
}

float Shade(const Vec3& normal, const ebx_view& view) {
  const Vec3 positive = ToVec3(view.shade_positive);
  const Vec3 negative = ToVec3(view.shade_negative);
  float shade = 0;
  for (std::size_t c = 0; c < 3; ++c)
    shade += normal[c] * normal[c] * (normal[c] < 0 ? negative : positive)[c];
  return shade;
}

}  // namespace

void ExpandParticles(const ebx_batch& batch, const ebx_frame& streams, Output& out) {
  if (batch.kind == EBX_BATCH_WEATHER) return ExpandWeather(batch, out);
  if (batch.kind == EBX_BATCH_STRIP)
    return ExpandStrip(batch, {streams.strip_vertices + batch.first, batch.count}, out);
  for (std::size_t i = batch.first; i < batch.first + batch.count; ++i) {
    AddQuad(batch, streams.quads[i], batch.has_uvs ? streams.quad_uvs[i] : batch.uv,
            batch.has_axes ? streams.quad_axes[i] : batch.axes, out);
  }
}

void ExpandMesh(const ebx_batch& batch, std::span<const Face> faces,
                const ebx_mesh_instance& instance, Output& out) {
  const ebx_view& view = out.lens.view;
  const auto moved = [&](float uv, std::size_t c) {
    return uv * instance.uv_scale[c % 2] + instance.uv_offset[c % 2];
  };
  for (const Face& face : faces) {
    const Affine& bone = out.bones[instance.first_bone + face.bone];
    if (bone == kHiddenBone) continue;
    std::array<Vec3, 3> turn{};
    for (std::size_t r = 0; r < 3; ++r) std::copy_n(bone.rows[r].begin(), 3, turn[r].begin());
    const std::span corners(batch.mesh->vertices + face.first_vertex, face.corners);
    const Vec3 flat = TurnNormal(turn, ToVec3(corners[0].face_normal));
    Vec4 ends{};
    for (std::size_t c = 0; c < 4; ++c) {
      const float end = corners[0].face_uvs[c];
      ends[c] = moved(batch.wrap ? end : std::clamp(end, 0.0F, 1.0F), c);
    }
    const Vec4 limits = Limits(ends, batch);
    for (const ebx_mesh_vertex& corner : corners) {
      Vec3 point = bone.Point(ToVec3(corner.position));
      Vec3 normal = TurnNormal(turn, ToVec3(corner.normal));
      // A face seen from behind steps back along the line of sight, and so loses to the front of
      // the same plane. The step grows with the slope, as a rasteriser's error does.
      const float away = Dot(flat, view.orthographic ? out.lens.forward : Unit(point));
      for (std::size_t c = 0; c < 3 && away > 0; ++c) {
        const float way = view.orthographic ? out.lens.forward[c] * view.height : point[c];
        point[c] += way * 1e-4F / std::max(away, 0.02F);
        normal[c] = -normal[c];
      }
      const float shade = batch.lit ? Shade(normal, view) : 1;
      std::array<std::uint8_t, 4> color{};
      for (std::size_t c = 0; c < 4; ++c)
        color[c] = ToByte(instance.color[c] * (c < 3 ? shade : 1));
      AddVertex(point, {moved(corner.uv[0], 0), moved(corner.uv[1], 1)}, color.data(),
                kFullLight.data(), limits, out);
    }
    const Vec3 last = ToVec3(out.vertices.back().position);
    if (batch.cull_back && Dot(flat, view.orthographic ? out.lens.forward : last) > 0) {
      out.vertices.resize(out.vertices.size() - face.corners);
    } else {
      AddFan(face.corners, out);
    }
  }
}

}  // namespace emberbox::frame
