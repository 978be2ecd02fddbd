#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/emberbox.h"
#include "emberbox/host.h"

/// What every function of the C API shares: errors, and the crossing of types.
namespace emberbox::capi {

/// Ends a call that cannot be made. Guard turns it into the C API's error.
[[noreturn]] void Refuse(const std::string& why);
void Require(bool condition, const char* otherwise);

/// Sets the thread's error without logging or allocating, as stale handles are routine.
void Note(const char* function, const char* cause) noexcept;
/// Sets the thread's error from the exception in flight, and logs it if there is a context.
void Report(const ebx_context* context, const char* function) noexcept;

/// Returns what `call` does, or after an exception zero.
template <typename Call>
auto Guard(const ebx_context* context, const char* function, const Call& call) noexcept {
  using Result = decltype(call());
  try {
    return call();
  } catch (...) {
    Report(context, function);
    return Result{};
  }
}

/// The caller's struct, which may be from an older header, over the defaults of this one.
template <typename T>
T Complete(const T* given, T defaults) {
  if (given == nullptr) return defaults;
  Require(given->struct_size > sizeof given->struct_size,
          "a struct has no struct_size: start from its ebx_default_ function");
  Require(given->struct_size <= sizeof(T),
          "a struct is from a newer emberbox.h than this library, or was never initialised");
  std::memcpy(&defaults, given, given->struct_size);
  defaults.struct_size = sizeof(T);
  return defaults;
}

/// `*pointer`, unless that is null.
template <typename T>
T& Needed(T* pointer) {
  Require(pointer != nullptr, "a pointer that is needed is NULL");
  return *pointer;
}

inline std::string_view Text(const char* text) { return &Needed(text); }

[[noreturn]] void RefuseName(std::string_view kind, std::string_view name,
                             const std::vector<std::string>& known);

/// `found`, or an error that suggests one of `list`.
template <typename List>
std::uint32_t Known(std::optional<std::uint32_t> found, std::string_view kind, const char* name,
                    const List& list) {
  if (found) return *found;
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const auto& item : list) names.emplace_back(item.name);
  RefuseName(kind, name, names);
}

inline constexpr const char* kNotFinite = "a number is not finite, or is out of range";

inline Position FromC(const ebx_position& p) { return {p.x, p.y, p.z}; }
inline Vec3 FromC(const ebx_vec3& v) { return {v.x, v.y, v.z}; }
inline Vec4 FromC(const ebx_color& c) { return {c.r, c.g, c.b, c.a}; }
Placement FromC(const ebx_transform& transform);

inline ebx_position ToC(const Position& p) { return {p[0], p[1], p[2]}; }
inline ebx_vec3 ToC(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline ebx_box ToC(const WorldBounds& box) { return {ToC(box.min), ToC(box.max)}; }
ebx_transform ToC(const Placement& placement);

[[nodiscard]] bool AllFinite(std::span<const float> values);

/// `inner`, which is relative to `outer`, in the world.
Placement Compose(const Placement& outer, const Affine& inner);

}  // namespace emberbox::capi
