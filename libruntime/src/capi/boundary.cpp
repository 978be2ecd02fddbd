#include "capi/boundary.h"

#include <fmt/format.h>

#include <cmath>
#include <new>

#include "capi/context.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/text.h"
#include "emberbox/simd.h"
#include "frame/lens.h"

namespace emberbox::capi {
namespace {

struct LastError {
  std::array<char, 256> brief{};  // Works without memory.
  std::string whole;
};

LastError& ThreadError() {
  thread_local LastError error;
  return error;
}

}  // namespace

void Refuse(const std::string& why) { throw std::runtime_error(why); }

void Require(bool condition, const char* otherwise) {
  if (!condition) Refuse(otherwise);
}

void RefuseName(std::string_view kind, std::string_view name,
                const std::vector<std::string>& known) {
  Refuse(fmt::format("there is no {} {}{}", kind, Quote(name), DidYouMean(name, known)));
}

void Note(const char* function, const char* cause) noexcept {
  LastError& error = ThreadError();
  error.whole.clear();
  std::size_t length = 0;
  for (const std::string_view part : {function, ": ", cause})
    length += part.copy(&error.brief[length], error.brief.size() - 1 - length);
  error.brief[length] = '\0';
}

void Report(const ebx_context* context, const char* function) noexcept {
  try {
    try {
      throw;
    } catch (const FileProblem& problem) {
      ThreadError().whole = problem.what();  // Editors look for the file's name at the start.
    } catch (const std::bad_alloc&) {
      Note(function, "out of memory");
    } catch (const std::exception& error) {
      ThreadError().whole = fmt::format("{}: {}", function, error.what());
    }
  } catch (...) {
    Note(function, "out of memory, or a callback threw an exception");
  }
  if (context != nullptr) context->files.Log(EBX_ERROR, ebx_last_error());
}

bool AllFinite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

Placement FromC(const ebx_transform& transform) {
  Placement placement{FromC(transform.position)};
  for (std::size_t r = 0; r < 3; ++r) placement.rotation[r] = frame::ToVec3(transform.basis[r]);
  return placement;
}

ebx_transform ToC(const Placement& placement) {
  ebx_transform transform{ToC(placement.position)};
  for (std::size_t r = 0; r < 3; ++r) std::ranges::copy(placement.rotation[r], transform.basis[r]);
  return transform;
}

Placement Compose(const Placement& outer, const Affine& inner) {
  const StandardFloatMode mode;
  Placement result{outer.position, {}};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t k = 0; k < 3; ++k) {
      result.position[r] += outer.rotation[r][k] * inner.rows[k][3];
      for (std::size_t c = 0; c < 3; ++c)
        result.rotation[r][c] += outer.rotation[r][k] * inner.rows[k][c];
    }
  }
  return result;
}

}  // namespace emberbox::capi

using namespace emberbox;

const char* ebx_version() { return EMBERBOX_VERSION; }
const char* ebx_simd_name() { return SimdName(DefaultSimd()).data(); }  // NOLINT: a literal.
float ebx_light_brightness(float level) { return LightBrightness(level); }

const char* ebx_last_error() {
  const capi::LastError& error = capi::ThreadError();
  return error.whole.empty() ? error.brief.data() : error.whole.c_str();
}

ebx_transform ebx_transform_from_yaw(ebx_position position, float yaw, float scale) {
  const StandardFloatMode mode;
  const float sin = SinDegrees(yaw) * scale;
  const float cos = CosDegrees(yaw) * scale;
  return {position, {{cos, 0, sin}, {0, scale, 0}, {-sin, 0, cos}}};
}

ebx_transform ebx_transform_from_quaternion(ebx_position position, const float xyzw[4],
                                            float scale) {
  const StandardFloatMode mode;
  const auto [x, y, z, w] = xyzw != nullptr ? Vec4{xyzw[0], xyzw[1], xyzw[2], xyzw[3]} : Vec4{};
  const float squared = x * x + y * y + z * z + w * w;
  const float k = squared != 0 ? 2 * scale / squared : 0;
  return {position,
          {{scale - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)},
           {k * (x * y + z * w), scale - k * (x * x + z * z), k * (y * z - x * w)},
           {k * (x * z - y * w), k * (y * z + x * w), scale - k * (x * x + y * y)}}};
}

void ebx_view_look_at(ebx_view* view, ebx_position eye, ebx_position target) {
  if (view == nullptr) return;
  Vec3 ahead =
      frame::Unit({static_cast<float>(target.x - eye.x), static_cast<float>(target.y - eye.y),
                   static_cast<float>(target.z - eye.z)});
  if (ahead == Vec3{}) ahead = {0, 0, -1};
  Vec3 right = frame::Unit(frame::Cross(ahead, {0, 1, 0}));
  if (right == Vec3{}) right = {1, 0, 0};
  view->eye = eye;
  view->right = capi::ToC(right);
  view->up = capi::ToC(frame::Cross(right, ahead));
}
