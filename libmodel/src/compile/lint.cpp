#include "compile/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "emberbox/animator.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/text.h"
#include "vector_math.h"

namespace emberbox::model {
namespace {

constexpr std::array<const char*, kRuleCount> kRuleNames = {"uvOutside", "uvOverlap", "thinBox",
                                                            "coplanar", "missingPart"};
constexpr std::array<const char*, 7> kFaceNames = {
    "left face", "right face", "top face", "bottom face", "front face", "back face", "face"};

/// Of the whole texture; less than a tenth of a texel on the largest.
constexpr float kUvTolerance = 1e-5F;
/// In pixels. Artists part faces by 0.01 or more.
constexpr float kPlaneTolerance = 0.0009F;
/// In square pixels.
constexpr float kLeastFlickerArea = 0.02F;

/// The extent of a face in two dimensions.
struct Patch {
  Vec2 min{Bounds::kFar, Bounds::kFar};
  Vec2 max{-Bounds::kFar, -Bounds::kFar};
  const Face* face = nullptr;

  void Include(const Vec2& point) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      min[axis] = std::min(min[axis], point[axis]);
      max[axis] = std::max(max[axis], point[axis]);
    }
  }
  [[nodiscard]] float Area() const { return (max[0] - min[0]) * (max[1] - min[1]); }
};

/// Sweeps along x and calls `clash(earlier, later)` for patches that overlap. One that clashes
/// drops out, so the patches under the sweep hardly overlap and only the nearest few need a look.
template <typename Clash>
void Sweep(std::vector<Patch>& patches, float tolerance, Clash clash) {
  constexpr int kNeighbours = 8;
  std::ranges::stable_sort(patches, {}, [](const Patch& patch) { return patch.min[0]; });
  using Open = std::multimap<float, const Patch*>;
  Open open;
  const auto ends_later = [](Open::iterator a, Open::iterator b) {
    return a->second->max[0] > b->second->max[0];
  };
  std::priority_queue<Open::iterator, std::vector<Open::iterator>, decltype(ends_later)> ending;
  for (const Patch& patch : patches) {
    for (; !ending.empty() && ending.top()->second->max[0] <= patch.min[0] + tolerance;
         ending.pop()) {
      open.erase(ending.top());
    }
    bool clashed = false;
    auto other = open.lower_bound(patch.max[1] - tolerance);
    for (int looked = 0; looked < kNeighbours && other != open.begin() && !clashed; ++looked) {
      --other;
      clashed = other->second->max[1] > patch.min[1] + tolerance && clash(*other->second, patch);
    }
    if (!clashed) ending.push(open.emplace(patch.min[1], &patch));
  }
}

using Polygon = std::vector<Vec3>;

/// What is left of `polygon` inside the convex `window`, which lies in the same plane.
Polygon Clip(Polygon polygon, const Polygon& window, const Vec3& normal) {
  for (std::size_t edge = 0; edge < window.size(); ++edge) {
    const Vec3 inwards = Cross(normal, Subtract(window[(edge + 1) % window.size()], window[edge]));
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec3& a = polygon[i];
      const Vec3& b = polygon[(i + 1) % polygon.size()];
      const float depth_a = Dot(Subtract(a, window[edge]), inwards);
      const float depth_b = Dot(Subtract(b, window[edge]), inwards);
      if (depth_a >= 0) kept.push_back(a);
      if ((depth_a >= 0) != (depth_b >= 0)) {
        kept.push_back(Add(a, Scale(Subtract(b, a), depth_a / (depth_a - depth_b))));
      }
    }
    polygon = std::move(kept);
  }
  return polygon;
}

double AreaOf(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    twice += Length(AreaVector(std::array{polygon[0], polygon[i - 1], polygon[i]}));
  }
  return twice / 2;
}

/// Where two faces overlap in one plane, lifted a little off it. Empty if they hardly do.
Polygon Shared(const Polygon& a, const Polygon& b) {
  const Vec3 normal = Normalize(AreaVector(a));
  const auto in_plane = [&](const Vec3& point) {
    return std::abs(Dot(Subtract(point, a[0]), normal)) <= 2 * kPlaneTolerance;
  };
  Polygon shared = Clip(b, a, normal);
  if (AreaOf(shared) < kLeastFlickerArea || !std::ranges::all_of(shared, in_plane)) return {};
  for (Vec3& point : shared) point = Add(point, Scale(normal, 10 * kPlaneTolerance));
  return shared;
}

/// Whether `point` is in what `frame` makes of the unit cube, give or take the tolerance.
bool Encloses(const Affine& frame, const Vec3& point) {
  const auto column = [&](std::size_t c) {
    return Vec3{frame.rows[0][c], frame.rows[1][c], frame.rows[2][c]};
  };
  const Vec3 offset = Subtract(point, column(3));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 across = Normalize(Cross(column((axis + 1) % 3), column((axis + 2) % 3)));
    const float extent = Dot(column(axis), across);
    const float along = Dot(offset, across);
    if (!(extent > 0 && along >= -kPlaneTolerance && along <= extent + kPlaneTolerance))
      return false;
  }
  return true;
}

class Linter {
 public:
  Linter(const ModelPtr& model, std::span<const ShapeSource> sources, Diagnostics& diagnostics)
      : model_(*model), sources_(sources), diagnostics_(diagnostics) {
    ModelInstance instance(model);
    for (std::uint32_t layer = 0; layer < model_.layers().size(); ++layer) {
      instance.ShowLayer(layer, true);
    }
    Animator().Pose(instance, pose_);
    for (const Part& part : model_.parts()) {
      const Affine local = MakeTransform(part.pos, part.rot, part.scale);
      rest_.push_back(part.parent == kNoIndex ? local : rest_[part.parent] * local);
    }
  }

  void CheckUvs(const std::vector<bool>& textured) {
    // By texture. A model that has none yet is checked as if it had one.
    std::map<std::uint32_t, std::vector<Patch>> unwrapped;
    for (const Face& face : model_.faces()) {
      const Material& material = model_.materials()[face.material];
      if (!textured[face.material]) continue;
      Patch patch{.face = &face};
      for (const ModelVertex& vertex : CornersOf(face)) patch.Include(vertex.uv);
      const float reach =
          std::max({-patch.min[0], -patch.min[1], patch.max[0] - 1, patch.max[1] - 1});
      if (reach > kUvTolerance && !material.wrap && Wanted(kUvOutside, face)) {
        Warn(kUvOutside, face,
             fmt::format("the UVs of {} are outside the texture; check \"texOffs\" and \"texSize\"",
                         Describe(face)));
      }
      const ShapeSource& source = sources_[face.shape];
      if (face.side == Side::kNone || !source.unwrapped[static_cast<std::size_t>(face.side)])
        continue;
      if (patch.Area() > 0) {
        if (!source.allowed[kUvOverlap]) unwrapped[material.texture].push_back(patch);
      } else if (source.thin && Wanted(kThinBox, face)) {
        Warn(kThinBox, face,
             fmt::format("{} has no texels, because its size rounds down to 0; set \"floorUv\" to "
                         "false, or give \"faces\"",
                         Describe(face)));
      }
    }
    for (auto& [texture, patches] : unwrapped) CheckOverlaps(patches);
  }

  void CheckPlanes() {
    struct Planar {
      std::array<int, 3> direction;
      float distance;
      const Face* face;
    };
    std::vector<Planar> planes;
    for (const Face& face : model_.faces()) {
      if (!pose_.IsDrawn(face) || sources_[face.shape].allowed[kCoplanar] ||
          model_.materials()[face.material].blend == ModelBlend::kAdditive) {
        continue;
      }
      const Polygon points = Posed(face);
      const Vec3 normal = Normalize(AreaVector(points));
      const float distance = Dot(normal, points[0]);
      if (!std::isfinite(distance) || normal == Vec3{}) continue;
      const auto rounded = [&](std::size_t i) {
        return static_cast<int>(std::lround(normal[i] * 997));
      };
      planes.push_back({{rounded(0), rounded(1), rounded(2)}, distance, &face});
    }
    std::ranges::stable_sort(planes, {},
                             [](const Planar& p) { return std::tie(p.direction, p.distance); });
    std::vector<const Face*> together;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      together.push_back(planes[i].face);
      if (i + 1 < planes.size() && planes[i + 1].direction == planes[i].direction &&
          planes[i + 1].distance - planes[i].distance <= kPlaneTolerance) {
        continue;
      }
      if (together.size() > 1) CheckPlane(together);
      together.clear();
    }
  }

 private:
  [[nodiscard]] std::span<const ModelVertex> CornersOf(const Face& face) const {
    return model_.vertices().subspan(face.first_vertex, face.corners);
  }

  /// In model space.
  [[nodiscard]] Polygon Posed(const Face& face) const { return Placed(face, pose_.matrices); }

  [[nodiscard]] Polygon Placed(const Face& face, std::span<const Affine> matrices) const {
    Polygon points;
    points.reserve(4);
    const Affine& matrix = matrices[model_.bones()[face.bone].part];
    for (const ModelVertex& vertex : CornersOf(face))
      points.push_back(matrix.Point(vertex.position));
    return points;
  }

  [[nodiscard]] std::string Describe(const Face& face) const {
    const Shape& shape = model_.shapes()[face.shape];
    return fmt::format("the {} of a {} on {}", kFaceNames[static_cast<std::size_t>(face.side)],
                       shape.kind == ShapeKind::kMesh ? "mesh" : "box",
                       Quote(model_.parts()[shape.part].name));
  }

  [[nodiscard]] auto WarningKey(Rule rule, const Face& face) const {
    const Span& place = sources_[face.shape].place;
    return std::tuple(rule, place.source, place.source != nullptr ? place.begin : face.shape);
  }

  /// Each box, as it is written, gets one warning of a kind.
  [[nodiscard]] bool Wanted(Rule rule, const Face& face) const {
    return !sources_[face.shape].allowed[rule] && !diagnostics_.full(Severity::kWarning) &&
           !warned_.contains(WarningKey(rule, face));
  }

  void Warn(Rule rule, const Face& face, const std::string& message) {
    warned_.insert(WarningKey(rule, face));
    diagnostics_.Warning(sources_[face.shape].place, message + " [" + kRuleNames[rule] + "]");
  }

  /// Faces that start at the same texel, one within the other, share on purpose: the legs of a
  /// pair, or tentacles of several lengths.
  void CheckOverlaps(std::vector<Patch>& patches) {
    std::ranges::stable_sort(patches, {},
                             [](const Patch& p) { return std::tuple(p.min, -p.Area()); });
    const auto repeats = std::ranges::unique(patches, [](const Patch& large, const Patch& small) {
      return large.min == small.min && small.max[0] <= large.max[0] && small.max[1] <= large.max[1];
    });
    patches.erase(repeats.begin(), repeats.end());
    Sweep(patches, kUvTolerance, [&](const Patch& a, const Patch& b) {
      if (a.face->shape == b.face->shape) return false;
      const auto [first, second] = std::ranges::minmax(a.face, b.face, {}, &Face::shape);
      if (Wanted(kUvOverlap, *second)) {
        Warn(kUvOverlap, *second,
             fmt::format("the UVs of {} overlap those of {}", Describe(*second), Describe(*first)));
      }
      return true;
    });
  }

  void CheckPlane(std::span<const Face* const> faces) {
    const Polygon first = Posed(*faces[0]);
    const Vec3 normal = Normalize(AreaVector(first));
    const Vec3 across = Normalize(Subtract(first[2], first[1]));
    const Vec3 down = Cross(normal, across);
    std::vector<Patch> patches;
    for (const Face* face : faces) {
      Patch patch{.face = face};
      for (const Vec3& point : Posed(*face)) patch.Include({Dot(point, across), Dot(point, down)});
      if (std::isfinite(patch.Area())) patches.push_back(patch);
    }
    Sweep(patches, kPlaneTolerance, [&](const Patch& a, const Patch& b) {
      const auto [earlier, later] = std::ranges::minmax(a.face, b.face, {}, &Face::shape);
      if (earlier->shape == later->shape) return false;
      if (!Wanted(kCoplanar, *later)) return true;
      if (!Flicker(*earlier, *later)) return false;
      Warn(kCoplanar, *later,
           fmt::format("{} lies in the plane of {}, and will flicker; move it, give it a little "
                       "\"grow\", or leave it out with \"faceMask\"",
                       Describe(*later), Describe(*earlier)));
      return true;
    });
  }

  /// Limbs pass through each other as they move, and a clip may part what rests together, so faces
  /// must meet both at rest and in the first pose.
  bool Flicker(const Face& a, const Face& b) {
    if (Shared(Placed(a, rest_), Placed(b, rest_)).empty()) return false;
    const Polygon shared = Shared(Posed(a), Posed(b));
    return !shared.empty() && !IsBuried(shared);
  }

  /// Whether one solid box covers all of `points`. A large model is given up on, and so warned of.
  bool IsBuried(const Polygon& points) {
    std::uint32_t last = kNoIndex;
    for (const Face& face : model_.faces()) {
      if (burial_budget_ == 0) return false;
      --burial_budget_;
      const Shape& shape = model_.shapes()[face.shape];
      if (std::exchange(last, face.shape) == face.shape || shape.kind != ShapeKind::kBox ||
          face.bone != shape.part || !pose_.IsDrawn(face) ||
          model_.materials()[face.material].blend > ModelBlend::kCutout) {
        continue;
      }
      const Affine frame = pose_.matrices[shape.part] * shape.frame;
      if (std::ranges::all_of(points, [&](const Vec3& p) { return Encloses(frame, p); }))
        return true;
    }
    return false;
  }

  const Model& model_;
  std::span<const ShapeSource> sources_;
  Diagnostics& diagnostics_;
  ModelPose pose_;
  std::vector<Affine> rest_;
  std::set<std::tuple<Rule, const Source*, std::uint32_t>> warned_;
  std::size_t burial_budget_ = 10'000'000;
};

}  // namespace

Allowed ReadAllowed(const Json& allow, Diagnostics& diagnostics) {
  Allowed allowed;
  for (const JsonMember& member : allow.members()) {
    const auto rule = std::ranges::find(kRuleNames, member.key) - kRuleNames.begin();
    if (Trim(member.value.string()).empty()) {
      diagnostics.Warning(member.value.span(), "give a reason for allowing " + Quote(member.key));
    } else {
      allowed.set(rule);
    }
  }
  return allowed;
}

void LintShapes(const ModelPtr& model, std::span<const ShapeSource> sources,
                const std::vector<bool>& textured, Diagnostics& diagnostics) {
  Linter linter(model, sources, diagnostics);
  linter.CheckUvs(textured);
  linter.CheckPlanes();
}

}  // namespace emberbox::model
