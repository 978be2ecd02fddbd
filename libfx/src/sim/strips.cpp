#include "sim/strips.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "vectors.h"

namespace emberbox::fx {

namespace {

/// In one word, since four bytes that are stored apart are slow to read together.
std::array<std::uint8_t, 4> ToBytes(const Vec4& color) {
#if defined(__SSE2__)
  const __m128 scaled =
      _mm_add_ps(_mm_mul_ps(_mm_loadu_ps(color.data()), _mm_set1_ps(255)), _mm_set1_ps(0.5F));
  // Narrowing holds what is negative at 0, and NaN becomes the most negative integer.
  const __m128i whole = _mm_cvttps_epi32(_mm_min_ps(_mm_set1_ps(255), scaled));
  const __m128i narrow = _mm_packs_epi32(whole, whole);
  return std::bit_cast<std::array<std::uint8_t, 4>>(
      _mm_cvtsi128_si32(_mm_packus_epi16(narrow, narrow)));
#else
  const auto byte = [&](std::size_t c) {
    return static_cast<std::uint32_t>(std::min(255.0F, std::max(0.0F, color[c] * 255 + 0.5F)))
           << 8 * c;
  };
  return std::bit_cast<std::array<std::uint8_t, 4>>(byte(0) | byte(1) | byte(2) | byte(3));
#endif
}

}  // namespace

Strips::Point Strips::PointAt(const Shader& shader, std::size_t lane) {
  const auto at = [&](std::uint32_t name) { return shader[name][lane]; };
  return {
      .position = {at(look::kPosition), at(look::kPosition + 1), at(look::kPosition + 2)},
      .across = {},
      .width = at(look::kSize + 1),
      .color = {at(look::kColor), at(look::kColor + 1), at(look::kColor + 2), at(look::kColor + 3)},
      .uv = {(at(look::kUv) + at(look::kUv + 2)) / 2, at(look::kUv + 1), at(look::kUv + 3)}};
}

void Strips::AddRibbonPoints(const Shader& shader, const Pool& pool, const Block& block) {
  for (std::size_t lane = 0; lane < block.count; ++lane) {
    if (shader.surface(lane).texture == nullptr) continue;
    const auto at = [&](std::uint32_t name) { return shader[name][lane]; };
    const std::size_t i = block.first + lane;
    Point& point = points_.emplace_back(PointAt(shader, lane));
    point.number =
        std::uint64_t{pool.OwnerOf(i)} << 33 | pool.particles.GetBits(particle::kIndex, i);
    point.across = {at(look::kAxes), at(look::kAxes + 1), at(look::kAxes + 2)};
    point.width = at(look::kSize);
    point.uv[0] = at(look::kUv) + (at(look::kUv + 2) - at(look::kUv)) * at(look::kAlong);
  }
}

void Strips::AddTrails(const Shader& shader, const System& system, const Pool& pool,
                       const Block& block, const View& view) {
  const stored::Trail& trail = *pool.stored->look()->trail();
  const std::uint32_t count = trail.points();
  const std::uint32_t first_column = trail.first_column();
  std::array<float, kMaxTrailPoints> widths{};
  std::array<float, kMaxTrailPoints> alphas{};
  for (std::uint32_t k = 0; k < count; ++k) {
    const float share = static_cast<float>(k + 1) / static_cast<float>(count);
    widths[k] = 1 + (trail.end_width() - 1) * share;
    alphas[k] = 1 + (trail.end_alpha() - 1) * share;
  }
  for (std::size_t lane = 0; lane < block.count; ++lane) {
    if (shader.surface(lane).texture == nullptr) continue;
    const std::size_t i = block.first + lane;
    Point head = PointAt(shader, lane);
    // Above any ribbon's numbers, with a gap after each trail.
    head.number = std::uint64_t{1} << 63 | i * 2 * kMaxTrailPoints;
    const std::size_t first = points_.size();
    points_.insert(points_.end(), count + 1, head);
    const std::uint32_t row = pool.OwnerOf(i);
    for (std::uint32_t k = 0; k < count; ++k) {
      Point& point = points_[first + k + 1];
      point.number = head.number + k + 1;
      point.position =
          Offset(system.ToWorld(pool, row, pool.particles.Get3(first_column + 3 * k, i)), view.eye);
      point.width = head.width * widths[k];
      point.color[3] = head.color[3] * alphas[k];
    }
  }
}

/// Two vertices a point, and the first and last once more.
void Strips::WriteBand(std::span<const Point> band, const View& view, StripVertex* out) {
  const Vec3 forward = Cross(view.up, view.right);
  Vec3 side = view.up;
  for (std::size_t i = 0; i < band.size(); ++i) {
    const Point& point = band[i];
    const Vec3 way =
        Minus(band[std::min(i + 1, band.size() - 1)].position, band[i > 0 ? i - 1 : 0].position);
    side = point.across != Vec3{}
               ? point.across
               : UnitOr(Cross(way, view.orthographic ? forward : point.position), side);
    const std::array<std::uint8_t, 4> color = ToBytes(point.color);
    const auto put = [&](float half, float v) {
      *out++ = {Along(point.position, side, point.width * half), color, {point.uv[0], v}};
    };
    if (i == 0) put(0.5F, point.uv[1]);
    put(0.5F, point.uv[1]);
    put(-0.5F, point.uv[2]);
    if (i + 1 == band.size()) put(-0.5F, point.uv[2]);
  }
}

std::size_t Strips::Flush(const View& view, std::span<StripVertex> out) {
  if (!std::ranges::is_sorted(points_, {}, &Point::number))
    std::ranges::sort(points_, {}, &Point::number);
  std::size_t written = 0;
  for (std::size_t first = 0, end = 0; first < points_.size(); first = end) {
    for (end = first + 1;
         end < points_.size() && points_[end].number == points_[end - 1].number + 1;)
      ++end;
    const std::size_t vertices = 2 * (end - first) + 2;
    if (end - first < 2 || vertices > out.size() - written) continue;
    WriteBand(std::span(points_).subspan(first, end - first), view, &out[written]);
    written += vertices;
  }
  points_.clear();
  return written;
}

}  // namespace emberbox::fx
