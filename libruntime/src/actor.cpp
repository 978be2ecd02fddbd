#include "actor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/random.h"

namespace emberbox {
namespace {

/// From the attachment's own pixels to those of its part.
Affine InPart(const Model& model, const Attachment& attachment, std::uint32_t locator) {
  const Affine own = MakeTransform(attachment.pos, attachment.rot,
                                   {attachment.scale, attachment.scale, attachment.scale});
  if (locator == kNoIndex) return own;
  return MakeTransform(model.locators()[locator].pos, model.locators()[locator].rot) * own;
}

std::uint32_t PartOf(const Model& model, const Attachment& attachment, std::uint32_t locator) {
  return locator == kNoIndex ? attachment.part : model.locators()[locator].part;
}

/// The part's faces in the emitter's frame, for those that have the material of its first box.
std::shared_ptr<const EmitSurface> SurfaceOf(const ModelInstance& instance, const ModelPose& pose,
                                             const Attachment& attachment, std::uint32_t locator) {
  const Model& model = *instance.model();
  const std::uint32_t part = PartOf(model, attachment, locator);
  const Affine frame = InPart(model, attachment, locator);
  const auto to_emitter = [&](const Vec3& point) {
    Vec3 pixels{};  // The frame only turns and scales evenly, so its transpose undoes it.
    for (std::size_t c = 0; c < 3; ++c) {
      for (std::size_t r = 0; r < 3; ++r)
        pixels[c] += frame.rows[r][c] * (point[r] - frame.rows[r][3]);
      pixels[c] /= attachment.scale * attachment.scale;
    }
    return kModelToWorld.Direction(pixels);
  };
  std::vector<SurfaceTriangle> triangles;
  std::uint32_t material = kNoIndex;
  std::uint32_t first_shape = kNoIndex;
  for (const Face& face : model.faces()) {  // They are in drawing order, not the file's.
    if (face.bone != part || face.shape >= first_shape) continue;
    first_shape = face.shape;
    material = face.material;
  }
  for (const Face& face : model.faces()) {
    if (face.bone != part || face.material != material) continue;
    const MaterialPose& frame_of_strip = pose.materials[material];
    for (std::uint32_t last = 2; last < face.corners; ++last) {
      SurfaceTriangle& triangle = triangles.emplace_back();
      const std::array corners{0U, last - 1, last};
      for (std::size_t i = 0; i < 3; ++i) {
        const ModelVertex& vertex = model.vertices()[face.first_vertex + corners[i]];
        triangle.positions[i] = to_emitter(vertex.position);
        for (std::size_t c = 0; c < 2; ++c)
          triangle.uvs[i][c] =
              vertex.uv[c] * frame_of_strip.uv_scale[c] + frame_of_strip.uv_offset[c];
      }
    }
  }
  return std::make_shared<const EmitSurface>(
      std::move(triangles), material != kNoIndex ? instance.texture(material) : nullptr);
}

Position Place(const Placement& placement, const Position& origin, const Vec3& point) {
  Position placed = origin;
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) placed[r] += placement.rotation[r][c] * point[c];
  }
  return placed;
}

}  // namespace

Actor::Actor(ModelPtr model, const Placement& where, std::uint64_t seed, double now)
    : instance(std::move(model), seed),
      placement(where),
      departure(where.position),
      seed_(seed),
      born_(now),
      starts_(instance.model()->attachments().size()),
      on_(starts_.size()) {}

void Actor::AdvanceTo(double now, double share, Animator& animator,
                      std::vector<FiredEvent>& fired) {
  const std::size_t before = fired.size();
  animator.AdvanceTo(instance, now - born_, &fired);
  for (std::size_t i = before; i < fired.size() && wears_effects(); ++i)
    waiting_.push_back(fired[i]);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position_[axis] =
        placement.position[axis] + (departure[axis] - placement.position[axis]) * (1 - share);
  }
}

bool Actor::MayEmit(const Attachment& attachment, std::uint32_t locator) const {
  return pose.signals[attachment.first_signal] != 0 &&
         pose.parts[PartOf(*pose.model, attachment, locator)].branch_visible;
}

Placement Actor::PlaceOf(const Attachment& attachment, std::uint32_t locator) const {
  const Model& model = *pose.model;
  const Affine frame = PartFrame(pose.matrices[PartOf(model, attachment, locator)] *
                                 InPart(model, attachment, locator));
  Placement placed{Place(placement, position_, frame.Point({})), {}};
  for (std::size_t r = 0; r < 3; ++r) {
    for (std::size_t c = 0; c < 3; ++c) {
      for (std::size_t k = 0; k < 3; ++k)
        placed.rotation[r][c] += placement.rotation[r][k] * frame.rows[k][c];
    }
  }
  return placed;
}

void Actor::Steer(EffectWorld& world) {
  std::erase_if(worn_, [&](const Worn& worn) { return !world.IsAlive(worn.handle); });
  for (Worn& worn : worn_) {
    const Attachment& attachment = pose.model->attachments()[worn.attachment];
    const Placement place = PlaceOf(attachment, worn.locator);
    if (jumped) world.Teleport(worn.handle, place);
    world.Move(worn.handle, place);
    for (std::size_t i = 0; i < attachment.params.size(); ++i) {
      world.SetParam(worn.handle, attachment.params[i],
                     pose.signals[attachment.first_signal + 1 + i]);
    }
    if (worn.emitting && (!MayEmit(attachment, worn.locator) || instance.WasStopped(worn.clip))) {
      worn.emitting = false;
      world.Stop(worn.handle);
    }
  }
  jumped = false;
}

void Actor::Start(EffectWorld& world, std::uint32_t index, std::uint32_t locator,
                  std::uint32_t clip) {
  // Otherwise a looping clip would pile up copies of an endless effect.
  for (Worn& worn : worn_) {
    if (worn.attachment == index && worn.locator == locator && std::exchange(worn.emitting, false))
      world.Stop(worn.handle);
  }
  const Attachment& attachment = pose.model->attachments()[index];
  const EffectPtr& effect = pose.model->effects()[attachment.effect];
  const std::uint32_t key =
      random::Hash(random::HashName(attachment.name, random::KeyFromSeed(seed_)), attachment.part);
  SpawnOptions options{.placement = PlaceOf(attachment, locator),
                       .seed = random::Hash(key, starts_[index]++)};
  const auto& rows = options.placement.rotation;
  options.scale =
      std::sqrt(rows[0][1] * rows[0][1] + rows[1][1] * rows[1][1] + rows[2][1] * rows[2][1]);
  if (effect->uses_surface()) options.surface = SurfaceOf(instance, pose, attachment, locator);
  const EffectHandle handle = world.Spawn(effect, options);
  for (std::size_t i = 0; i < attachment.params.size(); ++i) {
    world.SetParam(handle, attachment.params[i], pose.signals[attachment.first_signal + 1 + i]);
  }
  world.SetVisible(handle, visible_);
  worn_.push_back({index, locator, clip, handle});
}

void Actor::StartEffects(EffectWorld& world) {
  const std::span<const Attachment> attachments = pose.model->attachments();
  for (std::uint32_t index = 0; index < attachments.size(); ++index) {
    const Attachment& attachment = attachments[index];
    const bool on = !attachment.by_event && MayEmit(attachment, attachment.locator);
    if (on && !on_[index]) Start(world, index, attachment.locator, kNoIndex);
    on_[index] = on;
    for (const FiredEvent& fired : waiting_) {
      const ClipEvent& event = pose.model->clips()[fired.clip].events[fired.event];
      if (event.type != ClipEventType::kParticle || event.name != attachment.name) continue;
      const std::uint32_t locator = event.locator != kNoIndex ? event.locator : attachment.locator;
      if (MayEmit(attachment, locator)) Start(world, index, locator, fired.clip);
    }
  }
  waiting_.clear();
}

void Actor::Show(EffectWorld& world) const {
  for (const Worn& worn : worn_)
    world.ShowAt(worn.handle, PlaceOf(pose.model->attachments()[worn.attachment], worn.locator));
}

void Actor::Replace(ModelPtr model, EffectWorld& world) {
  for (const Worn& worn : worn_) world.Remove(worn.handle);
  worn_.clear();
  waiting_.clear();
  instance.Replace(std::move(model));
  starts_.assign(instance.model()->attachments().size(), 0);
  on_.assign(starts_.size(), false);
  fresh = true;
}

std::shared_ptr<const EmitSurface> Actor::SurfaceOfPart(std::uint32_t part) const {
  return SurfaceOf(instance, pose, {.part = part}, kNoIndex);
}

void Actor::StopEffects(EffectWorld& world) const {
  for (const Worn& worn : worn_) {
    world.SetVisible(worn.handle, true);  // No one is left to cull them.
    world.Stop(worn.handle);
  }
}

void Actor::SetVisible(EffectWorld& world, bool visible) {
  visible_ = visible;
  for (const Worn& worn : worn_) world.SetVisible(worn.handle, visible);
}

WorldBounds Actor::LiveBounds(const EffectWorld& world) const {
  WorldBounds bounds;
  const Bounds posed = pose.model ? PosedBounds(*pose.model, pose.bones) : Bounds();
  for (std::size_t corner = 0; corner < 8 && !posed.empty(); ++corner) {
    Vec3 point{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      point[axis] = ((corner >> axis & 1) != 0 ? posed.max : posed.min)[axis];
    bounds.Include(Place(placement, placement.position, point));
  }
  for (const Worn& worn : worn_) {
    if (world.IsAlive(worn.handle)) bounds.Merge(world.LiveBounds(worn.handle));
  }
  return bounds;
}

}  // namespace emberbox
